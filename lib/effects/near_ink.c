/* Short distances from the ink. Each edge texel updates the texels around it, four at a time and without branches. The
 * cost grows with the square of the reach, so a long reach uses the sweeps of outline.c. */
#include "base/array.h"
#include "effects/edge_coverage.h"
#include "effects/lanes.h"
#include "effects/masks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REACH_PX = 10 };

/* Texels, with both ends included. */
typedef struct window {
    int32_t left, top, right, bottom;
} window;

static inline fb_floats clamp(fb_floats value, float low, float high) {
    for (int i = 0; i < FB_RUN; i++) value[i] = value[i] > low ? value[i] : low;
    return fb_min_lanes(value, fb_splat(high));
}

/* `squares` has the squared distances so far, in rows of `width`, which includes padding for a last run of lanes. */
static void measure_around(const fb_edge_coverage *ink, window near, int32_t width, float *restrict squares) {
    fb_ink_point normal = ink->normal, size = ink->size;
    float reach = FB_MIN(ink->reach, 2), first = -2, last = 2; /* The cut's ends, along it. */
    if (normal.y > 0) {
        first = -normal.x * reach / normal.y;
        last = (size.x - normal.x * reach) / normal.y;
    }
    if (normal.x > 0) {
        first = FB_MAX(first, (normal.y * reach - size.y) / normal.x);
        last = FB_MIN(last, normal.y * reach / normal.x);
    }
    for (int32_t left = near.left; left <= near.right; left += FB_RUN) {
        fb_floats x = ((fb_floats){0.5F, 1.5F, 2.5F, 3.5F} + ((float)left - ink->corner.x)) * ink->direction.x;
        fb_floats in_x = clamp(x, 0, size.x), off_x = (x - in_x) * (x - in_x);
        fb_floats y = fb_splat(((float)near.top + 0.5F - ink->corner.y) * ink->direction.y);
        float *at = squares + (ptrdiff_t)near.top * width + left;
        for (int32_t row = near.top; row <= near.bottom; row++, at += width, y += ink->direction.y) {
            fb_floats in_y = clamp(y, 0, size.y), known;
            fb_floats across = x * normal.x + y * normal.y - reach, along = x * normal.y - y * normal.x;
            along -= clamp(along, first, last);
            fb_floats square = fb_select_lanes(in_x * normal.x + in_y * normal.y > fb_splat(reach),
                                               across * across + along * along, off_x + (y - in_y) * (y - in_y));
            memcpy(&known, at, sizeof known);
            known = fb_min_lanes(known, square);
            memcpy(at, &known, sizeof known);
        }
    }
}

/* Whether the neighbour at `step` is nearer to everything on its side: it is full, or a straight edge continues through
 * both. `across` is the step along the other axis. */
static inline bool is_occluded(const uint8_t *here, ptrdiff_t step, ptrdiff_t across) {
    return here[step] == 255 ||
           (here[step] == *here && here[step + across] == here[across] && here[step - across] == here[-across]);
}

static window get_window(const fb_image *mask, int32_t x, int32_t y, int32_t radius) {
    const uint8_t *here = fb_image_get_texel(mask, x, y);
    ptrdiff_t row = (ptrdiff_t)mask->stride;
    return (window){is_occluded(here, -1, row) ? x : FB_MAX(x - radius, 0),
                    is_occluded(here, -row, 1) ? y : FB_MAX(y - radius, 0),
                    is_occluded(here, 1, row) ? x : FB_MIN(x + radius, mask->width - 1),
                    is_occluded(here, row, 1) ? y : FB_MIN(y + radius, mask->height - 1)};
}

float *fb_compute_near_ink_distances(const fb_image *mask, double reach_px) {
    if (reach_px > MAX_REACH_PX) return fb_compute_ink_distances(mask);
    size_t width = (size_t)mask->width, row = (width / FB_RUN + 2) * FB_RUN, count = row * (size_t)mask->height;
    float *squares = fb_allocate(count, sizeof *squares);
    if (!squares) return NULL;
    /* At -O2, GCC vectorises only loops of a known length. */
    for (float *run = squares; run < squares + count; run += FB_RUN)
        for (int i = 0; i < FB_RUN; i++) run[i] = (float)FB_FAR_PX * FB_FAR_PX;
    int32_t radius = (int32_t)ceil(reach_px - 0.5);
    for (int32_t y = 1; y < mask->height - 1; y++)
        for (int32_t x = 1; x < mask->width - 1; x++) {
            if (!fb_is_edge_texel(mask, fb_image_get_texel(mask, x, y))) continue;
            fb_edge_coverage ink = fb_reconstruct_edge(mask, x, y);
            measure_around(&ink, get_window(mask, x, y, radius), (int32_t)row, squares);
        }
    for (float *run = squares; run < squares + count; run += FB_RUN)
        for (int i = 0; i < FB_RUN; i++) run[i] = sqrtf(run[i]);
    for (size_t y = 1; y < (size_t)mask->height; y++)
        memmove(squares + y * width, squares + y * row, width * sizeof *squares);
    return squares;
}
