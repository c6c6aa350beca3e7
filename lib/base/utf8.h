/* What the library needs of UTF-8 besides the functions in fontbake.h. */
#ifndef FB_BASE_UTF8_H
#define FB_BASE_UTF8_H

#include "fontbake_internal.h"

enum { FB_MAX_CODEPOINT = 0x10ffff, FB_BYTE_ORDER_MARK = 0xfeff, FB_SPACES_PER_TAB = 4 };

static inline bool fb_is_line_end(uint32_t codepoint) {
    return (codepoint >= '\n' && codepoint <= '\r') || codepoint == 0x85 || codepoint == 0x2028 || codepoint == 0x2029;
}

/* Line ends, tabs and byte-order marks: in text, but never glyphs. */
static inline bool fb_is_layout_control(uint32_t codepoint) {
    return fb_is_line_end(codepoint) || codepoint == '\t' || codepoint == FB_BYTE_ORDER_MARK;
}

/* Writes codepoint and a NUL, and returns the character's length in bytes. */
size_t fb_utf8_encode(uint32_t codepoint, char out[5]);

/* Both count from 1, and columns count characters. */
typedef struct fb_text_position {
    size_t line, column;
} fb_text_position;

/* text[offset] must be readable. */
fb_text_position fb_get_text_position(const char *text, size_t offset);

#endif
