#include "font/measures.h"

#include "base/error.h"
#include "font/face.h"

#include FT_TRUETYPE_TABLES_H
#include <math.h>
#include <stdlib.h>

/* For a font that has no capitals and states no height for them. */
#define DEFAULT_CAP_HEIGHT_EM 0.7

/* The top of the letter H, because many fonts state no cap height or a wrong one. */
static double measure_cap_height_em(fb_face *face) {
    FT_Face ft = face->ft;
    if (!FT_IS_SCALABLE(ft) || ft->units_per_EM == 0) return DEFAULT_CAP_HEIGHT_EM;
    uint32_t capital_h = fb_face_get_glyph(face, 'H');
    if (capital_h && !FT_Load_Glyph(ft, capital_h, FT_LOAD_NO_SCALE) && ft->glyph->metrics.horiBearingY > 0)
        return (double)ft->glyph->metrics.horiBearingY / ft->units_per_EM;
    const TT_OS2 *table = FT_Get_Sfnt_Table(ft, FT_SFNT_OS2);
    return table && table->sCapHeight > 0 ? (double)table->sCapHeight / ft->units_per_EM : DEFAULT_CAP_HEIGHT_EM;
}

double fb_font_set_get_cap_height_px(fb_font_set *font_set, double size_px) {
    fb_face *face = &font_set->faces[0];
    const fb_params *params = font_set->params;
    double designed_px = measure_cap_height_em(face) * size_px;
    bool on_pixels = face->is_bitmap_font || fb_params_get_hinting(params) != FB_HINTING_NONE;
    if (fb_type_is_field(params->atlas.type) || !on_pixels) return designed_px;
    fb_glyph_id capital_h = {.index = fb_face_get_glyph(face, 'H')};
    fb_shape shape = {0};
    fb_error ignored; /* It matters only if the letter is baked, and is reported then. */
    bool drawn = capital_h.index && fb_font_set_load_bitmap(font_set, capital_h, size_px, &shape, &ignored) == FB_OK;
    free(shape.memory);
    return drawn && shape.box.top > 0 ? shape.box.top : fmax(round(designed_px), 1);
}

typedef struct cell {
    double ascent, height; /* Em. */
} cell;

/* BMFont asks Windows for a font by the height of its cell, which is winAscent and winDescent together. */
static cell get_windows_cell(fb_font_set *font_set) {
    FT_Face ft = font_set->faces[0].ft;
    const TT_OS2 *table = FT_Get_Sfnt_Table(ft, FT_SFNT_OS2);
    fb_face_info info = fb_font_set_describe_at(font_set, FB_MAX_SIZE_PX);
    if (table && table->usWinAscent > 0) {
        double descent = abs((int16_t)table->usWinDescent); /* Some fonts give it a sign. */
        return (cell){(double)table->usWinAscent / info.units_per_em,
                      (table->usWinAscent + descent) / info.units_per_em};
    }
    return info.ascender > 0 ? (cell){info.ascender, info.ascender + fabs(info.descender)} : (cell){1, 1};
}

double fb_font_set_get_cell_ascent(fb_font_set *font_set) {
    cell lines = get_windows_cell(font_set);
    return lines.ascent / lines.height;
}

/* Hints move the top of capitals by up to a pixel, so this finds the nearest size at which their height is cap_px. */
static double find_size_for_cap_height(fb_font_set *font_set, double cap_px, double exact_px, double step_px) {
    enum { SEARCH_REACH_PX = 2 };
    for (int32_t step = 0; step * step_px <= SEARCH_REACH_PX; step++)
        for (int32_t sign = -1; sign <= (step ? 1 : -1); sign += 2) {
            double size_px = exact_px + sign * step * step_px;
            if (size_px >= 1 && fb_font_set_get_cap_height_px(font_set, size_px) == round(cap_px)) return size_px;
        }
    return exact_px;
}

double fb_font_set_get_em_size_px(fb_font_set *font_set, double nominal_px) {
    enum { STEPS_PER_PX = 64 }; /* FreeType's sizes are no finer. */
    const fb_params *params = font_set->params;
    if (params->style.size_by == FB_SIZE_BY_EM) return nominal_px;
    bool by_cap = params->style.size_by == FB_SIZE_BY_CAP;
    double size_px =
        nominal_px / (by_cap ? measure_cap_height_em(&font_set->faces[0]) : get_windows_cell(font_set).height);
    if (fb_type_is_field(params->atlas.type)) return fb_scale_size(size_px, 1);
    fb_hinting hinting = fb_params_get_hinting(params);
    bool is_integer = hinting == FB_HINTING_FULL && fb_font_set_describe_at(font_set, FB_MAX_SIZE_PX).hints_round_size;
    size_px = is_integer ? floor(size_px) : round(size_px * STEPS_PER_PX) / STEPS_PER_PX;
    if (!by_cap || hinting == FB_HINTING_NONE || size_px > FB_MAX_SIZE_PX) return size_px;
    return find_size_for_cap_height(font_set, nominal_px, size_px, is_integer ? 1 : 0.125);
}

double fb_font_set_get_font_size_px(fb_font_set *font_set, size_t font, double nominal_px) {
    return fb_scale_size(fb_font_set_get_em_size_px(font_set, nominal_px),
                         fb_params_get_font_scale(font_set->params, font));
}

fb_code fb_font_set_check_size_by(const fb_font_set *font_set, fb_error *err) {
    if (font_set->params->style.size_by == FB_SIZE_BY_EM || !font_set->faces[0].is_bitmap_font) return FB_OK;
    return fb_fail(err, FB_INVALID, "/size_by",
                   "%.60s is a bitmap font, which has only its own sizes; leave size_by out, and give one of them",
                   fb_face_get_label(&font_set->faces[0]).text);
}
