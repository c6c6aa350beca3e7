/* Turns curves into straight segments, and remembers which joints are corners of the design. */
#include "field/stages.h"

/* The largest deviation of a curve from a chord. Joints are then moved outwards, which leaves a third to two thirds of
 * it. */
#define CHORD_ERROR_PX 0.03f
/* The same for a curve drawn as one chord, which has no joint to move. */
#define SINGLE_CHORD_ERROR_PX 0.008f
/* The square of the shortest chord, in px, that is compensated in full. Tighter bends would bulge. */
#define MIN_COMPENSATED 1.0f
/* Fitting follows the chords themselves, so they must deviate by less than one byte step of the field. */
#define FITTED_ERROR_FACTOR 0.3f
#define MAX_COORDINATE_PX 1e6f

typedef struct pen {
    fb_polygon *polygon;
    size_t first; /* The open contour's first segment. */
    fb_point start, start_tangent;
    fb_point position, tangent; /* At the end of the last curve. */
    fb_point joint;             /* The end of the last segment: position, unless a tiny step was left out. */
    bool has_tangent, at_corner;
    bool fitted;
} pen;

/* The caller has reserved capacity for the segment. */
static inline void add_segment(pen *p, fb_point to) {
    if (fb_distance_squared(to, p->joint) < FB_MIN_LENGTH_PX * FB_MIN_LENGTH_PX) return;
    p->polygon->segments.items[p->polygon->segments.count++] = fb_make_segment(p->joint, to, p->at_corner);
    p->joint = to;
    p->at_corner = false;
}

/* From one point to the first of three others that differs from it, or else zero. */
static fb_point find_first_offset(fb_point from, fb_point a, fb_point b, fb_point c) {
    const float tiny = FB_MIN_LENGTH_PX * FB_MIN_LENGTH_PX;
    if (fb_distance_squared(a, from) >= tiny) return fb_subtract(a, from);
    if (fb_distance_squared(b, from) >= tiny) return fb_subtract(b, from);
    return fb_distance_squared(c, from) >= tiny ? fb_subtract(c, from) : (fb_point){0, 0};
}

/* Records a curve's tangents and end point, and reserves capacity for its segments. */
static fb_stage_status begin_curve(pen *p, fb_point start_tangent, fb_point end_tangent, fb_point end,
                                   size_t segments) {
    p->position = end;
    if (fb_dot(start_tangent, start_tangent) > 0) {
        if (p->has_tangent) p->at_corner |= fb_is_corner(p->tangent, start_tangent);
        if (!p->has_tangent) p->start_tangent = start_tangent;
        p->has_tangent = true;
        p->tangent = end_tangent;
    }
    const size_t needed = p->polygon->segments.count + segments;
    if (needed > FB_MAX_SEGMENTS) return FB_TOO_COMPLEX;
    return FB_RESERVE(&p->polygon->segments, needed) ? FB_DONE : FB_OUT_OF_MEMORY;
}

static fb_stage_status line_to(pen *p, fb_point end) {
    const fb_point tangent = find_first_offset(p->position, end, end, end);
    const fb_stage_status status = begin_curve(p, tangent, tangent, end, 1);
    if (status == FB_DONE) add_segment(p, end);
    return status;
}

