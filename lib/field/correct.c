/* Finds cells in which the interpolated median has artifacts, and simplifies texels until it has none.
 *
 * There are three tests, each slower and more exact than the last: the order of the channels, a comparison with the
 * interpolated true distance, and a comparison with the outline. */
#include "field/stages.h"

#include <string.h>

enum { PREFILTER_BATCH = 4096, CORNERS = 4 };

/* The plane indices of a cell's corners. */
typedef struct corner_indices {
    uint32_t at[CORNERS];
} corner_indices;

static corner_indices get_corner_indices(const fb_planes *planes, uint32_t index) {
    const uint32_t below = index + (uint32_t)planes->stride;
    return (corner_indices){{index, index + 1, below + 1, below}};
}

static void read_cell(const fb_planes *planes, corner_indices corners, fb_cell *cell) {
    for (int corner = 0; corner < CORNERS; corner++) {
        for (int channel = 0; channel < 3; channel++)
            cell->channels[channel][corner] = planes->channels[channel][corners.at[corner]];
        cell->true_distance[corner] = planes->true_distance[corners.at[corner]];
    }
}

/* A texel with one value in all its channels. */
typedef struct repair {
    int corner;
    float value, error;
} repair;

static void try_repair(const fb_kernel *kernel, const fb_cell *cell, const fb_samples *samples, repair candidate,
                       repair *best) {
    fb_cell changed = *cell;
    bool differs = false;
    for (int channel = 0; channel < 3; channel++) {
        differs |= changed.channels[channel][candidate.corner] != candidate.value;
        changed.channels[channel][candidate.corner] = candidate.value;
    }
    if (!differs || best->error == 0) return;
    candidate.error = kernel->measure_error(&changed, samples);
    if (candidate.error < best->error) *best = candidate;
}

/* The change to one texel that helps most: to its median, which preserves a mitre, or else to the true distance. A
 * texel can thus change twice at most, and a cell of true distances always passes, so correction ends. */
static repair choose_repair(const fb_kernel *kernel, const fb_cell *cell, const fb_samples *samples) {
    repair best = {.corner = -1, .error = INFINITY};
    float medians[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        medians[i] = fb_median(cell->channels[0][i], cell->channels[1][i], cell->channels[2][i]);
        try_repair(kernel, cell, samples, (repair){i, medians[i], 0}, &best);
    }
    for (int i = 0; i < CORNERS; i++)
        if (medians[i] != cell->true_distance[i])
            try_repair(kernel, cell, samples, (repair){i, cell->true_distance[i], 0}, &best);
    return best;
}

/* Changes a texel, and queues the four cells that share it. */
static bool apply_repair(fb_field_scratch *scratch, uint32_t texel_index, float value) {
    const fb_planes *planes = &scratch->planes;
    for (int channel = 0; channel < 3; channel++) planes->channels[channel][texel_index] = value;
    const corner_indices offsets = get_corner_indices(planes, 0);
    for (int i = 0; i < CORNERS; i++)
        if (texel_index >= offsets.at[i] && !FB_PUSH(&scratch->cells, texel_index - offsets.at[i])) return false;
    return true;
}

/* No point of the cell has its nearest segment further away than this, unless that is out of reach. */
static float get_search_radius(const fb_planes *planes, const fb_cell *cell) {
    float furthest = 0;
    for (int i = 0; i < CORNERS; i++) furthest = FB_MAX(furthest, fabsf(cell->true_distance[i]));
    return (furthest < planes->limit ? furthest : planes->reach) + 0.71f;
}

static fb_stage_status check_cell(fb_field_scratch *scratch, uint32_t index) {
    const fb_planes *planes = &scratch->planes;
    const fb_kernel *kernel = scratch->kernel;
    const int32_t x = (int32_t)index % planes->stride, y = (int32_t)index / planes->stride;
    if (x >= planes->width - 1 || y >= planes->height - 1) return FB_DONE;
    const corner_indices corners = get_corner_indices(planes, index);
    fb_cell cell;
    read_cell(planes, corners, &cell);
    const fb_point origin = {(float)x, (float)y}, opposite = {origin.x + 1, origin.y + 1};
    const fb_bounds area = fb_make_bounds(origin, opposite, get_search_radius(planes, &cell));
    if (!fb_search(scratch, &scratch->outline, 0, area)) return FB_TOO_COMPLEX;
    if (scratch->outline.found.count == 0) return FB_DONE;
    fb_samples samples;
    kernel->probe(&scratch->outline, &cell, origin, planes->limit, &samples);
    if (kernel->measure_error(&cell, &samples) == 0) return FB_DONE;

    const repair best = choose_repair(kernel, &cell, &samples);
    if (best.corner < 0) return FB_DONE;
    return apply_repair(scratch, corners.at[best.corner], best.value) ? FB_DONE : FB_OUT_OF_MEMORY;
}

/* Checks the listed cells, then those beside the texels that were repaired, and so on until all pass. */
static fb_stage_status check_cells(fb_field_scratch *scratch) {
    while (scratch->cells.count > 0) {
        if (!FB_RESERVE(&scratch->cells, scratch->cells.count + FB_MAX_LANES)) return FB_OUT_OF_MEMORY;
        const size_t suspect_count =
            scratch->kernel->filter_cells(&scratch->planes, scratch->cells.items, scratch->cells.count);
        scratch->cells.count = suspect_count;
        for (size_t i = 0; i < suspect_count; i++) {
            const fb_stage_status status = check_cell(scratch, scratch->cells.items[i]);
            if (status != FB_DONE) return status;
        }
        scratch->cells.count -= suspect_count;
        memmove(scratch->cells.items, scratch->cells.items + suspect_count, scratch->cells.count * sizeof(uint32_t));
    }
    return FB_DONE;
}

fb_stage_status fb_correct_artifacts(fb_field_scratch *scratch) {
    const fb_planes *planes = &scratch->planes;
    const uint32_t cells = (uint32_t)(planes->stride * (planes->height - 1));
    const uint32_t end = (cells + FB_MAX_LANES - 1) / FB_MAX_LANES * FB_MAX_LANES;
    if (!FB_RESERVE(&scratch->cells, (size_t)PREFILTER_BATCH)) return FB_OUT_OF_MEMORY;
    fb_stage_status status = FB_DONE;
    for (uint32_t first = 0; first < end && status == FB_DONE; first += PREFILTER_BATCH) {
        const uint32_t batch_end = FB_MIN(first + PREFILTER_BATCH, end);
        scratch->cells.count = scratch->kernel->prefilter_cells(planes, first, batch_end, scratch->cells.items);
        status = check_cells(scratch);
    }
    return status;
}
