/* A face's character map. */
#include "base/utf8.h"
#include "font/face.h"

/* A symbol font keeps the characters 20 to ff at f020 to f0ff, and Windows and HarfBuzz find them by both. */
enum { SYMBOL_PAGE = 0xf000, LAST_BYTE = 0xff };

static bool maps_symbols(FT_Face ft) { return ft->charmap && ft->charmap->encoding == FT_ENCODING_MS_SYMBOL; }

/* FreeType chooses only among the Unicode maps. */
static void choose_map(FT_Face ft) {
    if (!ft->charmap) FT_Select_Charmap(ft, FT_ENCODING_MS_SYMBOL);
    if (!ft->charmap) FT_Select_Charmap(ft, FT_ENCODING_ADOBE_CUSTOM); /* A PostScript font of symbols. */
}

uint32_t fb_face_get_glyph(const fb_face *face, uint32_t codepoint) {
    if (face->recoded) return codepoint <= UINT16_MAX ? face->recoded[codepoint] : 0;
    choose_map(face->ft);
    uint32_t glyph = FT_Get_Char_Index(face->ft, codepoint);
    if (glyph || codepoint > LAST_BYTE || !maps_symbols(face->ft)) return glyph;
    return FT_Get_Char_Index(face->ft, SYMBOL_PAGE + codepoint);
}

static bool add_recoded(const fb_face *face, fb_ranges *codepoints) {
    for (uint32_t codepoint = 0; codepoint <= UINT16_MAX; codepoint++)
        if (face->recoded[codepoint] && !fb_ranges_add(codepoints, codepoint, codepoint)) return false;
    return true;
}

bool fb_face_list_characters(const fb_face *face, fb_ranges *codepoints) {
    if (face->recoded) return add_recoded(face, codepoints);
    choose_map(face->ft);
    FT_UInt glyph = 0;
    for (FT_ULong code = FT_Get_First_Char(face->ft, &glyph); glyph && code <= FB_MAX_CODEPOINT;
         code = FT_Get_Next_Char(face->ft, code, &glyph)) {
        bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
        if (!is_surrogate && !fb_ranges_add(codepoints, (uint32_t)code, (uint32_t)code)) return false;
    }
    return true;
}
