/* Compresses one-channel images into the blocks that GPUs sample directly. */
#ifndef FB_TEXTURE_TEXTURE_H
#define FB_TEXTURE_TEXTURE_H

#include "base/buffer.h"
#include "base/image.h"
#include "fontbake.h"

enum { FB_BLOCK_SIDE = 4, FB_BLOCK_BYTES = 8 };

/* Values have 11 bits here, as the finer of the codecs does. */
enum { FB_BLOCK_WHITE = 2047 };

typedef struct fb_block_codec fb_block_codec;
extern const fb_block_codec fb_bc4, fb_eac;

typedef struct fb_compression {
    const fb_block_codec *codec;
    int32_t edge;     /* A distance field's value on the outline, up to FB_BLOCK_WHITE. 0 for coverage. */
    int32_t slope;    /* By how much a field changes over one texel. */
    bool fitted;      /* The field's texels already allow for interpolation. */
    unsigned threads; /* The bytes do not depend on it. */
    /* Asked on the calling thread, every few rows of blocks. False cancels. May be NULL. */
    bool (*should_continue)(void *context);
    void *context;
} fb_compression;

/* Appends the blocks, row by row. The image has one channel, and sides that divide by FB_BLOCK_SIDE. */
fb_code fb_compress_blocks(const fb_image *image, const fb_compression *options, fb_buffer *out, fb_error *err);

#endif
