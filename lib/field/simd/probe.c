/* Compares one cell with the outline, to correct, check or repair it. A lane is a sample within the cell. */
#include "field/simd/segment.h"
#include "field/simd/tolerances.h"

/* A little over half a cell's diagonal. */
#define INTERPOLATION_ERROR_PX 0.75f
/* A sample that decodes this near the edge's value may well have a wrong one beside it. */
#define MARGINAL_PX 0.03f

static inline vfloat interpolate(const float corners[4], vfloat x, vfloat y) {
    const vfloat top = corners[0] + (corners[1] - corners[0]) * x, bottom = corners[3] + (corners[2] - corners[3]) * x;
    return top + (bottom - top) * y;
}

static inline vfloat decode(const fb_cell *cell, vfloat x, vfloat y) {
    return vmedian(interpolate(cell->channels[0], x, y), interpolate(cell->channels[1], x, y),
                   interpolate(cell->channels[2], x, y));
}

/* The median has its peaks where two channels cross. Sample 4 p + s looks for the crossing of pair p on the cell's
 * side s, then on a line through the cell, and failing that uses its position in an even grid, as the last four do. */
static const float pair_weights[3][FB_CELL_SAMPLES] = {
    {1, 1, 1, 1, 0, 0, 0, 0, -1, -1, -1, -1}, {-1, -1, -1, -1, 1, 1, 1, 1}, {0, 0, 0, 0, -1, -1, -1, -1, 1, 1, 1, 1}};
typedef struct lines {
    float x[FB_CELL_SAMPLES], y[FB_CELL_SAMPLES], dx[FB_CELL_SAMPLES], dy[FB_CELL_SAMPLES];
} lines;
#define EACH_PAIR(a, b, c, d)                                                                                          \
    { a, b, c, d, a, b, c, d, a, b, c, d }
static const lines inner_lines = {EACH_PAIR(.35f, .65f, 0, 0), EACH_PAIR(0, 0, .35f, .65f), EACH_PAIR(0, 0, 1, 1),
                                  EACH_PAIR(1, 1, 0, 0)};
static const lines sides = {EACH_PAIR(0, 0, 0, 1), EACH_PAIR(0, 1, 0, 0), EACH_PAIR(1, 1, 0, 0), EACH_PAIR(0, 0, 1, 1)};
static const float grid_x[FB_CELL_SAMPLES] = {.375f, .875f, .625f, .125f, .625f, .875f, .375f, .125f,
                                              .125f, .875f, .875f, .125f, .375f, .625f, .625f, .375f};
static const float grid_y[FB_CELL_SAMPLES] = {.125f, .375f, .875f, .625f, .125f, .625f, .875f, .375f,
                                              .125f, .125f, .875f, .875f, .375f, .375f, .625f, .625f};

/* A line segment, and the difference between two channels at its ends. */
typedef struct vspan {
    vfloat x, y, dx, dy, start, end;
} vspan;

static inline vspan load_span(const vfloat corners[4], const lines *on, int i) {
    const vfloat x = vload(on->x + i), y = vload(on->y + i), dx = vload(on->dx + i), dy = vload(on->dy + i);
    const vfloat start = vmix(vmix(corners[0], corners[1], x), vmix(corners[3], corners[2], x), y);
    const vfloat end = vmix(vmix(corners[0], corners[1], x + dx), vmix(corners[3], corners[2], x + dx), y + dy);
    return (vspan){x, y, dx, dy, start, end};
}

static inline void position_samples(const fb_cell *cell, int i, fb_samples *samples) {
    vfloat difference[4];
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++)
        difference[k] = vload(pair_weights[0] + i) * cell->channels[0][k] +
                        vload(pair_weights[1] + i) * cell->channels[1][k] +
                        vload(pair_weights[2] + i) * cell->channels[2][k];
    const vspan side = load_span(difference, &sides, i), inner = load_span(difference, &inner_lines, i);
    const vmask on_side = vbelow(side.start * side.end, 0), crosses = on_side | vbelow(inner.start * inner.end, 0);
    const vfloat start = vselect(on_side, side.start, inner.start), end = vselect(on_side, side.end, inner.end);
    const vfloat t = start / vselect(crosses, start - end, vsplat(1));
    const vfloat x = vselect(on_side, side.x + side.dx * t, inner.x + inner.dx * t);
    const vfloat y = vselect(on_side, side.y + side.dy * t, inner.y + inner.dy * t);
    vstore(samples->x + i, vselect(crosses, x, vload(grid_x + i)));
    vstore(samples->y + i, vselect(crosses, y, vload(grid_y + i)));
}

/* Any value from the pseudo-distance to the true distance is right: they give mitred and round offsets. */
static inline vfloat compute_error(vfloat value, vfloat true_distance, vfloat pseudo_distance) {
    const vfloat offset_error = vabs(value - vmedian(value, true_distance, pseudo_distance)) * OFFSET_WEIGHT;
    const vfloat side_error = vselect(vbelow(value * true_distance, 0), vabs(true_distance), vsplat(0));
    const vfloat crack_error = vselect(vabove(true_distance, DEEP_PX), EDGE_TOLERANCE_PX + SOLID_PX - value, vsplat(0));
    return vmax(offset_error, vmax(side_error, crack_error));
}

/* The distance from positions in a cell to polygon->found. Past the tip of a spike, or beyond the search area, the
 * nearest segment may give the wrong side. The texels' signs come from winding numbers and are reliable: their
 * interpolated true distance is wrong by at most half the cell's diagonal. */
