/* Each pen position is the pixel before or after its exact position, so errors never accumulate. Viterbi's algorithm
 * finds the cheapest such path through a word. Rounding to the nearest pixel would sometimes widen a join by nearly a
 * pixel, whereas this widens an advance that was nearly an integer. */
#include "preshape/rounding.h"

#include <stdlib.h>

/* Costs are in squared 256ths of a pixel. */
enum {
    COARSE_BITS = FB_SUBPIXEL_BITS - 8,
    LARGE_ERROR = 180,
    LARGE_ERROR_WEIGHT = 200,
    GAP_WEIGHT = 8,
    DRIFT_WEIGHT = 3
};
enum { CAME_FROM_AFTER = 1, ROUNDS_UP = 2, FRACTION = FB_PIXEL - 1 };
#define INFINITE_COST (INT64_MAX / 4)

static int64_t get_error_cost(int64_t subpixels) {
    int64_t error = llabs(subpixels) >> COARSE_BITS, excess = FB_MAX(error - LARGE_ERROR, 0);
    return error * error + LARGE_ERROR_WEIGHT * excess * excess;
}

/* An overlap is invisible in a join, but a gap is visible. */
static int64_t get_stretch_cost(int64_t subpixels) {
    int64_t stretch = subpixels >> COARSE_BITS;
    return stretch * stretch * (stretch > 0 ? GAP_WEIGHT : 1);
}

/* Quadratic, and linear past two pixels, so that it never outweighs a glyph's position in its word. */
static int64_t get_drift_cost(int64_t subpixels) {
    int64_t drift = llabs(subpixels) >> COARSE_BITS;
    return drift * FB_MIN(drift, 2 * FB_PIXEL >> COARSE_BITS) * DRIFT_WEIGHT;
}

/* costs[0] and costs[1] are for the pixels before and after the exact pen position, whose fraction is `phase`. */
static void add_position_cost(const fb_pua_glyph *glyph, double size_px, int64_t phase, int64_t costs[2]) {
    int64_t x = glyph->x ? fb_units_to_subpixels(glyph->x, size_px) : 0,
            error = fb_round_to_pixels(x) * FB_PIXEL - x - phase;
    costs[0] += get_error_cost(error);
    costs[1] += get_error_cost(error + FB_PIXEL);
}

/* One Viterbi step: updates the costs for the next pen position, and returns its phase. */
static int64_t advance_costs(fb_word_glyph *word_glyph, double size_px, int64_t phase, int64_t costs[2]) {
    int64_t fraction = fb_units_to_subpixels(word_glyph->pua_glyph.advance, size_px) & FRACTION;
    word_glyph->transitions[0] = 0;
    word_glyph->transitions[1] = CAME_FROM_AFTER;
    if (fraction == 0) return phase;
    int64_t down = get_stretch_cost(-fraction), up = get_stretch_cost(FB_PIXEL - fraction), before = costs[0],
            after = costs[1];
    if (phase + fraction < FB_PIXEL) {
        costs[0] = before + down;
        costs[1] = FB_MIN(before + up, after + down);
        if (before + up < after + down) word_glyph->transitions[1] = ROUNDS_UP;
    } else {
        costs[0] = FB_MIN(before + up, after + down);
        costs[1] = after + up;
        word_glyph->transitions[0] = before + up < after + down ? ROUNDS_UP : CAME_FROM_AFTER;
        word_glyph->transitions[1] = CAME_FROM_AFTER | ROUNDS_UP;
    }
    return (phase + fraction) & FRACTION;
}

/* No glyph of the word follows the last advance, so it may be rounded either way from either pixel. Sets *transition,
 * and returns the drift. */
static int64_t choose_last_transition(int64_t fraction, int64_t drift, const int64_t costs[2], uint8_t *transition) {
    int64_t min_cost = INT64_MAX, result = drift;
    for (int candidate = 0; candidate <= (fraction ? CAME_FROM_AFTER | ROUNDS_UP : CAME_FROM_AFTER); candidate++) {
        int64_t after =
            drift + (candidate & CAME_FROM_AFTER ? FB_PIXEL : 0) + (candidate & ROUNDS_UP ? FB_PIXEL : 0) - fraction;
        int64_t cost = costs[candidate & CAME_FROM_AFTER] + get_drift_cost(after);
        if (cost >= min_cost) continue;
        min_cost = cost;
        result = after;
        *transition = (uint8_t)candidate;
    }
    return result;
}

int64_t fb_round_word(fb_word_glyph *word_glyphs, size_t count, double size_px, size_t size_index, int64_t drift) {
    int64_t costs[2] = {0, INFINITE_COST}, phase = 0;
    for (size_t i = 0; i < count; i++) {
        add_position_cost(&word_glyphs[i].pua_glyph, size_px, phase, costs);
        if (i + 1 < count) phase = advance_costs(&word_glyphs[i], size_px, phase, costs);
    }
    uint8_t transition = 0;
    drift = choose_last_transition(fb_units_to_subpixels(word_glyphs[count - 1].pua_glyph.advance, size_px) & FRACTION,
                                   drift - phase, costs, &transition);
    for (size_t i = count; i-- > 0;) {
        word_glyphs[i].pua_glyph.rounded_up |= (uint32_t)((transition & ROUNDS_UP) != 0) << size_index;
        if (i > 0) transition = word_glyphs[i - 1].transitions[transition & CAME_FROM_AFTER];
    }
    return drift;
}

/* Reduces the glyph's advance by up to deficit_px, but not below one pixel. Returns the remaining deficit. */
static int32_t compensate_advance(fb_pua_glyph *glyph, double smallest_px, int32_t deficit_px) {
    int64_t available_px =
        (fb_units_to_subpixels(glyph->advance, smallest_px) >> FB_SUBPIXEL_BITS) + glyph->extra_px - 1;
    int32_t reduction_px = (int32_t)FB_MIN(available_px, deficit_px);
    glyph->extra_px -= reduction_px;
    return deficit_px - reduction_px;
}

void fb_avoid_zero_advances(fb_word_glyph *word_glyphs, size_t count, double smallest_px) {
    int32_t deficit_px = 0, offset_px = 0;
    for (size_t i = 0; i < count; i++)
        deficit_px =
            compensate_advance(&word_glyphs[i].pua_glyph, smallest_px, deficit_px); /* A mark adds 1 to the deficit. */
    for (size_t i = count; deficit_px > 0 && i-- > 0;)
        deficit_px = compensate_advance(&word_glyphs[i].pua_glyph, smallest_px, deficit_px);
    for (size_t i = 0; i < count; i++) {
        word_glyphs[i].pua_glyph.shift_px = -offset_px;
        offset_px += word_glyphs[i].pua_glyph.extra_px;
    }
}
