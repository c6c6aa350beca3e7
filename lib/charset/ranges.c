/* Characters from lists of ranges. */
#include "base/error.h"
#include "base/utf8.h"
#include "charset/charset.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"

enum { FIRST_SURROGATE = 0xd800, LAST_SURROGATE = 0xdfff };

fb_code fb_charset_add_range(fb_charset *charset, uint32_t first, uint32_t last, fb_error *err) {
    bool added = true;
    if (first < FIRST_SURROGATE) added = fb_ranges_add(&charset->codepoints, first, FB_MIN(last, FIRST_SURROGATE - 1));
    if (added && last > LAST_SURROGATE)
        added = fb_ranges_add(&charset->codepoints, FB_MAX(first, LAST_SURROGATE + 1), last);
    return added ? FB_OK : fb_fail_memory(err);
}

const char *fb_charset_validate_range(fb_range range) {
    if (range.last < range.first) return "the range runs backwards";
    if (range.first >= FIRST_SURROGATE && range.last <= LAST_SURROGATE)
        return "d800 to dfff are UTF-16 surrogates, not characters; give the code point itself, such as 0x1f600";
    return NULL;
}

const char *fb_charset_read_codepoint(const char **cursor, uint32_t *codepoint) {
    const char *digits = *cursor;
    if (strncasecmp(digits, "U+", 2) == 0 || strncasecmp(digits, "0x", 2) == 0) digits += 2;
    if (!isxdigit((unsigned char)*digits)) return "expected a code point in hex, such as 41 or U+2018";
    char *end = NULL;
    unsigned long value = strtoul(digits, &end, 16);
    if (value > FB_MAX_CODEPOINT) return "the last code point is 10ffff";
    *codepoint = (uint32_t)value;
    *cursor = end + strspn(end, " \t");
    return NULL;
}

/* Advances *cursor past one list item. On failure returns an error message, and leaves *cursor at the error. */
static const char *read_range(const char **cursor, fb_range *range) {
    const char *start = *cursor;
    const char *error_message = fb_charset_read_codepoint(cursor, &range->first);
    range->last = range->first;
    if (!error_message && **cursor == '-') {
        *cursor += 1 + strspn(*cursor + 1, SPACES);
        error_message = fb_charset_read_codepoint(cursor, &range->last);
    }
    if (error_message) return error_message;
    if (**cursor && !strchr(",\r\n", **cursor)) return "expected a comma";
    error_message = fb_charset_validate_range(*range);
    if (error_message) *cursor = start;
    return error_message;
}

fb_code fb_charset_add_ranges(fb_charset *charset, const char *text, const char *json_pointer, fb_error *err) {
    for (const char *cursor = text; *(cursor += strspn(cursor, "," SPACES));) {
        fb_range range = {0};
        const char *error_message = read_range(&cursor, &range);
        if (error_message)
            return fb_fail(err, FB_INVALID, json_pointer, "at character %td (\"%.12s\"): %s", cursor - text + 1, cursor,
                           error_message);
        fb_code code = fb_charset_add_range(charset, range.first, range.last, err);
        if (code != FB_OK) return code;
    }
    return FB_OK;
}
