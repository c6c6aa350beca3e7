/* Minimises the distance decoded at points on the outline, one texel at a time, by damped and reweighted least squares.
 *
 * Those points do not constrain the rest of a cell, where changed texels can produce specks and holes. So the cells at
 * risk are compared with the outline, and each wrong sample becomes a constraint: a point that must decode to its own
 * side. */
#include "field/fit.h"

#include <stdlib.h>
#include <string.h>

enum { CORNERS = 4, FIRST_SWEEPS = 2, CONSTRAINT_ROUNDS = 2, CONSTRAINT_SWEEPS = 2 };

/* Between the points on the outline. It divides a texel, so that all rows of a stem come out alike and compress. */
#define SPACING_PX 0.5f
/* A longer outline would take some 50 MB, and is so large that fitting could not be seen. */
#define MAX_OUTLINE_PX 1e5f
/* The weight that keeps a texel at its measured value; a point on the outline has weight 1. Outlines and glows need
 * that value, and the field's slope sets the softness of the edge. */
#define DAMPING 0.015f
#define SMALL_ERROR_PX 0.02f
/* Channels this near the median change with it, since they would otherwise become the median. */
#define TIE_PX 0.02f
/* A step below NEGLIGIBLE_PX is skipped; one above REACTIVATION_PX schedules the texel's neighbours for another
 * update. */
#define NEGLIGIBLE_PX 0.001f
#define REACTIVATION_PX 0.008f
/* A cell is at risk if one of its texels has moved this far, or the edge in it is this far off. */
#define RISK_PX 0.2f
/* A constraint must decode to CONSTRAINT_SLOPE times its depth beyond CONSTRAINT_FREE_PX. Depths count up to
 * CONSTRAINT_REACH_PX. */
#define CONSTRAINT_SLOPE 0.4f
#define CONSTRAINT_FREE_PX 0.15f
#define CONSTRAINT_REACH_PX 1.0f
#define CONSTRAINT_WEIGHT 2.0f
/* A texel keeps this fraction of its distance beyond FREE_TEXEL_PX. */
#define KEPT_FRACTION 0.5f
#define FREE_TEXEL_PX 0.3f
/* Ink this deep shows a crack if it only comes near the edge's value. */
#define DEEP_PX 0.85f
/* A sliver of gap should decode to at least CLOSED_PX, and a sliver of ink to at most -HIDDEN_PX. */
#define CLOSED_PX 0.2f
#define HIDDEN_PX 0.06f
/* Errors no further than this from the outline are not worth another round. */
#define TOLERATED_ERROR_PX 0.25f

typedef int32_t lane_mask __attribute__((vector_size(16)));

static fb_channels mask_channels(lane_mask mask, fb_channels value) { return (fb_channels)(mask & (lane_mask)value); }
static fb_channels abs_channels(fb_channels value) { return (fb_channels)((lane_mask)value & INT32_MAX); }
static float get_median(fb_channels value) { return fb_median(value[0], value[1], value[2]); }

static float get_max_channel(fb_channels value) {
    const float of_two = FB_MAX(value[0], value[1]);
    return FB_MAX(of_two, value[2]);
}

static float clamp_float(float value, float low, float high) {
    const float at_least_low = FB_MAX(value, low);
    return FB_MIN(at_least_low, high);
}

static fb_channels read_texel(const fb_planes *planes, uint32_t plane_index) {
    return (fb_channels){planes->channels[0][plane_index], planes->channels[1][plane_index],
                         planes->channels[2][plane_index], 0};
}

static bool reserve_points(fb_fit *fit, size_t points) {
    return FB_RESERVE(&fit->points, fit->points.count + points) &&
           FB_RESERVE(&fit->links, fit->links.count + CORNERS * points) &&
           FB_RESERVE(&fit->texels, fit->texels.count + CORNERS * points);
}

