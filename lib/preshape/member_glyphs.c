/* Copies the glyphs that tags select from family members into the font whose strings have those tags. A copy shares
 * the image of its original, so the font's descriptors can draw mixed styles. */
#include "base/error.h"
#include "preshape/pua_table.h"

#include <math.h>
#include <stdlib.h>

/* size_by rounds the em of each font at each size. */
#define MAX_SCALE_ERROR 0.03

static bool has_fixed_size(const fb_baked_font *font) {
    return !font->params->style.size_choice.is_auto && font->params->style.size.count > 0;
}

/* Shaping has placed the member's glyphs at one ratio of the sizes, which is 1 if a size was not yet known. */
static fb_code check_member(const fb_baked_font *font, const fb_baked_font *member, fb_error *err) {
    const fb_font_style *style = &member->params->style;
    bool has_fixed_sizes = has_fixed_size(font) && has_fixed_size(member);
    double scale = has_fixed_sizes ? member->strikes[0].size_px / font->strikes[0].size_px : 1;
    bool is_proportional = member->strike_count == font->strike_count;
    for (size_t i = 0; is_proportional && i < font->strike_count; i++)
        is_proportional = fabs(member->strikes[i].size_px / font->strikes[i].size_px / scale - 1) <=
                          (has_fixed_sizes ? MAX_SCALE_ERROR : 0);
    if (!has_fixed_sizes && (!is_proportional || style->embolden != 0 || style->tracking != 0))
        return fb_fail(err, FB_INVALID, "/size",
                       "a tag selects the member \"%s\", whose size, embolden and tracking must be known when the "
                       "strings are shaped; set size to a number",
                       style->name);
    if (!is_proportional)
        return fb_fail(err, FB_INVALID, "/size",
                       "a tag selects the member \"%s\", so it needs one size for each size of the text around it, all "
                       "in the same ratio",
                       style->name);
    if (member->layered && !font->layered)
        return fb_fail(err, FB_INVALID, "/outline/mode",
                       "a tag selects the member \"%s\", which has an outline layer, and the text around it has none; "
                       "use mode \"layer\" in both, or in neither",
                       style->name);
    return FB_OK;
}

/* Gives each glyph of the member that the strings use an index in the font's repertoire. */
static bool add_glyph_ids(fb_baked_font *font, uint32_t member_index, uint32_t *indices) {
    fb_repertoire *repertoire = &font->repertoire;
    const fb_repertoire *source = &font->atlas->fonts[member_index].repertoire;
    /* An engine wraps at U+0020, so the text keeps the font's own space. */
    const fb_character *space = fb_find_character(repertoire, ' '), *member_space = fb_find_character(source, ' ');
    if (space && member_space) indices[member_space->glyph] = space->glyph + 1;
    for (size_t i = 0; i < repertoire->shaped.glyphs.count; i++) {
        fb_shaped_glyph *glyph = &repertoire->shaped.glyphs.items[i];
        if (glyph->member != member_index) continue;
        if (indices[glyph->glyph] == 0) {
            fb_glyph_id id = source->glyphs.items[glyph->glyph];
            id.member = member_index;
            if (!FB_PUSH(&repertoire->glyphs, id)) return false;
            indices[glyph->glyph] = (uint32_t)repertoire->glyphs.count;
        }
        glyph->glyph = indices[glyph->glyph] - 1;
        glyph->member = 0;
    }
    return true;
}

/* `indices` has, for each glyph of the member, its index in the font plus 1, or 0. Those from `first` on are new. */
static bool add_placements(fb_baked_font *font, const fb_baked_font *member, const uint32_t *indices, size_t first) {
    for (size_t number = 0; number < fb_count_all_strikes(font); number++) {
        fb_strike *strike = &font->strikes[number];
        bool has_layer = number < fb_count_all_strikes(member);
        const fb_strike *source = &member->strikes[has_layer ? number : number - font->strike_count];
        fb_placement *glyphs = realloc(strike->glyphs, font->repertoire.glyphs.count * sizeof *glyphs);
        if (!glyphs) return false;
        strike->glyphs = glyphs;
        for (size_t i = 0; i < member->repertoire.glyphs.count; i++) {
            if (indices[i] <= first) continue;
            fb_placement *copy = &glyphs[indices[i] - 1];
            *copy = has_layer ? source->glyphs[i] : (fb_placement){.sprite = FB_NO_SPRITE};
            copy->advance_em = source->glyphs[i].advance_em * source->size_px / strike->size_px;
        }
    }
    font->has_colored_glyphs |= member->has_colored_glyphs;
    return true;
}

static bool uses_member(const fb_shaped *shaped, uint32_t member_index) {
    for (size_t i = 0; i < shaped->glyphs.count; i++)
        if (shaped->glyphs.items[i].member == member_index) return true;
    return false;
}

fb_code fb_import_member_glyphs(fb_baked_font *font, fb_error *err) {
    size_t own_count = font->repertoire.glyphs.count;
    for (uint32_t member_index = 1; member_index <= font->params->style.family.count; member_index++) {
        if (!uses_member(&font->repertoire.shaped, member_index)) continue;
        const fb_baked_font *member = &font->atlas->fonts[member_index];
        fb_code code = check_member(font, member, err);
        if (code != FB_OK) return code;
        size_t first = font->repertoire.glyphs.count;
        uint32_t *indices = fb_allocate(member->repertoire.glyphs.count, sizeof *indices);
        bool ok = indices && add_glyph_ids(font, member_index, indices) && add_placements(font, member, indices, first);
        free(indices);
        if (!ok) return fb_fail_memory(err);
    }
    size_t count = font->repertoire.glyphs.count;
    return count > own_count ? fb_assign_aliases(&font->repertoire, own_count, count, err) : FB_OK;
}
