/* Makes the plain text that is shaped from a scanned form, and finds the form's unnumbered arguments. */
#include "markup/markup.h"

enum { MAX_DEPTH = 32, MARKER_BYTES = 3 };

/* ICU's {count, plural, ...}, and Fluent's { $count -> ... }. */
static bool has_choice(const char *text) {
    static const char *const keywords[] = {"plural", "select", "selectordinal", "choice"};
    for (const char *at = text; (at = strchr(at, '{'));) {
        at += 1 + strspn(at + 1, FB_WORD_CHARACTERS "- \t\r\n$.()");
        if (*at == '>' && at[-1] == '-') return true;
        if (*at != ',') continue;
        at += 1 + strspn(at + 1, " \t\r\n");
        size_t length = strspn(at, FB_WORD_CHARACTERS);
        for (size_t i = 0; i < FB_COUNT_OF(keywords); i++)
            if (length == strlen(keywords[i]) && memcmp(at, keywords[i], length) == 0) return true;
    }
    return false;
}

/* Words in a placeholder's format, as in {0:one|many}, would be printed unshaped. */
static bool has_words_in_format(const char *text, size_t size) {
    bool is_in_format = false;
    for (size_t i = 0; *text == '{' && i < size; i++) {
        is_in_format |= text[i] == ':' || text[i] == ',';
        if (is_in_format && (uint8_t)text[i] > 0x7f) return true;
    }
    return false;
}

static bool has_token_marker(const char *text) {
    for (; (text = strstr(text, "\xef\xb7")); text++)
        if ((uint8_t)text[2] >= 0x90 && fb_is_token_marker(0xfdc0 + ((uint8_t)text[2] & 0x3f))) return true;
    return false;
}

fb_markup_error fb_markup_scan(fb_markup *markup, const char *text) {
    fb_scanner *scanner = &markup->scanner;
    if (has_token_marker(text)) return FB_MARKUP_NONCHARACTER;
    if (strchr(scanner->starts, '{') && has_choice(text)) return FB_MARKUP_CHOICE;
    if (!fb_scanner_scan(scanner, text)) return FB_MARKUP_NO_MEMORY;
    uint32_t depth = 0;
    for (size_t i = 0; i < scanner->tokens.count; i++) {
        const fb_token *token = &scanner->tokens.items[i];
        if (token->kind == FB_TOKEN_PLACEHOLDER && has_words_in_format(text + token->start, token->end - token->start))
            return FB_MARKUP_CHOICE;
        if (token->partner != FB_NO_TOKEN) depth = token->kind == FB_TOKEN_OPENING ? depth + 1 : depth - 1;
        if (depth > MAX_DEPTH) return FB_MARKUP_TOO_MANY_TAGS;
    }
    return FB_MARKUP_OK;
}

/* A conversion that messages use only for strftime. printf's %a and %b are practically never in one. */
static bool is_date_field(const char *text, size_t size) {
    return *text == '%' && size <= 4 && size > 1 &&
           (strchr("aAbBDhHIjklmMPRTUVwWyYzZ", text[size - 1]) || strchr("EO", text[size - 2]));
}

/* Includes the arguments within tags, as in <a href="%s">. A date format takes no arguments. */
static bool find_arguments(fb_markup *self) {
    const fb_scanner *scanner = &self->scanner;
    const char *text = scanner->text;
    bool is_date = false;
    for (size_t i = 0; i < scanner->tokens.count; i++) {
        const fb_token *token = &scanner->tokens.items[i];
        if (!token->matches_tag && token->kind != FB_TOKEN_PLACEHOLDER) continue;
        for (uint32_t at = token->start + token->matches_tag; at < token->end;) {
            fb_token found = token->matches_tag ? fb_scanner_match(scanner, at, false) : *token;
            if (found.end > at && found.end <= token->end && found.kind == FB_TOKEN_PLACEHOLDER) {
                is_date |= is_date_field(text + at, found.end - at);
                if (fb_takes_next_argument(text + at, found.end - at) &&
                    !FB_PUSH(&self->arguments, (fb_argument){at, found.end}))
                    return false;
            }
            at = FB_MAX(found.end, at + 1);
        }
    }
    if (is_date && !strstr(text, "%s")) self->arguments.count = 0;
    return true;
}

