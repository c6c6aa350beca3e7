/* Makes a Unicode character map for a font that has only a map in an older encoding. */
#include "base/error.h"
#include "font/legacy/encodings.h"

#include FT_TRUETYPE_IDS_H
#include FT_TRUETYPE_TABLES_H
#include FT_WINFONTS_H
#include <stdlib.h>
#include <string.h>

/* Codes have one or two bytes, and the characters that they stand for are below this too. */
enum { CODE_LIMIT = 0x10000 };

/* FreeType synthesises a Unicode map from the glyphs' names where an SFNT has none. */
static bool is_made_from_names(FT_CharMap map) {
    return FT_IS_SFNT(map->face) && map->encoding == FT_ENCODING_UNICODE && FT_Get_CMap_Format(map) < 0;
}

static bool needs_recoding(FT_Face ft) {
    for (int i = 0; i < ft->num_charmaps; i++) {
        FT_CharMap map = ft->charmaps[i];
        if (map->encoding == FT_ENCODING_MS_SYMBOL) return false;
        if (map->encoding == FT_ENCODING_UNICODE && !is_made_from_names(map)) return false;
    }
    return true;
}

/* A `post` table of format 1 holds no names: it claims Apple's standard order, whatever the glyphs are. */
static bool has_own_names(FT_Face ft) {
    const TT_Postscript *post = FT_Get_Sfnt_Table(ft, FT_SFNT_POST);
    return !post || post->FormatType != 0x10000;
}

/* Windows fonts give no width to the codes that they leave out, and FreeType calls such a glyph damaged. */
static bool is_omitted(FT_Face ft, FT_UInt glyph) {
    FT_WinFNT_HeaderRec header;
    return !FT_Get_WinFNT_Header(ft, &header) && !FT_Load_Glyph(ft, glyph, FT_LOAD_BITMAP_METRICS_ONLY) &&
           ft->glyph->bitmap.width == 0;
}

/* False when memory runs out. */
static bool add_decoded(fb_face *face, const fb_font_encoding *encoding) {
    fb_buffer scratch = {0};
    FT_UInt glyph = 0;
    for (FT_ULong code = FT_Get_First_Char(face->ft, &glyph); glyph && code < CODE_LIMIT;
         code = FT_Get_Next_Char(face->ft, code, &glyph)) {
        uint16_t codepoint = fb_encoding_decode(encoding, (uint32_t)code, &scratch);
        if (codepoint && !face->recoded[codepoint] && glyph <= UINT16_MAX && !is_omitted(face->ft, glyph))
            face->recoded[codepoint] = (uint16_t)glyph;
    }
    free(scratch.data);
    return !scratch.failed;
}

/* Glyph names also cover the glyphs that the encoding has no code for. */
static void add_named(fb_face *face) {
    if (!has_own_names(face->ft) || FT_Select_Charmap(face->ft, FT_ENCODING_UNICODE)) return;
    FT_UInt glyph = 0;
    for (FT_ULong code = FT_Get_First_Char(face->ft, &glyph); glyph && code < CODE_LIMIT;
         code = FT_Get_Next_Char(face->ft, code, &glyph))
        if (!face->recoded[code]) face->recoded[code] = (uint16_t)glyph;
}

fb_code fb_face_recode(fb_face *face, fb_error *err) {
    FT_Face ft = face->ft;
    if (!needs_recoding(ft)) return FB_OK;
    /* Maps are sorted by platform, and Microsoft's, which come last, hold more than Apple's. */
    for (int i = ft->num_charmaps - 1; i >= 0 && !face->recoded; i--) {
        fb_font_encoding encoding = fb_get_charmap_encoding(ft->charmaps[i]);
        if (!encoding.name[0] || FT_Set_Charmap(ft, ft->charmaps[i])) continue;
        face->recoded = calloc(CODE_LIMIT, sizeof *face->recoded);
        if (!face->recoded || !add_decoded(face, &encoding)) return fb_fail_memory(err);
        add_named(face);
    }
    return FB_OK;
}

hb_blob_t *fb_face_create_recoded_cmap(const fb_face *face) {
    /* One subtable of format 10, for all of Unicode on Windows: an array of glyphs from character 0. */
    static const uint8_t header[] = {0, 0, 0, 1,  0, 3, 0, 10, 0, 0, 0, 12, 0, 10, 0, 0,
                                     0, 2, 0, 20, 0, 0, 0, 0,  0, 0, 0, 0,  0, 1,  0, 0};
    size_t size = sizeof header + (size_t)2 * CODE_LIMIT;
    uint8_t *table = malloc(size);
    if (!table) return NULL;
    memcpy(table, header, sizeof header);
    for (size_t i = 0; i < CODE_LIMIT; i++) {
        table[sizeof header + 2 * i] = face->recoded[i] >> 8;
        table[sizeof header + 2 * i + 1] = face->recoded[i] & 0xff;
    }
    return hb_blob_create((char *)table, (unsigned)size, HB_MEMORY_MODE_WRITABLE, table, free);
}
