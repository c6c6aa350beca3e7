/* Keeps the parts of the contours that have ink on exactly one side, and joins them into the union's boundary.
 *
 * Between two cuts a contour cannot enter or leave the ink, so one test of the winding numbers decides a whole run. */
#include "field/stages.h"

#include <string.h>

/* The widest gap that is closed between the end of one run and the start of the next. */
#define JOIN_PX (8 * FB_CONTACT_PX)

typedef enum segment_action { DROP, KEEP, REVERSE, OUT_OF_STEPS } segment_action;

static fb_point transpose_if(bool transpose, fb_point p) { return transpose ? (fb_point){p.y, p.x} : p; }

/* Casts a ray from the middle of a split segment of flat's segment `source`, along the axis that leaves it more
 * steeply. */
static segment_action classify_segment(fb_field_scratch *scratch, const fb_segment *segment, uint32_t source) {
    fb_polygon *flat = &scratch->flat;
    const fb_segment *source_segment = &flat->segments.items[source];
    const bool downwards = fabsf(source_segment->direction.x) > fabsf(source_segment->direction.y);
    const fb_point middle = fb_add_scaled(segment->from, segment->direction, segment->length / 2);
    const fb_point on_source =
        fb_add_scaled(source_segment->from, source_segment->direction,
                      fb_dot(source_segment->direction, fb_subtract(middle, source_segment->from)));
    fb_bounds ray = fb_make_bounds(on_source, on_source, 2 * FB_CONTACT_PX);
    *(downwards ? &ray.max_y : &ray.max_x) = INFINITY;
    if (!fb_search(scratch, flat, 0, ray)) return OUT_OF_STEPS;

    const fb_point origin = transpose_if(downwards, on_source);
    int32_t ahead = 0, here = 0;
    for (size_t i = 0; i < flat->found.count; i++) {
        const uint32_t index = flat->found.items[i];
        const fb_point a = transpose_if(downwards, flat->segments.items[index].from);
        const fb_point b = transpose_if(downwards, flat->segments.items[index].to);
        if ((a.y <= origin.y) == (b.y <= origin.y)) continue;
        const float offset = index == source ? 0 : a.x - origin.x + (b.x - a.x) * ((origin.y - a.y) / (b.y - a.y));
        const int32_t turn = b.y > a.y ? 1 : -1;
        if (offset > FB_CONTACT_PX) {
            ahead += turn;
        } else if (offset >= -FB_CONTACT_PX) {
            if (index < source) return DROP; /* Of coinciding segments, only the first is kept. */
            here += turn;
        }
    }
    const bool ink_ahead = ahead != 0, ink_behind = ahead + here != 0;
    if (ink_ahead == ink_behind) return DROP;
    const bool ahead_is_ink_side = downwards ? source_segment->direction.x > 0 : source_segment->direction.y < 0;
    return ink_ahead == ahead_is_ink_side ? KEEP : REVERSE;
}

static fb_segment reverse_segment(fb_segment s, bool starts_edge) {
    return (fb_segment){s.to, s.from, {-s.direction.x, -s.direction.y}, s.length, starts_edge, false, 0};
}

/* The first joint keeps its starts_edge flag, as a closed contour requires. */
static void reverse_segments(fb_segment *segments, size_t count) {
    bool at_low_joint = segments[0].starts_edge, at_high_joint = at_low_joint;
    for (size_t low = 0, high = count - 1; 2 * low < count; low++, high--) {
        const fb_segment first = segments[low], last = segments[high];
        at_low_joint = low < high ? segments[low + 1].starts_edge : at_high_joint;
        segments[high] = reverse_segment(first, at_low_joint);
        segments[low] = reverse_segment(last, at_high_joint);
        at_high_joint = last.starts_edge;
    }
}

static bool append_segments(fb_polygon *polygon, const fb_segment *segments, size_t count) {
    if (!FB_RESERVE(&polygon->segments, polygon->segments.count + count)) return false;
    memcpy(polygon->segments.items + polygon->segments.count, segments, count * sizeof *segments);
    polygon->segments.count += count;
    return true;
}

static fb_stage_status add_uncut_contour(fb_field_scratch *scratch, fb_polyline contour) {
    const fb_segment *segments = scratch->flat.segments.items + contour.first;
    uint32_t longest = 0;
    for (uint32_t i = 1; i < contour.count && segments[longest].length < 1; i++)
        if (segments[i].length > segments[longest].length) longest = i;
    const segment_action result = classify_segment(scratch, &segments[longest], contour.first + longest);
    if (result == OUT_OF_STEPS) return FB_TOO_COMPLEX;
    if (result == DROP) return FB_DONE;

    fb_polygon *outline = &scratch->outline;
    const fb_polyline copy = {(uint32_t)outline->segments.count, contour.count};
    if (!append_segments(outline, segments, contour.count) || !FB_PUSH(&outline->contours, copy))
        return FB_OUT_OF_MEMORY;
    if (result == REVERSE) reverse_segments(outline->segments.items + copy.first, copy.count);
    return FB_DONE;
}

/* The split segments since the last cut. */
typedef struct open_run {
    size_t first, longest;
    uint32_t longest_source;
    fb_point end;
} open_run;