static void mark_drawn(fb_markup *self, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (text[i] > ' ') self->is_drawn[text[i] & 0x7f] |= (uint8_t)text[i] < 0x7f;
}

/* Also records the characters that the token prints. */
static uint32_t choose_marker(fb_markup *self, const fb_token *token) {
    const char *text = self->scanner.text + token->start;
    size_t size = token->end - token->start;
    if (token->kind == FB_TOKEN_LITERAL || token->kind == FB_TOKEN_LITERAL_WORD) {
        mark_drawn(self, text, size);
        return token->kind == FB_TOKEN_LITERAL ? FB_MARKER_NUMBER : FB_MARKER_LETTER;
    }
    if (fb_is_doubled_escape(text, size)) {
        if (*text == '%') {
            mark_drawn(self, "%", 1);
            return FB_MARKER_PERCENT;
        }
        mark_drawn(self, *text == '[' ? "[]" : "{}", 2);
        return *text == '[' ? FB_MARKER_BRACKET : FB_MARKER_SYMBOL;
    }
    if (token->kind != FB_TOKEN_PLACEHOLDER || *text == '[') return FB_MARKER_SYMBOL;
    mark_drawn(self, FB_DIGITS, strlen(FB_DIGITS));
    return FB_MARKER_NUMBER;
}

/* The caller has reserved the capacity. */
static void add_byte(fb_markup *self, uint32_t byte, fb_origin origin) {
    self->plain.items[self->plain.count++] = (char)byte;
    self->origins.items[self->origins.count++] = origin;
}

static void copy_text(fb_markup *self, uint32_t start, uint32_t end, uint32_t open_tag) {
    for (uint32_t at = start; at < end; at++)
        add_byte(self, (uint8_t)self->scanner.text[at], (fb_origin){at, FB_NO_TOKEN, .open_tag = open_tag});
}

fb_markup_error fb_markup_make_plain(fb_markup *markup) {
    fb_tokens *tokens = &markup->scanner.tokens;
    size_t capacity = markup->scanner.size + (MARKER_BYTES + 1) * tokens->count + 1;
    if (!find_arguments(markup) || !FB_RESERVE(&markup->plain, capacity) || !FB_RESERVE(&markup->origins, capacity))
        return FB_MARKUP_NO_MEMORY;
    markup->plain.count = markup->origins.count = 0;
    uint32_t at = 0, open_tag = FB_NO_TOKEN;
    for (uint32_t i = 0; i < tokens->count; i++) {
        fb_token *token = &tokens->items[i];
        copy_text(markup, at, token->start, open_tag);
        at = token->end;
        token->plain = (uint32_t)markup->plain.count;
        if (token->kind == FB_TOKEN_LINE_BREAK && !markup->is_bidirectional) token->kind = FB_TOKEN_SWITCH;
        if (token->kind == FB_TOKEN_OPENING) {
            /* A colour that is never popped permanently overrides another such colour, so it replaces that one. */
            bool replaces = token->partner == FB_NO_TOKEN && open_tag != FB_NO_TOKEN;
            token->parent = replaces ? tokens->items[open_tag].parent : open_tag;
            token->depth = token->parent == FB_NO_TOKEN ? 1 : tokens->items[token->parent].depth + 1;
            open_tag = i;
        } else if (token->kind == FB_TOKEN_CLOSING) {
            /* The second of two swapped closing tags is already closed. */
            const fb_token *opening = &tokens->items[token->partner];
            if (open_tag != FB_NO_TOKEN && tokens->items[open_tag].depth >= opening->depth) open_tag = opening->parent;
        } else if (token->kind != FB_TOKEN_SWITCH && token->kind != FB_TOKEN_INERT) {
            fb_origin origin = {token->start, i, .open_tag = open_tag};
            add_byte(markup, 0xef, origin);
            add_byte(markup, 0xb7, origin);
            add_byte(markup, 0x80 | (choose_marker(markup, token) & 0x3f), origin);
            if (token->kind == FB_TOKEN_LINE_BREAK) add_byte(markup, '\n', origin);
        }
    }
    copy_text(markup, at, (uint32_t)markup->scanner.size + 1, open_tag);
    if (markup->scanner.family) fb_markup_assign_members(markup);
    return FB_MARKUP_OK;
}
