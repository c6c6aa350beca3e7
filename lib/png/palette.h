/* RGBA images of few colours as indices. Plain bitmaps are such: white, with 256 alphas. */
#ifndef FB_PNG_PALETTE_H
#define FB_PNG_PALETTE_H

#include "base/buffer.h"
#include "base/image.h"

enum { FB_PALETTE_SIZE = 256 };

typedef struct fb_palette {
    uint32_t colors[FB_PALETTE_SIZE]; /* 0xAARRGGBB, rising. */
    size_t count;
    int index_bits; /* 1, 2, 4 or 8. */
} fb_palette;

/* False if the image is not RGBA, or has too many colours. */
bool fb_palette_find(const fb_image *image, fb_palette *palette);

/* The rows of packed indices, as a grey image with a texel for each byte; release it with free(indices->texels). False
 * when memory runs out. */
bool fb_palette_apply(const fb_palette *palette, const fb_image *image, fb_image *indices);

/* The PLTE and tRNS chunks. The second makes decoders give RGBA again, so it is written even if all is opaque. */
void fb_palette_write(const fb_palette *palette, fb_buffer *out);

#endif
