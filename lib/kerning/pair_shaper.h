/* Measures one pair of glyphs by shaping it, for the kerning that pair tables do not hold. */
#ifndef FB_KERNING_PAIR_SHAPER_H
#define FB_KERNING_PAIR_SHAPER_H

#include "kerning/search.h"

typedef struct fb_pair_shaper fb_pair_shaper;

/* Borrows font. NULL when memory runs out. */
fb_pair_shaper *fb_pair_shaper_create(hb_font_t *font);
void fb_pair_shaper_destroy(fb_pair_shaper *shaper);

/* How much further apart two glyphs, in reading order, stand than when each is shaped alone. False when memory runs
 * out. */
bool fb_pair_shaper_measure(fb_pair_shaper *shaper, const fb_kerning_run *run, uint16_t first, uint16_t second,
                            int64_t *amount);

#endif
