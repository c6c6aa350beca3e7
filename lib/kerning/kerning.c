#include "kerning/kerning.h"

#include "diagnostics/diagnostic.h"
#include "font/face.h"
#include "kerning/collect.h"

#include FT_FONT_FORMATS_H
#include FT_TRUETYPE_TABLES_H
#include FT_TRUETYPE_TAGS_H
#include <hb-ot.h>
#include <stdlib.h>

/* Appends one font's pairs. `characters` and `indices` have capacity for the entire repertoire. */
static fb_code kern_font(fb_font_set *font_set, uint32_t font, const fb_repertoire *repertoire, size_t glyph_count,
                         fb_kerning_character *characters, uint32_t *indices, fb_kerning_pairs *pairs, fb_error *err) {
    size_t count = 0, first_new = pairs->count;
    for (uint32_t i = 0; i < repertoire->characters.count; i++) {
        fb_character character = repertoire->characters.items[i];
        fb_glyph_id glyph = repertoire->glyphs.items[character.glyph];
        if (glyph.font != font || character.glyph >= glyph_count) continue;
        indices[count] = i;
        characters[count++] = (fb_kerning_character){character.codepoint, glyph.index};
    }
    fb_code code =
        count ? fb_kerning_collect(font_set->faces[font].hb, font_set->language, characters, count, pairs, err) : FB_OK;
    for (size_t i = first_new; i < pairs->count; i++) {
        pairs->items[i].first = indices[pairs->items[i].first];
        pairs->items[i].second = indices[pairs->items[i].second];
    }
    return code;
}

static int compare_pairs(const void *left, const void *right) {
    const fb_kerning_pair *a = left, *b = right;
    return a->first != b->first ? FB_COMPARE(a->first, b->first) : FB_COMPARE(a->second, b->second);
}

fb_code fb_font_set_collect_kerning(fb_font_set *font_set, const fb_repertoire *repertoire, size_t glyph_count,
                                    fb_kerning_pairs *pairs, fb_error *err) {
    fb_kerning_character *characters = fb_allocate(repertoire->characters.count, sizeof *characters);
    uint32_t *indices = fb_allocate(repertoire->characters.count, sizeof *indices);
    fb_code code = characters && indices ? FB_OK : fb_fail_memory(err);
    for (uint32_t font = 0; font < font_set->count && code == FB_OK; font++)
        code = kern_font(font_set, font, repertoire, glyph_count, characters, indices, pairs, err);
    if (code == FB_OK && font_set->count > 1 && pairs->count > 1)
        qsort(pairs->items, pairs->count, sizeof *pairs->items, compare_pairs);
    free(characters);
    free(indices);
    return code;
}

/* HarfBuzz accepts, and then ignores, a table of a version that it does not know. */
static bool is_gpos_corrupt(const fb_face *face) {
    FT_Byte version[2] = {0};
    FT_ULong size = sizeof version;
    if (!fb_face_has_table(face, TTAG_GPOS) || FT_Load_Sfnt_Table(face->ft, TTAG_GPOS, 0, version, &size)) return false;
    return version[0] != 0 || version[1] != 1 || !hb_ot_layout_has_positioning(hb_font_get_face(face->hb));
}

/* Type 1 and bare CFF fonts keep their pairs in a separate file. A monospaced font has none. */
static bool has_external_kerning(const fb_face *face) {
    return FT_IS_SCALABLE(face->ft) && !FT_IS_SFNT(face->ft) && !FT_IS_FIXED_WIDTH(face->ft);
}

fb_code fb_font_set_check_kerning(fb_font_set *font_set, fb_warnings *warnings, fb_error *err) {
    fb_code code = FB_OK;
    for (const fb_face *face = font_set->faces; face < font_set->faces + font_set->count && code == FB_OK; face++) {
        if (is_gpos_corrupt(face))
            code = fb_report_warning(
                warnings, err,
                (fb_diagnostic){
                    .code = "damaged_kerning",
                    .field = "/kerning",
                    .message = "the GPOS table of {font} is damaged, so pairs may be missing",
                    .values = FB_JSON("{so}", "font", fb_json_printable(fb_face_get_full_label(face).text)),
                    .fix = FB_JSON("{sb}", "kerning", false),
                });
        else if (has_external_kerning(face))
            code = fb_report_warning(
                warnings, err,
                (fb_diagnostic){
                    .code = "kerning_not_in_font",
                    .field = "/kerning",
                    .message = "{font} is a {format} font, whose kerning is not in the file but in an AFM or PFM; use "
                               "an OpenType version, or turn kerning off",
                    .values = FB_JSON("{so ss}", "font", fb_json_printable(fb_face_get_full_label(face).text), "format",
                                      FT_Get_Font_Format(face->ft)),
                    .fix = FB_JSON("{sb}", "kerning", false),
                });
    }
    return code;
}
