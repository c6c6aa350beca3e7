/* Plain text: each line is an entry without a key. */
#include "translations/reader.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

static size_t get_delimited_size(const char *text, size_t prefix_size, const char *alphabet, char terminator) {
    size_t size = strspn(text + prefix_size, alphabet);
    return size > 0 && size <= 8 && text[prefix_size + size] == terminator ? prefix_size + size + 1 : 0;
}

/* A decimal or octal byte from 128 up, as in Lua's "\195" and C's "\303". */
static bool is_numeric_byte(const char *text) {
    return text[0] == '\\' && strspn(text + 1, DIGITS) >= 3 && strncmp(text + 1, "128", 3) >= 0 && text[1] <= '3';
}

static size_t get_backslash_escape_size(const char *text) {
    if (is_numeric_byte(text)) return is_numeric_byte(text + 4) ? 8 : 0;
    if (!text[1] || !strchr("uUx", text[1])) return 0;
    if (text[2] == '{') return get_delimited_size(text, 3, HEX_DIGITS, '}');
    size_t digit_count = strspn(text + 2, HEX_DIGITS);
    if (digit_count >= 4) return 2 + FB_MIN(digit_count, text[1] == 'U' ? 8 : 4);
    return text[1] == 'x' && digit_count >= 2 && fb_parse_hex_digit(text[2]) >= 8 ? 4 : 0;
}

/* XML's predefined entities stand for ASCII, and are usual as literal text in rich-text markup. */
static size_t get_entity_size(const char *text) {
    static const char *const predefined[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < FB_COUNT_OF(predefined); i++)
        if (strncmp(text, predefined[i], strlen(predefined[i])) == 0) return 0;
    if (text[1] == '#' && (text[2] | 0x20) == 'x') return get_delimited_size(text, 3, HEX_DIGITS, ';');
    if (text[1] == '#') return get_delimited_size(text, 2, DIGITS, ';');
    /* HTML's names of letters end in that of their diacritic. Any other "&name;" may be source code. */
    static const char *const suffixes[] = {"uml;",   "acute;", "grave;", "circ;", "tilde;", "cedil;", "ring;", "lig;",
                                           "slash;", "caron;", "quo;",   "dash;", "bsp;",   "ellip;", "euro;"};
    size_t size = get_delimited_size(text, 1, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", ';');
    for (size_t i = 0; i < FB_COUNT_OF(suffixes); i++)
        if (size > strlen(suffixes[i]) &&
            memcmp(text + size - strlen(suffixes[i]), suffixes[i], strlen(suffixes[i])) == 0)
            return size;
    return 0;
}

/* Describes the first escape sequence that stands for a character. The code is NULL if the file has none. */
static fb_diagnostic describe_first_escape(const fb_parser_context *context) {
    const char *text = context->text.data;
    for (const char *at = text; (at = strpbrk(at, "\\&")); at += at[0] == '\\' && at[1] == '\\' ? 2 : 1) {
        size_t size = *at == '&' ? get_entity_size(at) : get_backslash_escape_size(at);
        if (size == 0) continue;
        return (fb_diagnostic){.code = "escaped_text",
                               .file = context->name,
                               .line = fb_get_text_position(text, (size_t)(at - text)).line,
                               .values = FB_JSON("{ss%}", "escape", at, size)};
    }
    return (fb_diagnostic){0};
}

static fb_code add_lines(fb_parser_context *context) {
    fb_code code = FB_OK;
    fb_span rest = context->text, line;
    for (size_t number = 1; code == FB_OK && fb_span_take_line(&rest, &line); number++)
        code = fb_parser_add_entry(context, fb_span_from_string(""), line, number);
    return code;
}

fb_code fb_read_plain(fb_parser_context *context) {
    if (context->column) return fb_read_tsv(context); /* Excel's "Unicode Text". */
    fb_code code = add_lines(context);
    if (code != FB_OK) return code;
    fb_diagnostic escape = describe_first_escape(context);
    escape.message = "is read as plain text, so the escape {escape} adds its ASCII characters and not the character "
                     "that it encodes; give the file its format's ending, such as .json or .properties";
    return escape.code ? fb_parser_report_warning(context, escape) : FB_OK;
}

fb_code fb_read_unknown(fb_parser_context *context) {
    fb_diagnostic escape = describe_first_escape(context);
    escape.message = "the escape {escape} cannot be decoded, because the file's ending names no known format; write "
                     "the character itself, use a format such as .json or .po, or name the file .txt if this is "
                     "literal text";
    return escape.code ? fb_report_error(context->err, FB_UNREADABLE, escape) : add_lines(context);
}
