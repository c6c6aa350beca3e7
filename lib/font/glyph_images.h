/* Internal to lib/font: loading outlines, the bitmaps of strikes, and colour glyphs. */
#ifndef FB_FONT_GLYPH_IMAGES_H
#define FB_FONT_GLYPH_IMAGES_H

#include "font/face.h"

/* Sets is_bitmap_font and color_strikes, once face->ft is open. */
fb_code fb_face_find_strikes(fb_face *face, int32_t index, fb_error *err);

/* Pixels per em. */
int32_t fb_get_strike_size(FT_Face ft, int strike);

/* Bitmap fonts. They support integer multiples of their strike sizes. */
bool fb_face_supports_size(const fb_face *face, double size_px);
/* The least of the face's own sizes above size_px, or 0. */
int32_t fb_face_find_next_size(const fb_face *face, int32_t size_px);
/* Sets info's line metrics from the strike that is used for size_px. */
void fb_face_get_strike_line_metrics(fb_face *face, double size_px, fb_face_info *info);
fb_code fb_face_copy_glyph(fb_face *face, uint32_t index, double size_px, bool hard, fb_shape *shape, fb_error *err);
/* Copies the bitmap that is loaded, `multiple` times as large. Leaves the shape's advance alone. */
fb_code fb_face_copy_slot(const fb_face *face, bool hard, int32_t multiple, fb_shape *shape, fb_error *err);

/* Whether an outline font has bitmaps too, and whether a bake takes them at a size. */
bool fb_face_has_embedded(const fb_face *face);
bool fb_face_uses_embedded(const fb_face *face, const fb_params *params, double size_px);

/* Applies `gamma` to coverage. A colour glyph is unchanged. */
void fb_font_set_apply_gamma(fb_font_set *font_set, fb_shape *shape);

/* How a font colours a glyph. */
typedef enum fb_color_format {
    FB_COLOR_NONE,
    FB_COLOR_LAYERS,  /* COLR, version 0. */
    FB_COLOR_BITMAP,  /* CBDT or sbix. */
    FB_COLOR_COLR_V1, /* This and the rest cannot be drawn. */
    FB_COLOR_SVG,
    FB_COLOR_UNREADABLE
} fb_color_format;

fb_color_format fb_face_get_color_format(fb_face *face, uint32_t index);

static inline bool fb_color_format_is_drawable(fb_color_format color_format) {
    return color_format == FB_COLOR_LAYERS || color_format == FB_COLOR_BITMAP;
}

/* The JSON pointer of the parameter that rules out colour glyphs, or NULL. */
const char *fb_find_color_conflict(const fb_params *params);

/* The smallest strike whose colour bitmap of the glyph needs no enlarging, else the largest; -1 if there is none. Sets
 * *unreadable if a strike has data for the glyph that cannot be decoded. */
int fb_face_find_color_strike(fb_face *face, uint32_t index, double size_px, bool *unreadable);

/* fb_font_set_load_bitmap without gamma and fb_font_set_load_outline, for a glyph that is not a synthesised space. */
fb_code fb_font_set_render_glyph(fb_font_set *font_set, fb_glyph_id glyph, double size_px, fb_shape *shape,
                                 fb_error *err);
fb_code fb_font_set_trace_glyph(fb_font_set *font_set, fb_glyph_id glyph, fb_shape *shape, fb_error *err);

/* Both give straight RGBA. For layers, the face is set to the size already. */
fb_code fb_face_draw_color_bitmap(fb_face *face, uint32_t index, double size_px, fb_shape *shape, fb_error *err);
fb_code fb_face_draw_layers(fb_face *face, uint32_t index, fb_color foreground, fb_shape *shape, fb_error *err);

/* From the font's table of advances, which a face without outlines has too. */
double fb_face_get_advance_em(const fb_face *face, uint32_t index);

/* Mitered outlines need corners, but a mono glyph's are those of its texels. */
bool fb_needs_corners(const fb_params *params);
/* Adds the corners of the outline that shape's bitmap was just rendered from. */
fb_code fb_shape_add_corners(fb_shape *shape, FT_Outline *outline, fb_error *err);
/* Cuts off the clear rows and columns around the ink. Without ink, the shape has no bitmap afterwards. */
void fb_shape_trim(fb_shape *shape);

#endif
