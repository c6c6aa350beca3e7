#include "base/utf8.h"

#include <stdbool.h>
#include <string.h>

size_t fb_utf8_decode(const char *text, size_t size, uint32_t *codepoint) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80) {
        *codepoint = bytes[0];
        return 1;
    }
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > size) return 0;
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < smallest[length] || value > FB_MAX_CODEPOINT || (value >= 0xd800 && value <= 0xdfff)) return 0;
    *codepoint = value;
    return length;
}

size_t fb_utf8_encode(uint32_t codepoint, char out[5]) {
    static const uint8_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = codepoint < 0x80 ? 1 : codepoint < 0x800 ? 2 : codepoint < 0x10000 ? 3 : 4;
    out[length] = '\0';
    for (size_t i = length - 1; i > 0; i--, codepoint >>= 6) out[i] = (char)(0x80 | (codepoint & 0x3f));
    out[0] = (char)(lead[length] | codepoint);
    return length;
}

size_t fb_utf8_bom_size(const void *text, size_t size) {
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static bool is_printable(uint32_t codepoint) {
    return codepoint >= 0x20 && !(codepoint >= 0x7f && codepoint < 0xa0) && codepoint != 0xfffe && codepoint != 0xffff;
}

void fb_utf8_make_printable(char *text) {
    size_t size = strlen(text);
    for (size_t at = 0; at < size;) {
        uint32_t codepoint = 0;
        size_t length = fb_utf8_decode(text + at, size - at, &codepoint);
        if (length > 0 && is_printable(codepoint))
            at += length;
        else
            text[at++] = '?';
    }
}

fb_text_position fb_get_text_position(const char *text, size_t offset) {
    fb_text_position position = {1, 1};
    for (size_t i = 0; i < offset; i++) {
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
            position = (fb_text_position){position.line + 1, 1};
        else if (((uint8_t)text[i] & 0xc0) != 0x80)
            position.column++;
    }
    return position;
}
