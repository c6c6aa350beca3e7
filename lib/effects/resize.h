#ifndef FB_EFFECTS_RESIZE_H
#define FB_EFFECTS_RESIZE_H

#include "base/image.h"

/* Makes each texel of target the mean of the area that it covers in source. Both are straight RGBA, of up to 16384 a
 * side. Colours count by their alpha, so those of clear texels leave no fringe. At the same size or a whole multiple of
 * it, texels are copied. Clear texels of the target are all 0. */
void fb_resize_image(const fb_image *source, const fb_image *target);

#endif
