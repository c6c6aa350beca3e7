/* Unsigned BC4 (RGTC1) and R11 EAC, by the Khronos Data Format Specification 1.3. */
#include "base/array.h"
#include "texture/block.h"

static int32_t clamp(int32_t value, int32_t low, int32_t high) { return FB_MIN(FB_MAX(value, low), high); }

/* ---- BC4: eight even shades if the first end is the greater, and otherwise six, with black and white ---- */

/* Shades are an integer number of byte steps apart. Decoders round others in different ways, which would move the
 * outline. */
static void build_bc4_palette(fb_block_span span, fb_block_palette *out) {
    int32_t range = FB_MAX(span.high - span.low, 0);
    bool eight = span.spacing == 0 && range > 3;
    int32_t step = eight ? FB_MIN((range + 3) / 7, UINT8_MAX / 7) : FB_MIN((range + 2) / 5, UINT8_MAX / 5);
    range = step * (eight ? 7 : 5);
    int32_t low = clamp((span.low + span.high - range) / 2, 0, UINT8_MAX - range), first = eight ? low : low - step;
    out->header[eight] = (uint8_t)low;
    out->header[!eight] = (uint8_t)(low + range);
    for (int32_t i = 0; i < FB_BLOCK_SHADES; i++) out->shades[i] = fb_block_scale_byte((first + i * step) & UINT8_MAX);
    if (eight) return;
    out->shades[0] = 0;
    out->shades[7] = FB_BLOCK_WHITE;
}

/* Indices go row by row, from the lowest bit of a little-endian number. */
static void write_bc4_block(const fb_block_palette *palette, const uint8_t ranks[FB_BLOCK_TEXELS],
                            uint8_t out[FB_BLOCK_BYTES]) {
    static const uint8_t of_eight[] = {1, 7, 6, 5, 4, 3, 2, 0}, of_six[] = {6, 0, 2, 3, 4, 5, 1, 7};
    const uint8_t *index_of = palette->header[0] > palette->header[1] ? of_eight : of_six;
    uint64_t bits = palette->header[0] | (uint64_t)palette->header[1] << 8;
    for (int i = 0; i < FB_BLOCK_TEXELS; i++) bits |= (uint64_t)index_of[ranks[i]] << (16 + 3 * i);
    for (int i = 0; i < FB_BLOCK_BYTES; i++) out[i] = (uint8_t)(bits >> 8 * i);
}

const fb_block_codec fb_bc4 = {.spacing_count = 2,
                               .endpoint_count = 5,
                               .outside_weight = 8,
                               .build_palette = build_bc4_palette,
                               .write = write_bc4_block};

/* ---- EAC: a base, plus a multiple of one of sixteen rows of modifiers ---- */

/* The modifiers of indices 4 to 7. Those of indices 0 to 3 are -1 minus these. */
static const uint8_t eac_modifiers[16][4] = {
    {2, 5, 8, 14}, {2, 6, 9, 12}, {1, 4, 7, 12}, {1, 3, 5, 12}, {2, 5, 7, 11}, {2, 6, 8, 10},
    {3, 6, 7, 10}, {2, 4, 7, 10}, {1, 5, 7, 9},  {1, 4, 7, 9},  {1, 3, 7, 9},  {1, 4, 6, 9},
    {2, 3, 6, 9},  {0, 1, 2, 9},  {3, 5, 7, 8},  {2, 4, 6, 8},
};

static void build_eac_palette(fb_block_span span, fb_block_palette *out) {
    const uint8_t *modifiers = eac_modifiers[span.spacing];
    int32_t range = 2 * modifiers[3] + 1;
    int32_t multiplier = clamp((span.high - span.low + range / 2) / range, 1, 15);
    int32_t base = clamp((span.low + span.high + multiplier) / 2, 0, UINT8_MAX);
    out->header[0] = (uint8_t)base;
    out->header[1] = (uint8_t)(multiplier << 4 | span.spacing);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        out->shades[3 - i] = FB_MAX(8 * (base - (modifiers[i] + 1) * multiplier) + 4, 0);
        out->shades[4 + i] = FB_MIN(8 * (base + modifiers[i] * multiplier) + 4, FB_BLOCK_WHITE);
    }
}

/* Indices go column by column, from the highest bit of a big-endian number. */
static void write_eac_block(const fb_block_palette *palette, const uint8_t ranks[FB_BLOCK_TEXELS],
                            uint8_t out[FB_BLOCK_BYTES]) {
    static const uint8_t index_of[] = {3, 2, 1, 0, 4, 5, 6, 7};
    uint64_t bits = (uint64_t)palette->header[0] << 8 | palette->header[1];
    for (int x = 0; x < FB_BLOCK_SIDE; x++)
        for (int y = 0; y < FB_BLOCK_SIDE; y++) bits = bits << 3 | index_of[ranks[y * FB_BLOCK_SIDE + x]];
    for (int i = 0; i < FB_BLOCK_BYTES; i++) out[i] = (uint8_t)(bits >> 8 * (FB_BLOCK_BYTES - 1 - i));
}

const fb_block_codec fb_eac = {.spacing_count = 16,
                               .endpoint_count = 2,
                               .outside_weight = 12,
                               .build_palette = build_eac_palette,
                               .write = write_eac_block};
