/* Asymmetric ranges, which extend further on one side of the edge. They are remapped from a wider symmetric field. */
#ifndef FB_FIELD_MIDDLE_H
#define FB_FIELD_MIDDLE_H

#include "base/image.h"

#include <math.h>

/* middle_px is the distance, positive inside, that the value 127.5 represents. */
static inline double fb_get_range_to_draw(double range_px, double middle_px) { return range_px + 2 * fabs(middle_px); }

/* Rewrites a field that was drawn with fb_get_range_to_draw, so that 0 to 255 span range_px around middle_px. */
void fb_field_move_middle(const fb_image *field, double range_px, double middle_px);

#endif
