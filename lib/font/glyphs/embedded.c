/* The bitmaps that an outline font carries for some of its sizes. */
#include "diagnostics/diagnostic.h"
#include "font/glyph_images.h"

bool fb_face_has_embedded(const fb_face *face) {
    return FT_HAS_FIXED_SIZES(face->ft) && !face->is_bitmap_font && !face->color_strikes;
}

/* FreeType would also take a strike for a fractional size near it. */
bool fb_face_uses_embedded(const fb_face *face, const fb_params *params, double size_px) {
    bool plain = params->style.embolden == 0; /* A bitmap grows by whole texels, which fills an ideograph's gaps. */
    bool is_requested =
        params->style.embedded_bitmaps == FB_EMBEDDED_ALWAYS ||
        (params->style.embedded_bitmaps == FB_EMBEDDED_AUTO && params->atlas.type == FB_TYPE_MONO && plain);
    return is_requested && fb_face_has_embedded(face) && size_px == fb_face_find_next_size(face, (int32_t)size_px - 1);
}

fb_code fb_font_set_check_embedded(const fb_font_set *font_set, double size_px, fb_warnings *warnings, fb_error *err) {
    if (font_set->params->style.embedded_bitmaps != FB_EMBEDDED_ALWAYS) return FB_OK;
    for (size_t font = 0; font < font_set->count; font++) {
        const fb_face *face = &font_set->faces[font];
        double drawn_px = fb_scale_size(size_px, fb_params_get_font_scale(font_set->params, font));
        if (face->is_bitmap_font || fb_face_uses_embedded(face, font_set->params, drawn_px)) return FB_OK;
    }
    return fb_report_warning(warnings, err,
                             (fb_diagnostic){
                                 .code = "no_embedded_bitmaps",
                                 .field = "/embedded_bitmaps",
                                 .message = "no font has bitmaps of size {size}, so outlines are drawn; a font's "
                                            "description lists its embedded_sizes",
                                 .values = FB_JSON("{sf}", "size", size_px),
                                 .fix = FB_JSON("{sn}", "embedded_bitmaps"),
                             });
}
