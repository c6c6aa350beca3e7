#include "lint/syntax.h"

#include <stdio.h>
#include <stdlib.h>

/* Bounds the quadratic comparison. Later distinct tokens of a text are not compared. */
enum { MAX_TOKENS = 256 };

/* The argument's number and its type; flags, width and precision may differ. */
static void set_printf_key(fb_syntax_token *token, char conversion, unsigned *next_argument) {
    const char *text = token->text;
    char *end = NULL;
    conversion = strchr("diu", conversion) ? 'd' : strchr("eEfFgG", conversion) ? 'f' : conversion;
    unsigned long number = strtoul(text + 1, &end, 10);
    if (text[1] == '(')
        snprintf(token->key, sizeof token->key, "%.*s", (int)strcspn(text, ")"), text);
    else
        snprintf(token->key, sizeof token->key, "%%%lu$%c", *end == '$' ? number : ++*next_argument, conversion);
}

/* The argument's name or number; its format may differ. */
static void set_brace_key(fb_syntax_token *token, unsigned *next_argument) {
    const char *name = token->text + strspn(token->text, "{$%# ");
    int size = (int)strcspn(name, ":!, }");
    if (size == 0)
        snprintf(token->key, sizeof token->key, "{%u", (*next_argument)++);
    else
        snprintf(token->key, sizeof token->key, "%.*s{%.*s", token->text[1] == '{', token->text, size, name);
}

/* Returns false for an escape, such as "%%", and for "{...}": they take no argument. */
static bool set_placeholder_key(fb_syntax *syntax, fb_syntax_token *token, const char *text, unsigned counters[2]) {
    const char *start = token->text, last = start[token->size - 1];
    if ((token->size == 2 && start[0] == start[1]) || strncmp(start, "{.", 2) == 0) return false;
    if (last == '}' && memchr(start, '{', FB_MIN((size_t)token->size, 2))) {
        set_brace_key(token, &counters[0]);
    } else if (*start == '%') {
        token->is_ambiguous = fb_is_one_of(last, FB_DIGITS) || (start > text && fb_is_one_of(start[-1], FB_DIGITS));
        bool is_conversion =
            token->size == 2 || strspn(start + 1, FB_DIGITS "-+#',I_^*.$hlLqjztEO") + 2 >= (size_t)token->size;
        syntax->has_date_format |= is_conversion && !token->is_ambiguous && fb_is_one_of(last, "bBDHIjklmMNPRTUVwWyYZ");
        if (start[1] == '(' || (is_conversion && fb_is_one_of(last, "diouxXeEfFgGcsSp@")))
            set_printf_key(token, last, &counters[1]);
        token->may_be_name = !is_conversion && fb_is_one_of(start[1], "dis");
        if (token->may_be_name) set_printf_key(token, start[1], &counters[1]);
        token->is_optional = start[1] == '-' && token->size == 3 && fb_is_one_of(start[3], FB_LETTERS);
    }
    return true;
}

/* A tag's attributes may be translated, but a value that directly follows its name, as in <color=red>, may not. */
static void set_tag_key(fb_syntax_token *token) {
    for (char *character = token->key; *character; character++) {
        if (*character >= 'A' && *character <= 'Z') *character |= 0x20;
        if (fb_is_one_of(*character, " />") && character > token->key + 1) *character = '\0';
        if (!*character) return;
    }
}

static bool has_token(const fb_syntax *syntax, const fb_syntax_token *token) {
    for (size_t i = 0; i < syntax->tokens.count; i++) {
        const fb_syntax_token *other = &syntax->tokens.items[i];
        if (strcmp(other->key, token->key) == 0) return true;
        if (token->may_be_name && other->size == token->size &&
            memcmp(other->text, token->text, (size_t)token->size) == 0)
            return true;
    }
    return false;
}

static bool is_compared_tag(const fb_token *token) {
    return token->matches_tag &&
           (token->kind == FB_TOKEN_OPENING || token->kind == FB_TOKEN_CLOSING || token->kind == FB_TOKEN_SWITCH ||
            (token->kind == FB_TOKEN_SYMBOL && token->end - token->start > 2));
}

