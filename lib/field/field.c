#include "base/error.h"
#include "field/fit.h"

#include <stdlib.h>

/* Half a gigabyte of planes. */
enum { MAX_TEXELS = 1 << 25 };

fb_field_scratch *fb_field_scratch_create(void) {
    fb_field_scratch *scratch = calloc(1, sizeof *scratch);
    if (scratch) scratch->kernel = fb_kernel_choose();
    return scratch;
}

void fb_field_scratch_destroy(fb_field_scratch *scratch) {
    if (!scratch) return;
    fb_polygon_release(&scratch->flat);
    fb_polygon_release(&scratch->outline);
    free(scratch->cuts.items);
    free(scratch->split_segments.items);
    free(scratch->runs.items);
    free(scratch->tile_memory.items);
    free(scratch->plane_memory.items);
    free(scratch->cells.items);
    fb_fit_destroy(scratch->fit);
    free(scratch);
}

static fb_stage_status draw_field(fb_field_scratch *scratch, const fb_outline *outline, const fb_field_options *options,
                                  fb_box box, const fb_image *target, fb_field_report *report) {
    *report = (fb_field_report){0};
    if (box.width <= 0 || box.height <= 0) return FB_DONE;
    if ((int64_t)box.width * box.height > MAX_TEXELS) return FB_TOO_COMPLEX;
    if (options->fitted) {
        const fb_stage_status fitted = fb_draw_fitted(scratch, outline, options, box, target, report);
        if (fitted != FB_TOO_COMPLEX) return fitted;
    }
    /* Fitting has lower limits, and a glyph beyond them is drawn without it. */
    return fb_draw_unfitted(scratch, outline, options, box, target, report);
}

fb_code fb_field_draw(fb_field_scratch *scratch, const fb_outline *outline, const fb_field_options *options, fb_box box,
                      const fb_image *target, fb_field_report *report, fb_error *err) {
    fb_stage_status status = draw_field(scratch, outline, options, box, target, report);
    if (status == FB_TOO_COMPLEX)
        return fb_fail(err, FB_LIMIT, "",
                       "the outline is too complex for a distance field: it has %zu points in a box of %dx%d texels",
                       (size_t)outline->point_count, box.width, box.height);
    return status == FB_DONE ? FB_OK : fb_fail_memory(err);
}
