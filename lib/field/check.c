/* Checks a finished field for visible artifacts: lost or merged strokes, holes and specks. Repairs those that it can,
 * and reports the rest. */
#include "field/artifacts.h"

#include <stdlib.h>
#include <string.h>

enum { PREFILTER_BATCH = 1024, SPIKE_STEPS = 8, MAX_SIZE_PX = 1024 };
/* A glyph with more defective cells than this is too fine for its size, and repairs would only make it uneven. */
enum { MAX_QUICK_REPAIR_CELLS = 24, REPAIR_ROUNDS = 4 };

/* A point that decodes to the wrong side at VISIBLE_DEPTH_PX from the outline is a hole or a speck, not a shifted edge.
 * Repair starts at REPAIR_DEPTH_PX. A cell is sampled finely if a coarse sample is wrong at SUSPECT_DEPTH_PX. */
#define VISIBLE_DEPTH_PX 0.46f
#define REPAIR_DEPTH_PX 0.37f
#define SUSPECT_DEPTH_PX 0.22f
/* A smaller error area, at REFERENCE_SIZE_PX or below, is only a shortened tip or a filled inner corner. */
#define VISIBLE_ERROR_AREA 0.6f
#define REFERENCE_SIZE_PX 32.0f
/* A smaller error area is not worth the time of a repair. */
#define REPAIR_ERROR_AREA 0.3f
/* A corner sharper than 14 degrees is a spike, and is checked in steps of SPIKE_STEP_PX. */
#define SPIKE_COSINE (-0.97f)
#define SPIKE_STEP_PX 0.35f
/* The outline does not enter a cell that has a texel this far from it. */
#define FAR_PX 1.5f
/* The least step in size that is worth suggesting. */
#define MIN_GROWTH 1.125f

/* The sample furthest from the outline, of those that are drawn on the wrong side. */
typedef struct worst_sample {
    fb_point in_cell;
    float distance;
} worst_sample;

static void find_worst_sample(const fb_field_scratch *scratch, const fb_cell *cell, fb_point origin, int pattern,
                              worst_sample *worst) {
    fb_samples samples;
    unsigned wrong = scratch->kernel->find_wrong_samples(&scratch->outline, cell, origin, pattern, &samples);
    for (; wrong; wrong &= wrong - 1) {
        const int i = __builtin_ctz(wrong);
        const fb_point in_cell = {samples.x[i], samples.y[i]};
        float distance = samples.true_distance[i];
        /* A sample that is barely on the correct side is worth a repair, but is not a hole or speck. */
        if (fabsf(distance) > REPAIR_DEPTH_PX && fb_decode_cell(cell, in_cell.x, in_cell.y) * distance > 0)
            distance = copysignf(REPAIR_DEPTH_PX, distance);
        if (fabsf(distance) > fabsf(worst->distance)) *worst = (worst_sample){in_cell, distance};
    }
}

static void find_hole_or_speck(const fb_rendered_field *field, fb_cell_position position, const fb_cell *cell,
                               fb_artifacts *artifacts) {
    const fb_point origin = {(float)position.x, (float)position.y};
    worst_sample worst = {0};
    find_worst_sample(field->scratch, cell, origin, FB_CROSSINGS, &worst);
    if (fabsf(worst.distance) < SUSPECT_DEPTH_PX) return;
    for (int grid = 0; grid < FB_GRIDS; grid++) find_worst_sample(field->scratch, cell, origin, grid, &worst);
    if (fabsf(worst.distance) < REPAIR_DEPTH_PX) return;
    const fb_point point = {origin.x + worst.in_cell.x, origin.y + worst.in_cell.y};
    const bool deep = fabsf(worst.distance) >= VISIBLE_DEPTH_PX;
    const float width = deep ? FB_SAFE_WIDTH_PX : 2 * fabsf(worst.distance);
    fb_add_artifact(artifacts, (fb_artifact){point, width, worst.distance > 0},
                    deep ? 2 * VISIBLE_ERROR_AREA : REPAIR_ERROR_AREA);
}

static bool is_listed(const fb_cell_position *cells, size_t count, fb_cell_position position, int32_t max_offset) {
    for (size_t i = 0; i < count; i++)
        if (abs(cells[i].x - position.x) <= max_offset && abs(cells[i].y - position.y) <= max_offset) return true;
    return false;
}

/* Lists the cell that an artifact lies in, which may be beside the one in which it was found. */
static void list_cell(const fb_rendered_field *field, fb_point point, fb_artifacts *artifacts) {
    const fb_cell_position position = {(int32_t)point.x, (int32_t)point.y};
    if (artifacts->cell_count > FB_MAX_DEFECTIVE_CELLS || !fb_has_cell(field, position)) return;
    if (is_listed(artifacts->cells, artifacts->cell_count, position, 0)) return;
    if (artifacts->cell_count < FB_MAX_DEFECTIVE_CELLS) artifacts->cells[artifacts->cell_count] = position;
    artifacts->cell_count++;
}

