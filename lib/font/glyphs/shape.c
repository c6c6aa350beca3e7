/* A shape's bitmap. */
#include "base/error.h"
#include "font/glyph_images.h"

#include <stdlib.h>
#include <string.h>

fb_code fb_shape_create_bitmap(fb_shape *shape, fb_box box, int32_t channels, fb_error *err) {
    if (!fb_image_create(&shape->bitmap, box.width, box.height, channels)) return fb_fail_memory(err);
    shape->box = box;
    shape->memory = shape->bitmap.texels;
    shape->memory_size = shape->bitmap.stride * (size_t)box.height;
    return FB_OK;
}

void fb_shape_trim(fb_shape *shape) {
    const fb_image original = shape->bitmap;
    int32_t left = original.width, right = 0, top = original.height, bottom = 0;
    for (int32_t y = 0; y < original.height; y++)
        for (int32_t x = 0; x < original.width; x++) {
            if (fb_image_get_texel(&original, x, y)[original.channels - 1] == 0) continue;
            left = FB_MIN(left, x);
            right = FB_MAX(right, x + 1);
            top = FB_MIN(top, y);
            bottom = y + 1;
        }
    if (right == 0) {
        free(shape->memory);
        *shape = (fb_shape){.advance_em = shape->advance_em};
        return;
    }
    shape->box = (fb_box){shape->box.left + left, shape->box.top - top, right - left, bottom - top};
    size_t stride = (size_t)shape->box.width * (size_t)original.channels;
    shape->bitmap = (fb_image){original.texels, shape->box.width, shape->box.height, original.channels, stride};
    shape->memory_size = stride * (size_t)shape->box.height;
    for (int32_t y = top; y < bottom; y++)
        memmove(fb_image_get_texel(&shape->bitmap, 0, y - top), fb_image_get_texel(&original, left, y), stride);
}
