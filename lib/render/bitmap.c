/* The renderer of the types bitmap and mono. */
#include "base/error.h"
#include "render/renderer.h"
#include <math.h>

fb_box fb_measure_bitmap(const fb_render_options *options, const fb_shape *shape) { return shape->box; }

fb_fill_frame fb_get_fill_frame(const fb_render_options *options, const fb_shape *shape, double rise_em) {
    fb_fill_frame frame = options->fill_frame;
    frame.left = shape->box.left;
    frame.top = shape->box.top + (int32_t)lround(rise_em * options->size_px);
    return frame;
}

fb_code fb_render_bitmap(const fb_render_options *options, fb_render_scratch *scratch, const fb_render_input *glyph,
                         const fb_image *target, fb_field_report *report, fb_error *err) {
    static const int32_t no_margin[4] = {0};
    const fb_shape *shape = glyph->shape;
    const int32_t *margin = shape->without_effects ? no_margin : options->margin;
    fb_image view = fb_image_get_view(
        target, shape->box.left - margin[FB_LEFT] - glyph->box.left, glyph->box.top - shape->box.top - margin[FB_UP],
        shape->box.width + margin[FB_LEFT] + margin[FB_RIGHT], shape->box.height + margin[FB_UP] + margin[FB_DOWN]);
    if (shape->without_effects) {
        fb_paint_without_effects(options->is_premultiplied, &shape->bitmap, &view);
        return FB_OK;
    }
    const fb_painting painting = {.effects = options->effects,
                                  .margin = margin,
                                  .is_mono = options->type == FB_TYPE_MONO,
                                  .is_premultiplied = options->is_premultiplied,
                                  .glyph = &shape->bitmap,
                                  .box = shape->box,
                                  .corners = shape->corners,
                                  .layers = options->layers,
                                  .frame = fb_get_fill_frame(options, shape, glyph->rise_em)};
    return fb_paint_glyph(&painting, &view) ? FB_OK : fb_fail_memory(err);
}
