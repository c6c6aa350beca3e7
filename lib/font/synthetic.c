/* Ink grows up and to the right, so the baseline and the left bearing stay, and the advance grows as much as the ink,
 * so letters that joined still do. Slanting follows, about the baseline. */
#include "font/synthetic.h"

#include "diagnostics/diagnostic.h"
#include "font/glyph_images.h"

#include FT_OUTLINE_H
#include FT_TRIGONOMETRY_H
#include <math.h>
#include <stdlib.h>

enum { FIXED_ONE = 0x10000 };

/* The tangent, in FreeType's 16.16. Its integer arithmetic is the same everywhere, which libm's tan is not. */
static FT_Fixed compute_shear(double degrees) { return degrees == 0 ? 0 : FT_Tan(lround(degrees * FIXED_ONE)); }

void fb_font_set_begin_style(fb_font_set *font_set, const fb_params *params, double size_px) {
    font_set->style = (fb_style){
        .embolden_px = params->style.embolden, .size_px = size_px, .shear = compute_shear(params->style.slant)};
}

void fb_font_set_style_outline(fb_font_set *font_set, FT_GlyphSlot slot, double steps_per_em) {
    fb_style *style = &font_set->style;
    style->was_outline = true;
    if (style->embolden_px > 0) {
        FT_Pos strength = lround(style->embolden_px * steps_per_em / style->size_px);
        FT_Outline_Embolden(&slot->outline, strength); /* It fails only for an outline without area. */
        /* A mark is drawn from the end of its letter, which has moved. */
        if (slot->metrics.horiAdvance == 0) FT_Outline_Translate(&slot->outline, -strength, 0);
    }
    if (style->shear) FT_Outline_Transform(&slot->outline, &(FT_Matrix){FIXED_ONE, style->shear, 0, FIXED_ONE});
}

/* How far right the row moves whose top is `top` pixels above the baseline. */
static int32_t get_row_shift(int32_t top, FT_Fixed shear) {
    return (int32_t)floor((top - 0.5) * (double)shear / FIXED_ONE + 0.5);
}

/* Whole texels keep a pixel font crisp: each is repeated to its right, and each row is moved. */
static fb_code style_texels(fb_shape *shape, int32_t repeats, FT_Fixed shear, fb_error *err) {
    const fb_shape plain = *shape;
    int32_t first = get_row_shift(plain.box.top, shear),
            last = get_row_shift(plain.box.top - plain.box.height + 1, shear);
    int32_t min_shift = FB_MIN(first, last);
    fb_box box = plain.box;
    box.left += min_shift - (plain.advance_em == 0 ? repeats : 0);
    box.width += abs(first - last) + repeats;
    fb_code code = fb_shape_create_bitmap(shape, box, 1, err);
    if (code != FB_OK) return code;
    for (int32_t y = 0; y < box.height; y++) {
        const uint8_t *source = fb_image_get_texel(&plain.bitmap, 0, y);
        uint8_t *target = fb_image_get_texel(&shape->bitmap, get_row_shift(box.top - y, shear) - min_shift, y);
        for (int32_t x = 0; x < plain.box.width; x++)
            for (int32_t to = x; source[x] && to <= x + repeats; to++) target[to] = FB_MAX(target[to], source[x]);
    }
    free(plain.memory);
    fb_shape_trim(shape);
    return FB_OK;
}

static bool has_integer_advances(const fb_params *params) {
    fb_hinting hinting = fb_params_get_hinting(params);
    return hinting != FB_HINTING_LIGHT && hinting != FB_HINTING_NONE;
}

fb_code fb_font_set_end_style(fb_font_set *font_set, fb_glyph_id glyph, fb_code loaded, fb_shape *shape,
                              fb_error *err) {
    fb_style style = font_set->style;
    font_set->style = (fb_style){0};
    if (loaded != FB_OK || (style.embolden_px == 0 && !style.shear)) return loaded;
    bool own_texels = !style.was_outline && shape->bitmap.channels == 1;
    double gain_px = style.embolden_px;
    if (own_texels || font_set->faces[glyph.font].is_bitmap_font)
        gain_px = ceil(gain_px);
    else if (has_integer_advances(font_set->params))
        gain_px = round(gain_px);
    if (shape->advance_em != 0) shape->advance_em += gain_px / style.size_px;
    return own_texels ? style_texels(shape, (int32_t)gain_px, style.shear, err) : FB_OK;
}

double fb_font_set_get_style_rise_px(const fb_font_set *font_set, const fb_params *params, double size_px) {
    const fb_face *face = &font_set->faces[0];
    return face->is_bitmap_font || fb_face_uses_embedded(face, params, size_px) ? 0 : params->style.embolden;
}

void fb_style_strings(fb_shaped *shaped, double embolden_em, double slant_degrees) {
    double shear = (double)compute_shear(slant_degrees) / FIXED_ONE;
    for (size_t i = 0; i < shaped->glyphs.count; i++) {
        fb_shaped_glyph *glyph = &shaped->glyphs.items[i];
        glyph->x += glyph->bold_steps * embolden_em + (glyph->member ? 0 : glyph->y * shear);
    }
    for (size_t i = 0; i < shaped->spans.count; i++)
        shaped->spans.items[i].x += shaped->spans.items[i].bold_steps * embolden_em;
    for (size_t i = 0; i < shaped->lines.count; i++)
        shaped->lines.items[i].width += shaped->lines.items[i].bold_steps * embolden_em;
}

fb_code fb_font_set_check_style(fb_font_set *font_set, const fb_repertoire *repertoire, fb_warnings *warnings,
                                fb_error *err) {
    const fb_params *params = font_set->params;
    if ((params->style.embolden == 0 && params->style.slant == 0) || fb_find_color_conflict(params)) return FB_OK;
    fb_examples colored = {0};
    for (size_t i = 0; i < fb_count_records(repertoire); i++) {
        fb_character record = fb_get_record(repertoire, i);
        fb_glyph_id glyph = repertoire->glyphs.items[record.glyph];
        if (glyph.font >= font_set->count ||
            !fb_color_format_is_drawable(fb_face_get_color_format(&font_set->faces[glyph.font], glyph.index)))
            continue;
        fb_examples_add(&colored, fb_format_record_label(record, glyph).text);
    }
    if (colored.count == 0) return FB_OK;
    return fb_report_warning(
        warnings, err,
        (fb_diagnostic){
            .code = "color_unstyled",
            .field = font_set->params->style.embolden != 0 ? "/embolden" : "/slant",
            .message = "embolden and slant leave colour glyphs as they are drawn: {characters of count}",
            .values =
                FB_JSON("{so sI}", "characters", fb_examples_to_json(&colored), "count", (json_int_t)colored.count),
            .fix = FB_JSON("{sn sn}", "embolden", "slant"),
        });
}
