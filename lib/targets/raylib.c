/* raylib. */
#include "targets/constraints.h"

/* raylib replaces an advance of 0 by the glyph's width, so a mark gets the smallest other advance, 1 px. An outline
 * layer must advance as its front strike does, whatever its own widths are. */
static void adjust_char(const fb_baked_font *font, const fb_strike *strike, fb_character character,
                        fb_bm_char *record) {
    if (round(record->xadvance) == 0 && fb_get_front_strike(font, strike)->glyphs[character.glyph].box.width > 0)
        record->xadvance = 1;
}

const fb_engine fb_engine_raylib = {
    .name = "raylib",
    .bitmap_formats = FB_FNT,
    .field_formats = FB_FNT,
    .rgba_types = FB_SINGLE_CHANNEL_FIELD_TYPES, /* It also draws gray ones. */
    .single_page_types = FB_ALL_TYPES,
    .rules = {&fb_reject_multiple_pages},
    .checks = {fb_warn_about_blend_mode, fb_warn_about_ignored_notdef},
    .shaderless_types = FB_FIELD_TYPES,
    .premultiplied_setup = "draw inside BeginBlendMode(BLEND_ALPHA_PREMULTIPLY)",
    .ignores_kerning = true,
    .needs_nonzero_advances = true,
    .bmfont = {.adjust_char = adjust_char},
};
