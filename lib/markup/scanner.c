/* The tokenizer: the patterns of a bake, the target's own markup, and the general rule for sigils. */
#include "markup/markup.h"
#include "targets/target.h"

#include <stdlib.h>

static const char *const default_placeholders[] = {
    /* printf with POSIX's, Java's, Python's and Apple's additions and strftime; then Qt's %1 and Apple's %#@name@. */
    "%(\\d+\\$|\\(\\w+\\))?[-+#0',I_^]*(\\d+|\\*(\\d+\\$)?)?(\\.(\\d+|\\*(\\d+\\$)?)?)?(hh?|ll?|[LqjztEO])?[A-Za-z@]",
    "%%|%L?\\d\\d?|%(\\d+\\$)?#@\\w+@",
    /* Ruby's and Elixir's interpolation. */
    "[%#]\\{\\w[\\w.]*\\}",
    /* Python's format, C#, ICU and Fluent; then {{name}}, and braces that are escaped by doubling. */
    "\\$?\\{[ $\\w.\\[\\]-]*([:!,][^{}\\n]*)?\\}|\\{\\{[ -z]*\\}\\}|\\{\\{|\\}\\}",
    "\\[img([ =][^\\[\\]\\n]*)?\\][^\\[\\]\\n]*\\[/img\\]", NULL};

static const char *const default_tags[] = {
    "</?[A-Za-z#][\\w:-]*([ =][^<>\\n]*)?/?>|</?\\d+/?>|</>|\\[/?[a-z#]\\w*([ =][^\\[\\]\\n]*)?\\]|\\[/\\]", NULL};

static const char *const color_stack_tags[] = {"\\[([A-Za-z_]+|#\\w+)?\\]|\\[\\[", NULL};

/* Bracketed text that is nested deeper is not scanned for tags. */
enum { MAX_BRACKET_DEPTH = 2 };

#define SIGILS "#$%&:@[\\^{~"

static void add_starts(fb_scanner *self, const char *bytes) {
    for (; *bytes; bytes++)
        if (!strchr(self->starts, *bytes)) self->starts[strlen(self->starts)] = *bytes;
}

/* The parameter reader has rejected any source that does not compile. */
static bool add_matcher(fb_scanner *self, const char *source, bool is_tag, bool is_default) {
    if (!FB_PUSH(&self->matchers, (fb_matcher){.is_tag = is_tag, .is_default = is_default})) return false;
    fb_pattern *pattern = &self->matchers.items[self->matchers.count - 1].pattern;
    fb_pattern_compile(pattern, source);
    add_starts(self, pattern->starts);
    return true;
}

static bool add_default_matchers(fb_scanner *self, const char *const *sources, bool is_tag) {
    for (; *sources; sources++)
        if (!add_matcher(self, *sources, is_tag, true)) return false;
    return true;
}

static bool add_user_matchers(fb_scanner *self, const fb_patterns *patterns, bool is_tag) {
    for (size_t i = 0; i < patterns->count; i++)
        if (strcmp(patterns->sources[i], "default") != 0 && !add_matcher(self, patterns->sources[i], is_tag, false))
            return false;
    return true;
}

static bool includes_defaults(const fb_patterns *patterns, bool is_default_on) {
    for (size_t i = 0; i < patterns->count; i++)
        if (strcmp(patterns->sources[i], "default") == 0) return true;
    return !patterns->is_set && is_default_on;
}

/* Among matches of equal length the first wins, so a pattern for tags overrides the default placeholders: {b}. */
static bool open_scanner(fb_scanner *scanner, const fb_params *params, bool uses_defaults) {
    const fb_engine *engine = fb_get_engine(params->atlas.target);
    bool has_default_tags = includes_defaults(&params->style.tags, uses_defaults);
    *scanner = (fb_scanner){.has_general_rule = includes_defaults(&params->style.placeholders, uses_defaults),
                            .has_color_stack = has_default_tags && engine->syntax.has_color_stack,
                            .has_spaced_forms = engine->syntax.has_spaced_plural_forms};
    if (params->style.preshape && params->style.family.count > 0) scanner->family = &params->style.family;
    if (scanner->has_general_rule) add_starts(scanner, SIGILS);
    return fb_scanner_load_samples(scanner, params->style.placeholder_values) &&
           add_user_matchers(scanner, &params->style.tags, true) &&
           (!has_default_tags || add_default_matchers(scanner, default_tags, true)) &&
           (!scanner->has_color_stack || add_default_matchers(scanner, color_stack_tags, true)) &&
           add_user_matchers(scanner, &params->style.placeholders, false) &&
           (!scanner->has_general_rule || add_default_matchers(scanner, default_placeholders, false));
}

