#include "field/polygon.h"

#include <stdlib.h>

bool fb_polygon_index(fb_polygon *polygon) {
    const size_t count = polygon->segments.count, stride = (count + FB_MAX_LANES - 1) / FB_MAX_LANES * FB_MAX_LANES;
    if (!FB_RESERVE(&polygon->bounds, 4 * stride + FB_MAX_LANES) || !FB_RESERVE(&polygon->found, count + FB_MAX_LANES))
        return false;
    polygon->min_x = polygon->bounds.items + -((uintptr_t)polygon->bounds.items / sizeof(float)) % FB_MAX_LANES;
    polygon->bounds_stride = stride;
    float *min_x = polygon->min_x, *min_y = min_x + stride, *max_x = min_y + stride, *max_y = max_x + stride;
    float length = 0, twice_area = 0;
    for (size_t i = 0; i < count; i++) {
        length += polygon->segments.items[i].length;
        twice_area += fb_cross(polygon->segments.items[i].from, polygon->segments.items[i].to);
        const fb_bounds bounds = fb_make_bounds(polygon->segments.items[i].from, polygon->segments.items[i].to, 0);
        min_x[i] = bounds.min_x;
        min_y[i] = bounds.min_y;
        max_x[i] = bounds.max_x;
        max_y[i] = bounds.max_y;
    }
    polygon->length = length;
    polygon->area = twice_area / 2;
    for (size_t i = count; i < stride; i++) {
        min_x[i] = min_y[i] = INFINITY;
        max_x[i] = max_y[i] = -INFINITY;
    }
    return true;
}

void fb_polygon_release(fb_polygon *polygon) {
    free(polygon->segments.items);
    free(polygon->contours.items);
    free(polygon->bounds.items);
    free(polygon->found.items);
}
