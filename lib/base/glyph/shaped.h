/* The `strings` of a bake, shaped. Lengths are em, so they serve every size. */
#ifndef FB_BASE_GLYPH_SHAPED_H
#define FB_BASE_GLYPH_SHAPED_H

#include "base/array.h"

#include <stdint.h>

typedef struct fb_shaped_glyph {
    double x, y;        /* The pen, from the left end of the line's baseline; y points up. */
    uint32_t glyph;     /* An index into fb_repertoire's glyphs. */
    uint32_t offset;    /* Of its cluster's first character in the string, in bytes. */
    int32_t bold_steps; /* How many times `embolden` moves it to the right. */
    uint32_t gaps;      /* How many times tracking comes before it in the line. */
    /* 0, or the index in the atlas of the family member that a tag selected. Then `glyph` is an index into that font's
     * repertoire, until fb_import_member_glyphs resets this. */
    uint32_t member;
} fb_shaped_glyph;

typedef struct fb_shaped_line {
    double width;
    uint32_t glyphs_end; /* Its glyphs, from left to right, start where those of the line before end. */
    int32_t bold_steps;  /* How many times `embolden` widens it. */
    bool right_to_left;
    uint32_t gaps;
    bool has_separator;     /* A <br> or the bar between plural forms ends it, so no line end follows it. */
    float split_word_width; /* On a string's last line: the width of its widest word that wrapping has split, or 0. */
} fb_shaped_line;

/* A placeholder or a tag: text that the game reads, printed as it is among a line's glyphs. */
typedef struct fb_shaped_span {
    double x, width; /* A placeholder has moved the pen by `width`, which no glyph's advance holds. A tag's is 0. */
    uint32_t line;   /* An index into `lines`. */
    uint32_t before; /* The index in `glyphs` of the glyph that follows it, or its line's glyphs_end. */
    uint32_t start, size; /* Its bytes in `verbatim`. */
    int32_t bold_steps;   /* As a glyph's. It adds none itself. */
    uint32_t gaps;        /* Likewise. */
} fb_shaped_span;

typedef struct fb_shaped {
    FB_ARRAY(uint32_t) lines_ends;    /* One for each string. Its lines start where those of the one before end. */
    FB_ARRAY(uint8_t) shaping_levels; /* Each string's fb_shaping_level. Wrapping raises it. */
    FB_ARRAY(fb_shaped_line) lines;
    FB_ARRAY(fb_shaped_glyph) glyphs;
    FB_ARRAY(fb_shaped_span) spans; /* Of all strings, in drawing order. */
    FB_ARRAY(char) verbatim;
    uint32_t joined_character; /* A cursive character to which tracking was not applied, or 0. */
} fb_shaped;

#endif