bool fb_scanner_open(fb_scanner *scanner, const fb_params *params) {
    return open_scanner(scanner, params, params->style.preshape || params->style.placeholder_values);
}

bool fb_scanner_open_for_printing(fb_scanner *scanner, const fb_params *params) {
    return open_scanner(scanner, params, true);
}

static bool compute_live_states(fb_scanner *self) {
    for (size_t i = 0; i < self->matchers.count; i++) {
        fb_matcher *matcher = &self->matchers.items[i];
        matcher->may_match = strpbrk(self->text, matcher->pattern.starts) != NULL;
        if (!matcher->may_match) continue;
        if (!FB_RESERVE(&matcher->live, self->size + 1)) return false;
        fb_pattern_compute_live_states(&matcher->pattern, self->text, self->size, matcher->live.items);
    }
    return true;
}

fb_token fb_scanner_match(const fb_scanner *scanner, uint32_t start, bool with_tags) {
    fb_token token = {.start = start, .end = start, .partner = FB_NO_TOKEN};
    bool is_default = true;
    for (size_t i = 0; i < scanner->matchers.count; i++) {
        const fb_matcher *matcher = &scanner->matchers.items[i];
        if (!matcher->may_match || (matcher->is_tag && !with_tags)) continue;
        uint32_t end = start + (uint32_t)fb_pattern_get_match_length(&matcher->pattern, matcher->live.items + start);
        if (end <= token.end) continue;
        token.end = end;
        token.matches_tag = matcher->is_tag;
        is_default = matcher->is_default;
    }
    if (!scanner->has_general_rule || !is_default) return token;
    fb_token sigil = fb_match_sigil(scanner->text, start);
    return sigil.end > token.end ? sigil : token;
}

static bool add_tokens(fb_scanner *self, uint32_t start, uint32_t end, bool with_tags) {
    for (uint32_t at = start; at < end;) {
        fb_token token = {.end = at};
        if (strchr(self->starts, self->text[at])) token = fb_scanner_match(self, at, with_tags);
        bool is_found = token.end > at && token.end <= end;
        if (is_found && !FB_PUSH(&self->tokens, token)) return false;
        at = is_found ? token.end : at + 1;
    }
    return true;
}

/* Bracketed words with no partner are text, but may contain tokens. */
static bool rescan_bracketed_text(fb_scanner *self, bool with_tags) {
    fb_tokens old = self->tokens;
    self->tokens = self->previous_tokens;
    self->previous_tokens = old;
    self->tokens.count = 0;
    for (size_t i = 0; i < old.count; i++) {
        fb_token token = old.items[i];
        bool ok = token.kind == FB_TOKEN_TEXT ? add_tokens(self, token.start + 1, token.end, with_tags)
                                              : FB_PUSH(&self->tokens, token);
        if (!ok) return false;
    }
    fb_markup_pair_tags(self);
    return true;
}

static bool has_bracketed_text(const fb_scanner *self) {
    for (size_t i = 0; i < self->tokens.count; i++)
        if (self->tokens.items[i].kind == FB_TOKEN_TEXT) return true;
    return false;
}

bool fb_scanner_scan(fb_scanner *scanner, const char *text) {
    scanner->text = text;
    scanner->size = strlen(text);
    scanner->tokens.count = 0;
    uint32_t first = (uint32_t)strcspn(text, scanner->starts);
    if (first == scanner->size) return true;
    if (!compute_live_states(scanner)) return false;
    if (!add_tokens(scanner, first, (uint32_t)scanner->size, true)) return false;
    fb_markup_pair_tags(scanner);
    for (int depth = 1; has_bracketed_text(scanner); depth++)
        if (!rescan_bracketed_text(scanner, depth < MAX_BRACKET_DEPTH)) return false;
    return true;
}

void fb_scanner_close(fb_scanner *scanner) {
    for (size_t i = 0; i < scanner->matchers.count; i++) free(scanner->matchers.items[i].live.items);
    free(scanner->sample_patterns.items);
    free(scanner->matchers.items);
    free(scanner->tokens.items);
    free(scanner->previous_tokens.items);
}
