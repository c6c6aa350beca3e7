/* Runs the stages of stages.h in order. */
#include "field/stages.h"

/* Seconds of work; enough for a dense ideograph at the largest size and range. */
enum { MAX_STEPS = 1 << 27 };

static fb_stage_status trace_outline(fb_field_scratch *scratch, const fb_outline *outline,
                                     const fb_field_options *options, fb_box box, fb_field_variant variant) {
    fb_stage_status status = fb_flatten_outline(outline, options, box, variant.shift_px, &scratch->flat);
    if (status != FB_DONE) return status;
    if (!fb_polygon_index(&scratch->flat)) return FB_OUT_OF_MEMORY;
    status = fb_find_cuts(scratch);
    if (status != FB_DONE) return status;
    status = fb_build_union(scratch);
    if (status != FB_DONE) return status;
    fb_colour_edges(&scratch->outline, variant.colour_offset);
    return fb_polygon_index(&scratch->outline) ? FB_DONE : FB_OUT_OF_MEMORY;
}

fb_stage_status fb_draw_planes(fb_field_scratch *scratch, const fb_outline *outline, const fb_field_options *options,
                               fb_box box, fb_field_variant variant) {
    scratch->steps_left = MAX_STEPS;
    fb_stage_status status = trace_outline(scratch, outline, options, box, variant);
    if (status == FB_DONE) status = fb_measure_distances(scratch, options, box);
    if (status == FB_DONE && options->kind != FB_FIELD_SDF) status = fb_correct_artifacts(scratch);
    return status;
}

fb_stage_status fb_draw_unfitted(fb_field_scratch *scratch, const fb_outline *outline, const fb_field_options *options,
                                 fb_box box, const fb_image *target, fb_field_report *report) {
    fb_field_options plain = *options;
    plain.fitted = false;
    const fb_stage_status status = fb_draw_planes(scratch, outline, &plain, box, (fb_field_variant){0});
    if (status != FB_DONE) return status;
    scratch->kernel->store(&scratch->planes, target);
    *report = fb_check_thin_strokes(scratch, options, target);
    return FB_DONE;
}
