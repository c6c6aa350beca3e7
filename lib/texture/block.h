/* One block. In both codecs it is a two-byte header that encodes a palette, and an index for each texel. */
#ifndef FB_TEXTURE_BLOCK_H
#define FB_TEXTURE_BLOCK_H

#include "texture/texture.h"

enum { FB_BLOCK_TEXELS = FB_BLOCK_SIDE * FB_BLOCK_SIDE, FB_BLOCK_SHADES = 8 };
enum { FB_BLOCK_MAX_LINKS = FB_BLOCK_TEXELS * (FB_BLOCK_TEXELS - 1) / 2 };

typedef struct fb_block_palette {
    uint8_t header[2];
    int32_t shades[FB_BLOCK_SHADES]; /* Rising. */
} fb_block_palette;

/* A palette request: one of the codec's spacing modes, from about `low` to about `high`, in byte units. */
typedef struct fb_block_span {
    int32_t spacing, low, high;
} fb_block_span;

struct fb_block_codec {
    int32_t spacing_count;
    int32_t endpoint_count; /* Candidates for each end of a span in the coarse search. */
    /* The error weight of a field's texel outside the ink, where a shader draws outlines and glows. A larger one makes
     * those more accurate, and the glyph itself less. */
    int32_t outside_weight;
    void (*build_palette)(fb_block_span span, fb_block_palette *out);
    /* `ranks` are indices into the palette's shades, one for each texel, row by row. */
    void (*write)(const fb_block_palette *palette, const uint8_t ranks[FB_BLOCK_TEXELS], uint8_t out[FB_BLOCK_BYTES]);
};

/* A block's cost function. With e = a texel's shade minus its value, the cost is `fixed`, plus 2 linear[a] e[a] for
 * each texel, plus weights[a][b] e[a] e[b] for each pair. */
typedef struct fb_block_costs {
    int32_t values[FB_BLOCK_TEXELS], linear[FB_BLOCK_TEXELS], weights[FB_BLOCK_TEXELS][FB_BLOCK_TEXELS];
    struct fb_block_link {
        uint8_t a, b;
    } links[FB_BLOCK_MAX_LINKS]; /* The pairs that weigh most. */
    int32_t link_count;
    int32_t edge;  /* As in fb_compression. */
    int64_t fixed; /* The cost of the neighbouring blocks' errors alone. */
} fb_block_costs;

typedef struct fb_block_choice {
    fb_block_span span;
    fb_block_palette palette;
    uint8_t ranks[FB_BLOCK_TEXELS];
    int64_t cost;
} fb_block_choice;

/* Returns the cheapest encoding found near `start`, or anywhere if start is NULL. */
fb_block_choice fb_block_search(const fb_block_codec *codec, const fb_block_costs *costs, const fb_block_span *start);

/* Scales a byte to the range 0 to FB_BLOCK_WHITE, within 1. */
static inline int32_t fb_block_scale_byte(int32_t byte) { return byte << 3 | byte >> 5; }

#endif
