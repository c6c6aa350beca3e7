/* The shapes of a glyph's effects, before they are coloured. A mask has one channel and is no view of another image.
 * False or NULL means that memory ran out. */
#ifndef FB_EFFECTS_MASKS_H
#define FB_EFFECTS_MASKS_H

#include "effects/effects.h"

enum { FB_FAR_PX = 4096 }; /* The distance where there is no ink: beyond every effect. */

typedef struct fb_colored_mask {
    fb_image mask;
    fb_color color;
} fb_colored_mask;

/* Those of the painting's layers, each as large as its target. */
typedef struct fb_masks {
    fb_image fill;
    fb_image outlines[FB_MAX_EFFECTS];         /* Each holds the glyph and the outlines before it. */
    fb_colored_mask shadows[FB_MAX_EFFECTS];   /* The outer ones, the topmost first. */
    fb_colored_mask tints[FB_MAX_EFFECTS + 2]; /* Inner shadows and the bevel's two sides, the lowest first. */
    size_t outline_count, shadow_count, tint_count;
} fb_masks;

/* masks starts as zeros, and is released whatever the result. */
bool fb_masks_create(const fb_painting *painting, int32_t width, int32_t height, fb_masks *masks);
void fb_masks_release(fb_masks *masks);

/* Colours the masks and joins them on the target, which is RGBA. Where nothing shows, its colours stay. */
bool fb_mix_masks(const fb_painting *painting, const fb_masks *masks, const fb_image *target);

/* Each texel's distance in pixels from the ink, for those under half coverage. Ink in the outermost texels is not
 * seen. The caller frees the result. */
float *fb_compute_ink_distances(const fb_image *mask);

/* The same for distances up to reach_px, and faster if that is small. The others are only known to be greater. */
float *fb_compute_near_ink_distances(const fb_image *mask, double reach_px);

/* Grows a mask by width_px all round. If hard, it stays 0 or 255. */
void fb_grow_mask(const fb_image *mask, const float *distances, double width_px, bool hard, const fb_image *grown);

/* Sharpens the corners of grown, which is fill grown by width_px. */
void fb_add_miters(const fb_painting *painting, const fb_image *fill, double width_px, const fb_image *grown);

/* Moves and blurs a mask into shade, which is as large and may be the mask itself. */
bool fb_cast_shadow(const fb_image *mask, const fb_shadow_params *shadow, const fb_image *shade);

/* Adds the tints to masks, which has its fill. */
bool fb_add_relief(const fb_painting *painting, fb_masks *masks);

/* A glyph's rows lie far apart on a page, so the hardware prefetcher misses them. */
__attribute__((always_inline)) static inline void fb_prefetch_rows(const fb_image *view) {
    enum { CACHE_LINE = 64 };
    for (int32_t y = 0; y < view->height; y++)
        for (size_t x = 0; x < (size_t)view->width * (size_t)view->channels; x += CACHE_LINE)
            __builtin_prefetch(fb_image_get_texel(view, 0, y) + x, 1);
}

#endif
