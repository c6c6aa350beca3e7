/* The flags that shape the glyphs' boxes: ranges, paddings and grids. */
#ifndef FB_CLI_DROPIN_BOXES_H
#define FB_CLI_DROPIN_BOXES_H

#include "msdf_atlas_gen/dropin.h"

bool fb_dropin_is_grid(const fb_dropin *dropin);
/* Puts `layout` and `grid`. False when memory runs out. */
bool fb_dropin_set_grid(const fb_dropin *dropin, json_t *params);

/* Whether a range or a padding is in em. */
bool fb_dropin_has_em_lengths(const fb_dropin *dropin);
/* Narrows the two sizes to those at which the lengths in em are within the parameters' limits. */
void fb_dropin_clamp_size_range(const fb_dropin *dropin, double *min_px, double *max_px);
/* Puts the range and the paddings as they are at this size. False when memory runs out. */
bool fb_dropin_set_lengths(const fb_dropin *dropin, json_t *params, double size_px);

#endif
