/* Defold. */
#include "targets/constraints.h"

/* Defold ignores the header's metrics: a line extends from the highest box to the lowest, including boxes of width 0.
 * So the space gets a box that spans the line and the glyphs of both layers. */
static void adjust_char(const fb_baked_font *font, const fb_strike *strike, fb_character character,
                        fb_bm_char *record) {
    if (record->width > 0 || character.codepoint != ' ') return;
    const fb_strike *front = fb_get_front_strike(font, strike);
    int32_t base = fb_bm_get_base(front), top = base;
    int32_t bottom = base - (int32_t)lround(front->face.line_height * front->size_px);
    for (const fb_strike *layer = front; layer < font->strikes + fb_count_all_strikes(font);
         layer += font->strike_count)
        for (size_t i = 0; i < fb_bm_count_chars(font); i++) {
            fb_box box = layer->glyphs[fb_get_record(&font->repertoire, i).glyph].box;
            top = FB_MAX(top, box.top);
            bottom = FB_MIN(bottom, box.top - box.height);
        }
    record->yoffset = base - top;
    record->height = top - bottom;
}

const fb_engine fb_engine_defold = {
    .name = "Defold",
    .bitmap_formats = FB_FNT,
    .field_formats = FB_FNT,
    .single_page_types = FB_ALL_TYPES,
    .rules = {&fb_reject_distance_fields, &fb_reject_gray_bitmaps, &fb_reject_premultiplied_alpha,
              &fb_reject_multiple_pages},
    .checks = {fb_warn_about_ignored_notdef},
    .ignores_kerning = true,
    .bmfont = {.adjust_char = adjust_char},
    .syntax = {FB_TEXT_MODULE_LUA, .reads_argument_numbers = true},
};
