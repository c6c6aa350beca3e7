/* Colour, outlines, shadows and mipmaps: images in, images out. A false result means that memory ran out. */
#ifndef FB_EFFECTS_EFFECTS_H
#define FB_EFFECTS_EFFECTS_H

#include "base/glyph/corners.h"
#include "effects/fill.h"
#include "params/params.h"

typedef enum fb_paint_layers {
    FB_PAINT_GLYPH = 1,   /* The glyph, with its bevel and inner shadows. */
    FB_PAINT_BACKING = 2, /* Outlines and outer shadows. Painted alone, they go on under the glyph. */
    FB_PAINT_ALL = FB_PAINT_GLYPH | FB_PAINT_BACKING
} fb_paint_layers;

typedef struct fb_painting {
    const fb_effects *effects;
    const int32_t *margin; /* By fb_side: how far the painted effects extend past the glyph's box. */
    bool is_mono, is_premultiplied;
    const fb_image *glyph; /* Coverage, or straight RGBA that keeps its colours. */
    fb_box box;            /* The glyph's. */
    fb_corners corners;    /* The glyph's. */
    fb_paint_layers layers;
    fb_fill_frame frame; /* Of the glyph, without the margin. */
} fb_painting;

/* Draws a glyph with its effects. target is a clear part of a page: the glyph's size, and the margin around
 * it. */
bool fb_paint_glyph(const fb_painting *painting, const fb_image *target);

/* Draws straight RGBA without any effect into a clear part of a page, which is as large. */
void fb_paint_without_effects(bool premultiplied, const fb_image *glyph, const fb_image *target);

/* Copies the last channel of source into that of target, which is as large. */
void fb_copy_mask(const fb_image *source, const fb_image *target);

/* Gives each clear texel of a straight RGBA image the colour of the nearest ink, so that filtering leaves no fringe. */
bool fb_bleed_colors(const fb_image *image);

/* Creates the next mip level of an image with even sides. by_alpha weights the colours of straight RGBA. */
bool fb_create_mip_level(const fb_image *image, bool by_alpha, fb_image *half);

#endif
