/* Outlines, by each texel's distance from the ink.
 *
 * The ink in each texel along the edge is rebuilt from the coverage around it, as a rectangle with a straight cut (the
 * piecewise linear interface of Youngs, "Time-dependent multi-material flow with large fluid distortion", 1982). That
 * places the edge to a fraction of a texel, and follows hinting. Two sweeps then propagate the nearest edge texel from
 * texel to texel (Danielsson, "Euclidean distance mapping", 1980), so a texel's cost does not depend on the width. */
#include "base/array.h"
#include "effects/edge_coverage.h"
#include "effects/masks.h"

#include <math.h>
#include <stdlib.h>

typedef fb_ink_point point;

typedef struct nearest {
    uint32_t edge; /* Its index plus 1; 0 for none yet. */
    float squared_distance;
} nearest;

typedef struct search {
    const fb_image *mask;
    FB_ARRAY(fb_edge_coverage) edges;
    nearest *texels;
} search;

static float clamp(float value, float low, float high) { return value < low ? low : value > high ? high : value; }

/* The offset along the normal at which a cut keeps `fraction` of a rectangle whose sides span a and b along it. */
static float find_cut_offset(float a, float b, float fraction) {
    float shorter = FB_MIN(a, b), longer = FB_MAX(a, b), corner_fraction = shorter / (2 * longer);
    if (fraction < corner_fraction) return sqrtf(2 * a * b * fraction);
    if (fraction > 1 - corner_fraction) return a + b - sqrtf(2 * a * b * (1 - fraction));
    return fraction * longer + shorter / 2;
}

/* The offset of the ink in its texel: it adjoins the side with more coverage, and is centred if both are equal. */
static float get_corner_offset(int32_t slope, float size) { return slope > 0 ? 1 : slope < 0 ? 0 : (1 - size) / 2; }

fb_edge_coverage fb_reconstruct_edge(const fb_image *mask, int32_t x, int32_t y) {
    const uint8_t *up = fb_image_get_texel(mask, x, y - 1), *here = fb_image_get_texel(mask, x, y),
                  *down = fb_image_get_texel(mask, x, y + 1);
    int32_t slope_x = up[1] + 2 * here[1] + down[1] - up[-1] - 2 * here[-1] - down[-1];
    int32_t slope_y = down[-1] + 2 * down[0] + down[1] - up[-1] - 2 * up[0] - up[1];
    /* Ink is no wider than in the texels above and below, nor taller than in those beside it: this keeps corners. */
    point size = {(float)FB_MAX(*here, FB_MAX(*up, *down)) / 255,
                  (float)FB_MAX(*here, FB_MAX(here[-1], here[1])) / 255};
    fb_edge_coverage ink = {
        .corner = {(float)x + get_corner_offset(slope_x, size.x), (float)y + get_corner_offset(slope_y, size.y)},
        .direction = {slope_x > 0 ? -1 : 1, slope_y > 0 ? -1 : 1},
        .size = size,
        .reach = INFINITY};
    float fraction = (float)*here / 255 / (size.x * size.y);
    float slope = sqrtf((float)(slope_x * slope_x + slope_y * slope_y));
    if (fraction >= 1 || slope == 0) return ink;
    ink.normal = (point){(float)abs(slope_x) / slope, (float)abs(slope_y) / slope};
    ink.reach = find_cut_offset(ink.normal.x * size.x, ink.normal.y * size.y, fraction);
    return ink;
}

/* The cut's point nearest to from. Along the cut, a point is normal * reach + (normal.y, -normal.x) * along. */
static point find_nearest_on_cut(const fb_edge_coverage *ink, point from) {
    point normal = ink->normal, foot = {normal.x * ink->reach, normal.y * ink->reach};
    float along = from.x * normal.y - from.y * normal.x;
    if (normal.y > 0) along = clamp(along, -foot.x / normal.y, (ink->size.x - foot.x) / normal.y);
    if (normal.x > 0) along = clamp(along, (foot.y - ink->size.y) / normal.x, foot.y / normal.x);
    return (point){foot.x + normal.y * along, foot.y - normal.x * along};
}

static inline float get_squared_distance(const fb_edge_coverage *ink, int32_t x, int32_t y) {
    point from = {((float)x + 0.5F - ink->corner.x) * ink->direction.x,
                  ((float)y + 0.5F - ink->corner.y) * ink->direction.y};
    point to = {clamp(from.x, 0, ink->size.x), clamp(from.y, 0, ink->size.y)};
    if (to.x * ink->normal.x + to.y * ink->normal.y > ink->reach) to = find_nearest_on_cut(ink, from);
    return (from.x - to.x) * (from.x - to.x) + (from.y - to.y) * (from.y - to.y);
}

static nearest *get_texel(const search *self, int32_t x, int32_t y) {
    return &self->texels[(size_t)y * (size_t)self->mask->width + (size_t)x];
}

