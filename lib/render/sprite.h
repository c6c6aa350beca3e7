/* Connects the strikes of a baked font to the renderer. */
#ifndef FB_RENDER_SPRITE_H
#define FB_RENDER_SPRITE_H

#include "atlas_data/atlas_data.h"
#include "render/renderer.h"

/* One image on a page, which several glyphs of a strike may share. */
typedef struct fb_sprite {
    const fb_shape *shape; /* Has no memory in an empty grid cell. */
    const fb_baked_font *font;
    const fb_strike *strike;
    uint32_t glyph; /* The index of the first glyph that uses it. */
    fb_field_report report;
} fb_sprite;

static inline fb_placement *fb_get_sprite_placement(const fb_sprite *sprite) {
    return &sprite->strike->glyphs[sprite->glyph];
}

/* A shape without effects is blank in the outline layer. */
static inline bool fb_is_shape_visible(const fb_shape *shape, const fb_strike *strike) {
    return shape->memory && !(shape->without_effects && strike->outline_layer);
}

static inline bool fb_uses_outlines(const fb_params *params) {
    return fb_get_renderer(params->atlas.type)->uses_outlines;
}

/* tiles has the images that the fills name. It may be NULL unless a bitmap is rendered. */
fb_render_options fb_get_render_options(const fb_strike *strike, const fb_tiles *tiles);

/* Equal shapes with equal keys get the same colours. 0 if no fill varies. */
uint32_t fb_get_fill_key(const fb_sprite *sprite);

/* fb_render_glyph, which sets sprite->report, and names the glyph in an error. */
fb_code fb_render_sprite(fb_sprite *sprite, const fb_tiles *tiles, fb_render_scratch *scratch, fb_box box,
                         const fb_image *target, fb_error *err);

#endif
