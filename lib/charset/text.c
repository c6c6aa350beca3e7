/* Characters from text. */
#include "base/error.h"
#include "base/utf8.h"
#include "charset/charset.h"
#include "unicode/unicode.h"

#include <stdlib.h>
#include <string.h>

/* seen_in_text has two bits for each code point. */
enum { SEEN_REQUIRED = 1, SEEN_OPTIONAL = 2 };

static bool add_if_new(fb_charset *charset, uint32_t codepoint, unsigned flag) {
    if (codepoint == 0 || fb_is_layout_control(codepoint)) return true;
    if (!charset->seen_in_text) charset->seen_in_text = calloc(FB_MAX_CODEPOINT / 4 + 1, 1);
    if (!charset->seen_in_text) return false;
    unsigned mask = flag << codepoint % 4 * 2;
    if (charset->seen_in_text[codepoint / 4] & mask) return true;
    charset->seen_in_text[codepoint / 4] |= mask;
    return fb_ranges_add(&charset->codepoints, codepoint, codepoint) &&
           (flag != SEEN_REQUIRED || fb_ranges_add(&charset->required, codepoint, codepoint));
}

bool fb_charset_add_character(fb_charset *charset, uint32_t codepoint) {
    return add_if_new(charset, codepoint, SEEN_REQUIRED);
}

static bool is_ascii_alphanumeric(char character) {
    return (character >= '0' && character <= '9') || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}

bool fb_has_placeholder(const char *message) {
    for (const char *at = message; (at = strpbrk(at, "%{$@")); at++) {
        const char *name = at + 1 + strspn(at + 1, *at == '%' ? "-+#',.*({<" : *at == '{' ? " $:" : "({");
        if (is_ascii_alphanumeric(*name) || (*at == '{' && *name == '}') || (*at == '%' && *name == '@')) return true;
    }
    return false;
}

bool fb_charset_add_digits(fb_charset *charset) {
    for (uint32_t digit = '0'; digit <= '9'; digit++)
        if (!add_if_new(charset, digit, SEEN_OPTIONAL)) return false;
    return true;
}

/* U+0300, the first character that NFC can change, starts with this byte in UTF-8. */
enum { FIRST_COMBINING_LEAD_BYTE = 0xcc };

fb_code fb_charset_add_composed(fb_charset *charset, const char *text, size_t size, fb_error *err) {
    size_t offset = 0;
    while (offset < size && (uint8_t)text[offset] < FIRST_COMBINING_LEAD_BYTE) offset++;
    if (offset == size) return FB_OK;
    fb_buffer composed = {0};
    fb_normalize_nfc(text, size, &composed);
    bool is_unchanged = composed.size == size && memcmp(composed.data, text, size) == 0;
    for (offset = 0; !is_unchanged && !composed.failed && offset < composed.size;) {
        uint32_t codepoint = 0;
        offset += fb_utf8_decode((const char *)composed.data + offset, composed.size - offset, &codepoint);
        composed.failed = !add_if_new(charset, codepoint, SEEN_OPTIONAL);
    }
    free(composed.data);
    return composed.failed ? fb_fail_memory(err) : FB_OK;
}

fb_code fb_charset_add_text(fb_charset *charset, const char *text, size_t size, fb_error *err) {
    for (size_t at = 0; at < size;) {
        uint32_t codepoint = 0;
        at += fb_utf8_decode(text + at, size - at, &codepoint);
        if (!fb_charset_add_character(charset, codepoint)) return fb_fail_memory(err);
    }
    return fb_charset_add_composed(charset, text, size, err);
}