/* An unknown tag without a partner, such as <key name='x'>, may be text. */
static bool is_literal_tag(const fb_token *token) {
    return token->matches_tag && (token->kind == FB_TOKEN_LITERAL || token->kind == FB_TOKEN_LITERAL_WORD);
}

/* The formatter also fills the "%s" of <a href="%s">. Only conversions without flags count, as "%20s" may be part of a
 * URL. Returns false if memory runs out. */
static bool add_tag_arguments(fb_syntax *syntax, const fb_scanner *scanner, const fb_token *tag, unsigned counters[2]) {
    for (uint32_t at = tag->start + 1; at < tag->end && syntax->tokens.count < MAX_TOKENS; at++) {
        const char *text = scanner->text + at;
        if (*text != '%') continue;
        at += text[1] == '%';
        size_t size = fb_get_argument_number_length(text) + 2;
        if (!fb_is_one_of(text[size - 1], "sdiu@") || fb_scanner_match(scanner, at, false).end != at + size) continue;
        fb_syntax_token token = {.text = text, .size = (int)size};
        set_printf_key(&token, text[size - 1], &counters[1]);
        if (!has_token(syntax, &token) && !FB_PUSH(&syntax->tokens, token)) return false;
    }
    return true;
}

bool fb_syntax_add_text(fb_syntax *syntax, fb_scanner *scanner, const char *text) {
    if (!strpbrk(text, scanner->starts)) return true;
    if (!fb_scanner_scan(scanner, text)) return false;
    bool has_forms = fb_scanner_has_forms(scanner);
    unsigned counters[2] = {0}; /* The arguments that "{}" and "%s" have taken. */
    uint32_t previous_end = 0;
    for (size_t i = 0; i < scanner->tokens.count && syntax->tokens.count < MAX_TOKENS; i++) {
        const fb_token *scanned = &scanner->tokens.items[i];
        fb_syntax_token token = {.text = text + scanned->start,
                                 .size = (int)(scanned->end - scanned->start),
                                 .is_tag = is_compared_tag(scanned) || is_literal_tag(scanned),
                                 .is_optional = is_literal_tag(scanned)};
        if (has_forms && memchr(text + previous_end, '|', scanned->start - previous_end)) counters[0] = counters[1] = 0;
        previous_end = scanned->end;
        snprintf(token.key, sizeof token.key, "%.*s", token.size, token.text);
        if (scanned->matches_tag && !add_tag_arguments(syntax, scanner, scanned, counters)) return false;
        if (token.is_tag)
            set_tag_key(&token);
        else if (scanned->kind != FB_TOKEN_PLACEHOLDER || !set_placeholder_key(syntax, &token, text, counters))
            continue;
        if (!has_token(syntax, &token) && !FB_PUSH(&syntax->tokens, token)) return false;
    }
    return true;
}

/* An ambiguous placeholder counts only if the other text has a "%" placeholder. */
static bool is_compared(const fb_syntax_token *token, const fb_syntax *syntax, const fb_syntax *other) {
    if (token->is_optional) return false;
    if (*token->key != '%' || token->key[1] == '{') return true;
    if (syntax->has_date_format && other->has_date_format) return false;
    for (size_t i = 0; token->is_ambiguous && i < other->tokens.count; i++)
        if (*other->tokens.items[i].key == '%') return true;
    return !token->is_ambiguous;
}

size_t fb_list_syntax_difference(const fb_syntax *syntax, const fb_syntax *other, bool is_tag, fb_buffer *list) {
    size_t count = 0;
    for (size_t i = 0; i < syntax->tokens.count; i++) {
        const fb_syntax_token *token = &syntax->tokens.items[i];
        if (token->is_tag != is_tag || has_token(other, token) || !is_compared(token, syntax, other)) continue;
        fb_buffer_format(list, "%s%.*s", count++ ? ", " : "", token->size, token->text);
    }
    return count;
}