static bool find_edge(search *self) {
    const fb_image *mask = self->mask;
    for (int32_t y = 1; y < mask->height - 1; y++)
        for (int32_t x = 1; x < mask->width - 1; x++) {
            if (!fb_is_edge_texel(mask, fb_image_get_texel(mask, x, y))) continue;
            fb_edge_coverage ink = fb_reconstruct_edge(mask, x, y);
            if (!FB_PUSH(&self->edges, ink)) return false;
            *get_texel(self, x, y) = (nearest){(uint32_t)self->edges.count, get_squared_distance(&ink, x, y)};
        }
    return true;
}

static inline void propagate_from(const search *self, int32_t x, int32_t y, int32_t other_x, int32_t other_y) {
    if (other_x < 0 || other_x >= self->mask->width || other_y < 0 || other_y >= self->mask->height) return;
    nearest *own = get_texel(self, x, y);
    uint32_t candidate = get_texel(self, other_x, other_y)->edge;
    if (candidate == 0 || candidate == own->edge || *fb_image_get_texel(self->mask, x, y) == 255) return;
    float distance = get_squared_distance(&self->edges.items[candidate - 1], x, y);
    if (own->edge == 0 || distance < own->squared_distance) *own = (nearest){candidate, distance};
}

static void sweep_row(const search *self, int32_t y, int32_t last_y) {
    for (int32_t x = 0; x < self->mask->width; x++) {
        for (int32_t step = -1; step <= 1; step++) propagate_from(self, x, y, x + step, last_y);
        propagate_from(self, x, y, x - 1, y);
    }
    for (int32_t x = self->mask->width - 1; x >= 0; x--) propagate_from(self, x, y, x + 1, y);
}

float *fb_compute_ink_distances(const fb_image *mask) {
    size_t count = (size_t)mask->width * (size_t)mask->height;
    search self = {.mask = mask, .texels = fb_allocate(count, sizeof(nearest))};
    float *distances = self.texels && find_edge(&self) ? fb_allocate(count, sizeof *distances) : NULL;
    if (distances && self.edges.count > 0) {
        for (int32_t y = 0; y < mask->height; y++) sweep_row(&self, y, y - 1);
        for (int32_t y = mask->height - 1; y >= 0; y--) sweep_row(&self, y, y + 1);
    }
    for (size_t i = 0; distances && i < count; i++)
        distances[i] = self.texels[i].edge ? sqrtf(self.texels[i].squared_distance) : FB_FAR_PX;
    free(self.edges.items);
    free(self.texels);
    return distances;
}

static uint8_t get_grown_coverage(uint8_t coverage, float distance, float width_px, bool hard) {
    if (coverage >= 128) return hard ? 255 : (uint8_t)FB_MIN((float)coverage + width_px * 255 + 0.5F, 255);
    /* The centres beside the ink are half a texel from it, and the thinnest outline still takes those. */
    if (hard) return distance <= FB_MAX(width_px, 0.5F) ? 255 : 0;
    return (uint8_t)clamp((width_px + 0.5F - distance) * 255 + 0.5F, coverage, 255);
}

/* The same in runs that a compiler can vectorise. Returns the number of texels done. */
static size_t grow_antialiased(const uint8_t *restrict from, const float *restrict distances, float width_px,
                               size_t count, uint8_t *restrict to) {
    enum { RUN = 16 };
    if (width_px < 0.5F) return 0; /* From there on, a half-covered texel is filled. */
    for (size_t start = 0; start + RUN <= count; start += RUN) {
        int32_t grown[RUN];
        uint8_t clamped[RUN];
        for (size_t i = 0; i < RUN; i++) grown[i] = (int32_t)((width_px + 0.5F - distances[start + i]) * 255 + 0.5F);
        for (size_t i = 0; i < RUN; i++) grown[i] = FB_MAX(grown[i], 0);
        for (size_t i = 0; i < RUN; i++) clamped[i] = (uint8_t)FB_MIN(grown[i], 255);
        for (size_t i = 0; i < RUN; i++) clamped[i] |= from[start + i] >= 128 ? 255 : 0;
        for (size_t i = 0; i < RUN; i++) to[start + i] = FB_MAX(clamped[i], from[start + i]);
    }
    return count / RUN * RUN;
}

void fb_grow_mask(const fb_image *mask, const float *distances, double width_px, bool hard, const fb_image *grown) {
    size_t count = (size_t)mask->width * (size_t)mask->height;
    const uint8_t *from = mask->texels;
    uint8_t *to = grown->texels;
    size_t done = hard ? 0 : grow_antialiased(from, distances, (float)width_px, count, to);
    for (size_t i = done; i < count; i++) to[i] = get_grown_coverage(from[i], distances[i], (float)width_px, hard);
}
