#include "translations/message_format.h"

#include "base/array.h"

#include <stdlib.h>

/* Choices in a row multiply, so a short message could otherwise take any time. */
enum { MAX_BRANCHES = 1024, MAX_CHOICES = 8, MAX_TRACKED_DEPTH = 4 * MAX_CHOICES };

static const char WHITESPACE[] = " \t\r\n", NAME_ENDS[] = " \t\r\n{},";

/* While a message is expanded, bytes that UTF-8 never uses stand for its quoted syntax characters. */
static const char SYNTAX[] = "{}#", MASKS[] = "\xfd\xfe\xff";

typedef struct expansion {
    fb_parser_context *context;
    fb_buffer *key;
    size_t line, branches;
    const json_t *variants; /* These two are set to rebuild the message, in place of adding entries. */
    fb_buffer *rebuilt;
} expansion;

typedef struct choice {
    const char *start, *branches, *end; /* start and end are its braces. */
    fb_span argument;
    bool is_plural, has_offset;
} choice;

static fb_span read_name(const char **at) {
    *at += strspn(*at, WHITESPACE);
    fb_span name = {*at, strcspn(*at, NAME_ENDS)};
    *at += name.size;
    *at += strspn(*at, WHITESPACE);
    return name;
}

static bool is_word(fb_span name, const char *word) {
    return name.size == strlen(word) && memcmp(name.data, word, name.size) == 0;
}

/* NULL if the brace is never closed. */
static const char *find_closing_brace(const char *at) {
    for (size_t depth = 0; *at; at++) {
        depth += *at == '{';
        if (*at == '}' && --depth == 0) return at;
    }
    return NULL;
}

/* Whether a plural or select starts at the brace. Leaves out->end NULL. */
static bool parse_choice_header(const char *start, choice *out) {
    const char *at = start + 1;
    fb_span argument = read_name(&at);
    if (*at++ != ',') return false;
    fb_span kind = read_name(&at);
    bool is_plural = is_word(kind, "plural") || is_word(kind, "selectordinal");
    if (*at++ != ',' || !(is_plural || is_word(kind, "select"))) return false;
    at += strspn(at, WHITESPACE);
    bool has_offset = is_plural && strncmp(at, "offset:", strlen("offset:")) == 0;
    if (has_offset) at += strlen("offset:") + strspn(at + strlen("offset:"), " 0123456789");
    *out = (choice){start, at, NULL, argument, is_plural, has_offset};
    return true;
}

static bool find_choice(const char *message, choice *out) {
    for (const char *start = strchr(message, '{'); start; start = strchr(start + 1, '{')) {
        if (!parse_choice_header(start, out)) continue;
        out->end = find_closing_brace(start);
        return true;
    }
    return false;
}

/* In "l'{item} est", the apostrophe is an elision, as Flutter reads it. ICU would quote the rest of the message. */
static bool is_elision(const char *message, const char *apostrophe) {
    if (apostrophe == message || apostrophe[1] != '{') return false;
    uint8_t previous = (uint8_t)apostrophe[-1];
    const char *end = apostrophe + 2 + strcspn(apostrophe + 2, "{}'");
    return (previous >= 0x80 || (uint8_t)((previous | 0x20) - 'a') < 26) && *end == '}' && end[1] != '\'';
}

/* Appends the quoted text that starts at `at`, with its syntax characters masked. Returns its last byte. */
static const char *append_quoted(fb_buffer *out, const char *at) {
    for (; *at && (*at != '\'' || at[1] == '\''); at += *at == '\'' ? 2 : 1) {
        const char *special = strchr(SYNTAX, *at);
        fb_buffer_append(out, special ? &MASKS[special - SYNTAX] : at, 1);
    }
    return *at ? at : at - 1;
}

/* Applies ICU's rule: '' is an apostrophe, and one before a brace, or before # in a plural, quotes up to the next. */
static void mask_quoted_syntax(fb_buffer *out, const char *message) {
    enum { OTHER, PLURAL, PLURAL_BRANCH };
    uint8_t kinds[MAX_TRACKED_DEPTH] = {OTHER}; /* Of each open brace. */
    size_t depth = 0;
    for (const char *at = message; *at; at++) {
        uint8_t kind = depth < MAX_TRACKED_DEPTH ? kinds[depth] : OTHER;
        choice found;
        if (*at == '\'' && at[1] && strchr(kind == PLURAL_BRANCH ? "{}#" : "{}", at[1]) && !is_elision(message, at)) {
            at = append_quoted(out, at + 1);
            continue;
        }
        fb_buffer_append(out, at, 1);
        if (*at == '{' && ++depth < MAX_TRACKED_DEPTH)
            kinds[depth] = kind == PLURAL                                       ? PLURAL_BRANCH
                           : parse_choice_header(at, &found) && found.is_plural ? PLURAL
                                                                                : OTHER;
        depth -= *at == '}' && depth > 0;
        at += at[0] == '\'' && at[1] == '\'';
    }
    fb_buffer_append(out, "", 1);
}

static fb_code add_unmasked(const expansion *self, char *text) {
    for (char *mask = text; (mask = strpbrk(mask, MASKS)); mask++) *mask = SYNTAX[strchr(MASKS, *mask) - MASKS];
    return fb_parser_add_entry(self->context, fb_span_from_buffer(self->key), fb_span_from_string(text), self->line);
}

