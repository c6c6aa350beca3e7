/* Lengths that describe a whole font, and the em size that `size_by` makes of them. */
#ifndef FB_FONT_MEASURES_H
#define FB_FONT_MEASURES_H

#include "font/font.h"

/* How far the main font's capitals stand above the baseline, as they are drawn at this size. Always above 0. */
double fb_font_set_get_cap_height_px(fb_font_set *font_set, double size_px);

/* The main font's pixels per em at a size as the parameters count it. */
double fb_font_set_get_em_size_px(fb_font_set *font_set, double nominal_px);

/* The same for any font of the font set, with its scale. */
double fb_font_set_get_font_size_px(fb_font_set *font_set, size_t font, double nominal_px);

/* The fraction of BMFont's cell that lies above the baseline. */
double fb_font_set_get_cell_ascent(fb_font_set *font_set);

/* Rejects a `size_by` that the main font does not support. */
fb_code fb_font_set_check_size_by(const fb_font_set *font_set, fb_error *err);

#endif