static inline vdistance measure_samples(const fb_polygon *polygon, fb_point origin, vfloat sample_x, vfloat sample_y,
                                        vfloat plain) {
    vdistance best = {vsplat(INFINITY), vsplat(0)};
    for (size_t k = 0; k < polygon->found.count; k++) {
        const fb_segment *segment = &polygon->segments.items[polygon->found.items[k]];
        const fb_point direction = segment->direction;
        const vfloat x = sample_x + (origin.x - segment->from.x), y = sample_y + (origin.y - segment->from.y);
        const vfloat along = x * direction.x + y * direction.y, across = y * direction.x - x * direction.y;
        best = vnearer(vdistance_to(fb_get_segment_extent(segment), along, across), best);
    }
    const vmask use_texel_sign = vabove(vsqrt(best.squared) + vabs(plain), INTERPOLATION_ERROR_PX);
    best.pseudo_squared = vselect(use_texel_sign, vwith_sign(best.pseudo_squared, plain), best.pseudo_squared);
    return best;
}

static inline vfloat get_true_distance(vdistance distance, float limit) {
    return vwith_sign(vmin(vsqrt(distance.squared), vsplat(limit)), distance.pseudo_squared);
}

void FB_SIMD_NAME(fb_probe)(const fb_polygon *polygon, const fb_cell *cell, fb_point origin, float limit,
                            fb_samples *samples) {
    for (int i = 0; i < FB_CELL_SAMPLES; i += FB_LANES) {
        position_samples(cell, i, samples);
        const vfloat x = vload(samples->x + i), y = vload(samples->y + i);
        const vfloat plain = interpolate(cell->true_distance, x, y);
        const vdistance best = measure_samples(polygon, origin, x, y, plain);
        const vfloat exact = get_true_distance(best, limit);
        const vfloat pseudo = vclamp(vsigned_root(best.pseudo_squared), -limit, limit);
        const vfloat plain_error = compute_error(plain, exact, pseudo);
        vstore(samples->true_distance + i, exact);
        vstore(samples->pseudo_distance + i, pseudo);
        vstore(samples->tolerance + i, vmax(plain_error + TIE_PX, vsplat(EDGE_TOLERANCE_PX)));
    }
}

/* Adds in one order, whatever the number of lanes. */
static inline float sum_samples(const float values[FB_CELL_SAMPLES]) {
    float sums[4];
    for (int i = 0; i < 4; i++) sums[i] = (values[i] + values[i + 4]) + (values[i + 8] + values[i + 12]);
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

float FB_SIMD_NAME(fb_measure_error)(const fb_cell *cell, const fb_samples *samples) {
    float excess[FB_CELL_SAMPLES];
    unsigned failures = 0;
    for (int i = 0; i < FB_CELL_SAMPLES; i += FB_LANES) {
        const vfloat x = vload(samples->x + i), y = vload(samples->y + i);
        const vfloat exact = vload(samples->true_distance + i), pseudo = vload(samples->pseudo_distance + i);
        const vfloat over =
            vmax(compute_error(decode(cell, x, y), exact, pseudo) - vload(samples->tolerance + i), vsplat(0));
        vstore(excess + i, over);
        failures |= vbits(vabove(over, 0));
    }
    return failures ? sum_samples(excess) : 0;
}

unsigned FB_SIMD_NAME(fb_find_wrong_samples)(const fb_polygon *polygon, const fb_cell *cell, fb_point origin,
                                             int pattern, fb_samples *samples) {
    static const fb_point shifts[FB_GRIDS] = {{0, 0}, {-0.125f, -0.125f}, {0, -0.125f}, {-0.125f, 0}};
    unsigned wrong = 0;
    for (int i = 0; i < FB_CELL_SAMPLES; i += FB_LANES) {
        if (pattern == FB_CROSSINGS) {
            position_samples(cell, i, samples);
        } else {
            vstore(samples->x + i, vload(grid_x + i) + shifts[pattern].x);
            vstore(samples->y + i, vload(grid_y + i) + shifts[pattern].y);
        }
        const vfloat x = vload(samples->x + i), y = vload(samples->y + i);
        const vdistance best = measure_samples(polygon, origin, x, y, interpolate(cell->true_distance, x, y));
        const vfloat exact = get_true_distance(best, FB_SAFE_WIDTH_PX);
        vstore(samples->true_distance + i, exact);
        wrong |= vbits(vbelow(decode(cell, x, y) * vwith_sign(vsplat(1), exact), MARGINAL_PX)) << i;
    }
    return wrong;
}

float FB_SIMD_NAME(fb_compute_loss)(const fb_cell *cell, const fb_goal *goal) {
    float losses[FB_CELL_SAMPLES];
    for (int lane = 0; lane < FB_CELL_SAMPLES; lane += FB_LANES) {
        vfloat sum = vsplat(0);
#pragma GCC unroll 3
        for (int i = lane; i < lane + FB_GOAL_SAMPLES; i += FB_CELL_SAMPLES) {
            const vfloat decoded = decode(cell, vload(goal->x + i), vload(goal->y + i));
            const vfloat deficit = vmax(vload(goal->margin + i) - vload(goal->side + i) * decoded, vsplat(0));
            sum += deficit * deficit * vload(goal->weight + i);
        }
        vstore(losses + lane, sum);
    }
    return sum_samples(losses);
}
