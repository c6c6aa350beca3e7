/* A glyph's image at one size; for an outline, its coverage as FreeType renders it. */
#include "base/error.h"
#include "font/glyph_images.h"

#include <math.h>
#include <string.h>

static FT_Int32 get_load_flags(const fb_params *params) {
    FT_Int32 target = params->atlas.type == FB_TYPE_MONO ? FT_LOAD_TARGET_MONO : FT_LOAD_TARGET_NORMAL;
    switch (fb_params_get_hinting(params)) {
    case FB_HINTING_NONE: return target | FT_LOAD_NO_HINTING;
    case FB_HINTING_FULL: return target;
    case FB_HINTING_AUTO: return target | FT_LOAD_FORCE_AUTOHINT;
    /* Few fonts' own hints move stems sideways. The auto-hinter does, when it aims at an image without greys. */
    case FB_HINTING_STRONG: return FT_LOAD_TARGET_MONO | FT_LOAD_FORCE_AUTOHINT;
    default: return FT_LOAD_TARGET_LIGHT;
    }
}

static fb_code set_size(fb_face *face, double size_px, fb_error *err) {
    if (face->size_px == size_px) return FB_OK;
    FT_Error error = FT_Set_Char_Size(face->ft, 0, lround(size_px * 64), 72, 72);
    if (error) return fb_face_fail(face, error, err, "FT_Set_Char_Size cannot set size %g px", size_px);
    face->size_px = size_px;
    return FB_OK;
}

/* Light hinting moves points only up and down, so the designer's advance still fits the image. */
static double get_advance_em(const fb_face *face, fb_hinting hinting) {
    FT_GlyphSlot slot = face->ft->glyph;
    if (hinting != FB_HINTING_LIGHT && hinting != FB_HINTING_NONE) return (double)slot->advance.x / 64 / face->size_px;
    return (double)slot->linearHoriAdvance / face->ft->units_per_EM;
}

static void copy_row(const FT_Bitmap *source, int32_t y, uint8_t *coverage) {
    const uint8_t *row = source->buffer + (ptrdiff_t)y * source->pitch;
    if (source->pixel_mode == FT_PIXEL_MODE_GRAY) {
        memcpy(coverage, row, source->width);
        return;
    }
    for (unsigned x = 0; x < source->width; x++) coverage[x] = row[x / 8] & 0x80 >> x % 8 ? 255 : 0;
}

static fb_code copy_coverage(const FT_GlyphSlotRec *slot, fb_shape *shape, fb_error *err) {
    const FT_Bitmap *source = &slot->bitmap;
    fb_box box = {slot->bitmap_left, slot->bitmap_top, (int32_t)source->width, (int32_t)source->rows};
    fb_code code = fb_shape_create_bitmap(shape, box, 1, err);
    if (code != FB_OK) return code;
    for (int32_t y = 0; y < shape->box.height; y++) copy_row(source, y, fb_image_get_texel(&shape->bitmap, 0, y));
    return FB_OK;
}

/* A TrueType font may turn dropout control off, for all glyphs or in a contour's first tag. A stroke that covers no
 * pixel centre would then vanish from a mono bitmap. */
static void enable_dropout_control(FT_Outline *outline) {
    enum { SCAN_MODE_WITHOUT_DROPOUT_CONTROL = 2 << 5 };
    outline->flags &= ~FT_OUTLINE_IGNORE_DROPOUTS;
    for (int i = 0; i < outline->n_points; i++)
        if (outline->tags[i] & SCAN_MODE_WITHOUT_DROPOUT_CONTROL) outline->tags[i] &= ~FT_CURVE_TAG_HAS_SCANMODE;
}