static fb_stage_status cubic_to(pen *p, fb_point control1, fb_point control2, fb_point end) {
    const fb_point start = p->position;
    const fb_point leg1 = fb_subtract(control1, start), leg2 = fb_subtract(control2, control1);
    const fb_point bend1 = fb_subtract(leg2, leg1), bend2 = fb_subtract(fb_subtract(end, control2), leg2);
    const fb_point twist = fb_subtract(bend2, bend1);
    /* Wang's bound: n chords deviate by at most error / n^2. */
    const float error =
        (p->fitted ? 0.75f / FITTED_ERROR_FACTOR : 0.75f) * sqrtf(FB_MAX(fb_dot(bend1, bend1), fb_dot(bend2, bend2)));
    const int32_t chords =
        error <= SINGLE_CHORD_ERROR_PX ? 1 : fb_ceil_clamped(sqrtf(error / CHORD_ERROR_PX), 2, FB_MAX_SEGMENTS);

    const fb_point back = find_first_offset(end, control2, control1, start);
    const fb_stage_status status = begin_curve(p, find_first_offset(start, control1, control2, end),
                                               (fb_point){-back.x, -back.y}, end, (size_t)chords);
    if (status != FB_DONE) return status;
    const float step = 1.0f / (float)chords;
    /* Chords lie inside a bend, on average by their length squared times a twelfth of its curvature, and bilinear
     * interpolation cuts in like chords one texel long. Moving the inner joints out makes up for both; fitting sees to
     * the second. */
    const float chord_squared = fb_distance_squared(start, end) * step * step;
    const float spread = p->fitted ? 1 : 1 + 1 / FB_MAX(chord_squared, MIN_COMPENSATED);
    const float bulge = -0.5f * step * spread / (float)FB_MAX(chords - 1, 1);
    for (int32_t i = 1; i < chords; i++) {
        const float t = (float)i * step;
        const fb_point on_curve =
            fb_add_scaled(start, fb_add_scaled(leg1, fb_add_scaled(bend1, twist, t / 3), t), 3 * t);
        add_segment(p, fb_add_scaled(on_curve, fb_add_scaled(bend1, twist, t), bulge));
    }
    add_segment(p, end);
    return FB_DONE;
}

static fb_stage_status quadratic_to(pen *p, fb_point control, fb_point end) {
    return cubic_to(p, fb_add_scaled(control, fb_subtract(p->position, control), 1.0f / 3),
                    fb_add_scaled(control, fb_subtract(end, control), 1.0f / 3), end);
}

static fb_stage_status close_contour(pen *p) {
    const fb_stage_status status = line_to(p, p->start);
    if (status != FB_DONE) return status;
    fb_polygon *polygon = p->polygon;
    const size_t count = polygon->segments.count - p->first;
    if (count < 3) { /* It encloses nothing. */
        polygon->segments.count = p->first;
        return FB_DONE;
    }
    fb_segment *segments = polygon->segments.items + p->first;
    segments[count - 1].to = p->start; /* Winding numbers need it closed exactly. */
    segments[0].starts_edge |= p->at_corner || fb_is_corner(p->tangent, p->start_tangent);
    return FB_PUSH(&polygon->contours, (fb_polyline){(uint32_t)p->first, (uint32_t)count}) ? FB_DONE : FB_OUT_OF_MEMORY;
}

static fb_stage_status move_to(pen *p, fb_point start) {
    const fb_stage_status status = close_contour(p);
    fb_polygon *polygon = p->polygon;
    *p = (pen){.polygon = polygon,
               .first = polygon->segments.count,
               .start = start,
               .position = start,
               .joint = start,
               .fitted = p->fitted};
    return status;
}

fb_stage_status fb_flatten_outline(const fb_outline *outline, const fb_field_options *options, fb_box box,
                                   fb_point shift_px, fb_polygon *flat) {
    const float size_px = options->size_px;
    flat->segments.count = flat->contours.count = 0;
    const fb_point origin = {(float)box.left + 0.5f + shift_px.x, (float)box.top - 0.5f + shift_px.y};
    const fb_point *next = outline->points;
    pen p = {.polygon = flat, .fitted = options->fitted};
    for (size_t i = 0; i < outline->verb_count; i++) {
        const fb_verb verb = outline->verbs[i];
        fb_point points[3] = {0};
        for (int k = 0; k < FB_MAX((int)verb, 1); k++, next++) {
            points[k] = (fb_point){next->x * size_px - origin.x, origin.y - next->y * size_px};
            if (!(fabsf(points[k].x) + fabsf(points[k].y) < MAX_COORDINATE_PX)) return FB_TOO_COMPLEX; /* NaN too. */
        }
        fb_stage_status status = FB_DONE;
        switch (verb) {
        case FB_VERB_MOVE: status = move_to(&p, points[0]); break;
        case FB_VERB_LINE: status = line_to(&p, points[0]); break;
        case FB_VERB_QUADRATIC: status = quadratic_to(&p, points[0], points[1]); break;
        case FB_VERB_CUBIC: status = cubic_to(&p, points[0], points[1], points[2]); break;
        }
        if (status != FB_DONE) return status;
    }
    return close_contour(&p);
}
