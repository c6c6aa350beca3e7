#include "export/c/source.h"

#include "base/array.h"

#include <stdio.h>

enum { BYTES_PER_LINE = 28, MAX_LITERAL_LENGTH = 4 };

void fb_c_format_identifier(const char *text, bool is_uppercase, char *identifier) {
    for (; *text; text++) {
        bool needs_conversion = is_uppercase && *text >= 'a' && *text <= 'z';
        *identifier++ = (char)(*text == '-' || *text == '.' ? '_' : needs_conversion ? *text - 'a' + 'A' : *text);
    }
    *identifier = '\0';
}

static size_t get_literal_length(uint8_t byte) {
    return FB_C_MIN_LITERAL_LENGTH + (size_t)(byte > 9) + (size_t)(byte > 99);
}

/* With a line end after every BYTES_PER_LINE bytes, and after the last. */
size_t fb_c_measure_bytes(const uint8_t *bytes, size_t size) {
    size_t length = (size + BYTES_PER_LINE - 1) / BYTES_PER_LINE;
    for (size_t i = 0; i < size; i++) length += get_literal_length(bytes[i]);
    return length;
}

/* Always copies MAX_LITERAL_LENGTH bytes for each literal, so `text` needs that many spare bytes at its end. */
static void format_bytes(const uint8_t *bytes, size_t size, uint8_t *text) {
    char literals[256][2 * MAX_LITERAL_LENGTH] = {{0}};
    for (int byte = 0; byte < 256; byte++) snprintf(literals[byte], sizeof literals[byte], "%d,", (uint8_t)byte);
    for (size_t start = 0; start < size; start += BYTES_PER_LINE) {
        for (size_t i = start, end = FB_MIN(start + BYTES_PER_LINE, size); i < end; i++) {
            memcpy(text, literals[bytes[i]], MAX_LITERAL_LENGTH);
            text += get_literal_length(bytes[i]);
        }
        *text++ = '\n';
    }
}

void fb_c_append_bytes(const uint8_t *bytes, size_t size, fb_buffer *out) {
    uint8_t *text = fb_buffer_extend(out, fb_c_measure_bytes(bytes, size) + MAX_LITERAL_LENGTH);
    if (!text) return;
    format_bytes(bytes, size, text);
    out->size -= MAX_LITERAL_LENGTH;
}