static fb_code render_outline(fb_font_set *font_set, fb_glyph_id glyph, double size_px, fb_shape *shape,
                              fb_error *err) {
    fb_face *face = &font_set->faces[glyph.font];
    fb_code code = fb_face_load(face, glyph.index, get_load_flags(font_set->params) | FT_LOAD_NO_BITMAP, err);
    if (code != FB_OK) return code;
    FT_GlyphSlot slot = face->ft->glyph;
    shape->advance_em = get_advance_em(face, fb_params_get_hinting(font_set->params));
    if (slot->outline.n_points == 0) return FB_OK;

    /* Loading has measured the bitmap already. */
    if (slot->bitmap.width > FB_MAX_PAGE_SIDE || slot->bitmap.rows > FB_MAX_PAGE_SIDE)
        return fb_fail(err, FB_LIMIT, "/size", "glyph %u is %ux%u at size %g, past the largest page; lower the size",
                       glyph.index, slot->bitmap.width, slot->bitmap.rows, size_px);
    fb_font_set_style_outline(font_set, slot, 64 * size_px);
    if (font_set->params->atlas.type == FB_TYPE_MONO) enable_dropout_control(&slot->outline);
    FT_Error error = FT_Render_Glyph(slot, font_set->params->atlas.type == FB_TYPE_MONO ? FT_RENDER_MODE_MONO
                                                                                        : FT_RENDER_MODE_NORMAL);
    if (error)
        return fb_face_fail(face, error, err, "the font's glyph %u cannot be rendered at size %g", glyph.index,
                            size_px);
    if (!slot->bitmap.width || !slot->bitmap.rows) return FB_OK;
    code = copy_coverage(slot, shape, err);
    return code == FB_OK && fb_needs_corners(font_set->params) ? fb_shape_add_corners(shape, &slot->outline, err)
                                                               : code;
}

/* A strike may omit a glyph or have a blank for it. The outline is then rendered. */
static fb_code copy_embedded(fb_font_set *font_set, fb_glyph_id glyph, double size_px, fb_shape *shape, fb_error *err) {
    fb_face *face = &font_set->faces[glyph.font];
    fb_code code = fb_face_load(face, glyph.index, get_load_flags(font_set->params), err);
    if (code != FB_OK) return code;
    if (face->ft->glyph->format != FT_GLYPH_FORMAT_BITMAP) return render_outline(font_set, glyph, size_px, shape, err);
    double own_advance_em = (double)face->ft->glyph->advance.x / 64 / size_px;
    shape->advance_em = own_advance_em;
    code = fb_face_copy_slot(face, font_set->params->atlas.type == FB_TYPE_MONO, 1, shape, err);
    if (code != FB_OK || shape->memory) return code;
    code = render_outline(font_set, glyph, size_px, shape, err);
    if (!shape->memory) shape->advance_em = own_advance_em; /* A space. */
    return code;
}

fb_code fb_font_set_render_glyph(fb_font_set *font_set, fb_glyph_id glyph, double size_px, fb_shape *shape,
                                 fb_error *err) {
    const fb_params *params = font_set->params;
    fb_face *face = &font_set->faces[glyph.font];
    if (face->is_bitmap_font)
        return fb_face_copy_glyph(face, glyph.index, size_px, params->atlas.type == FB_TYPE_MONO, shape, err);
    fb_color_format color_format =
        fb_find_color_conflict(params) ? FB_COLOR_NONE : fb_face_get_color_format(face, glyph.index);
    if (fb_color_format_is_drawable(color_format) || !FT_IS_SCALABLE(face->ft))
        shape->advance_em = fb_face_get_advance_em(face, glyph.index);
    if (color_format == FB_COLOR_BITMAP) return fb_face_draw_color_bitmap(face, glyph.index, size_px, shape, err);
    if (!FT_IS_SCALABLE(face->ft)) return FB_OK; /* A space among colour bitmaps. */
    fb_code code = set_size(face, size_px, err);
    if (code != FB_OK) return code;
    if (color_format == FB_COLOR_LAYERS)
        return fb_face_draw_layers(face, glyph.index, params->style.effects.color.flat, shape, err);
    if (fb_face_uses_embedded(face, params, size_px)) return copy_embedded(font_set, glyph, size_px, shape, err);
    return render_outline(font_set, glyph, size_px, shape, err);
}
