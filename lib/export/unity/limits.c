/* The numbering of glyphs, and the limits of an asset. */
#include "base/error.h"
#include "export/export.h"
#include "export/unity/unity.h"

size_t fb_unity_get_first_glyph_index(const fb_baked_font *font) {
    const fb_atlas_data *atlas = font->atlas;
    size_t index = 1;
    for (const fb_baked_font *other = atlas->fonts; other < atlas->fonts + atlas->font_count; other++) {
        const fb_repertoire *repertoire = &other->repertoire;
        if (other < font) index += repertoire->characters.count;
        for (size_t i = 0; other->has_colored_glyphs && i < repertoire->characters.count; i++)
            index += other->strikes->glyphs[repertoire->characters.items[i].glyph].colored;
    }
    return index;
}

fb_code fb_check_unity_glyphs(const fb_baked_font *font, const fb_strike *strike, fb_error *err) {
    size_t last_index = fb_unity_get_first_glyph_index(font) + font->repertoire.characters.count - 1;
    bool has_kerning = false;
    for (size_t i = 0; i < font->atlas->font_count; i++) has_kerning |= font->atlas->fonts[i].kerning.count > 0;
    if (last_index <= UINT16_MAX || !has_kerning) return FB_OK;
    return fb_fail(err, FB_LIMIT, "/charset",
                   "Unity looks up kerning by 16-bit glyph indices, and this atlas needs %zu; bake fewer characters, "
                   "or set kerning to false",
                   last_index);
}

/* Rejects an oversized asset before its pages are drawn. The estimate is a lower bound. */
fb_code fb_check_unity_size(const fb_baked_font *font, fb_error *err) {
    enum { MIN_KERNING_RECORD_SIZE = 400 };
    const fb_atlas_data *atlas = font->atlas;
    uint64_t texel_bytes = 2 * (uint64_t)atlas->page_count * fb_unity_get_texture_size(atlas);
    uint64_t kerning_bytes = 0;
    for (const fb_baked_font *member = atlas->fonts; member < atlas->fonts + atlas->font_count; member++)
        for (size_t i = 0; i < fb_count_all_strikes(member); i++)
            for (size_t pair = 0; pair < member->kerning.count; pair++)
                if (fb_unity_get_kerning_px(member, &member->strikes[i], &member->kerning.items[pair]) != 0)
                    kerning_bytes += MIN_KERNING_RECORD_SIZE;
    if (texel_bytes + kerning_bytes <= FB_MAX_FILE_BYTES) return FB_OK;
    return fb_fail(err, FB_LIMIT, kerning_bytes > texel_bytes ? "/kerning" : "/size",
                   "Unity's asset would take %" PRIu64 " MiB for texels and %" PRIu64 " MiB for kerning, above the "
                   "limit of %zu MiB a file; reduce size or charset, or set kerning to false",
                   texel_bytes >> 20, kerning_bytes >> 20, FB_MAX_FILE_BYTES >> 20);
}