/* The caller has reserved capacity. `inside` is the point's position in the cell, from 0 to 1. */
static void add_point(fb_fit *fit, const fb_planes *planes, uint32_t cell, fb_point inside, fb_fit_point point) {
    const uint32_t below = cell + (uint32_t)planes->stride, plane_indices[CORNERS] = {cell, cell + 1, below, below + 1};
    const float x = inside.x, y = inside.y, weights[CORNERS] = {(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y};
    for (int i = 0; i < CORNERS; i++) {
        uint32_t *number = &fit->texel_at.items[plane_indices[i]];
        if (*number == 0) {
            const fb_channels value = read_texel(planes, plane_indices[i]);
            fit->texels.items[fit->texels.count++] = (fb_fit_texel){value, value, plane_indices[i], 0, true};
            *number = (uint32_t)fit->texels.count;
        }
        fb_fit_texel *texel = &fit->texels.items[*number - 1];
        point.value += texel->value * weights[i];
        fit->links.items[fit->links.count] = (fb_fit_link){(uint32_t)fit->points.count, texel->first_link, weights[i]};
        texel->first_link = (uint32_t)fit->links.count++;
        texel->is_active = true;
    }
    point.cell = cell;
    fit->points.items[fit->points.count++] = point;
}

/* A sliver's sides must not be fitted: at the edge's value, it would be drawn as a row of pinholes or specks. */
static fb_fit_point make_outline_point(fb_sliver sliver) {
    fb_fit_point point = {.weight = SMALL_ERROR_PX, .small_error = SMALL_ERROR_PX};
    if (sliver == FB_SLIVER_OF_GAP) point.low = CLOSED_PX, point.high = INFINITY;
    if (sliver == FB_SLIVER_OF_INK) point.low = -INFINITY, point.high = -HIDDEN_PX;
    return point;
}

static bool add_outline_points(fb_field_scratch *scratch, fb_fit *fit, float size_px) {
    const fb_planes *planes = &scratch->planes;
    fb_polygon *outline = &scratch->outline;
    float along = SPACING_PX / 2;
    for (size_t i = 0; i < outline->segments.count; i++) {
        const fb_segment *segment = &outline->segments.items[i];
        if (segment->starts_edge) along = FB_MIN(SPACING_PX, segment->length) / 2;
        const int32_t count = fb_ceil_clamped((segment->length - along) / SPACING_PX, 0, INT32_MAX);
        if (!reserve_points(fit, (size_t)count)) return false;
        if (count > 0) fb_search(scratch, outline, 0, fb_make_bounds(segment->from, segment->to, FB_SLIVER_PX));
        fb_consume_budget(scratch, (size_t)count * outline->found.count);
        if (scratch->steps_left < 0) return true;
        for (int32_t k = 0; k < count; k++) {
            const fb_point at = fb_add_scaled(segment->from, segment->direction, along + (float)k * SPACING_PX);
            const int32_t x = fb_ceil_clamped(at.x - 1, 0, planes->width - 2);
            const int32_t y = fb_ceil_clamped(at.y - 1, 0, planes->height - 2);
            add_point(fit, planes, (uint32_t)(y * planes->stride + x), (fb_point){at.x - (float)x, at.y - (float)y},
                      make_outline_point(fb_classify_sliver(outline, size_px, at, segment->direction)));
        }
        along += (float)count * SPACING_PX - segment->length;
    }
    return true;
}

/* Constraints lie between texels. A texel well off the outline must not become a speck or a hole itself. */
static fb_channels clamp_to_measured_side(fb_channels value, fb_channels measured) {
    const fb_channels depth = abs_channels(measured) - FREE_TEXEL_PX;
    const fb_channels minimum = (fb_channels)((lane_mask)(depth * KEPT_FRACTION) | ((lane_mask)measured & INT32_MIN));
    const lane_mask crosses = (depth > 0) & ((value - minimum) * measured < 0);
    return mask_channels(crosses, minimum) + mask_channels(~crosses, value);
}

/* The texel's optimal value with all other texels fixed. A point affects only the channels that form its median. Large
 * errors count linearly, as the wrongly drawn area does, and small ones quadratically. */
static fb_channels solve_texel(const fb_fit *fit, const fb_fit_texel *texel) {
    fb_channels slope = (texel->value - texel->measured) * DAMPING, curvature = {DAMPING, DAMPING, DAMPING, DAMPING};
    for (uint32_t i = texel->first_link; i; i = fit->links.items[i].next) {
        const fb_fit_link *link = &fit->links.items[i];
        const fb_fit_point *point = &fit->points.items[link->point];
        const float median = get_median(point->value), error = median - clamp_float(median, point->low, point->high);
        const float size = fabsf(error), gain = point->weight * link->weight / FB_MAX(size, point->small_error);
        const fb_channels gains =
            mask_channels(abs_channels(point->value - median) < TIE_PX, (fb_channels){gain, gain, gain, gain});
        slope += gains * error;
        curvature += gains * link->weight;
    }
    return clamp_to_measured_side(texel->value - slope / curvature, texel->measured);
}

static void move_texel(fb_fit *fit, const fb_planes *planes, fb_fit_texel *texel, fb_channels value) {
    const float limit = planes->limit;
    if (get_max_channel(abs_channels(value)) > limit)
        for (int c = 0; c < 3; c++) value[c] = clamp_float(value[c], -limit, limit);
    for (int c = 0; c < 3; c++) planes->channels[c][texel->plane_index] = value[c];
    const fb_channels step = value - texel->value;
    texel->value = value;
    for (uint32_t i = texel->first_link; i; i = fit->links.items[i].next)
        fit->points.items[fit->links.items[i].point].value += step * fit->links.items[i].weight;
}

/* Converged texels are skipped by later sweeps, until a neighbour changes by more than REACTIVATION_PX. */
static void activate_neighbours(fb_fit *fit, const fb_planes *planes, uint32_t plane_index) {
    for (int32_t y = -1; y <= 1; y++)
        for (int32_t x = -1; x <= 1; x++) {
            const uint32_t other = plane_index + (uint32_t)(y * planes->stride + x);
            if (other < fit->texel_at.count && fit->texel_at.items[other])
                fit->texels.items[fit->texel_at.items[other] - 1].is_active = true;
        }
}

static void run_sweeps(fb_fit *fit, const fb_planes *planes, int sweep_count) {
    for (int i = 0; i < sweep_count; i++)
        for (fb_fit_texel *texel = fit->texels.items; texel < fit->texels.items + fit->texels.count; texel++) {
            if (!texel->is_active) continue;
            texel->is_active = false;
            const fb_channels value = solve_texel(fit, texel);
            const float step = get_max_channel(abs_channels(value - texel->value));
            if (step < NEGLIGIBLE_PX) continue;
            move_texel(fit, planes, texel, value);
            if (step > REACTIVATION_PX) activate_neighbours(fit, planes, texel->plane_index);
        }
}

/* Rounds the texels nearest the edge first. The others then compensate, since they move the edge in finer steps. */
static void round_to_bytes(fb_fit *fit, const fb_planes *planes) {
    const float scale = 127.5f / planes->limit, step = planes->limit / 127.5f;
    for (int far = 0; far < 2; far++)
        for (fb_fit_texel *texel = fit->texels.items; texel < fit->texels.items + fit->texels.count; texel++) {
            if ((fabsf(get_median(texel->measured)) > 0.5f) != far) continue;
            const lane_mask bytes =
                __builtin_convertvector((far ? solve_texel(fit, texel) : texel->value) * scale + 128.0f, lane_mask);
            move_texel(fit, planes, texel, (__builtin_convertvector(bytes, fb_channels) - 127.5f) * step);
        }
}

static void mark_cells_at_risk(fb_fit *fit, const fb_planes *planes) {
    uint8_t *at_risk = fit->at_risk.items;
    const uint32_t stride = (uint32_t)planes->stride;
    for (fb_fit_texel *texel = fit->texels.items; texel < fit->texels.items + fit->texels.count; texel++) {
        if (get_max_channel(abs_channels(texel->value - texel->measured)) < RISK_PX) continue;
        const uint32_t offsets[CORNERS] = {0, 1, stride, stride + 1};
        for (int i = 0; i < CORNERS; i++)
            if (texel->plane_index >= offsets[i]) at_risk[texel->plane_index - offsets[i]] = true;
    }
    for (const fb_fit_point *point = fit->points.items; point < fit->points.items + fit->points.count; point++)
        at_risk[point->cell] |= fabsf(get_median(point->value)) > RISK_PX;
}

/* Adds a constraint for each sample of a cell that decodes too near the wrong side, and raises *max_error_px to the
 * worst one's depth. */
static fb_stage_status constrain_cell(fb_field_scratch *scratch, fb_fit *fit, uint32_t index, float *max_error_px) {
    const fb_planes *planes = &scratch->planes;
    const int32_t x = (int32_t)index % planes->stride, y = (int32_t)index / planes->stride;
    if (x >= planes->width - 1 || y >= planes->height - 1) return FB_DONE;
    const uint32_t below = index + (uint32_t)planes->stride,
                   plane_indices[CORNERS] = {index, index + 1, below + 1, below};
    fb_cell cell = {0};
    fb_channels corners[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        corners[i] = read_texel(planes, plane_indices[i]);
        for (int c = 0; c < 3; c++) cell.channels[c][i] = corners[i][c];
        cell.true_distance[i] = planes->true_distance[plane_indices[i]];
    }
    const fb_point origin = {(float)x, (float)y}, opposite = {origin.x + 1, origin.y + 1};
    if (!fb_search(scratch, &scratch->outline, 0, fb_make_bounds(origin, opposite, CONSTRAINT_REACH_PX)))
        return FB_TOO_COMPLEX;
    fb_samples samples;
    scratch->kernel->probe(&scratch->outline, &cell, origin, CONSTRAINT_REACH_PX, &samples);
    if (!reserve_points(fit, FB_CELL_SAMPLES)) return FB_OUT_OF_MEMORY;
    for (int i = 0; i < FB_CELL_SAMPLES; i++) {
        const fb_point at = {samples.x[i], samples.y[i]};
        const fb_channels top = corners[0] + (corners[1] - corners[0]) * at.x;
        const fb_channels bottom = corners[3] + (corners[2] - corners[3]) * at.x;
        const float depth = fabsf(samples.true_distance[i]);
        const bool in_ink = samples.true_distance[i] > 0;
        const float decoded = get_median(top + (bottom - top) * at.y) * (in_ink ? 1.0f : -1.0f);
        const float minimum = FB_MIN(depth - CONSTRAINT_FREE_PX, planes->limit) * CONSTRAINT_SLOPE;
        if (depth <= CONSTRAINT_FREE_PX || decoded >= minimum / 2) continue;
        if (decoded < 0 || (in_ink && depth > DEEP_PX)) *max_error_px = FB_MAX(*max_error_px, depth);
        add_point(fit, planes, index, at,
                  (fb_fit_point){.low = in_ink ? minimum : -INFINITY,
                                 .high = in_ink ? INFINITY : -minimum,
                                 .weight = CONSTRAINT_WEIGHT * depth * depth,
                                 .small_error = 1});
    }
    return FB_DONE;
}

static fb_stage_status add_constraints(fb_field_scratch *scratch, fb_fit *fit, float *max_error_px) {
    memset(fit->at_risk.items, 0, fit->texel_at.count);
    mark_cells_at_risk(fit, &scratch->planes);
    *max_error_px = 0;
    fb_stage_status status = FB_DONE;
    for (uint32_t cell = 0; cell < fit->texel_at.count && status == FB_DONE; cell++)
        if (fit->at_risk.items[cell]) status = constrain_cell(scratch, fit, cell, max_error_px);
    return status;
}

static fb_stage_status solve_constraints(fb_field_scratch *scratch, fb_fit *fit) {
    float max_error_px = INFINITY;
    for (int round = 0; round < CONSTRAINT_ROUNDS && max_error_px > TOLERATED_ERROR_PX; round++) {
        const fb_stage_status status = add_constraints(scratch, fit, &max_error_px);
        if (status != FB_DONE) return status;
        run_sweeps(fit, &scratch->planes, CONSTRAINT_SWEEPS);
    }
    return FB_DONE;
}

static void read_corrected_texels(fb_fit *fit, const fb_planes *planes) {
    for (fb_fit_texel *texel = fit->texels.items; texel < fit->texels.items + fit->texels.count; texel++) {
        const fb_channels value = read_texel(planes, texel->plane_index);
        if (get_max_channel(abs_channels(value - texel->value)) > 0) move_texel(fit, planes, texel, value);
    }
}

static float compute_mean_edge_error(const fb_fit *fit) {
    float sum = 0;
    size_t count = 0;
    for (const fb_fit_point *point = fit->points.items; point < fit->points.items + fit->points.count; point++) {
        if (point->low != point->high) continue;
        sum += fabsf(get_median(point->value));
        count++;
    }
    return count ? sum / (float)count : 0;
}

static bool reset_fit(fb_fit *fit, const fb_planes *planes) {
    const size_t count = (size_t)planes->stride * (size_t)planes->height;
    if (!FB_RESERVE(&fit->texel_at, count) || !FB_RESERVE(&fit->at_risk, count)) return false;
    /* An outline without area adds no point, and the loops must not add their count to a null pointer. */
    if (!FB_RESERVE(&fit->texels, 1) || !FB_RESERVE(&fit->points, 1)) return false;
    memset(fit->texel_at.items, 0, count * sizeof *fit->texel_at.items);
    fit->texel_at.count = count;
    fit->points.count = fit->texels.count = 0;
    fit->links.count = 1;
    return true;
}

fb_stage_status fb_fit_texels(fb_field_scratch *scratch, fb_fit *fit, float size_px, fb_fit_error *fit_error) {
    const fb_planes *planes = &scratch->planes;
    *fit_error = (fb_fit_error){0};
    if (scratch->outline.length > MAX_OUTLINE_PX) return FB_TOO_COMPLEX;
    if (scratch->outline.segments.count == 0) return FB_DONE;
    if (!reset_fit(fit, planes) || !add_outline_points(scratch, fit, size_px)) return FB_OUT_OF_MEMORY;
    if (scratch->steps_left < 0) return FB_TOO_COMPLEX;
    run_sweeps(fit, planes, FIRST_SWEEPS);
    fb_stage_status status = solve_constraints(scratch, fit);
    if (status != FB_DONE) return status;
    round_to_bytes(fit, planes);
    if (planes->channels[0] != planes->true_distance) status = fb_correct_artifacts(scratch);
    if (status != FB_DONE) return status;
    read_corrected_texels(fit, planes);
    fit_error->edge_px = compute_mean_edge_error(fit);
    return add_constraints(scratch, fit, &fit_error->max_error_px);
}

void fb_fit_destroy(fb_fit *fit) {
    if (!fit) return;
    free(fit->points.items);
    free(fit->links.items);
    free(fit->texels.items);
    free(fit->texel_at.items);
    free(fit->at_risk.items);
    free(fit->candidate.items);
    free(fit);
}
