#include "png/alpha.h"

#include "base/array.h"

#include <endian.h>
#include <string.h>

/* Compilers vectorise a loop of LANES iterations. A block of texels has one bit per texel in a word. */
enum { LANES = 16, BLOCK = 64, COLORS = 3, TEXEL_BYTES = 4 };
/* In texels. The code of a zero is so short that a smaller gap is cheaper as literals. */
enum { MIN_RUN_GAP = 2 };

static inline void put_alpha(uint8_t alpha, uint8_t *out) {
    uint32_t texel = htole32((uint32_t)alpha << 8 * COLORS);
    memcpy(out, &texel, sizeof texel);
}

static void widen_row(const uint8_t *restrict alphas, size_t width, uint8_t *restrict out) {
    size_t x = 0;
    for (; x + LANES <= width; x += LANES)
        for (size_t i = 0; i < LANES; i++) put_alpha(alphas[x + i], out + TEXEL_BYTES * (x + i));
    for (; x < width; x++) put_alpha(alphas[x], out + TEXEL_BYTES * x);
}

void fb_widen_alpha(const fb_filtered_rows *alpha, bool at_top, uint8_t *out) {
    const size_t width = alpha->row_size - 1;
    uint8_t *next = out;
    for (const uint8_t *row = alpha->bytes; row < alpha->bytes + alpha->size; row += alpha->row_size) {
        *next++ = row[0];
        widen_row(row + 1, width, next);
        next += TEXEL_BYTES * width;
    }
    if (at_top) memset(out + 1, UINT8_MAX, COLORS);
}

/* A bit for each of up to BLOCK bytes that is not zero. */
static inline uint64_t find_changes(const uint8_t *bytes, size_t count) {
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7f, gather = 0x0002040810204081;
    uint64_t changes = 0;
    for (size_t at = 0; at < count; at += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, sizeof word);
        word = le64toh(word);
        changes |= ((((word & low_bits) + low_bits) | word) & ~low_bits) * gather >> 56 << at;
    }
    return count < BLOCK ? changes & ((UINT64_C(1) << count) - 1) : changes;
}

static fb_deflate_token *put_zeros(size_t count, fb_deflate_token *out) {
    if (count > (size_t)MIN_RUN_GAP * TEXEL_BYTES) {
        *out++ = 0;
        for (count--; count >= FB_MIN_RUN_LENGTH;) {
            size_t length = FB_MIN(count, FB_MAX_RUN_LENGTH);
            *out++ = (fb_deflate_token)(FB_TOKEN_RUN + length);
            count -= length;
        }
    }
    for (; count > 0; count--) *out++ = 0;
    return out;
}

/* Writes a texel that differs from its prediction, after `gap` texels that do not. Short gaps are unpredictable, so
 * this is branchless. */
static inline fb_deflate_token *put_change(size_t gap, uint8_t difference, fb_deflate_token *out) {
    const size_t zeros = TEXEL_BYTES * gap + COLORS;
    if (zeros - 1 > FB_MAX_RUN_LENGTH) {
        out = put_zeros(zeros, out);
        *out = difference;
        return out + 1;
    }
    /* As literals, each texel is one token. A run is a zero, its repeats, and then the difference. */
    const size_t literal_mask = -(size_t)(gap < MIN_RUN_GAP), before = FB_MIN(gap, (size_t)MIN_RUN_GAP);
    const size_t kind = FB_TOKEN_ALPHA & literal_mask;
    out[0] = (fb_deflate_token)kind;
    out[1] = (fb_deflate_token)(FB_TOKEN_RUN + zeros - 1);
    out[before] = (fb_deflate_token)(kind + difference);
    return out + before + 1;
}

static fb_deflate_token *put_texels(const uint8_t *alphas, size_t width, fb_deflate_token *out) {
    size_t done = 0;
    for (size_t first = 0; first < width; first += BLOCK)
        for (uint64_t left = find_changes(alphas + first, FB_MIN(width - first, BLOCK)); left; left &= left - 1) {
            const size_t x = first + (size_t)__builtin_ctzll(left);
            out = put_change(x - done, alphas[x], out);
            done = x + 1;
        }
    return put_zeros(TEXEL_BYTES * (width - done), out);
}

size_t fb_tokenize_alpha_rows(const fb_filtered_rows *alpha, bool at_top, fb_deflate_token *tokens) {
    fb_deflate_token *out = tokens;
    for (const uint8_t *row = alpha->bytes; row < alpha->bytes + alpha->size; row += alpha->row_size) {
        const uint8_t *next = row;
        *out++ = *next++;
        if (at_top && row == alpha->bytes) {
            for (int i = 0; i < COLORS; i++) *out++ = UINT8_MAX;
            *out++ = *next++;
        }
        out = put_texels(next, (size_t)(row + alpha->row_size - next), out);
    }
    return (size_t)(out - tokens);
}
