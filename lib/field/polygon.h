/* A glyph as straight segments, in texels: y points down and texel centres have integer coordinates. */
#ifndef FB_FIELD_POLYGON_H
#define FB_FIELD_POLYGON_H

#include "base/array.h"
#include "base/glyph/outline.h"

#include <math.h>
#include <stdint.h>

enum {
    FB_COLOURS = 3,
    FB_MAX_SEGMENTS = 1 << 15, /* The search for contacts is quadratic in it. */
    FB_MAX_LANES = 16,
};

/* Shorter segments have no direction that single precision can be trusted with. */
#define FB_MIN_LENGTH_PX (1.0f / 1024)

typedef struct fb_segment {
    fb_point from, to;
    fb_point direction; /* Of length 1. In a union's outline, ink lies where fb_cross(direction, p - from) > 0. */
    float length;
    bool starts_edge; /* An edge is a run of one colour, as a rule from one corner to the next. */
    bool ends_edge;   /* Set by colouring, as is the colour. */
    uint8_t colour;   /* The one channel that the segment does not write to. */
} fb_segment;

/* Consecutive segments, each starting where the last one ends. */
typedef struct fb_polyline {
    uint32_t first, count;
} fb_polyline;

typedef struct fb_bounds {
    float min_x, min_y, max_x, max_y;
} fb_bounds;

typedef struct fb_polygon {
    FB_ARRAY(fb_segment) segments;
    FB_ARRAY(fb_polyline) contours;
    /* Filled by fb_polygon_index. */
    float length; /* Of all segments together. */
    float area;   /* That they enclose; its sign is their winding. */
    FB_ARRAY(float) bounds;
    /* In bounds: the segments' min_x, then min_y, max_x and max_y, bounds_stride apart. Each is aligned for the widest
     * vector, and padded to a full vector with empty bounds. */
    float *min_x;
    size_t bounds_stride;
    FB_ARRAY(uint32_t) found; /* The result of the last search. */
} fb_polygon;

static inline fb_point fb_subtract(fb_point a, fb_point b) { return (fb_point){a.x - b.x, a.y - b.y}; }
static inline float fb_dot(fb_point a, fb_point b) { return a.x * b.x + a.y * b.y; }
static inline float fb_cross(fb_point a, fb_point b) { return a.x * b.y - a.y * b.x; }
static inline float fb_distance_squared(fb_point a, fb_point b) { return fb_dot(fb_subtract(a, b), fb_subtract(a, b)); }

static inline fb_point fb_add_scaled(fb_point from, fb_point direction, float amount) {
    return (fb_point){from.x + direction.x * amount, from.y + direction.y * amount};
}

/* Whether two directions, of any length, differ by more than 8 degrees. */
static inline bool fb_is_corner(fb_point before, fb_point after) {
    const float dot = fb_dot(before, after);
    return dot <= 0 || fabsf(fb_cross(before, after)) > 0.14f * dot;
}

/* The points are at least FB_MIN_LENGTH_PX apart. */
static inline fb_segment fb_make_segment(fb_point from, fb_point to, bool starts_edge) {
    const fb_point span = fb_subtract(to, from);
    const float length = sqrtf(fb_dot(span, span));
    return (fb_segment){from, to, {span.x / length, span.y / length}, length, starts_edge, false, 0};
}

static inline fb_bounds fb_make_bounds(fb_point a, fb_point b, float margin) {
    return (fb_bounds){FB_MIN(a.x, b.x) - margin, FB_MIN(a.y, b.y) - margin, FB_MAX(a.x, b.x) + margin,
                       FB_MAX(a.y, b.y) + margin};
}

/* Prepares the polygon for the kernel's search. False when memory runs out. */
bool fb_polygon_index(fb_polygon *polygon);

void fb_polygon_release(fb_polygon *polygon);

#endif
