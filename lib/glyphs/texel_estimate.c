/* Detects cheaply that a bake's bitmaps would exceed the texel limit, before they are all rendered and stored.
 *
 * Both an estimate from a sample of the real bitmaps and a lower bound from one small bitmap of each glyph must exceed
 * it. A bake that is only slightly over passes here, and is rejected by the exact count during loading. */
#include "glyphs/icons.h"
#include <stdatomic.h>

#include <math.h>
#include <stdlib.h>

enum {
    SHAPES_PER_SAMPLE = 64,
    MAX_SAMPLES = 128,
    PROBE_SIZE_PX = 64,
    PROBE_TOLERANCE_PX = 3, /* What hinting and rounding outwards may have added to a side of the small bitmap. */
    PROBES_PER_BATCH = 64
};

/* An upper bound, in em, for the side of the average glyph in nearly all fonts. */
#define MAX_AVERAGE_SIDE_EM 1.5

typedef struct extent {
    int32_t width, height;
    bool colored;
} extent;

typedef struct estimator {
    fb_glyph_loader *loader;
    const fb_baked_font *font;
    atomic_uint_fast64_t min_texel_count;
} estimator;

/* Empty for a glyph that fails to load, which loading reports later, and for an icon, whose size is independent. */
static extent measure_extent(const estimator *self, unsigned thread, size_t glyph, double size_px) {
    const fb_baked_font *font = self->font;
    fb_shape shape = {0};
    fb_error ignored;
    fb_code code = fb_open_thread_fonts(self->loader, thread, &ignored);
    fb_glyph_id id = font->repertoire.glyphs.items[glyph];
    if (fb_glyph_is_icon(id)) return (extent){0};
    size_px *= fb_params_get_font_scale(font->params, id.font);
    if (code == FB_OK) code = fb_font_set_load_bitmap(self->loader->chains[thread], id, size_px, &shape, &ignored);
    free(shape.memory);
    return code == FB_OK ? (extent){shape.box.width, shape.box.height, shape.bitmap.channels == 4} : (extent){0};
}

static double get_texel_bound(const fb_baked_font *font) {
    double texels = 0;
    for (const fb_strike *strike = font->strikes; strike < font->strikes + font->strike_count; strike++)
        texels += strike->size_px * strike->size_px * MAX_AVERAGE_SIDE_EM * MAX_AVERAGE_SIDE_EM;
    return texels * (double)font->repertoire.glyphs.count;
}

/* The samples are spread evenly over the glyphs, and take the sizes in turn. */
static double estimate_texel_count(const estimator *self) {
    const fb_baked_font *font = self->font;
    size_t glyph_count = font->repertoire.glyphs.count;
    size_t sample_count = FB_MIN(glyph_count * font->strike_count / SHAPES_PER_SAMPLE + 1, MAX_SAMPLES);
    double texels = 0, bound = 0;
    for (size_t i = 0; i < sample_count; i++) {
        double size_px = font->strikes[i % font->strike_count].size_px;
        extent sample = measure_extent(self, 0, (2 * i + 1) * glyph_count / (2 * sample_count), size_px);
        texels += (double)sample.width * sample.height;
        bound += size_px * size_px * MAX_AVERAGE_SIDE_EM * MAX_AVERAGE_SIDE_EM;
    }
    return get_texel_bound(font) * texels / bound;
}

/* Hints may round a size down. A colour glyph is cut to its ink, whose faint edge may vanish at a smaller size. */
static fb_code add_min_texel_count(void *context, unsigned thread, size_t glyph, fb_error *err) {
    estimator *self = context;
    const fb_baked_font *font = self->font;
    extent probe = measure_extent(self, thread, glyph, PROBE_SIZE_PX);
    double area = (double)FB_MAX(probe.width - PROBE_TOLERANCE_PX, 0) * FB_MAX(probe.height - PROBE_TOLERANCE_PX, 0);
    uint64_t texels = 0;
    for (const fb_strike *strike = font->strikes; strike < font->strikes + font->strike_count; strike++) {
        double scale = floor(strike->size_px) / PROBE_SIZE_PX;
        if (scale >= 1 || !probe.colored) texels += (uint64_t)(area * scale * scale);
    }
    return atomic_fetch_add(&self->min_texel_count, texels) + texels > FB_MAX_TEXELS ? fb_fail_texel_limit(err) : FB_OK;
}

fb_code fb_check_texel_estimate(fb_glyph_loader *loader, const fb_baked_font *font, const fb_executor *executor,
                                fb_error *err) {
    fb_code code = fb_check_scaled_icons(loader, font, err);
    if (code != FB_OK || get_texel_bound(font) <= (double)FB_MAX_TEXELS) return code;
    bool is_available[FB_MAX_SIZE_PX + 1] = {0};
    /* A bitmap font may lack PROBE_SIZE_PX. */
    if (fb_font_set_get_fixed_sizes(loader->chains[0], &font->repertoire, is_available)) return FB_OK;
    estimator self = {loader, font, 0};
    if (estimate_texel_count(&self) <= (double)FB_MAX_TEXELS) return FB_OK;
    fb_executor paused = fb_pause_progress(executor);
    return fb_run_parallel(&paused, font->repertoire.glyphs.count, PROBES_PER_BATCH, add_min_texel_count, &self, err);
}
