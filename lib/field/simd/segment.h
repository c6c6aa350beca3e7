/* The distance from points to one segment. */
#ifndef FB_FIELD_SIMD_SEGMENT_H
#define FB_FIELD_SIMD_SEGMENT_H

#include "field/simd/vector.h"

/* Beyond a joint, both of its segments are equally far. Weighting the overshoot past a segment's end slightly more
 * breaks the tie in favour of the segment that faces the point, which gives the correct sign. */
#define FB_OVERSHOOT_WEIGHT (1 + 1.0f / 256)

typedef struct vdistance {
    vfloat squared;
    vfloat pseudo_squared; /* To the segment prolonged past the ends of its edge. Negative outside. */
} vdistance;

/* A segment's extent along its own direction. */
typedef struct fb_segment_extent {
    float length, prolonged_from, prolonged_to;
} fb_segment_extent;

static inline fb_segment_extent fb_get_segment_extent(const fb_segment *segment) {
    static const float prolongation[] = {0, 1e9f};
    return (fb_segment_extent){segment->length, -prolongation[segment->starts_edge],
                               segment->length + prolongation[segment->ends_edge]};
}

/* vwith_sign for a magnitude whose own sign is clear, which takes fewer instructions. */
static inline vfloat vsquare_with_sign(vfloat square, vfloat sign) {
#if FB_LANES == 1
    return vwith_sign(square, sign);
#else
    return (vfloat)((vint)square | ((vint)sign & INT32_MIN));
#endif
}

/* The points are given in the segment's frame: along it from its start, and across it towards the ink. */
static inline vdistance vdistance_to(fb_segment_extent extent, vfloat along, vfloat across) {
    const vfloat past = along - vclamp(along, 0, extent.length);
    const vfloat past_prolonged = along - vclamp(along, extent.prolonged_from, extent.prolonged_to);
    const vfloat across_squared = across * across;
    return (vdistance){across_squared + past * past * FB_OVERSHOOT_WEIGHT,
                       vsquare_with_sign(across_squared + past_prolonged * past_prolonged, across)};
}

static inline vdistance vnearer(vdistance a, vdistance b) {
    return (vdistance){vmin(a.squared, b.squared),
                       vselect(vless(a.squared, b.squared), a.pseudo_squared, b.pseudo_squared)};
}

#endif
