/* Only IEEE's four basic operations are used, in a fixed order, so every processor gives the same estimates. */
#include "texture/estimator.h"

#include <stdlib.h>

static const float MIN_FACTOR = 0.02F; /* A smaller factor is not worth its time. */

typedef float floats __attribute__((vector_size(FB_ESTIMATOR_LANES * sizeof(float))));
typedef int32_t masks __attribute__((vector_size(FB_ESTIMATOR_LANES * sizeof(int32_t))));

/* Texels far from the edge value go first: a narrow palette misses them most, and the nearer ones then compensate. */
static void order_steps(const fb_block_costs *costs, int32_t order[FB_BLOCK_TEXELS]) {
    int32_t keys[FB_BLOCK_TEXELS];
    for (int32_t i = 0; i < FB_BLOCK_TEXELS; i++) keys[i] = abs(costs->values[i] - costs->edge) * FB_BLOCK_TEXELS + i;
    for (int32_t i = 0; i < FB_BLOCK_TEXELS; i++) {
        int32_t position = 0;
        for (int32_t j = 0; j < FB_BLOCK_TEXELS; j++) position += keys[j] > keys[i];
        order[position] = i;
    }
}

void fb_block_estimator_prepare(const fb_block_costs *costs, fb_block_estimator *estimator) {
    int32_t order[FB_BLOCK_TEXELS];
    float weights[FB_BLOCK_TEXELS][FB_BLOCK_TEXELS], linear[FB_BLOCK_TEXELS];
    order_steps(costs, order);
    for (int i = 0; i < FB_BLOCK_TEXELS; i++) {
        linear[i] = (float)costs->linear[i];
        for (int j = 0; j < FB_BLOCK_TEXELS; j++) weights[i][j] = (float)costs->weights[i][j];
    }
    for (int position = FB_BLOCK_TEXELS - 1; position >= 0; position--) {
        struct fb_estimator_step *step = &estimator->steps[position];
        int32_t texel = order[position];
        float row[FB_BLOCK_TEXELS];
        for (int j = 0; j < FB_BLOCK_TEXELS; j++) row[j] = weights[texel][j];
        step->texel = texel;
        step->source_count = 0;
        step->weight = row[texel];
        step->target = (float)costs->values[texel] - linear[texel] / step->weight;
        for (int earlier = 0; earlier < position; earlier++) {
            int32_t source = order[earlier];
            if (row[source] == 0) continue;
            float factor = row[source] / step->weight;
            linear[source] -= factor * linear[texel];
            for (int j = 0; j < FB_BLOCK_TEXELS; j++) weights[source][j] -= factor * row[j];
            if (factor > -MIN_FACTOR && factor < MIN_FACTOR) continue;
            step->target += factor * (float)costs->values[source];
            step->sources[step->source_count] = (uint8_t)source;
            step->factors[step->source_count++] = factor;
        }
    }
}

static bool any_lane(masks lanes) {
    typedef uint64_t halves __attribute__((vector_size(sizeof lanes)));
    return ((halves)lanes)[0] | ((halves)lanes)[1];
}

static floats get_shades_of_rank(const fb_block_palette palettes[FB_ESTIMATOR_LANES], int rank) {
    masks shades = {palettes[0].shades[rank], palettes[1].shades[rank], palettes[2].shades[rank],
                    palettes[3].shades[rank]};
    return __builtin_convertvector(shades, floats);
}

bool fb_block_estimate_costs(const fb_block_estimator *estimator, const fb_block_palette palettes[FB_ESTIMATOR_LANES],
                             float limit, fb_block_estimate estimates[FB_ESTIMATOR_LANES]) {
    /* Past each bound between two shades, the bits that differ between them flip. */
    floats bounds[FB_BLOCK_SHADES - 1], darkest = get_shades_of_rank(palettes, 0), below = darkest;
    masks flips[FB_BLOCK_SHADES - 1];
#pragma GCC unroll 8
    for (int rank = 1; rank < FB_BLOCK_SHADES; rank++) {
        floats above = get_shades_of_rank(palettes, rank);
        bounds[rank - 1] = (below + above) * 0.5F;
        flips[rank - 1] = (masks)below ^ (masks)above;
        below = above;
    }
    floats shades[FB_BLOCK_TEXELS], cost = {0};
    for (const struct fb_estimator_step *step = estimator->steps; step < estimator->steps + FB_BLOCK_TEXELS; step++) {
        floats target = (floats){0} + step->target;
        for (int32_t i = 0; i < step->source_count; i++) target -= shades[step->sources[i]] * step->factors[i];
        masks nearest = (masks)darkest;
#pragma GCC unroll 8
        for (int i = 0; i < FB_BLOCK_SHADES - 1; i++) nearest ^= (target > bounds[i]) & flips[i];
        floats error = (floats)nearest - target;
        shades[step->texel] = (floats)nearest;
        cost += error * error * step->weight;
        if (!any_lane(cost < limit)) return false;
    }
    for (int lane = 0; lane < FB_ESTIMATOR_LANES; lane++) {
        estimates[lane].cost = cost[lane];
        if (cost[lane] >= limit) continue;
#pragma GCC unroll 16
        for (int i = 0; i < FB_BLOCK_TEXELS; i++) estimates[lane].shades[i] = (int32_t)shades[i][lane];
    }
    return true;
}
