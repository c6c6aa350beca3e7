#include "pipeline/results.h"

#include "base/error.h"

#include <stdlib.h>

static fb_baked_size convert_size(const fb_strike *strike) {
    const fb_face_info *face = &strike->face;
    return (fb_baked_size){strike->size_px, face->line_height, face->ascender,
                           face->descender, face->underline_y, face->underline_thickness};
}

static fb_baked_glyph convert_glyph(const fb_baked_font *font, const fb_strike *strike, fb_character record) {
    const fb_placement *glyph = &strike->glyphs[record.glyph];
    fb_glyph_id source = font->repertoire.glyphs.items[record.glyph];
    return (fb_baked_glyph){
        .codepoint = record.codepoint,
        .font = source.font,
        .index = fb_get_listed_index(source),
        .page = (uint32_t)glyph->page,
        .advance = glyph->advance_em,
        .left = glyph->box.left,
        .top = glyph->box.top,
        .x = glyph->x,
        .y = glyph->y,
        .width = glyph->box.width,
        .height = glyph->box.height,
        .colored = glyph->colored,
        .shift_x = glyph->shift_x,
        .shift_y = glyph->shift_y,
    };
}

fb_code fb_create_public_results(fb_atlas *atlas, fb_error *err) {
    const fb_baked_font *font = atlas->data.fonts;
    size_t count = fb_count_records(&font->repertoire);
    atlas->glyphs = fb_allocate(count * fb_count_all_strikes(font), sizeof *atlas->glyphs);
    if (!atlas->glyphs) return fb_fail_memory(err);
    for (size_t size = 0; size < font->strike_count; size++) atlas->sizes[size] = convert_size(&font->strikes[size]);
    for (size_t strike = 0; strike < fb_count_all_strikes(font); strike++)
        for (size_t i = 0; i < count; i++)
            atlas->glyphs[strike * count + i] =
                convert_glyph(font, &font->strikes[strike], fb_get_record(&font->repertoire, i));
    return FB_OK;
}
