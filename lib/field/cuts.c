/* Finds where contours cross or touch, themselves or each other. Most glyphs have no such point. */
#include "field/stages.h"

#include <stdlib.h>

enum { MAX_CUTS = 1 << 16 };

static bool add_cut(fb_field_scratch *scratch, uint32_t index, fb_point point) {
    const fb_segment *segment = &scratch->flat.segments.items[index];
    return FB_PUSH(&scratch->cuts,
                   (fb_cut){index, fb_dot(segment->direction, fb_subtract(point, segment->from)), point});
}

static bool cut_both(fb_field_scratch *scratch, uint32_t first, uint32_t second, fb_point point) {
    return add_cut(scratch, first, point) && add_cut(scratch, second, point);
}

static float get_signed_distance(const fb_segment *segment, fb_point point) {
    return fb_cross(segment->direction, fb_subtract(point, segment->from));
}

static bool touches_point(const fb_segment *segment, fb_point point) {
    if (fabsf(get_signed_distance(segment, point)) > FB_CONTACT_PX) return false;
    const float along = fb_dot(segment->direction, fb_subtract(point, segment->from));
    return along >= -FB_CONTACT_PX && along <= segment->length + FB_CONTACT_PX;
}

/* Neighbours share a joint, which is no contact, unless the second runs back along the first. */
static bool cut_neighbours(fb_field_scratch *scratch, uint32_t before, uint32_t after) {
    const fb_segment *a = &scratch->flat.segments.items[before], *b = &scratch->flat.segments.items[after];
    if (fb_dot(a->direction, b->direction) > -0.9f) return true;
    if (touches_point(a, b->to)) return cut_both(scratch, before, after, b->to);
    return !touches_point(b, a->from) || cut_both(scratch, before, after, a->from);
}

static bool cut_pair(fb_field_scratch *scratch, uint32_t first, uint32_t second) {
    const fb_segment *a = &scratch->flat.segments.items[first], *b = &scratch->flat.segments.items[second];
    const float from_side = get_signed_distance(a, b->from), to_side = get_signed_distance(a, b->to);
    if (FB_MIN(from_side, to_side) > FB_CONTACT_PX || FB_MAX(from_side, to_side) < -FB_CONTACT_PX) return true;

    /* Ends that lie on the other segment cover T-junctions and collinear overlaps. */
    const size_t cuts_before = scratch->cuts.count;
    const fb_point ends[] = {a->from, a->to, b->from, b->to};
    for (size_t i = 0; i < FB_COUNT_OF(ends); i++)
        if (touches_point(i < 2 ? b : a, ends[i]) && !cut_both(scratch, first, second, ends[i])) return false;
    if (scratch->cuts.count > cuts_before) return true;

    if ((from_side < 0) == (to_side < 0) ||
        (get_signed_distance(b, a->from) < 0) == (get_signed_distance(b, a->to) < 0))
        return true;
    const fb_point crossing = fb_add_scaled(b->from, fb_subtract(b->to, b->from), from_side / (from_side - to_side));
    return cut_both(scratch, first, second, crossing);
}

static fb_stage_status cut_contour(fb_field_scratch *scratch, fb_polyline contour) {
    fb_polygon *flat = &scratch->flat;
    const uint32_t last = contour.first + contour.count - 1;
    for (uint32_t i = contour.first; i <= last; i++) {
        if (!cut_neighbours(scratch, i, i < last ? i + 1 : contour.first)) return FB_OUT_OF_MEMORY;
        const fb_segment *segment = &flat->segments.items[i];
        const fb_bounds area = fb_make_bounds(segment->from, segment->to, FB_CONTACT_PX);
        if (!fb_search(scratch, flat, i < last ? i + 2 : i + 1, area)) return FB_TOO_COMPLEX;
        for (size_t k = 0; k < flat->found.count; k++) {
            const uint32_t other = flat->found.items[k];
            if (i == contour.first && other == last) continue;
            if (!cut_pair(scratch, i, other)) return FB_OUT_OF_MEMORY;
        }
        if (scratch->cuts.count > MAX_CUTS) return FB_TOO_COMPLEX;
    }
    return FB_DONE;
}

/* A total order, so that the result does not depend on the C library's sort. */
static int compare_cuts(const void *first, const void *second) {
    const fb_cut *a = first, *b = second;
    if (a->segment != b->segment) return FB_COMPARE(a->segment, b->segment);
    if (a->along != b->along) return FB_COMPARE(a->along, b->along);
    return a->point.x != b->point.x ? FB_COMPARE(a->point.x, b->point.x) : FB_COMPARE(a->point.y, b->point.y);
}

fb_stage_status fb_find_cuts(fb_field_scratch *scratch) {
    scratch->cuts.count = 0;
    for (size_t i = 0; i < scratch->flat.contours.count; i++) {
        const fb_stage_status status = cut_contour(scratch, scratch->flat.contours.items[i]);
        if (status != FB_DONE) return status;
    }
    if (scratch->cuts.count > 0) qsort(scratch->cuts.items, scratch->cuts.count, sizeof(fb_cut), compare_cuts);
    return FB_DONE;
}
