/* The ink in a texel along a mask's edge: a rectangle with a straight cut. */
#ifndef FB_EFFECTS_EDGE_COVERAGE_H
#define FB_EFFECTS_EDGE_COVERAGE_H

#include "base/image.h"

typedef struct fb_ink_point {
    float x, y;
} fb_ink_point;

/* Its own axes start at the rectangle's corner that lies deepest in the ink, and point out of the ink. */
typedef struct fb_edge_coverage {
    fb_ink_point corner, direction; /* direction is 1 or -1 on each axis. */
    fb_ink_point size;
    fb_ink_point normal; /* Of length 1. Ink is where a point's product with it is at most reach. */
    float reach;
} fb_edge_coverage;

/* Whether a texel has ink that can be nearest to a texel outside. It must have neighbours on all sides. */
static inline bool fb_is_edge_texel(const fb_image *mask, const uint8_t *here) {
    return *here != 0 && (*here & here[-1] & here[1] & *(here - mask->stride) & here[mask->stride]) != 255;
}

fb_edge_coverage fb_reconstruct_edge(const fb_image *mask, int32_t x, int32_t y);

#endif
