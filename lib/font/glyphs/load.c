/* Loads glyphs, and synthesises the spaces that a font lacks at the widths that HarfBuzz gives them in shaped text. */
#include "base/error.h"
#include "font/glyph_images.h"

#include <stdlib.h>

enum { NO_BREAK_SPACE = 0xa0, FIGURE_SPACE = 0x2007, NARROW_NO_BREAK_SPACE = 0x202f };

/* HarfBuzz knows no advances of a bitmap font, so that can give only the spaces that follow from its own glyphs. */
static bool can_synthesize(const fb_face *face, uint32_t codepoint) {
    if (codepoint == NO_BREAK_SPACE) return true;
    if (face->is_bitmap_font || !FT_IS_SFNT(face->ft))
        return codepoint == NARROW_NO_BREAK_SPACE || codepoint == FIGURE_SPACE;
    return (codepoint >= 0x2000 && codepoint <= 0x200a) || codepoint == NARROW_NO_BREAK_SPACE || codepoint == 0x205f ||
           codepoint == 0x3000;
}

bool fb_font_set_synthesize_space(const fb_font_set *font_set, uint32_t codepoint, fb_glyph_id *glyph) {
    for (uint32_t font = 0; font < font_set->count; font++) {
        const fb_face *face = &font_set->faces[font];
        uint32_t index = can_synthesize(face, codepoint) ? fb_face_get_glyph(face, ' ') : 0;
        if (index == 0) continue;
        *glyph =
            (fb_glyph_id){.font = font, .index = index, .synthetic_space = codepoint == NO_BREAK_SPACE ? 0 : codepoint};
        return true;
    }
    return false;
}

static fb_code shape_space(const fb_face *face, uint32_t codepoint, fb_shape *shape, fb_error *err) {
    hb_buffer_t *buffer = hb_buffer_create();
    hb_buffer_set_script(buffer, HB_SCRIPT_LATIN);
    hb_buffer_set_direction(buffer, HB_DIRECTION_LTR);
    hb_buffer_add_codepoints(buffer, &codepoint, 1, 0, 1);
    hb_shape(face->hb, buffer, NULL, 0);
    unsigned count = 0;
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, &count);
    for (unsigned i = 0; i < count; i++)
        shape->advance_em += (double)positions[i].x_advance / hb_face_get_upem(hb_font_get_face(face->hb));
    bool ok = hb_buffer_allocation_successful(buffer);
    hb_buffer_destroy(buffer);
    return ok ? FB_OK : fb_fail_memory(err);
}

/* Only a bitmap font needs size_px. */
static fb_code load_space(fb_font_set *font_set, fb_glyph_id glyph, double size_px, fb_shape *shape, fb_error *err) {
    fb_face *face = &font_set->faces[glyph.font];
    if (!face->is_bitmap_font && FT_IS_SFNT(face->ft)) return shape_space(face, glyph.synthetic_space, shape, err);
    uint32_t digit = glyph.synthetic_space == FIGURE_SPACE ? fb_face_get_glyph(face, '0') : 0;
    fb_glyph_id model = {.font = glyph.font, .index = digit ? digit : glyph.index};
    fb_shape loaded = {0};
    fb_code code = face->is_bitmap_font ? fb_font_set_render_glyph(font_set, model, size_px, &loaded, err)
                                        : fb_font_set_trace_glyph(font_set, model, &loaded, err);
    shape->advance_em = glyph.synthetic_space == NARROW_NO_BREAK_SPACE ? loaded.advance_em / 2 : loaded.advance_em;
    free(loaded.memory);
    return code;
}

fb_code fb_font_set_load_bitmap(fb_font_set *font_set, fb_glyph_id glyph, double size_px, fb_shape *shape,
                                fb_error *err) {
    if (glyph.synthetic_space) return load_space(font_set, glyph, size_px, shape, err);
    fb_code code = fb_font_set_render_glyph(font_set, glyph, size_px, shape, err);
    if (code == FB_OK) fb_font_set_apply_gamma(font_set, shape);
    return code;
}

fb_code fb_font_set_load_outline(fb_font_set *font_set, fb_glyph_id glyph, fb_shape *shape, fb_error *err) {
    return glyph.synthetic_space ? load_space(font_set, glyph, 0, shape, err)
                                 : fb_font_set_trace_glyph(font_set, glyph, shape, err);
}
