#include "png/palette.h"

#include "png/chunks.h"

#include <string.h>

static uint32_t read_color(const fb_image *image, int32_t x, int32_t y) {
    const uint8_t *texel = fb_image_get_texel(image, x, y);
    return (uint32_t)texel[3] << 24 | (uint32_t)texel[0] << 16 | (uint32_t)texel[1] << 8 | texel[2];
}

/* The index of the first colour that is not below this one. With every alpha of one colour, that is the alpha. */
static size_t find_color_index(const fb_palette *palette, uint32_t color) {
    size_t low = 0, high = palette->count;
    if (color >> 24 < high && palette->colors[color >> 24] == color) return color >> 24;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (palette->colors[middle] < color)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool fb_palette_find(const fb_image *image, fb_palette *palette) {
    *palette = (fb_palette){.index_bits = 1};
    if (image->channels != 4) return false;
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t x = 0; x < image->width; x++) {
            uint32_t color = read_color(image, x, y), *slot = palette->colors + find_color_index(palette, color);
            size_t after = (size_t)(palette->colors + palette->count - slot);
            if (after > 0 && *slot == color) continue;
            if (palette->count++ == FB_PALETTE_SIZE) return false;
            memmove(slot + 1, slot, after * sizeof *slot);
            *slot = color;
        }
    while (palette->count > 1U << palette->index_bits) palette->index_bits *= 2;
    return true;
}

bool fb_palette_apply(const fb_palette *palette, const fb_image *image, fb_image *indices) {
    int bits = palette->index_bits;
    if (!fb_image_create(indices, (image->width * bits + 7) / 8, image->height, 1)) return false;
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t x = 0; x < image->width; x++) {
            size_t index = find_color_index(palette, read_color(image, x, y));
            *fb_image_get_texel(indices, x * bits / 8, y) |= (uint8_t)(index << (8 - bits - x * bits % 8));
        }
    return true;
}

void fb_palette_write(const fb_palette *palette, fb_buffer *out) {
    uint8_t colors[FB_PALETTE_SIZE][3], alphas[FB_PALETTE_SIZE];
    for (size_t i = 0; i < palette->count; i++) {
        alphas[i] = (uint8_t)(palette->colors[i] >> 24);
        for (int channel = 0; channel < 3; channel++)
            colors[i][channel] = (uint8_t)(palette->colors[i] >> (16 - 8 * channel));
    }
    fb_png_write_chunk("PLTE", colors, palette->count * sizeof *colors, out);
    fb_png_write_chunk("tRNS", alphas, palette->count, out);
}
