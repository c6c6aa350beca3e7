#ifndef FB_BASE_IMAGE_H
#define FB_BASE_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* 8-bit texels, rows from the top down. Either owns them (fb_image_create) or is a view of another image's. */
typedef struct fb_image {
    uint8_t *texels;
    int32_t width, height;
    int32_t channels; /* 1 grey, 3 RGB, 4 RGBA. */
    size_t stride;    /* Bytes from one row to the next. */
} fb_image;

/* An image of zeros; release it with free(image->texels). False when memory runs out. */
bool fb_image_create(fb_image *image, int32_t width, int32_t height, int32_t channels);

static inline uint8_t *fb_image_get_texel(const fb_image *image, int32_t x, int32_t y) {
    return image->texels + (size_t)y * image->stride + (size_t)x * (size_t)image->channels;
}

static inline fb_image fb_image_get_view(const fb_image *image, int32_t x, int32_t y, int32_t width, int32_t height) {
    return (fb_image){fb_image_get_texel(image, x, y), width, height, image->channels, image->stride};
}

/* Straight alpha. */
typedef struct fb_color {
    uint8_t red, green, blue, alpha;
} fb_color;

/* A glyph image's box, in integer pixels. left and top are from the pen on the baseline; y points up. */
typedef struct fb_box {
    int32_t left, top, width, height;
} fb_box;

#endif
