#include "atlas_data/atlas_data.h"
#include "base/error.h"
#include "base/json.h"
#include <stdio.h>
#include <stdlib.h>

fb_glyph_label fb_get_glyph_label(const fb_repertoire *repertoire, uint32_t glyph) {
    fb_glyph_label label;
    snprintf(label.text, sizeof label.text, "glyph %u", repertoire->glyphs.items[glyph].index);
    for (size_t i = 0; i < repertoire->characters.count; i++) {
        if (repertoire->characters.items[i].glyph != glyph) continue;
        snprintf(label.text, sizeof label.text, "U+%04X", repertoire->characters.items[i].codepoint);
        break;
    }
    return label;
}

fb_code fb_fail_texel_limit(fb_error *err) {
    return fb_fail(err, FB_LIMIT, "/size",
                   "the atlas would exceed the limit of %d Mi texels; lower the size, or bake fewer characters",
                   (int)(FB_MAX_TEXELS >> 20));
}

void fb_release_pages(fb_atlas_data *atlas) {
    for (int32_t i = 0; atlas->pages && i < atlas->page_count; i++)
        for (int32_t level = 0; level <= FB_MAX_MIPMAPS; level++) free(fb_page_level(&atlas->pages[i], level)->texels);
    free(atlas->pages);
    atlas->pages = NULL;
}

static void release_font(fb_baked_font *font) {
    free(font->repertoire.characters.items);
    free(font->repertoire.glyphs.items);
    free(font->repertoire.nameless.items);
    free(font->repertoire.missing.items);
    free(font->repertoire.missing_in_strings.items);
    free(font->repertoire.shaped.lines_ends.items);
    free(font->repertoire.shaped.shaping_levels.items);
    free(font->repertoire.shaped.lines.items);
    free(font->repertoire.shaped.glyphs.items);
    free(font->repertoire.shaped.spans.items);
    free(font->repertoire.shaped.verbatim.items);
    free(font->kerning.items);
    free(font->preshaped.texts.data);
    free(font->preshaped.lock_lines.data);
    for (size_t i = 0; i < fb_count_all_strikes(font); i++) free(font->strikes[i].glyphs);
    json_decref(font->auto_size);
}

void fb_release_atlas_data(fb_atlas_data *atlas) {
    fb_release_pages(atlas);
    for (size_t i = 0; i < atlas->font_count; i++) release_font(&atlas->fonts[i]);
    free(atlas->fonts);
}

bool fb_atlas_has_colors(const fb_atlas_data *atlas) {
    bool has_colors = false;
    for (const fb_baked_font *font = atlas->fonts; font < atlas->fonts + atlas->font_count; font++) {
        const fb_effects *effects = &font->params->style.effects;
        has_colors |= !fb_fill_is_white(&effects->color) || fb_has_effects(effects) || font->has_colored_glyphs;
    }
    return has_colors && atlas->fonts->params->resolved.channels == 4;
}
