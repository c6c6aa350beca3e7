/* The renderer of the types sdf, psdf, msdf and mtsdf. */
#include "base/error.h"
#include "field/middle.h"
#include "render/renderer.h"
#include <stdlib.h>
#include <string.h>

fb_field_options fb_get_field_options(const fb_render_options *options) {
    static const fb_field_kind kinds[] = {[FB_TYPE_SDF] = FB_FIELD_SDF,
                                          [FB_TYPE_PSDF] = FB_FIELD_PSDF,
                                          [FB_TYPE_MSDF] = FB_FIELD_MSDF,
                                          [FB_TYPE_MTSDF] = FB_FIELD_MTSDF};
    return (fb_field_options){.kind = kinds[options->type],
                              .size_px = (float)options->size_px,
                              .range_px = (float)fb_get_range_to_draw(options->range_px, options->range_middle_px),
                              .fitted = options->is_fitted,
                              .movable = options->allows_shift};
}

fb_box fb_measure_distance_field(const fb_render_options *options, const fb_shape *shape) {
    fb_field_options field_options = fb_get_field_options(options);
    /* Twice the part of the range that lies outside the glyph. */
    field_options.range_px = (float)(options->range_px - 2 * options->range_middle_px);
    return fb_field_get_box(&shape->outline, &field_options);
}

void fb_copy_distance_field(const fb_image *field, const fb_image *target) {
    if (field->channels == target->channels)
        for (int32_t y = 0; y < field->height; y++)
            memcpy(fb_image_get_texel(target, 0, y), fb_image_get_texel(field, 0, y),
                   (size_t)field->width * field->channels);
    else if (field->channels == 1)
        fb_copy_mask(field, target);
    else
        for (int32_t y = 0; y < field->height; y++)
            for (int32_t x = 0; x < field->width; x++)
                memcpy(fb_image_get_texel(target, x, y), fb_image_get_texel(field, x, y), 3);
}

fb_code fb_render_distance_field(const fb_render_options *options, fb_render_scratch *scratch,
                                 const fb_render_input *glyph, const fb_image *target, fb_field_report *report,
                                 fb_error *err) {
    if (!scratch->field) scratch->field = fb_field_scratch_create();
    int32_t channel_count = fb_get_renderer(options->type)->channel_count;
    bool needs_copy = target->channels != channel_count;
    fb_image field = *target;
    if (!scratch->field || (needs_copy && !fb_image_create(&field, target->width, target->height, channel_count)))
        return fb_fail_memory(err);
    fb_field_options field_options = fb_get_field_options(options);
    fb_code code =
        fb_field_draw(scratch->field, &glyph->shape->outline, &field_options, glyph->box, &field, report, err);
    if (code == FB_OK) fb_field_move_middle(&field, options->range_px, options->range_middle_px);
    if (code == FB_OK && needs_copy) fb_copy_distance_field(&field, target);
    if (needs_copy) free(field.texels);
    return code;
}
