/* A validated layout file: every index and rectangle in it is in range. */
#ifndef FB_TEXT_TYPEFACE_H
#define FB_TEXT_TYPEFACE_H

#include "text/layout_file.h"

struct fb_typeface {
    uint8_t *bytes; /* The file, into which the arrays point. */
    const fb_layout_face *face;
    const fb_layout_size *sizes;
    const fb_layout_glyph *glyphs;
    const fb_layout_glyph *outlines; /* One for each of glyphs, or NULL. */
    const fb_layout_shift *shifts;   /* Likewise. */
    float edge;                      /* A field's value at the glyph's edge. */
    const fb_layout_character *characters;
    const fb_layout_pair *pairs;
    const fb_layout_string *strings;
    const char *string_ids;
    const fb_layout_line *lines;
    const fb_layout_shaped *shaped;
    size_t counts[FB_SECTION_COUNT];
};

/* NULL if it was not baked. */
const fb_layout_character *fb_typeface_find_character(const fb_typeface *typeface, uint32_t codepoint);

/* In font units. */
int32_t fb_typeface_get_kerning(const fb_typeface *typeface, const fb_layout_character *first, uint32_t second);

#endif