static void check_cell(const fb_rendered_field *field, fb_cell_position position, fb_artifacts *artifacts) {
    if (!fb_has_cell(field, position) || !fb_search_around(field, position)) return;
    const fb_cell cell = fb_read_cell_with_distances(field, position);
    const size_t previous_count = artifacts->count;
    find_hole_or_speck(field, position, &cell, artifacts);
    fb_find_lost_strokes(field, position, &cell, artifacts);
    for (size_t i = previous_count; i < FB_MIN(artifacts->count, FB_MAX_ARTIFACTS); i++)
        list_cell(field, artifacts->items[i].point, artifacts);
}

/* Skips the first and last rows of cells, which lie in the margin: the prefilter reads beyond a cell. */
static void check_ridges(const fb_rendered_field *field, fb_artifacts *artifacts) {
    const fb_planes *planes = &field->scratch->planes;
    const int32_t stride = planes->stride, end = stride * (planes->height - 2);
    uint32_t cells[PREFILTER_BATCH + FB_MAX_LANES];
    for (int32_t first = stride; first < end; first += PREFILTER_BATCH) {
        const int32_t batch_end = FB_MIN(first + PREFILTER_BATCH, end);
        const size_t count = field->scratch->kernel->find_ridges(planes, (uint32_t)first, (uint32_t)batch_end, cells);
        for (size_t i = 0; i < count && (int32_t)cells[i] < batch_end; i++)
            check_cell(field, (fb_cell_position){(int32_t)cells[i] % stride, (int32_t)cells[i] / stride}, artifacts);
    }
}

/* Checks the cells along the segment that leaves a spike's tip, except those already listed as defective. */
static void check_spike(const fb_rendered_field *field, const fb_segment *leaving, fb_artifacts *artifacts) {
    fb_cell_position last = {-1, -1};
    for (int step = 0; step < SPIKE_STEPS; step++) {
        const fb_point point = fb_add_scaled(leaving->from, leaving->direction, (float)step * SPIKE_STEP_PX);
        const fb_cell_position position = {(int32_t)point.x, (int32_t)point.y};
        if (position.x == last.x && position.y == last.y) continue;
        last = position;
        if (!is_listed(artifacts->cells, FB_MIN(artifacts->cell_count, FB_MAX_DEFECTIVE_CELLS), position, 0))
            check_cell(field, position, artifacts);
    }
}

/* The channels render a spike-shaped notch as a crack, in cells whose true distances show no error. */
static void check_spikes(const fb_rendered_field *field, fb_artifacts *artifacts) {
    const fb_polygon *outline = &field->scratch->outline;
    for (size_t c = 0; c < outline->contours.count; c++) {
        const fb_polyline contour = outline->contours.items[c];
        const fb_segment *segments = outline->segments.items + contour.first;
        for (size_t i = 0, before = contour.count - 1; i < contour.count; before = i++)
            if (segments[i].starts_edge && fb_dot(segments[before].direction, segments[i].direction) < SPIKE_COSINE)
                check_spike(field, &segments[i], artifacts);
    }
}

static void check_near_outline(const fb_rendered_field *field, fb_artifacts *artifacts) {
    const fb_planes *planes = &field->scratch->planes;
    for (fb_cell_position position = {0, 0}; position.y < planes->height - 1; position.y++)
        for (position.x = 0; position.x < planes->width - 1; position.x++)
            if (fabsf(planes->true_distance[position.y * planes->stride + position.x]) < FAR_PX)
                check_cell(field, position, artifacts);
}

/* Checks each cell that the repair of `repaired` may have changed, once. */
static void recheck_cells(const fb_rendered_field *field, const fb_artifacts *repaired, fb_artifacts *artifacts) {
    for (size_t i = 0; i < repaired->cell_count; i++)
        for (int32_t k = 0; k < 9; k++) {
            const fb_cell_position position = {repaired->cells[i].x + k % 3 - 1, repaired->cells[i].y + k / 3 - 1};
            if (!is_listed(repaired->cells, i, position, 1)) check_cell(field, position, artifacts);
        }
}

static void clear_artifacts(fb_artifacts *artifacts) {
    artifacts->count = artifacts->cell_count = 0;
    artifacts->error_area = 0;
    artifacts->has_crack = false;
}

/* The bytes of the defective cells: two rows of two texels each. */
typedef struct saved_cells {
    uint8_t rows[FB_MAX_DEFECTIVE_CELLS][2][2 * 4];
} saved_cells;

