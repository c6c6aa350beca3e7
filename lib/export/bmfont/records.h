/* The values of AngelCode's BMFont format, which its forms share. Lengths are pixels and y points down. */
#ifndef FB_EXPORT_BMFONT_RECORDS_H
#define FB_EXPORT_BMFONT_RECORDS_H

#include "targets/bmfont.h"

enum { FB_BM_ALL_CHANNELS = 15 };

typedef struct fb_bm_kerning {
    uint32_t first, second;
    double amount; /* Unrounded. */
} fb_bm_kerning;

fb_bm_header fb_bm_get_header(const fb_baked_font *font, const fb_strike *strike);

/* index is below fb_bm_count_chars. */
fb_bm_char fb_bm_get_char(const fb_baked_font *font, const fb_strike *strike, size_t index);

/* index is into the font's kerning pairs. The formats with integer amounts omit pairs that round to 0. */
fb_bm_kerning fb_bm_get_kerning(const fb_baked_font *font, const fb_strike *strike, size_t index);
size_t fb_bm_count_nonzero_kernings(const fb_baked_font *font, const fb_strike *strike);

#endif
