/* Runs of zeros are found first. What lies between them is taken a texel at a time, without branches, which would be
 * mispredicted. */
#include "png/tokens.h"

#include "base/array.h"

#include <endian.h>
#include <string.h>

enum { HASH_BITS = 12, RGB = 0xffffff, LANES = 8 };

typedef uint8_t byte_lanes __attribute__((vector_size(LANES)));
typedef fb_deflate_token token_lanes __attribute__((vector_size(LANES * sizeof(fb_deflate_token))));

typedef struct tokenizer {
    const uint8_t *bytes;
    size_t row_size, row_start;
    uint32_t last_seen[1 << HASH_BITS]; /* The last offset of each hash of three bytes. */
} tokenizer;

static inline uint32_t load_le32(const uint8_t *bytes) {
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

static inline uint64_t load_le64(const uint8_t *bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

/* Writes LANES single bytes, of which the caller keeps some. */
static inline void widen_literals(const uint8_t *bytes, fb_deflate_token *out) {
    byte_lanes narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    token_lanes wide = __builtin_convertvector(narrow, token_lanes);
    memcpy(out, &wide, sizeof wide);
}

static inline fb_deflate_token *tokenize_literals(const uint8_t *bytes, size_t at, size_t end, fb_deflate_token *out) {
    size_t done = 0;
    do widen_literals(bytes + at + done, out + done);
    while (at + (done += LANES) < end);
    return out + (end - at);
}

/* The code of a zero is so short that a texel with two zeros is cheaper as literals. */
static inline bool is_costly(uint32_t texel) {
    uint32_t nonzero = (((texel & 0x7f7f7f) + 0x7f7f7f) | texel) & 0x808080;
    return (nonzero & (nonzero - 1)) != 0;
}

/* Where a field's channels agree, its differences are triples of one value, and each triple usually occurred
 * recently. */
static fb_deflate_token *tokenize_rgb(tokenizer *self, size_t at, size_t end, fb_deflate_token *out) {
    const uint8_t *bytes = self->bytes;
    while (self->row_start + self->row_size <= at) self->row_start += self->row_size;
    size_t aligned = FB_MIN(at + (self->row_size - (at - self->row_start)) % 3, end);
    out = tokenize_literals(bytes, at, aligned, out);
    for (at = aligned; at + 3 <= end; at += 3) {
        uint32_t texel = load_le32(bytes + at) & RGB, *seen = &self->last_seen[texel * 2654435761U >> (32 - HASH_BITS)];
        uint32_t gap = (uint32_t)at - *seen - 1;
        uint32_t same = (load_le32(bytes + *seen) & RGB) == texel, near = gap < FB_MAX_MATCH_DISTANCE;
        uint32_t match_mask = -(same & near & is_costly(texel));
        *seen = (uint32_t)at;
        widen_literals(bytes + at, out);
        *out = (fb_deflate_token)(((FB_TOKEN_MATCH + gap) & match_mask) | (texel & 0xff & ~match_mask));
        out += 3 - (2 & match_mask);
    }
    return tokenize_literals(bytes, at, end, out);
}

/* In a plain bitmap only alpha changes, so the first byte after a run is an alpha. */
static fb_deflate_token *tokenize_rgba(const uint8_t *bytes, size_t at, size_t end, fb_deflate_token *out) {
    if (at < end) *out++ = bytes[at++];
    for (; at + 4 <= end; at += 4) {
        uint32_t texel = load_le32(bytes + at), only_alpha = -(uint32_t)((texel & RGB) == 0);
        widen_literals(bytes + at, out);
        *out = (fb_deflate_token)(((FB_TOKEN_ALPHA + (texel >> 24)) & only_alpha) | (texel & 0xff));
        out += 4 - (3 & only_alpha);
    }
    return tokenize_literals(bytes, at, end, out);
}

static fb_deflate_token *tokenize_range(tokenizer *self, const fb_filtered_rows *rows, size_t at, size_t end,
                                        fb_deflate_token *out) {
    if (rows->use_matches) return tokenize_rgb(self, at, end, out);
    return rows->channels == 4 ? tokenize_rgba(rows->bytes, at, end, out)
                               : tokenize_literals(rows->bytes, at, end, out);
}

/* The end of the zeros that start at `at`. */
static size_t skip_zeros(const uint8_t *bytes, size_t at, size_t size) {
    for (; at + 8 <= size; at += 8) {
        uint64_t word = load_le64(bytes + at);
        if (word) return at + (size_t)__builtin_ctzll(word) / 8;
    }
    while (at < size && bytes[at] == 0) at++;
    return at;
}

/* Match search doubles the time. It saves a sixth where half of the changing texels are grey, as in Latin letters, and
 * 3% where a tenth are, as in ideographs. In a few hundred texels, matches may save less than their codes cost. */
bool fb_should_find_matches(const fb_filtered_rows *rows) {
    enum { SAMPLE_STEP = 3 * 29, GREY_ONE_IN = 5, MIN_SAMPLES = 16 };
    size_t changing = 0, grey = 0, at = 1;
    if (rows->channels != 3) return false;
    for (size_t row_end = rows->row_size; row_end <= rows->size; row_end += rows->row_size, at++)
        for (; at < row_end; at += SAMPLE_STEP) {
            uint32_t texel = load_le32(rows->bytes + at) & RGB;
            changing += texel != 0;
            grey += (texel != 0) & (texel == (texel & 0xff) * 0x010101);
        }
    return changing >= MIN_SAMPLES && grey * GREY_ONE_IN > changing;
}

/* Finds only runs that cover 8 aligned bytes. Shorter ones cost little as literals, and finding them would double the
 * time. */
size_t fb_tokenize_rows(const fb_filtered_rows *rows, fb_deflate_token *tokens) {
    tokenizer self = {.bytes = rows->bytes, .row_size = rows->row_size};
    const uint8_t *bytes = rows->bytes;
    fb_deflate_token *out = tokens;
    size_t consumed = 0, size = rows->size;
    for (size_t at = 4; at + 8 <= size; at += 4) {
        if (load_le64(bytes + at)) continue;
        size_t first_zero = at - (size_t)__builtin_clz(load_le32(bytes + at - 4) | 1) / 8;
        out = tokenize_range(&self, rows, consumed, first_zero + 1, out);
        at = skip_zeros(bytes, at + 8, size);
        for (consumed = first_zero + 1; at - consumed >= FB_MIN_RUN_LENGTH;) {
            size_t length = FB_MIN(at - consumed, FB_MAX_RUN_LENGTH);
            *out++ = (fb_deflate_token)(FB_TOKEN_RUN + length);
            consumed += length;
        }
    }
    return (size_t)(tokenize_range(&self, rows, consumed, size, out) - tokens);
}
