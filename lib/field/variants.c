/* Fits a glyph and, if artifacts remain, tries variants with other subtexel shifts and edge colours. */
#include "field/fit.h"

#include <stdlib.h>
#include <string.h>

/* A point that decodes wrong further than this from the outline is an artifact. */
#define MAX_ERROR_PX 0.35f
/* The minimum cost of a reported artifact: more than the error of any edge that is still drawn. */
#define REPORTED_PX 0.1f

/* The glyph's positions within the free margin of its box, from 0 to 1. Every prefix of the list is evenly spread. */
static const fb_point positions[] = {{.5f, .5f}, {0, 1},   {1, 0},   {0, 0},   {1, 1},       {.25f, .75f}, {.75f, .25f},
                                     {.5f, 0},   {0, .5f}, {.5f, 1}, {1, .5f}, {.25f, .25f}, {.75f, .75f}};

/* Shifts are multiples of 1/8 px, which descriptors store exactly. */
#define SHIFTS_PER_PX 8.0f

/* A shift that keeps half the range around the ink, from `low` to `high`, between the first and last texel centres. */
static float compute_shift(float low, float high, int32_t start, int32_t length, float position) {
    const float min_shift = high - ((float)(start + length) - 0.5f), max_shift = low - ((float)start + 0.5f);
    return truncf((min_shift + (max_shift - min_shift) * position) * SHIFTS_PER_PX) / SHIFTS_PER_PX;
}

static fb_field_variant get_variant(const fb_outline *outline, const fb_field_options *options, size_t number) {
    fb_field_variant variant = {.colour_offset = (uint8_t)(number % FB_COLOURS)};
    if (number == 0 || !options->movable) return variant;
    const fb_box box = fb_field_get_box(outline, options);
    const float size = options->size_px, margin = options->range_px / 2;
    const fb_point min = outline->min, max = outline->max, position = positions[number - 1];
    variant.shift_px.x = compute_shift(min.x * size - margin, max.x * size + margin, box.left, box.width, position.x);
    variant.shift_px.y =
        compute_shift(min.y * size - margin, max.y * size + margin, box.top - box.height, box.height, position.y);
    return variant;
}

static size_t count_variants(const fb_field_options *options) {
    if (options->movable) return FB_COUNT_OF(positions) + 1;
    return options->kind == FB_FIELD_MSDF || options->kind == FB_FIELD_MTSDF ? FB_COLOURS : 1;
}

typedef struct variant_result {
    fb_field_report report;
    float cost; /* Artifacts outweigh any error of the edge. */
    bool has_artifacts;
} variant_result;

static fb_stage_status render_variant(fb_field_scratch *scratch, const fb_outline *outline,
                                      const fb_field_options *options, fb_box box, fb_field_variant variant,
                                      const fb_image *image, variant_result *result) {
    fb_fit_error fit_error;
    fb_stage_status status = fb_draw_planes(scratch, outline, options, box, variant);
    if (status == FB_DONE) status = fb_fit_texels(scratch, scratch->fit, options->size_px, &fit_error);
    if (status != FB_DONE) return status;
    scratch->kernel->store(&scratch->planes, image);
    fb_field_report report = fb_check_every_cell(scratch, options, image);
    report.shift_px = variant.shift_px;
    const float artifact_cost =
        (report.thinness > 0 ? REPORTED_PX + report.thinness : 0) + FB_MAX(fit_error.max_error_px - MAX_ERROR_PX, 0);
    *result = (variant_result){report, fit_error.edge_px + artifact_cost, artifact_cost > 0};
    return FB_DONE;
}

static void copy_image(const fb_image *from, const fb_image *to) {
    for (int32_t y = 0; y < to->height; y++)
        memcpy(fb_image_get_texel(to, 0, y), fb_image_get_texel(from, 0, y), (size_t)to->width * (size_t)to->channels);
}

/* Uses the unfitted rendering if the same check rates it better. */
static fb_stage_status try_unfitted(fb_field_scratch *scratch, const fb_outline *outline,
                                    const fb_field_options *options, fb_box box, const fb_image *candidate,
                                    const fb_image *target, fb_field_report *report) {
    fb_field_report unfitted;
    const fb_stage_status status = fb_draw_unfitted(scratch, outline, options, box, candidate, &unfitted);
    if (status != FB_DONE) return status == FB_TOO_COMPLEX ? FB_DONE : status;
    unfitted = fb_check_every_cell(scratch, options, candidate);
    if (unfitted.thinness >= report->thinness) return FB_DONE;
    copy_image(candidate, target);
    *report = unfitted;
    return FB_DONE;
}

fb_stage_status fb_draw_fitted(fb_field_scratch *scratch, const fb_outline *outline, const fb_field_options *options,
                               fb_box box, const fb_image *target, fb_field_report *report) {
    if (!scratch->fit) scratch->fit = calloc(1, sizeof *scratch->fit);
    const size_t row_size = (size_t)target->width * (size_t)target->channels;
    if (!scratch->fit || !FB_RESERVE(&scratch->fit->candidate, row_size * (size_t)target->height))
        return FB_OUT_OF_MEMORY;
    fb_image candidate = *target;
    candidate.texels = scratch->fit->candidate.items;
    candidate.stride = row_size;

    variant_result best;
    fb_stage_status status =
        render_variant(scratch, outline, options, box, get_variant(outline, options, 0), target, &best);
    if (status != FB_DONE) return status;
    for (size_t i = 1; best.has_artifacts && i < count_variants(options); i++) {
        variant_result next;
        status = render_variant(scratch, outline, options, box, get_variant(outline, options, i), &candidate, &next);
        if (status == FB_OUT_OF_MEMORY) return status;
        if (status != FB_DONE) break;
        if (next.cost >= best.cost) continue;
        best = next;
        copy_image(&candidate, target);
    }
    *report = best.report;
    return report->thinness > 0 ? try_unfitted(scratch, outline, options, box, &candidate, target, report) : FB_DONE;
}
