/* Line metrics that a font states wrongly, or not at all. */
#include "font/face.h"

#include FT_TRUETYPE_TABLES_H
#include <stdlib.h>

static FT_Short clamp_to_short(long units) { return (FT_Short)FB_MAX(FB_MIN(units, INT16_MAX), -INT16_MAX); }

/* Lines as tall as the box around all glyphs or, if that is empty too, as the em. */
static void estimate_line_metrics(fb_face *face) {
    FT_Face ft = face->ft;
    bool has_box = ft->bbox.yMax > 0 && ft->bbox.yMax > ft->bbox.yMin;
    ft->ascender = clamp_to_short(has_box ? ft->bbox.yMax : ft->units_per_EM * 4 / 5);
    ft->descender = clamp_to_short(has_box ? FB_MIN(ft->bbox.yMin, 0) : ft->ascender - ft->units_per_EM);
    ft->height = clamp_to_short(ft->ascender - ft->descender);
    face->has_estimated_line_metrics = true;
}

/* Like HarfBuzz, this takes the ascent as upward and the descent as downward, whatever their signs. */
void fb_face_sanitize_line_metrics(fb_face *face) {
    FT_Face ft = face->ft;
    TT_HoriHeader *header = FT_Get_Sfnt_Table(ft, FT_SFNT_HHEA);
    if (header) { /* A font of colour bitmaps has its lines only here. */
        header->Ascender = clamp_to_short(abs(header->Ascender));
        header->Descender = clamp_to_short(-abs(header->Descender));
    }
    if (face->is_bitmap_font)
        face->has_estimated_line_metrics = !FT_Select_Size(ft, 0) && ft->size->metrics.height <= 0;
    if (face->is_bitmap_font || !FT_IS_SCALABLE(ft)) return;
    if (header) {
        int gap = ft->height - (ft->ascender - ft->descender);
        ft->ascender = clamp_to_short(abs(ft->ascender));
        ft->descender = clamp_to_short(-abs(ft->descender));
        ft->height = clamp_to_short(ft->ascender - ft->descender + gap);
    }
    if (ft->ascender == ft->descender || ft->height <= 0) estimate_line_metrics(face);
}
