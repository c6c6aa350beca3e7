#include "kerning/pair_shaper.h"

#include <stdlib.h>

/* The glyphs are shaped as the text "01", which every script's shaper leaves in order and in either direction. */
enum { PLACEHOLDER = '0' };
/* Advances cancel out of kerning, except where a contextual rule attaches a mark to the previous glyph. Such an amount
 * would pull the rest of the line back. An advance larger than any kerning makes those pairs detectable. */
enum { PLACEHOLDER_ADVANCE = 1 << 24 };

struct fb_pair_shaper {
    hb_font_t *fonts[2]; /* Without `kerx`, and with it. */
    hb_buffer_t *buffer;
    hb_codepoint_t glyphs[2];
};

static hb_blob_t *get_table_except_substitutions(hb_face_t *face, hb_tag_t tag, void *source) {
    (void)face;
    bool hidden = tag == HB_TAG('G', 'S', 'U', 'B') || tag == HB_TAG('m', 'o', 'r', 'x') ||
                  tag == HB_TAG('m', 'o', 'r', 't') || tag == HB_TAG_NONE;
    return hidden ? NULL : hb_face_reference_table(source, tag);
}

static hb_blob_t *get_table_except_substitutions_and_kerx(hb_face_t *face, hb_tag_t tag, void *source) {
    return tag == HB_TAG('k', 'e', 'r', 'x') ? NULL : get_table_except_substitutions(face, tag, source);
}

static hb_bool_t get_placeholder_glyph(hb_font_t *font, void *shaper, hb_codepoint_t unicode, hb_codepoint_t *glyph,
                                       void *unused) {
    (void)font, (void)unused;
    if (unicode != PLACEHOLDER && unicode != PLACEHOLDER + 1) return false;
    *glyph = ((fb_pair_shaper *)shaper)->glyphs[unicode - PLACEHOLDER];
    return true;
}

static hb_position_t get_placeholder_advance(hb_font_t *font, void *shaper, hb_codepoint_t glyph, void *unused) {
    (void)font, (void)shaper, (void)glyph, (void)unused;
    return PLACEHOLDER_ADVANCE;
}

static hb_font_t *create_font(fb_pair_shaper *shaper, hb_font_t *source, hb_reference_table_func_t tables) {
    hb_face_t *face = hb_face_create_for_tables(tables, hb_font_get_face(source), NULL);
    hb_font_t *font = hb_font_create(face);
    hb_face_destroy(face);
    unsigned axis_count = 0;
    const int *coordinates = hb_font_get_var_coords_normalized(source, &axis_count);
    if (axis_count) hb_font_set_var_coords_normalized(font, coordinates, axis_count);
    hb_font_funcs_t *funcs = hb_font_funcs_create();
    hb_font_funcs_set_nominal_glyph_func(funcs, get_placeholder_glyph, NULL, NULL);
    hb_font_funcs_set_glyph_h_advance_func(funcs, get_placeholder_advance, NULL, NULL);
    hb_font_set_funcs(font, funcs, shaper, NULL);
    hb_font_funcs_destroy(funcs);
    return font;
}

fb_pair_shaper *fb_pair_shaper_create(hb_font_t *font) {
    fb_pair_shaper *shaper = fb_allocate(1, sizeof *shaper);
    if (!shaper) return NULL;
    shaper->fonts[0] = create_font(shaper, font, get_table_except_substitutions_and_kerx);
    shaper->fonts[1] = create_font(shaper, font, get_table_except_substitutions);
    shaper->buffer = hb_buffer_create();
    return shaper;
}

void fb_pair_shaper_destroy(fb_pair_shaper *shaper) {
    if (!shaper) return;
    hb_buffer_destroy(shaper->buffer);
    hb_font_destroy(shaper->fonts[0]);
    hb_font_destroy(shaper->fonts[1]);
    free(shaper);
}

/* Shapes `count` of the shaper's glyphs from `start`, and writes their positions from left to right. */
static bool shape_glyphs(fb_pair_shaper *shaper, const fb_kerning_run *run, unsigned start, unsigned count,
                         hb_glyph_position_t *out) {
    static const hb_feature_t no_attachment[] = {
        {HB_TAG('m', 'a', 'r', 'k'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
        {HB_TAG('m', 'k', 'm', 'k'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
        {HB_TAG('a', 'b', 'v', 'm'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
        {HB_TAG('b', 'l', 'w', 'm'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
        {HB_TAG('c', 'u', 'r', 's'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
    };
    hb_buffer_t *buffer = shaper->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_codepoints(buffer, (const hb_codepoint_t[]){PLACEHOLDER, PLACEHOLDER + 1} + start, (int)count, 0, -1);
    hb_buffer_set_script(buffer, run->script);
    hb_buffer_set_language(buffer, run->language);
    hb_buffer_set_direction(buffer, run->right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_shape(shaper->fonts[run->uses_kerx], buffer, no_attachment, FB_COUNT_OF(no_attachment));
    if (!hb_buffer_allocation_successful(buffer) || hb_buffer_get_length(buffer) != count) return false;
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    for (unsigned i = 0; i < count; i++) out[i] = positions[i];
    return true;
}

static int64_t get_origin_distance(const hb_glyph_position_t positions[2]) {
    return (int64_t)positions[0].x_advance - positions[0].x_offset + positions[1].x_offset;
}

bool fb_pair_shaper_measure(fb_pair_shaper *shaper, const fb_kerning_run *run, uint16_t first, uint16_t second,
                            int64_t *amount) {
    hb_glyph_position_t together[2], alone[2];
    shaper->glyphs[0] = first;
    shaper->glyphs[1] = second;
    if (!shape_glyphs(shaper, run, 0, 2, together) || !shape_glyphs(shaper, run, 0, 1, &alone[run->right_to_left]) ||
        !shape_glyphs(shaper, run, 1, 1, &alone[!run->right_to_left]))
        return false;
    *amount = get_origin_distance(together) - get_origin_distance(alone);
    if (llabs(*amount) > PLACEHOLDER_ADVANCE / 2) *amount = 0;
    return true;
}
