/* What a glyph or an outline is painted with: a colour, a gradient or a tiled image. */
#ifndef FB_PARAMS_FILL_H
#define FB_PARAMS_FILL_H

#include "base/image.h"
#include "fontbake.h"

enum { FB_MAX_STOPS = 16 };

/* In the order of their names in fill.c. */
typedef enum fb_guide {
    FB_GUIDE_BASELINE,
    FB_GUIDE_CAP,
    FB_GUIDE_ASCENDER,
    FB_GUIDE_DESCENDER,
    FB_GUIDE_COUNT
} fb_guide;

/* A height on the line of text: one of the main font's guides, or pixels above the baseline. */
typedef struct fb_level {
    double above_px;
    int64_t guide; /* An fb_guide. It is 64 bits so that the struct has no padding, since levels are compared with
                      memcmp. */
} fb_level;

/* The unused items are 0. */
typedef struct fb_gradient {
    size_t count;                   /* 0 for no gradient. */
    double positions[FB_MAX_STOPS]; /* From 0 to 1, non-decreasing. */
    fb_color colors[FB_MAX_STOPS];
} fb_gradient;

/* Owns no memory. All but `flat` is 0 for a plain colour. */
typedef struct fb_fill {
    fb_color flat; /* Also used where a single colour is required: a gradient's middle stop, or white for an image. */
    char image[FB_HASH_SIZE];
    fb_gradient gradient;
    fb_level from, to; /* Of positions 0 and 1. */
} fb_fill;

/* Whether a texel's colour depends on where it lies. */
static inline bool fb_fill_varies(const fb_fill *fill) { return fill->gradient.count > 0 || fill->image[0]; }

static inline bool fb_fill_is_white(const fb_fill *fill) {
    return !fb_fill_varies(fill) && (fill->flat.red & fill->flat.green & fill->flat.blue) == UINT8_MAX;
}

/* Whether the fill may contain a non-grey colour, or a visible one below 50% opacity. Both are true for an image. */
bool fb_fill_has_hue(const fb_fill *fill);
bool fb_fill_has_low_alpha(const fb_fill *fill);

#endif
