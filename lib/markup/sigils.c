/* The general rule: a sigil next to ASCII letters or digits is probably the syntax of some formatter. Such a token is
 * written verbatim, which is also right if the game draws it as it is. */
#include "base/utf8.h"
#include "markup/markup.h"
#include "unicode/unicode.h"

/* Bounds the search for a closing bracket, so that scanning stays linear. */
enum { MAX_GROUP_BYTES = 64 };

/* Letters, digits and underscores, with single dots between them: player.name. */
static size_t get_name_length(const char *text) {
    size_t length = strspn(text, fb_is_one_of(*text, FB_DIGITS) ? FB_DIGITS : FB_WORD_CHARACTERS);
    while (length > 0 && !fb_is_one_of(*text, FB_DIGITS) && text[length] == '.' &&
           fb_is_one_of(text[length + 1], FB_LETTERS))
        length += 1 + strspn(text + length + 1, FB_WORD_CHARACTERS);
    return length;
}

/* A name between one of the brackets in `openers` and its partner: (name), [1], <name>. */
static size_t get_group_length(const char *text, const char *openers) {
    if (!fb_is_one_of(*text, openers)) return 0;
    char closer = (char)(*text == '(' ? ')' : *text + 2);
    size_t length = 1;
    bool has_word = false;
    for (; length < MAX_GROUP_BYTES && fb_is_one_of(text[length], FB_WORD_CHARACTERS ".:=#/*+-"); length++)
        has_word |= fb_is_one_of(text[length], FB_LETTERS FB_DIGITS);
    return has_word && text[length] == closer ? length + 1 : 0;
}

/* The length of @name@, or 0. A sigil that starts the next token closes nothing: $a$b. */
static size_t get_enclosed_length(const char *text, size_t name_length) {
    const char *end = text + 1 + name_length;
    bool is_closed = fb_is_one_of(text[1], FB_LETTERS "_") && *end == *text && end[1] != *text &&
                     !fb_is_one_of(end[1], FB_WORD_CHARACTERS "{");
    return is_closed ? name_length + 2 : 0;
}

/* %name%, Ruby's %<name>d and Drupal's %name. A common conversion with a short unit, as in %dms, is printf's. */
static size_t get_percent_length(const char *text) {
    size_t length = get_group_length(text + 1, "<");
    if (length > 0) {
        length += 1 + strspn(text + 1 + length, FB_DIGITS ".");
        return length + fb_is_one_of(text[length], FB_LETTERS);
    }
    size_t name_length = strspn(text + 1, FB_WORD_CHARACTERS);
    size_t letter_count = strspn(text + 1, FB_LETTERS), prefix_length = strspn(text + 1, "Ihljzt");
    if (name_length > 3 || (name_length == 3 && prefix_length < 2)) length = get_enclosed_length(text, name_length);
    if (length > 0) return length;
    return letter_count >= 4 + FB_MIN(prefix_length, 2) / 2 * 2 ? 1 + name_length : 0;
}

/* An icon such as :copper-wall:. */
static size_t get_icon_length(const char *text) {
    return fb_is_one_of(text[1], FB_LOWER_CASE) ? get_enclosed_length(text, strspn(text + 1, FB_WORD_CHARACTERS "-"))
                                                : 0;
}

static size_t get_entity_length(const char *text) {
    size_t length = text[1] == '#' ? 2 : 1, name_length = strspn(text + length, FB_LETTERS FB_DIGITS);
    return name_length > 0 && text[length + name_length] == ';' ? length + name_length + 1 : 0;
}

/* The sigil with a name, a bracketed argument or both: $name, $name$, $(name), $t(key), \C[1]. */
static size_t get_prefixed_length(const char *text, const char *openers) {
    size_t name_length = get_name_length(text + 1), length = get_enclosed_length(text, name_length);
    if (length > 0) return length;
    length = name_length + get_group_length(text + 1 + name_length, openers);
    return length > 0 ? 1 + length : 0;
}

static fb_token make_token(fb_token_kind kind, uint32_t start, size_t length) {
    return (fb_token){.kind = kind, .start = start, .end = start + (uint32_t)length, .partner = FB_NO_TOKEN};
}

/* A private-use character is a preshaped glyph, which may as well be punctuation. */
static bool follows_word(const char *text, uint32_t offset) {
    if (offset == 0) return false;
    uint32_t start = offset - 1, codepoint = 0;
    while (start > 0 && ((uint8_t)text[start] & 0xc0) == 0x80) start--;
    fb_utf8_decode(text + start, offset - start, &codepoint);
    return codepoint < 0x80 ? fb_is_one_of(text[start], FB_WORD_CHARACTERS ":") : !fb_is_private_use(codepoint);
}

/* Laravel's :name starts a word. A colon after a word is punctuation. */
static fb_token match_colon(const char *text, uint32_t start) {
    size_t length = get_icon_length(text + start);
    if (length > 0) return make_token(FB_TOKEN_SYMBOL, start, length);
    if (fb_is_one_of(text[start + 1], FB_LOWER_CASE) && !follows_word(text, start))
        length = 1 + strspn(text + start + 1, FB_WORD_CHARACTERS);
    return make_token(FB_TOKEN_LITERAL, start, length);
}

fb_token fb_match_sigil(const char *text, uint32_t start) {
    const char *sigil = text + start;
    bool has_number = *sigil && fb_is_one_of(sigil[1], FB_DIGITS);
    switch (*sigil) {
    case '%': return make_token(FB_TOKEN_PLACEHOLDER, start, get_percent_length(sigil));
    case '$': return make_token(FB_TOKEN_PLACEHOLDER, start, get_prefixed_length(sigil, "(["));
    case '@':
        return make_token(has_number ? FB_TOKEN_PLACEHOLDER : FB_TOKEN_LITERAL, start, get_prefixed_length(sigil, ""));
    case '#': return make_token(FB_TOKEN_LITERAL, start, get_prefixed_length(sigil, ""));
    case '\\': return make_token(FB_TOKEN_LITERAL, start, get_prefixed_length(sigil, "[{"));
    case '^': return make_token(FB_TOKEN_LITERAL, start, has_number ? get_prefixed_length(sigil, "") : 0);
    case '~': return make_token(FB_TOKEN_LITERAL, start, get_enclosed_length(sigil, get_name_length(sigil + 1)));
    case '{': return make_token(FB_TOKEN_LITERAL, start, get_group_length(sigil, "{"));
    case '[':
        return make_token(FB_TOKEN_LITERAL, start,
                          fb_is_one_of(sigil[1], FB_LETTERS) ? get_group_length(sigil, "[") : 0);
    case ':': return match_colon(text, start);
    case '&':
        if (get_entity_length(sigil) > 0) return make_token(FB_TOKEN_SYMBOL, start, get_entity_length(sigil));
        return make_token(FB_TOKEN_LITERAL, start, get_prefixed_length(sigil, ""));
    default: return make_token(FB_TOKEN_LITERAL, start, 0);
    }
}
