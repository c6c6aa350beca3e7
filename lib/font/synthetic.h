/* `embolden` and `slant`: a bold or an italic made from a face that has none. */
#ifndef FB_FONT_SYNTHETIC_H
#define FB_FONT_SYNTHETIC_H

#include "font/font.h"

/* Styles the glyph that is loaded next. size_px is the pixels in an em of that glyph's own font. */
void fb_font_set_begin_style(fb_font_set *font_set, const fb_params *params, double size_px);
/* Call it after each such load, whose result is `loaded`: styles a font's own bitmap, and widens the advance. */
fb_code fb_font_set_end_style(fb_font_set *font_set, fb_glyph_id glyph, fb_code loaded, fb_shape *shape, fb_error *err);

/* How much taller the main font's letters become. */
double fb_font_set_get_style_rise_px(const fb_font_set *font_set, const fb_params *params, double size_px);

/* Moves the glyphs of shaped strings to where their styled forms meet, and marks to where their letters went. */
void fb_style_strings(fb_shaped *shaped, double embolden_em, double slant_degrees);

/* Warns of colour glyphs, which are not styled. */
fb_code fb_font_set_check_style(fb_font_set *font_set, const fb_repertoire *repertoire, fb_warnings *warnings,
                                fb_error *err);

#endif
