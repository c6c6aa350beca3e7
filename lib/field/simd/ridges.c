/* The prefilter of check.c. A lane is a cell.
 *
 * A true distance changes by one per texel and interpolates well, except across the ridge along the middle of each
 * stroke and gap. Only a ridge near the edge's value can change the shape. */
#include "field/simd/vector.h"

/* Interpolation cuts (1 - slope^2) / 2 texels off a ridge. A cell with a lower squared slope is checked. */
#define LEVEL_SLOPE_SQUARED 0.32f
/* A channel that follows one edge has a squared slope this close to 1. */
#define PLAIN_SLOPE_ERROR 0.15f
/* A cell whose mean distance is larger cannot contain anything of the other side. */
#define NEAR_EDGE_PX 0.55f
/* A ridge between texels that are all this far on its own side is lowered, but not lost. */
#define CLEAR_PX 0.08f
/* The least rise from texel to texel on the flank of a ridge that crosses the row or column. */
#define FLANK_PX 0.6f

/* Whether a hairline could pass between b and c, of four texels in line, close to one of them. */
static inline vmask hides_hairline(vfloat a, vfloat b, vfloat c, vfloat d) {
    const vfloat flank = vmin(vabs(a) - vabs(b), vabs(d) - vabs(c));
    return vabove(flank, FLANK_PX) & vabove(vmin(vmin(a * b, c * d), b * c), 0) & vbelow(vabs(b + c), 1);
}

/* Four times the squared slope in the middle of a cell. */
static inline vfloat get_squared_slope(const float *at, ptrdiff_t stride) {
    const vfloat falling = vload(at + stride + 1) - vload(at), rising = vload(at + 1) - vload(at + stride);
    return 2 * (falling * falling + rising * rising);
}

/* Where two channels each follow one edge, their median draws the ridge between them exactly: so it is at a corner. */
static inline unsigned has_two_plain_channels(const fb_planes *planes, uint32_t plane_index) {
    vfloat errors[3];
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++)
        errors[c] = vabs(get_squared_slope(planes->channels[c] + plane_index, planes->stride) - 4);
    return vbits(vbelow(vmedian(errors[0], errors[1], errors[2]), 4 * PLAIN_SLOPE_ERROR));
}

static inline unsigned find_ridge_lanes(const fb_planes *planes, uint32_t plane_index, float near_edge) {
    const float *at = planes->true_distance + plane_index;
    const ptrdiff_t stride = planes->stride;
    const vfloat a = vload(at), b = vload(at + 1), c = vload(at + stride), d = vload(at + stride + 1);
    const vfloat sum = a + b + (c + d);
    const vmask near = vbelow(vabs(sum), 4 * near_edge);
    if (!vbits(near)) return 0;
    const vfloat left = vload(at - 1), right = vload(at + 2), up = vload(at - stride), down = vload(at + 2 * stride);
    const vmask level = vbelow(get_squared_slope(at, stride), 4 * LEVEL_SLOPE_SQUARED);
    const vmask hairline = hides_hairline(left, a, b, right) | hides_hairline(up, a, c, down);
    if (!vbits(near & (level | hairline))) return 0;
    const vfloat bend = left + right - (a + b) + (up + down - (a + c));
    const vfloat lowest = vmin(vmin(a, b), vmin(c, d)), highest = vmax(vmax(a, b), vmax(c, d));
    const unsigned clear =
        vbits((vabove(lowest, CLEAR_PX) & vbelow(bend, -1)) | (vbelow(highest, -CLEAR_PX) & vabove(bend, 1)));
    return (vbits(near & hairline) | (vbits(near & level) & ~has_two_plain_channels(planes, plane_index))) & ~clear;
}

size_t FB_SIMD_NAME(fb_find_ridges)(const fb_planes *planes, uint32_t first, uint32_t end, uint32_t *cells) {
    const float near_edge = FB_MIN(NEAR_EDGE_PX, 0.95f * planes->limit);
    size_t count = 0;
    for (uint32_t plane_index = first; plane_index < end; plane_index += FB_LANES)
        count += vlist(cells + count, plane_index, find_ridge_lanes(planes, plane_index, near_edge));
    return count;
}