static void append_rebuilt(const expansion *self, const char *text, size_t size) {
    if (self->rebuilt) fb_buffer_append(self->rebuilt, text, size);
}

/* Appends the variant that has the current key, with ICU's quoting. */
static fb_code append_variant(const expansion *self, bool is_plural_branch) {
    fb_span key = fb_span_from_buffer(self->key);
    const char *text = json_string_value(json_object_getn(self->variants, key.data, key.size));
    if (!text) return fb_fail(NULL, FB_INVALID, "", "the variant has no text");
    for (; *text; text++) {
        bool is_number = strncmp(text, "{#}", 3) == 0;
        const char *replacement = is_number                          ? "#"
                                  : *text == '\''                    ? "''"
                                  : *text == '#' && is_plural_branch ? "'#'"
                                                                     : NULL;
        append_rebuilt(self, replacement ? replacement : text, replacement ? strlen(replacement) : 1);
        text += is_number ? 2 : 0;
    }
    return FB_OK;
}

/* A plural's # becomes a placeholder: "{n}", or "{#}" where an offset makes it another number than n. */
static void append_branch(fb_buffer *out, const choice *found, const char *open, const char *close) {
    fb_span number = found->has_offset ? fb_span_from_string("#") : found->argument;
    size_t depth = 0;
    for (const char *at = open + 1; at < close; at++) {
        depth += *at == '{';
        depth -= *at == '}';
        if (*at == '#' && depth == 0 && found->is_plural)
            fb_buffer_format(out, "{%.*s}", (int)FB_MIN(number.size, 64), number.data);
        else
            fb_buffer_append(out, at, 1);
    }
}

static fb_code report_syntax_error(const expansion *self, fb_code code, const char *cause) {
    return fb_parser_fail_entry(self->context, code, self->line, fb_span_from_buffer(self->key), "%s", cause);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited. */
static fb_code expand_choices(expansion *self, char *message, size_t depth, bool is_plural_branch) {
    static const char broken[] = "has a plural or select that is not written as {n, plural, one{...} other{...}}";
    choice found;
    if (!find_choice(message, &found))
        return self->rebuilt ? append_variant(self, is_plural_branch) : add_unmasked(self, message);
    if (!found.end) return report_syntax_error(self, FB_UNREADABLE, broken);
    fb_buffer text = {0};
    fb_code code = FB_OK;
    size_t key_size = self->key->size;
    const char *at = found.branches;
    append_rebuilt(self, found.start, (size_t)(at - found.start));
    do {
        fb_span selector = read_name(&at);
        const char *close = selector.size > 0 && *at == '{' ? find_closing_brace(at) : NULL;
        if (!close || depth == MAX_CHOICES || ++self->branches > MAX_BRANCHES) {
            code = close
                       ? report_syntax_error(self, FB_TOO_LARGE, "has too many plurals and selects; split the message")
                       : report_syntax_error(self, FB_UNREADABLE, broken);
            break;
        }
        text.size = 0;
        fb_buffer_append(&text, message, (size_t)(found.start - message));
        append_branch(&text, &found, at, close);
        fb_buffer_append(&text, found.end + 1, strlen(found.end + 1) + 1);
        fb_buffer_format(self->key, "[%.*s]", (int)selector.size, selector.data);
        append_rebuilt(self, selector.data, selector.size);
        append_rebuilt(self, "{", 1);
        code = text.failed || !text.data || self->key->failed
                   ? fb_fail_memory(self->context->err)
                   : expand_choices(self, (char *)text.data, depth + 1, found.is_plural);
        append_rebuilt(self, "} ", 2);
        self->key->size = key_size;
        at = close + 1 + strspn(close + 1, WHITESPACE);
    } while (code == FB_OK && at < found.end);
    append_rebuilt(self, "}", 1);
    free(text.data);
    return code;
}

static fb_code expand_message(expansion *self, const char *message) {
    fb_buffer masked = {0};
    mask_quoted_syntax(&masked, message);
    fb_code code = masked.failed || !masked.data ? fb_fail_memory(self->context->err)
                                                 : expand_choices(self, (char *)masked.data, 0, false);
    free(masked.data);
    return code;
}

fb_code fb_add_message_variants(fb_parser_context *context, fb_buffer *key, const char *message, size_t line) {
    choice found;
    if (!find_choice(message, &found))
        return fb_parser_add_entry(context, fb_span_from_buffer(key), fb_span_from_string(message), line);
    return expand_message(&(expansion){.context = context, .key = key, .line = line}, message);
}

bool fb_rebuild_message(const char *message, const char *id, const json_t *variants, fb_buffer *out) {
    fb_buffer key = {0};
    fb_buffer_append_text(&key, id);
    expansion self = {.context = &(fb_parser_context){.name = ""}, .key = &key, .variants = variants, .rebuilt = out};
    fb_code code = expand_message(&self, message);
    fb_buffer_append(out, "", 1);
    out->failed |= code == FB_NO_MEMORY || key.failed;
    free(key.data);
    return code == FB_OK && !out->failed;
}
