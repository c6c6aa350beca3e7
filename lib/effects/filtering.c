/* Prepares pages for texture filtering: colour under clear texels, and mip levels. */
#include "base/array.h"
#include "effects/effects.h"

#include <stdlib.h>
#include <string.h>

enum { UNREACHED = UINT16_MAX };

/* Sets color to the mean of a window's colours, weighted by alpha, unless the window is clear. */
static void compute_mean_color(const fb_image *window, uint8_t color[3]) {
    uint32_t sums[3] = {0}, weight = 0;
    for (int32_t y = 0; y < window->height; y++)
        for (int32_t x = 0; x < window->width; x++) {
            const uint8_t *texel = fb_image_get_texel(window, x, y);
#pragma GCC unroll 3
            for (int channel = 0; channel < 3; channel++) sums[channel] += (uint32_t)texel[channel] * texel[3];
            weight += texel[3];
        }
    if (weight == 0) return;
    for (int channel = 0; channel < 3; channel++) color[channel] = (uint8_t)((sums[channel] + weight / 2) / weight);
}

/* Gives the clear texels of a row that touch ink its colour, and marks the others as unreached. */
static void color_beside_ink(fb_image image, int32_t y, uint16_t *distances) {
    const int32_t top = FB_MAX(y - 1, 0), bottom = FB_MIN(y + 1, image.height - 1);
    const uint8_t *above = fb_image_get_texel(&image, 0, top) + 3, *below = fb_image_get_texel(&image, 0, bottom) + 3;
    const uint8_t *alphas = fb_image_get_texel(&image, 0, y) + 3;
    for (int32_t x = 0; x < image.width; x++) {
        distances[x] = 0;
        if (alphas[4 * x] > 0) continue;
        const int32_t left = FB_MAX(x - 1, 0), right = FB_MIN(x + 1, image.width - 1);
        if (above[4 * left] | above[4 * x] | above[4 * right] | alphas[4 * left] | alphas[4 * right] | below[4 * left] |
            below[4 * x] | below[4 * right]) {
            fb_image window = fb_image_get_view(&image, left, top, right - left + 1, bottom - top + 1);
            compute_mean_color(&window, fb_image_get_texel(&image, x, y));
        } else {
            distances[x] = UNREACHED;
        }
    }
}

/* Propagates colours into a row from the previous row and along it, wherever they come from nearer ink. step is 1 for
 * down and right, -1 for up and left. `image` is passed by value so that texel writes cannot alias it. */
__attribute__((always_inline)) static inline void propagate_colors(fb_image image, int32_t y, uint16_t *distances,
                                                                   int32_t step) {
    const int32_t first_x = step > 0 ? 0 : image.width - 1, first_y = step > 0 ? 0 : image.height - 1;
    const ptrdiff_t row_step = (ptrdiff_t)step * image.width;
    for (int32_t x = first_x; x >= 0 && x < image.width; x += step) {
        uint16_t *own = distances + x;
        if (*own <= 1) continue;
        int32_t in_row = x == first_x ? UNREACHED : own[-step], in_column = y == first_y ? UNREACHED : own[-row_step];
        if (FB_MIN(in_row, in_column) + 1 >= *own) continue;
        *own = (uint16_t)(FB_MIN(in_row, in_column) + 1);
        memcpy(fb_image_get_texel(&image, x, y),
               in_row <= in_column ? fb_image_get_texel(&image, x - step, y) : fb_image_get_texel(&image, x, y - step),
               3);
    }
}

bool fb_bleed_colors(const fb_image *image) {
    const size_t width = (size_t)image->width;
    uint16_t *distances = fb_allocate(width * (size_t)image->height, sizeof *distances);
    if (!distances) return false;
    for (int32_t y = 0; y < image->height; y++) {
        color_beside_ink(*image, y, distances + (size_t)y * width);
        propagate_colors(*image, y, distances + (size_t)y * width, 1);
    }
    for (int32_t y = image->height - 1; y >= 0; y--) propagate_colors(*image, y, distances + (size_t)y * width, -1);
    free(distances);
    return true;
}

bool fb_create_mip_level(const fb_image *image, bool by_alpha, fb_image *half) {
    int32_t channels = image->channels;
    if (!fb_image_create(half, image->width / 2, image->height / 2, channels)) return false;
    for (int32_t y = 0; y < half->height; y++)
        for (int32_t x = 0; x < half->width; x++) {
            fb_image window = fb_image_get_view(image, 2 * x, 2 * y, 2, 2);
            const uint8_t *upper = window.texels, *lower = upper + window.stride;
            uint8_t *texel = fb_image_get_texel(half, x, y);
            for (int32_t i = 0; i < channels; i++)
                texel[i] = (uint8_t)((upper[i] + upper[channels + i] + lower[i] + lower[channels + i] + 2) / 4);
            if (by_alpha) compute_mean_color(&window, texel);
        }
    return true;
}
