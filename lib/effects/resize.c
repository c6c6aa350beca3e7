/* Along each axis, a source texel is target_side units long and a target texel source_side units. So every overlap is
 * an integer, and the result is exact. */
#include "effects/resize.h"

#include "base/array.h"

typedef struct span {
    int32_t start, end; /* Of one target texel. */
    int32_t step;       /* The length of a source texel. */
} span;

static span get_span(int32_t texel, int32_t source_side, int32_t target_side) {
    return (span){texel * source_side, (texel + 1) * source_side, target_side};
}

static uint64_t get_overlap(span self, int32_t texel) {
    return (uint64_t)(FB_MIN(self.end, (texel + 1) * self.step) - FB_MAX(self.start, texel * self.step));
}

static void compute_mean(const fb_image *source, span across, span down, uint8_t *mean) {
    uint64_t sums[3] = {0}, ink = 0;
    for (int32_t y = down.start / down.step; y * down.step < down.end; y++)
        for (int32_t x = across.start / across.step; x * across.step < across.end; x++) {
            const uint8_t *texel = fb_image_get_texel(source, x, y);
            uint64_t weight = get_overlap(down, y) * get_overlap(across, x) * texel[3];
            for (int channel = 0; channel < 3; channel++) sums[channel] += weight * texel[channel];
            ink += weight;
        }
    uint64_t area = (uint64_t)source->width * (uint64_t)source->height;
    mean[3] = (uint8_t)((ink + area / 2) / area);
    for (int channel = 0; channel < 3; channel++)
        mean[channel] = ink > 0 && mean[3] > 0 ? (uint8_t)((sums[channel] + ink / 2) / ink) : 0;
}

void fb_resize_image(const fb_image *source, const fb_image *target) {
    for (int32_t y = 0; y < target->height; y++)
        for (int32_t x = 0; x < target->width; x++)
            compute_mean(source, get_span(x, source->width, target->width), get_span(y, source->height, target->height),
                         fb_image_get_texel(target, x, y));
}
