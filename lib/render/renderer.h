/* Measures and renders one glyph, in any atlas type. The result depends on the options and the glyph alone. */
#ifndef FB_RENDER_RENDERER_H
#define FB_RENDER_RENDERER_H

#include "effects/effects.h"
#include "field/field.h"
#include "font/font.h"

typedef struct fb_render_options {
    fb_type type;
    double size_px;     /* Per em. */
    int32_t padding[4]; /* By fb_side. */

    /* For distance fields. */
    double range_px, range_middle_px;
    bool is_fitted, allows_shift; /* As in fb_field_options. */

    /* For bitmaps. */
    const fb_effects *effects;
    fb_paint_layers layers;
    int32_t margin[4]; /* By fb_side: how far the effects of `layers` extend past the glyph. */
    bool is_premultiplied;
    fb_fill_frame fill_frame; /* Its left and top are ignored. */
} fb_render_options;

typedef struct fb_render_input {
    const fb_shape *shape; /* It has ink. */
    double rise_em;        /* The glyph's height above the baseline, which shifts gradients and tiles. */
    fb_box box;            /* Contains the box from fb_measure_glyph. */
} fb_render_input;

/* One thread's working memory. Zero-initialise it. */
typedef struct fb_render_scratch {
    fb_field_scratch *field;
} fb_render_scratch;

void fb_release_render_scratch(fb_render_scratch *scratch);

typedef fb_box fb_measure_glyph_fn(const fb_render_options *options, const fb_shape *shape);
typedef fb_code fb_render_fn(const fb_render_options *options, fb_render_scratch *scratch, const fb_render_input *glyph,
                             const fb_image *target, fb_field_report *report, fb_error *err);

/* One row for each atlas type. */
typedef struct fb_renderer {
    bool uses_outlines;           /* Shapes are outlines in em. Otherwise they are bitmaps of one size. */
    int32_t channel_count;        /* Without effects. A target has this many channels, or 4. */
    fb_measure_glyph_fn *measure; /* Without the padding and margin. */
    fb_render_fn *render;
} fb_renderer;

const fb_renderer *fb_get_renderer(fb_type type);

/* The glyph's box, including the range, margin and padding. */
fb_measure_glyph_fn fb_measure_glyph;

/* Fills a zeroed image, or one that this function filled with another colour, with the background of these options. */
void fb_clear_render_target(const fb_render_options *options, const fb_image *target);

/* target is a cleared view of the size of glyph->box. Only distance fields write *report. Fails with FB_LIMIT if the
 * outline is too complex. */
fb_render_fn fb_render_glyph;

/* bitmap.c */
fb_measure_glyph_fn fb_measure_bitmap;
fb_render_fn fb_render_bitmap;
fb_fill_frame fb_get_fill_frame(const fb_render_options *options, const fb_shape *shape, double rise_em);

/* distance_field.c */
fb_measure_glyph_fn fb_measure_distance_field;
fb_render_fn fb_render_distance_field;
fb_field_options fb_get_field_options(const fb_render_options *options);
/* On an RGBA target, a field with one channel becomes the alpha, and one with three the colour. */
void fb_copy_distance_field(const fb_image *field, const fb_image *target);

#endif
