/* Finds the segments in an area. A lane is a segment. Glyphs have so few that trying them all beats a tree. */
#include "field/simd/vector.h"

void FB_SIMD_NAME(fb_search)(fb_polygon *polygon, size_t first, const fb_bounds *area) {
    const size_t stride = polygon->bounds_stride, end = polygon->segments.count;
    const float *min_x = polygon->min_x, *min_y = min_x + stride, *max_x = min_y + stride, *max_y = max_x + stride;
    const fb_bounds within = *area;
    uint32_t *found = polygon->found.items;
    size_t count = 0;
    unsigned lane_mask = ~0U << first % FB_LANES; /* Loads start at a whole vector, where they cross no cache line. */
    for (size_t i = first - first % FB_LANES; i < end; i += FB_LANES, lane_mask = ~0U) {
        const vmask overlaps = vbelow(vload(min_x + i), within.max_x) & vabove(vload(max_x + i), within.min_x) &
                               vbelow(vload(min_y + i), within.max_y) & vabove(vload(max_y + i), within.min_y);
        count += vlist(found + count, (uint32_t)i, vbits(overlaps) & lane_mask);
    }
    polygon->found.count = count;
}
