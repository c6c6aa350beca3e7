/* The fonts of one bake: opening them, and their line metrics. */
#include "base/error.h"
#include "font/face.h"
#include "font/glyph_images.h"

#include FT_TRUETYPE_TABLES_H
#include FT_TRUETYPE_TAGS_H
#include <stdlib.h>

static fb_code open_choice(fb_face *face, const fb_font *font, const fb_font_choice *choice, fb_error *err) {
    fb_code code = fb_face_open(face, font, FB_MAX(choice->face, 0), err);
    if (code != FB_OK) return code;
    bool has_outlines = FT_IS_SCALABLE(face->ft) && face->ft->units_per_EM > 0;
    if (!has_outlines && !face->is_bitmap_font && !face->color_strikes) {
        fb_pointer at = fb_pointer_append_key(face->input_ref.text, "font");
        return fb_fail(err, FB_BAD_FONT, at.text, "the font has neither outlines nor bitmaps");
    }
    return fb_face_set_variation(face, &choice->variation, err);
}

fb_code fb_font_set_open(const fb_params *params, const fb_font *const *fonts, fb_font_set **out, fb_error *err) {
    fb_font_set *font_set = calloc(1, sizeof *font_set);
    if (!font_set) return fb_fail_memory(err);
    font_set->params = params;
    font_set->language = hb_language_from_string(params->style.language, -1);
    fb_code code = FB_OK;
    for (size_t i = 0; i <= params->style.fallback.count && code == FB_OK; i++) {
        fb_face *face = &font_set->faces[font_set->count++];
        if (i > 0) face->input_ref = fb_pointer_append_index("/fallback", i - 1);
        code = open_choice(face, fonts[i], fb_params_get_font(params, i), err);
    }
    if (code == FB_OK)
        *out = font_set;
    else
        fb_font_set_destroy(font_set);
    return code;
}

void fb_font_set_destroy(fb_font_set *font_set) {
    for (size_t i = 0; font_set && i < font_set->count; i++) fb_face_close(&font_set->faces[i]);
    free(font_set);
}

static bool hints_round_size(const fb_face *face) {
    enum { FORCE_INTEGER_PPEM = 8 };
    const TT_Header *head = FT_Get_Sfnt_Table(face->ft, FT_SFNT_HEAD);
    return head && head->Flags & FORCE_INTEGER_PPEM && fb_face_has_table(face, TTAG_fpgm);
}

/* FreeType leaves these out for a face without outlines. */
static void read_line_metrics(FT_Face ft, fb_face_info *info) {
    const TT_HoriHeader *header = FT_Get_Sfnt_Table(ft, FT_SFNT_HHEA);
    const TT_Postscript *post = FT_Get_Sfnt_Table(ft, FT_SFNT_POST);
    if (!header || !post) return;
    double em = info->units_per_em;
    info->line_height = (header->Ascender - header->Descender + header->Line_Gap) / em;
    info->ascender = header->Ascender / em;
    info->descender = header->Descender / em;
    info->underline_y = (post->underlinePosition - post->underlineThickness / 2.0) / em;
    info->underline_thickness = post->underlineThickness / em;
}

static fb_face_info describe_face(const fb_face *face) {
    FT_Face ft = face->ft;
    int32_t units = ft->units_per_EM ? ft->units_per_EM : (int32_t)hb_face_get_upem(hb_font_get_face(face->hb));
    double em = units;
    fb_face_info info = {
        .bold = ft->style_flags & FT_STYLE_FLAG_BOLD,
        .italic = ft->style_flags & FT_STYLE_FLAG_ITALIC,
        .hints_round_size = hints_round_size(face),
        .units_per_em = units,
        .line_height = ft->height / em,
        .ascender = ft->ascender / em,
        .descender = ft->descender / em,
        .underline_y = ft->underline_position / em,
        .underline_thickness = ft->underline_thickness / em,
    };
    if (face->color_strikes && !FT_IS_SCALABLE(ft)) read_line_metrics(ft, &info);
    fb_face_get_full_name(face, info.name, sizeof info.name);
    return info;
}

void fb_font_set_describe(fb_font_set *font_set, fb_face_info *faces) {
    for (size_t i = 0; i < font_set->count; i++) faces[i] = describe_face(&font_set->faces[i]);
}

fb_face_info fb_font_set_describe_at(fb_font_set *font_set, double size_px) {
    fb_face_info info = describe_face(&font_set->faces[0]);
    if (font_set->faces[0].is_bitmap_font) fb_face_get_strike_line_metrics(&font_set->faces[0], size_px, &info);
    return info;
}
