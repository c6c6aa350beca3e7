/* Rounds distances to bytes. A lane is a texel. */
#include "field/simd/vector.h"

/* The most texels of a row that are stored at once. */
enum { RUN = FB_LANES == 16 ? 16 : 64 };

/* -limit gives 0 and limit 255; the edge falls between 127 and 128. */
static inline vint quantize_distances(const float *distances, float scale) {
    return vtruncate(vload(distances) * scale + 128.0f);
}

/* Four bytes in the order red, green, blue, alpha. */
static inline vuint pack_texels(const float *const planes[4], size_t plane_index, float scale, int32_t channels) {
    vuint texel = {0};
#pragma GCC unroll 4
    for (int32_t c = 0; c < channels; c++)
        texel |= (vuint)quantize_distances(planes[c] + plane_index, scale)
                 << 8 * (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 3 - c : c);
    return texel;
}

#if FB_LANES == 16
/* AVX-512 can close the gaps between texels and store just their bytes. */
static inline void store_run(const float *const planes[4], size_t plane_index, float scale, int32_t channels,
                             int32_t count, uint8_t *out) {
    __m512i bytes = (__m512i)pack_texels(planes, plane_index, scale, channels);
    if (channels == 1) bytes = _mm512_castsi128_si512(_mm512_cvtepi32_epi8(bytes));
    if (channels == 3) {
        const __m128i without_alpha = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
        bytes = _mm512_shuffle_epi8(bytes, _mm512_broadcast_i32x4(without_alpha));
        bytes = _mm512_maskz_compress_epi32(0x7777, bytes);
    }
    _mm512_mask_storeu_epi8(out, UINT64_MAX >> (64 - count * channels), bytes);
}
#else
__attribute__((always_inline)) static inline void store_run(const float *const planes[4], size_t plane_index,
                                                            float scale, int32_t channels, int32_t count,
                                                            uint8_t *out) {
    uint32_t texels[RUN];
    for (int32_t i = 0; i < count; i += FB_LANES) {
        const vuint packed = pack_texels(planes, plane_index + (size_t)i, scale, channels);
        memcpy(texels + i, &packed, sizeof packed);
    }
    /* One store of four bytes is quicker than three of one, and the next texel overwrites the extra byte. */
#pragma GCC unroll 4
    for (int32_t i = 0; i < count - 1; i++) memcpy(out + i * channels, texels + i, channels == 1 ? 1 : 4);
    memcpy(out + (count - 1) * channels, texels + count - 1, (size_t)channels);
}
#endif

__attribute__((always_inline)) static inline void store_rows(const fb_planes *planes, fb_image target,
                                                             int32_t channels) {
    const float *const sources[] = {planes->channels[0], planes->channels[1], planes->channels[2],
                                    planes->true_distance};
    const float scale = 127.5f / planes->limit;
    const size_t stride = (size_t)planes->stride;
    for (int32_t y = 0; y < target.height; y++)
        for (int32_t x = 0; x < target.width; x += RUN)
            store_run(sources, (size_t)y * stride + (size_t)x, scale, channels, FB_MIN(target.width - x, RUN),
                      fb_image_get_texel(&target, x, y));
}

void FB_SIMD_NAME(fb_store)(const fb_planes *planes, const fb_image *target) {
    /* Constant channel counts let the compiler make three tight loops. */
    switch (target->channels) {
    case 1: store_rows(planes, *target, 1); break;
    case 3: store_rows(planes, *target, 3); break;
    default: store_rows(planes, *target, 4); break;
    }
}
