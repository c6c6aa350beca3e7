/* MonoGame, with MonoGame.Extended. */
#include "targets/constraints.h"

static const fb_rule reject_notdef = {
    .fields = {"/notdef"},
    .message = "{engine} throws on the id -1 of the missing-glyph box; leave notdef out",
};

/* The engine stores page indices and padding in bytes, in every form of BMFont. */
static fb_code check_byte_limits(const fb_engine *engine, const fb_baked_font *font, fb_warnings *warnings,
                                 fb_error *err) {
    if (font->atlas->page_count > UINT8_MAX + 1)
        return fb_fail(err, FB_LIMIT, "/page", "%s loads up to 256 pages, and this atlas has %d; make them larger",
                       engine->name, font->atlas->page_count);
    for (size_t i = 0; i < fb_count_all_strikes(font); i++)
        for (int side = 0; side < 4; side++) {
            int32_t padding = fb_bm_get_padding(&font->strikes[i], side);
            if (padding > UINT8_MAX)
                return fb_fail(
                    err, FB_LIMIT, "/padding",
                    "%s loads a padding of up to 255, and with the effects it is %d; reduce padding or the effects",
                    engine->name, padding);
        }
    return FB_OK;
}

/* The header's spacing is the gap on the page, but the engine adds it to every advance and line. */
static void clear_spacing(fb_bm_header *header) { header->spacing = 0; }

const fb_engine fb_engine_monogame = {
    .name = "MonoGame.Extended",
    .bitmap_formats = FB_FNT,
    .field_formats = FB_FNT,
    .optional_formats = FB_XML | FB_FNT_BINARY,
    .rules = {&fb_reject_distance_fields, &fb_reject_gray_bitmaps, &reject_notdef},
    .checks = {check_byte_limits, fb_warn_about_blend_mode},
    .premultiplied_setup = "load them with BitmapFont.FromFile, or turn the content pipeline's "
                           "PremultiplyAlpha off, and keep BlendState.AlphaBlend",
    .is_bmp_only = true,
    .bmfont = {.adjust_header = clear_spacing},
};