static void copy_cells(const fb_image *image, const fb_artifacts *artifacts, saved_cells *saved, bool restore) {
    for (size_t i = 0; i < artifacts->cell_count; i++)
        for (int row = 0; row < 2; row++) {
            uint8_t *texels = fb_image_get_texel(image, artifacts->cells[i].x, artifacts->cells[i].y + row);
            uint8_t *copy = saved->rows[i][row];
            memcpy(restore ? texels : copy, restore ? copy : texels, 2 * (size_t)image->channels);
        }
}

static bool is_repairable(const fb_artifacts *artifacts, size_t max_cells) {
    return (artifacts->error_area >= REPAIR_ERROR_AREA || artifacts->has_crack) &&
           artifacts->count <= FB_MAX_ARTIFACTS && artifacts->cell_count <= max_cells;
}

/* One round of repairs, which is undone unless it reduces the error area. Returns whether another round could help. */
static bool run_repair_round(const fb_rendered_field *field, fb_artifacts *artifacts) {
    saved_cells saved;
    copy_cells(field->image, artifacts, &saved, false);
    for (size_t i = 0; i < artifacts->cell_count; i++) fb_repair_cell(field, artifacts->cells[i], artifacts);
    fb_artifacts remaining;
    clear_artifacts(&remaining);
    recheck_cells(field, artifacts, &remaining);
    if (remaining.error_area >= artifacts->error_area || field->scratch->steps_left < 0) {
        copy_cells(field->image, artifacts, &saved, true);
        /* The error area may have grown only by adjacent artifacts that the prefilter had skipped. */
        clear_artifacts(&remaining);
        recheck_cells(field, artifacts, &remaining);
        if (remaining.cell_count <= artifacts->cell_count || field->scratch->steps_left < 0) return false;
    }
    *artifacts = remaining;
    return true;
}

/* A hole or a speck is always visible. The tolerated length of a lost tip is proportional to the em size. */
static bool is_visible(const fb_rendered_field *field, const fb_artifacts *artifacts) {
    for (size_t i = 0; i < FB_MIN(artifacts->count, FB_MAX_ARTIFACTS); i++)
        if (artifacts->items[i].width_px == FB_SAFE_WIDTH_PX) return true;
    return artifacts->error_area >= VISIBLE_ERROR_AREA * FB_MAX(field->options->size_px / REFERENCE_SIZE_PX, 1);
}

static int compare_widths(const void *a, const void *b) {
    return FB_COMPARE(((const fb_artifact *)a)->width_px, ((const fb_artifact *)b)->width_px);
}

/* The em size at which three quarters of the lost features reach FB_SAFE_WIDTH_PX. The rest are mostly tapering
 * ends. */
static float compute_suggested_size(const fb_field_options *options, fb_artifacts *artifacts) {
    const size_t count = FB_MIN(artifacts->count, FB_MAX_ARTIFACTS);
    qsort(artifacts->items, count, sizeof *artifacts->items, compare_widths);
    const float growth = FB_MAX(FB_SAFE_WIDTH_PX / artifacts->items[count / 4].width_px, MIN_GROWTH);
    return fminf(ceilf(options->size_px * growth), MAX_SIZE_PX);
}

static fb_field_report check_and_repair(const fb_rendered_field *field, bool thorough) {
    if (field->image->width < 2 || field->image->height < 2) return (fb_field_report){0};
    fb_artifacts artifacts;
    clear_artifacts(&artifacts);
    if (thorough) {
        check_near_outline(field, &artifacts);
    } else {
        check_ridges(field, &artifacts);
        check_spikes(field, &artifacts);
    }
    const size_t max_cells = thorough ? FB_MAX_DEFECTIVE_CELLS : MAX_QUICK_REPAIR_CELLS;
    for (int round = 0; round < REPAIR_ROUNDS; round++)
        if (!is_repairable(&artifacts, max_cells) || !run_repair_round(field, &artifacts)) break;
    if (!is_visible(field, &artifacts)) return (fb_field_report){0};
    return (fb_field_report){.thinness = artifacts.error_area,
                             .suggested_size_px = compute_suggested_size(field->options, &artifacts)};
}

fb_field_report fb_check_thin_strokes(fb_field_scratch *scratch, const fb_field_options *options,
                                      const fb_image *image) {
    return check_and_repair(&(fb_rendered_field){scratch, options, image}, false);
}

fb_field_report fb_check_every_cell(fb_field_scratch *scratch, const fb_field_options *options, const fb_image *image) {
    return check_and_repair(&(fb_rendered_field){scratch, options, image}, true);
}
