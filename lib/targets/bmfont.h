/* The records of AngelCode's BMFont format, which a target may adjust. Lengths are pixels and y points down. */
#ifndef FB_TARGETS_BMFONT_H
#define FB_TARGETS_BMFONT_H

#include "atlas_data/atlas_data.h"

#include <math.h>

typedef enum fb_bm_channel { FB_BM_GLYPH, FB_BM_OUTLINE, FB_BM_BOTH, FB_BM_ZERO, FB_BM_ONE } fb_bm_channel;

typedef struct fb_bm_header {
    const char *face;
    double size, line_height; /* Unrounded. */
    int32_t base;
    bool bold, italic, smooth;
    int32_t padding[4]; /* By fb_side. */
    int32_t spacing, outline;
    fb_bm_channel alpha, color;
} fb_bm_header;

typedef struct fb_bm_char {
    int32_t id, x, y, width, height, xoffset, yoffset, page;
    double xadvance; /* Unrounded. */
} fb_bm_char;

/* The distance from the top of a line to its baseline. */
static inline int32_t fb_bm_get_base(const fb_strike *strike) {
    return (int32_t)lround(strike->face.ascender * strike->size_px);
}

/* The `padding` parameter plus the margin of the effects or of the distance field. */
static inline int32_t fb_bm_get_padding(const fb_strike *strike, fb_side side) {
    const fb_params *params = strike->params;
    int32_t field_margin = fb_type_is_field(params->atlas.type) ? (int32_t)ceil(params->atlas.range / 2) : 0;
    return params->style.padding[side] + fb_get_strike_margin(strike, side) + field_margin;
}

/* There is a record for each character, then one for the missing-glyph box. Other glyphs have no id in this format. */
static inline size_t fb_bm_count_chars(const fb_baked_font *font) {
    return font->repertoire.characters.count + font->params->style.notdef;
}

/* For an outline layer, the strike that is drawn over it. Otherwise the strike itself. */
static inline const fb_strike *fb_get_front_strike(const fb_baked_font *font, const fb_strike *strike) {
    return strike->outline_layer ? strike - font->strike_count : strike;
}

#endif
