/* Shadows. One filter along each axis both blurs and moves, also by a fraction of a texel. */
#include "base/array.h"
#include "effects/masks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RUN = 16 }; /* At -O2, GCC vectorises only loops of a known length. */

/* A texel at p gives weights[i] of itself to the one at p + first + i. */
typedef struct filter {
    float *weights;
    int32_t first, count;
} filter;

/* e to the power of -x, as (1 - x / n) to the power of n: libm's last bits differ between machines. */
static double compute_negative_exp(double x) {
    enum { SQUARINGS = 20 };
    double value = FB_MAX(1 - x / (1 << SQUARINGS), 0);
    for (int i = 0; i < SQUARINGS; i++) value *= value;
    return value;
}

static double compute_gaussian(int32_t distance, double sigma) {
    return distance == 0 ? 1 : compute_negative_exp(distance * distance / (2 * sigma * sigma));
}

static filter create_filter(double offset, double blur) {
    double sigma = blur / 2, integer = floor(offset), fraction = offset - integer, total = 0;
    int32_t radius = (int32_t)ceil(3 * sigma);
    filter self = {.first = (int32_t)integer - radius, .count = 2 * radius + 2};
    self.weights = fb_allocate((size_t)self.count, sizeof *self.weights);
    for (int32_t i = -radius; i <= radius; i++) total += compute_gaussian(i, sigma);
    for (int32_t i = -radius; self.weights && i <= radius; i++) {
        double weight = compute_gaussian(i, sigma) / total;
        self.weights[radius + i] += (float)(weight * (1 - fraction));
        self.weights[radius + i + 1] += (float)(weight * fraction);
    }
    return self;
}

/* sums[x] takes weights[i] of values[x + i * step], from the last i down, for a whole number of runs. Each run's
 * sums stay in registers. */
static void convolve_runs(float *restrict sums, size_t width, const float *restrict values, ptrdiff_t step,
                          const float *restrict weights, int32_t count) {
    for (size_t x = 0; x < width; x += RUN) {
        float run[RUN] = {0};
        for (int32_t i = count - 1; i >= 0; i--) {
            const float *from = values + x + i * step;
#pragma GCC unroll 16
            for (size_t lane = 0; lane < RUN; lane++) run[lane] += from[lane] * weights[i];
        }
        memcpy(sums + x, run, sizeof run);
    }
}

/* The rows and columns that have ink, excluding right and bottom. */
typedef struct extent {
    int32_t left, top, right, bottom;
} extent;

static extent find_ink_extent(const fb_image *mask) {
    extent ink = {mask->width, mask->height, 0, 0};
    for (int32_t y = 0; y < mask->height; y++) {
        const uint8_t *row = fb_image_get_texel(mask, 0, y);
        int32_t left = 0, right = mask->width;
        while (left < right && row[left] == 0) left++;
        if (left == right) continue;
        while (row[right - 1] == 0) right--;
        ink = (extent){FB_MIN(ink.left, left), FB_MIN(ink.top, y), FB_MAX(ink.right, right), y + 1};
    }
    return ink;
}

/* line has RUN clear values on both sides of the row's. Only the ink within a run's reach is visited. */
static void filter_row(const float *line, extent ink, const filter *across, size_t width, float *sums) {
    for (size_t x = 0; x < width; x += RUN) {
        int32_t source = (int32_t)x - across->first; /* Of the first weight. */
        int32_t from = FB_MAX(source - ink.right + 1, 0), to = FB_MIN(source + RUN - ink.left, across->count);
        if (from < to) convolve_runs(sums + x, RUN, line + RUN + source - from, -1, across->weights + from, to - from);
    }
}

static void round_row(const float *restrict sums, size_t width, uint8_t *restrict row) {
    size_t x = 0;
    for (; x + RUN <= width; x += RUN)
        for (size_t lane = 0; lane < RUN; lane++) row[x + lane] = (uint8_t)(int32_t)(sums[x + lane] + 0.5F);
    for (; x < width; x++) row[x] = (uint8_t)(sums[x] + 0.5F);
}

bool fb_cast_shadow(const fb_image *mask, const fb_shadow_params *shadow, const fb_image *shade) {
    size_t width = ((size_t)mask->width + RUN - 1) / RUN * RUN;
    extent ink = find_ink_extent(mask);
    filter across = create_filter(shadow->x, shadow->blur), down = create_filter(shadow->y, shadow->blur);
    float *line = fb_allocate(width + 2 * (size_t)RUN, sizeof *line);
    float *rows = fb_allocate(width * (size_t)mask->height, sizeof *rows);
    bool ready = across.weights && down.weights && line && rows;
    for (int32_t y = ink.top; ready && y < ink.bottom; y++) {
        const uint8_t *row = fb_image_get_texel(mask, 0, y);
        for (int32_t x = ink.left; x < ink.right; x++) line[RUN + x] = row[x];
        filter_row(line, ink, &across, width, rows + (size_t)y * width);
    }
    for (int32_t y = 0; ready && y < mask->height; y++) {
        int32_t source = y - down.first;
        int32_t from = FB_MAX(source - ink.bottom + 1, 0), to = FB_MIN(source + 1 - ink.top, down.count);
        if (from < to)
            convolve_runs(line, width, rows + (size_t)(source - from) * width, -(ptrdiff_t)width, down.weights + from,
                          to - from);
        else
            memset(line, 0, width * sizeof *line);
        round_row(line, (size_t)mask->width, fb_image_get_texel(shade, 0, y));
    }
    free(across.weights);
    free(down.weights);
    free(line);
    free(rows);
    return ready;
}
