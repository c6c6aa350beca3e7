#include "export/bmfont/records.h"

#include "targets/target.h"

#include <math.h>

static const fb_bm_adjustments *get_adjustments(const fb_baked_font *font) {
    return &fb_get_engine(font->params->atlas.target)->bmfont;
}

/* A coloured page declares every channel as "glyph", because an engine would discard the colours of a mask. */
static void describe_channels(const fb_baked_font *font, fb_bm_header *header) {
    const fb_params *params = font->params;
    bool white = fb_fill_is_white(&params->style.effects.color) && params->atlas.alpha == FB_ALPHA_STRAIGHT;
    bool has_alpha = params->resolved.channels == 4 && params->atlas.type != FB_TYPE_MSDF;
    bool mask_in_alpha = has_alpha && params->atlas.type != FB_TYPE_MTSDF && white &&
                         !fb_has_effects(&params->style.effects) && !font->has_colored_glyphs;
    header->color = mask_in_alpha ? FB_BM_ONE : FB_BM_GLYPH;
    header->alpha = !has_alpha                                                 ? FB_BM_ONE
                    : params->style.effects.outline.mode == FB_OUTLINE_CHANNEL ? FB_BM_OUTLINE
                                                                               : FB_BM_GLYPH;
}

fb_bm_header fb_bm_get_header(const fb_baked_font *font, const fb_strike *strike) {
    const fb_params *params = strike->params;
    const fb_face_info *face = &strike->face;
    fb_bm_header header = {
        .face = face->name[0] ? face->name : params->atlas.name,
        .size = strike->nominal_px,
        .line_height = face->line_height * strike->size_px,
        .base = fb_bm_get_base(strike),
        .bold = face->bold,
        .italic = face->italic,
        .smooth = params->atlas.type != FB_TYPE_MONO,
        .spacing = params->atlas.spacing,
        .outline =
            fb_strike_has_backing(strike) ? (int32_t)ceil(fb_get_widest_outline(&params->style.effects)->width) : 0,
    };
    describe_channels(font, &header);
    for (int side = 0; side < 4; side++) header.padding[side] = fb_bm_get_padding(strike, side);
    if (get_adjustments(font)->adjust_header) get_adjustments(font)->adjust_header(&header);
    return header;
}

fb_bm_char fb_bm_get_char(const fb_baked_font *font, const fb_strike *strike, size_t index) {
    fb_character character = fb_get_record(&font->repertoire, index);
    const fb_placement *glyph = &strike->glyphs[character.glyph];
    fb_bm_char record = {
        .id = character.codepoint == FB_NO_CODEPOINT ? -1 : (int32_t)character.codepoint,
        .x = glyph->x,
        .y = glyph->y,
        .width = glyph->box.width,
        .height = glyph->box.height,
        .xoffset = glyph->box.left,
        .yoffset = glyph->box.width > 0 ? fb_bm_get_base(strike) - glyph->box.top : 0,
        .page = glyph->page,
        .xadvance = glyph->advance_em * strike->size_px,
    };
    if (get_adjustments(font)->adjust_char) get_adjustments(font)->adjust_char(font, strike, character, &record);
    return record;
}

fb_bm_kerning fb_bm_get_kerning(const fb_baked_font *font, const fb_strike *strike, size_t index) {
    const fb_kerning_pair *pair = &font->kerning.items[index];
    const fb_character *characters = font->repertoire.characters.items;
    double amount = fb_get_kerning_em(font, pair) * strike->size_px;
    if (get_adjustments(font)->adjust_kerning) amount = get_adjustments(font)->adjust_kerning(amount);
    return (fb_bm_kerning){characters[pair->first].codepoint, characters[pair->second].codepoint, amount};
}

size_t fb_bm_count_nonzero_kernings(const fb_baked_font *font, const fb_strike *strike) {
    size_t count = 0;
    for (size_t i = 0; i < font->kerning.count; i++) count += round(fb_bm_get_kerning(font, strike, i).amount) != 0;
    return count;
}
