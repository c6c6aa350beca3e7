#include "render/renderer.h"
#include <string.h>

static const fb_renderer renderers[] = {
    [FB_TYPE_BITMAP] = {false, 1, fb_measure_bitmap, fb_render_bitmap},
    [FB_TYPE_MONO] = {false, 1, fb_measure_bitmap, fb_render_bitmap},
    [FB_TYPE_SDF] = {true, 1, fb_measure_distance_field, fb_render_distance_field},
    [FB_TYPE_PSDF] = {true, 1, fb_measure_distance_field, fb_render_distance_field},
    [FB_TYPE_MSDF] = {true, 3, fb_measure_distance_field, fb_render_distance_field},
    [FB_TYPE_MTSDF] = {true, 4, fb_measure_distance_field, fb_render_distance_field},
};

const fb_renderer *fb_get_renderer(fb_type type) { return &renderers[type]; }

void fb_release_render_scratch(fb_render_scratch *scratch) {
    fb_field_scratch_destroy(scratch->field);
    scratch->field = NULL;
}

fb_box fb_measure_glyph(const fb_render_options *options, const fb_shape *shape) {
    fb_box box = renderers[options->type].measure(options, shape);
    int32_t border[4];
    for (int side = 0; side < 4; side++)
        border[side] = options->padding[side] + (shape->without_effects ? 0 : options->margin[side]);
    return (fb_box){box.left - border[FB_LEFT], box.top + border[FB_UP], box.width + border[FB_LEFT] + border[FB_RIGHT],
                    box.height + border[FB_UP] + border[FB_DOWN]};
}

void fb_clear_render_target(const fb_render_options *options, const fb_image *target) {
    int32_t channel_count = renderers[options->type].channel_count;
    if (target->channels != 4 || channel_count == 4 || options->is_premultiplied) return;
    /* An msdf is opaque, so that a loader that premultiplies does not change its distances. */
    const bool is_opaque = channel_count == 3;
    const fb_color color = is_opaque ? (fb_color){0} : options->effects->color.flat;
    const uint8_t background[4] = {color.red, color.green, color.blue, is_opaque ? UINT8_MAX : 0};
    for (int32_t x = 0; x < target->width; x++) memcpy(fb_image_get_texel(target, x, 0), background, 4);
    for (int32_t y = 1; y < target->height; y++)
        memcpy(fb_image_get_texel(target, 0, y), target->texels, 4 * (size_t)target->width);
}

fb_code fb_render_glyph(const fb_render_options *options, fb_render_scratch *scratch, const fb_render_input *glyph,
                        const fb_image *target, fb_field_report *report, fb_error *err) {
    return renderers[options->type].render(options, scratch, glyph, target, report, err);
}
