/* The parameters that move and space glyphs: tracking, equal_digits, and a fallback's scale and offset. */
#ifndef FB_GLYPHS_METRICS_H
#define FB_GLYPHS_METRICS_H

#include "glyphs/loader.h"
#include "lock/lock.h"

/* Loads a font's glyph at that font's scale, in the main font's em. */
fb_code fb_load_scaled_glyph(fb_font_set *font_set, fb_glyph_id glyph, const fb_strike *strike, fb_shape *shape,
                             fb_error *err);

/* Removes the pairs of equal digits, and scales those of fallbacks. */
void fb_adjust_kerning(fb_baked_font *font);

/* Moves the loaded shapes, and changes their advances. */
fb_code fb_adjust_shapes(fb_font_set *font_set, const fb_baked_font *font, fb_shapes *shapes, fb_warnings *warnings,
                         fb_error *err);

/* Once the sizes are final: applies tracking to the strings, and warns where it cannot apply. */
fb_code fb_apply_string_tracking(fb_baked_font *font, fb_warnings *warnings, fb_error *err);

/* line_metrics.c: enlarges line metrics that a fallback's ink exceeds, or warns if the parameters fix them. */
fb_code fb_adjust_line_metrics(fb_baked_font *font, const fb_shapes *shapes, const fb_lock *lock, fb_warnings *warnings,
                               fb_error *err);

#endif
