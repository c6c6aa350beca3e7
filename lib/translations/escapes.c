#include "translations/escapes.h"

#include "base/utf8.h"

#include <stdlib.h>

enum { ESCAPE_BYTES = 6, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 10 };

long fb_parse_utf16_escape(fb_span text, size_t at) {
    if (text.size < at + ESCAPE_BYTES || memcmp(text.data + at, "\\u", 2) != 0) return -1;
    char digits[5] = "";
    memcpy(digits, text.data + at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static bool is_surrogate_in(long unit, long surrogates) {
    return unit >= surrogates && unit < surrogates + (1 << SURROGATE_BITS);
}

size_t fb_append_unicode_escape(fb_buffer *out, fb_span text) {
    long codepoint = fb_parse_utf16_escape(text, 0);
    size_t length = ESCAPE_BYTES;
    if (codepoint < 0 || is_surrogate_in(codepoint, LOW_SURROGATE)) return 0;
    if (is_surrogate_in(codepoint, HIGH_SURROGATE)) {
        long low = fb_parse_utf16_escape(text, length);
        if (!is_surrogate_in(low, LOW_SURROGATE)) return 0;
        codepoint = 0x10000 + ((codepoint - HIGH_SURROGATE) << SURROGATE_BITS) + (low - LOW_SURROGATE);
        length += ESCAPE_BYTES;
    }
    char bytes[5];
    fb_buffer_append(out, bytes, fb_utf8_encode((uint32_t)codepoint, bytes));
    return length;
}

/* text starts with a backslash. Returns the number of bytes consumed. */
static size_t append_escape(fb_buffer *out, fb_span text) {
    static const char letters[] = "nrt\\\"'", values[] = "\n\r\t\\\"'";
    size_t length = fb_append_unicode_escape(out, text);
    if (length > 0) return length;
    const char *letter = text.size > 1 ? memchr(letters, text.data[1], sizeof letters - 1) : NULL;
    fb_buffer_append(out, letter ? &values[letter - letters] : "\\", 1);
    return letter ? 2 : 1;
}

void fb_append_unescaped(fb_buffer *out, fb_span text) {
    while (text.size > 0) {
        const char *backslash = memchr(text.data, '\\', text.size);
        size_t length = backslash ? (size_t)(backslash - text.data) : text.size;
        if (length > 0)
            fb_buffer_append(out, text.data, length);
        else
            length = append_escape(out, text);
        text = (fb_span){text.data + length, text.size - length};
    }
}
