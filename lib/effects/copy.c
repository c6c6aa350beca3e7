#include "effects/masks.h"

#include <string.h>

/* Constant steps let the compiler unroll it well. */
static inline void copy_bytes(const uint8_t *from, size_t from_step, uint8_t *to, size_t to_step, size_t count) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) to[i * to_step] = from[i * from_step];
}

void fb_copy_mask(const fb_image *source, const fb_image *target) {
    const size_t width = (size_t)source->width, from_step = (size_t)source->channels,
                 to_step = (size_t)target->channels;
    fb_prefetch_rows(target);
    for (int32_t y = 0; y < source->height; y++) {
        const uint8_t *from = fb_image_get_texel(source, 0, y) + from_step - 1;
        uint8_t *to = fb_image_get_texel(target, 0, y) + to_step - 1;
        if (from_step == 1 && to_step == 1)
            memcpy(to, from, width);
        else if (from_step == 1 && to_step == 4)
            copy_bytes(from, 1, to, 4, width);
        else
            copy_bytes(from, from_step, to, to_step, width);
    }
}
