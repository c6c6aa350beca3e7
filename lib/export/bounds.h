/* A glyph's quad as msdf-atlas-gen's layout gives it. */
#ifndef FB_EXPORT_BOUNDS_H
#define FB_EXPORT_BOUNDS_H

#include "atlas_data/atlas_data.h"

typedef struct fb_quad_edges {
    double left, bottom, right, top;
} fb_quad_edges;

/* A field is only defined between its outermost texel centres; a bitmap's box is tight. */
static inline double fb_get_bounds_inset(const fb_baked_font *font) {
    return fb_type_is_field(font->params->atlas.type) ? 0.5 : 0;
}

/* The factor that converts an upward y to the direction of y_origin. */
static inline double fb_get_y_sign(const fb_baked_font *font) {
    return font->params->atlas.y_origin == FB_Y_TOP ? -1 : 1;
}

/* In em, from the pen on the baseline. */
static inline fb_quad_edges fb_get_plane_bounds(const fb_baked_font *font, const fb_strike *strike,
                                                const fb_placement *glyph) {
    double inset = fb_get_bounds_inset(font), sign = fb_get_y_sign(font), size = strike->size_px;
    fb_box box = glyph->box;
    double left = box.left + (double)glyph->shift_x, top = box.top + (double)glyph->shift_y;
    return (fb_quad_edges){(left + inset) / size, sign * (top - box.height + inset) / size,
                           (left + box.width - inset) / size, sign * (top - inset) / size};
}

/* In texels. */
static inline fb_quad_edges fb_get_texel_bounds(const fb_baked_font *font, const fb_placement *glyph) {
    double inset = fb_get_bounds_inset(font);
    fb_quad_edges bounds = {glyph->x + inset, glyph->y + glyph->box.height - inset, glyph->x + glyph->box.width - inset,
                            glyph->y + inset};
    if (font->params->atlas.y_origin == FB_Y_BOTTOM) {
        bounds.bottom = font->atlas->page_height - bounds.bottom;
        bounds.top = font->atlas->page_height - bounds.top;
    }
    return bounds;
}

#endif
