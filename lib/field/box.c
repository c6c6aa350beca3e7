#include "field/field.h"

#include <math.h>

enum { MAX_BOX_EDGE_PX = 1 << 24 };

/* The pixel boundary half a texel outside the first texel centre at or beyond em plus half the range. */
static int32_t get_box_edge(float em, const fb_field_options *options) {
    const float edge = ceilf(em * options->size_px + options->range_px / 2 + 0.5f);
    return (int32_t)fminf(fmaxf(edge, -MAX_BOX_EDGE_PX), MAX_BOX_EDGE_PX);
}

fb_box fb_field_get_box(const fb_outline *outline, const fb_field_options *options) {
    if (outline->point_count == 0) return (fb_box){0};
    const int32_t left = -get_box_edge(-outline->min.x, options), right = get_box_edge(outline->max.x, options);
    const int32_t bottom = -get_box_edge(-outline->min.y, options), top = get_box_edge(outline->max.y, options);
    return (fb_box){left, top, right - left, top - bottom};
}
