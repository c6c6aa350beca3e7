#include "render/sprite.h"
#include "base/error.h"

/* Whether all requested formats can position a glyph at a fraction of a texel. Grids and preshaped text cannot. */
static bool allows_subtexel_shift(const fb_params *params) {
    const uint32_t supported = 1 << FB_FORMAT_JSON | 1 << FB_FORMAT_CSV | 1 << FB_FORMAT_KTX2 | 1 << FB_FORMAT_ARFONT;
    return !(params->atlas.formats & ~supported) && params->atlas.layout != FB_LAYOUT_GRID && !params->style.preshape;
}

fb_render_options fb_get_render_options(const fb_strike *strike, const fb_tiles *tiles) {
    const fb_params *params = strike->params;
    fb_render_options options = {
        .type = params->atlas.type,
        .size_px = strike->size_px,
        .range_px = params->atlas.range,
        .range_middle_px = params->atlas.range_middle,
        .is_fitted = params->atlas.effort == FB_EFFORT_BEST,
        .allows_shift = allows_subtexel_shift(params),
        .effects = &params->style.effects,
        .layers = strike->outline_layer           ? FB_PAINT_BACKING
                  : fb_strike_has_backing(strike) ? FB_PAINT_ALL
                                                  : FB_PAINT_GLYPH,
        .is_premultiplied = fb_has_premultiplied_pages(params),
        .fill_frame = {.guides_px = {[FB_GUIDE_CAP] = strike->cap_height_px,
                                     [FB_GUIDE_ASCENDER] = strike->face.ascender * strike->size_px,
                                     [FB_GUIDE_DESCENDER] = strike->face.descender * strike->size_px},
                       .scale = params->resolved.length_scale,
                       .tiles = tiles},
    };
    for (int side = 0; side < 4; side++) {
        options.padding[side] = params->style.padding[side];
        options.margin[side] = fb_get_strike_margin(strike, side);
    }
    return options;
}

static double get_rise_em(const fb_sprite *sprite) {
    return sprite->font->repertoire.glyphs.items[sprite->glyph].rise_em;
}

uint32_t fb_get_fill_key(const fb_sprite *sprite) {
    const fb_effects *effects = &sprite->font->params->style.effects;
    bool varies = false, is_tiled = false;
    /* A colour glyph keeps its colours, so only the fills of its outlines apply. */
    for (size_t i = sprite->shape->bitmap.channels == 4; i < fb_count_fills(effects); i++) {
        varies |= fb_fill_varies(fb_get_fill(effects, i));
        is_tiled |= fb_get_fill(effects, i)->image[0] != '\0';
    }
    if (!varies) return 0;
    fb_render_options options = fb_get_render_options(sprite->strike, NULL);
    fb_fill_frame frame = fb_get_fill_frame(&options, sprite->shape, get_rise_em(sprite));
    return (uint32_t)(is_tiled ? frame.left : 0) << 16 | (uint16_t)frame.top;
}

fb_code fb_render_sprite(fb_sprite *sprite, const fb_tiles *tiles, fb_render_scratch *scratch, fb_box box,
                         const fb_image *target, fb_error *err) {
    fb_render_options options = fb_get_render_options(sprite->strike, tiles);
    fb_render_input glyph = {sprite->shape, get_rise_em(sprite), box};
    fb_code code = fb_render_glyph(&options, scratch, &glyph, target, &sprite->report, err);
    if (code != FB_LIMIT) return code;
    fb_glyph_label label = fb_get_glyph_label(&sprite->font->repertoire, sprite->glyph);
    return fb_fail(err, FB_LIMIT, "/type", "%s is too complex for a distance field; remove it, or use type bitmap",
                   label.text);
}
