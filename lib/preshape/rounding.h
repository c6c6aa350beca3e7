/* An engine advances its pen by integer pixels. This chooses which advances of a word are rounded up, and which down.
 */
#ifndef FB_PRESHAPE_ROUNDING_H
#define FB_PRESHAPE_ROUNDING_H

#include "preshape/pua_table.h"

/* One glyph of a word. */
typedef struct fb_word_glyph {
    fb_pua_glyph pua_glyph;
    uint8_t transitions[2]; /* Viterbi back-pointers, for the pen before and after the exact position. */
} fb_word_glyph;

/* Sets bit `size_index` of each rounded_up; count is above 0. drift is how far, in subpixels, the engine's pen is ahead
 * of its exact position in the line. The word's last advance reduces it, and the new drift is returned. */
int64_t fb_round_word(fb_word_glyph *word_glyphs, size_t count, double size_px, size_t size_index, int64_t drift);

/* For an engine that advances by a glyph's width when its advance is 0: moves a pixel of another glyph's advance to
 * each such glyph, and shifts the glyphs between the two, so that no ink moves. */
void fb_avoid_zero_advances(fb_word_glyph *word_glyphs, size_t count, double smallest_px);

#endif
