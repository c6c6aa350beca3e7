/* The colours that a gradient or a tiled image gives to a glyph's texels. */
#ifndef FB_EFFECTS_FILL_H
#define FB_EFFECTS_FILL_H

#include "base/array.h"
#include "params/fill.h"

typedef struct fb_fill_tile {
    const char *id;
    fb_image image; /* Straight RGBA. */
} fb_fill_tile;

typedef FB_ARRAY(fb_fill_tile) fb_tiles;

/* Where an image that is being painted lies on its line of text. */
typedef struct fb_fill_frame {
    int32_t left, top;                /* Its corner, in pixels from the pen on the baseline; y points up. */
    double guides_px[FB_GUIDE_COUNT]; /* Above the baseline. */
    double scale;                     /* Multiplies a gradient's pixels and a tile's size. */
    const fb_tiles *tiles;            /* Has every image that a fill names. */
} fb_fill_frame;

/* Writes the colours of the first `width` texels of the image's row y. */
void fb_fill_row(const fb_fill *fill, const fb_fill_frame *frame, int32_t y, int32_t width, fb_color *row);

#endif