static bool extend_run(fb_field_scratch *scratch, open_run *run, uint32_t source, fb_point to) {
    if (fb_distance_squared(run->end, to) < FB_CONTACT_PX * FB_CONTACT_PX) return true;
    const fb_segment segment = fb_make_segment(run->end, to, scratch->flat.segments.items[source].starts_edge);
    if (scratch->split_segments.count == run->first ||
        segment.length > scratch->split_segments.items[run->longest].length) {
        run->longest = scratch->split_segments.count;
        run->longest_source = source;
    }
    run->end = to;
    return FB_PUSH(&scratch->split_segments, segment);
}

static fb_stage_status finish_run(fb_field_scratch *scratch, open_run *run) {
    const fb_polyline polyline = {(uint32_t)run->first, (uint32_t)(scratch->split_segments.count - run->first)};
    if (polyline.count == 0) return FB_DONE;
    const segment_action result =
        classify_segment(scratch, &scratch->split_segments.items[run->longest], run->longest_source);
    if (result == OUT_OF_STEPS) return FB_TOO_COMPLEX;
    if (result == DROP) {
        scratch->split_segments.count = run->first;
        return FB_DONE;
    }
    if (result == REVERSE) reverse_segments(scratch->split_segments.items + polyline.first, polyline.count);
    run->first = scratch->split_segments.count;
    return FB_PUSH(&scratch->runs, polyline) ? FB_DONE : FB_OUT_OF_MEMORY;
}

/* Uses the contour's cuts, which start at *next_cut. */
static fb_stage_status add_runs(fb_field_scratch *scratch, fb_polyline contour, size_t *next_cut) {
    open_run run = {.first = scratch->split_segments.count, .end = scratch->flat.segments.items[contour.first].from};
    for (uint32_t i = contour.first; i < contour.first + contour.count; i++) {
        for (; *next_cut < scratch->cuts.count && scratch->cuts.items[*next_cut].segment == i; ++*next_cut) {
            if (!extend_run(scratch, &run, i, scratch->cuts.items[*next_cut].point)) return FB_OUT_OF_MEMORY;
            const fb_stage_status status = finish_run(scratch, &run);
            if (status != FB_DONE) return status;
        }
        if (!extend_run(scratch, &run, i, scratch->flat.segments.items[i].to)) return FB_OUT_OF_MEMORY;
    }
    return finish_run(scratch, &run);
}

/* The pending run that starts nearest to end and nearer than the given gap, or else the number of runs. */
static size_t find_nearest_run(const fb_field_scratch *scratch, fb_point end, float gap_squared) {
    size_t nearest = scratch->runs.count;
    for (size_t i = 0; i < scratch->runs.count; i++) {
        const float squared =
            fb_distance_squared(scratch->split_segments.items[scratch->runs.items[i].first].from, end);
        if (squared < gap_squared) {
            gap_squared = squared;
            nearest = i;
        }
    }
    return nearest;
}

/* Joins pending runs into one contour. Slivers may leave it open, which is safe: signs come from `flat`. */
static fb_stage_status join_runs(fb_field_scratch *scratch) {
    fb_polygon *outline = &scratch->outline;
    const size_t first = outline->segments.count;
    for (size_t next = 0; next < scratch->runs.count;) {
        const fb_polyline run = scratch->runs.items[next];
        scratch->runs.items[next] = scratch->runs.items[--scratch->runs.count];
        const size_t joint = outline->segments.count;
        if (!append_segments(outline, scratch->split_segments.items + run.first, run.count)) return FB_OUT_OF_MEMORY;
        fb_segment *segments = outline->segments.items;
        if (joint > first)
            segments[joint].starts_edge = fb_is_corner(segments[joint - 1].direction, segments[joint].direction);

        const fb_segment *last = &segments[outline->segments.count - 1];
        const float gap_squared = fb_distance_squared(last->to, segments[first].from);
        segments[first].starts_edge =
            gap_squared > JOIN_PX * JOIN_PX || fb_is_corner(last->direction, segments[first].direction);
        if (!fb_consume_budget(scratch, scratch->runs.count / 4)) return FB_TOO_COMPLEX;
        next = find_nearest_run(scratch, last->to, FB_MIN(gap_squared, JOIN_PX * JOIN_PX));
    }
    const fb_polyline contour = {(uint32_t)first, (uint32_t)(outline->segments.count - first)};
    return FB_PUSH(&outline->contours, contour) ? FB_DONE : FB_OUT_OF_MEMORY;
}

fb_stage_status fb_build_union(fb_field_scratch *scratch) {
    scratch->outline.segments.count = scratch->outline.contours.count = 0;
    scratch->split_segments.count = scratch->runs.count = 0;
    fb_stage_status status = FB_DONE;
    size_t next_cut = 0;
    for (size_t i = 0; i < scratch->flat.contours.count && status == FB_DONE; i++) {
        const fb_polyline contour = scratch->flat.contours.items[i];
        const bool is_cut =
            next_cut < scratch->cuts.count && scratch->cuts.items[next_cut].segment < contour.first + contour.count;
        status = is_cut ? add_runs(scratch, contour, &next_cut) : add_uncut_contour(scratch, contour);
    }
    while (status == FB_DONE && scratch->runs.count > 0) status = join_runs(scratch);
    return status;
}
