/* Vectors of FB_LANES floats. Every lane does the same IEEE operations in the same order whatever the width, and
 * nothing is summed across lanes, so all instruction sets give the same bits. */
#ifndef FB_FIELD_SIMD_VECTOR_H
#define FB_FIELD_SIMD_VECTOR_H

#include "field/kernel.h"

#include <string.h>

#define FB_JOIN_EXPANDED(name, set) name##_##set
#define FB_JOIN(name, set) FB_JOIN_EXPANDED(name, set)
/* This instruction set's version of an external name. */
#define FB_SIMD_NAME(name) FB_JOIN(name, FB_SIMD)

fb_search_fn FB_SIMD_NAME(fb_search);
fb_compute_winding_fn FB_SIMD_NAME(fb_compute_winding);
fb_measure_fn FB_SIMD_NAME(fb_measure);
fb_prefilter_cells_fn FB_SIMD_NAME(fb_prefilter_cells);
fb_filter_cells_fn FB_SIMD_NAME(fb_filter_cells);
fb_probe_fn FB_SIMD_NAME(fb_probe);
fb_measure_error_fn FB_SIMD_NAME(fb_measure_error);
fb_find_wrong_samples_fn FB_SIMD_NAME(fb_find_wrong_samples);
fb_compute_loss_fn FB_SIMD_NAME(fb_compute_loss);
fb_store_fn FB_SIMD_NAME(fb_store);
fb_find_ridges_fn FB_SIMD_NAME(fb_find_ridges);

/* A vmask holds one truth value for each lane, and is combined with & and |. vbits gives lane i's as bit i.
 * vmin and vmax return b when the two are equal or either is NaN, as x86 does. Processors disagree on the sign of a NaN
 * and on what vtruncate makes of a value outside int32_t, so neither may decide a texel. */
#if FB_LANES == 1
typedef float vfloat;
typedef int32_t vint;
typedef uint32_t vuint;
typedef unsigned vmask;
static inline vfloat vsplat(float value) { return value; }
static inline vfloat vmin(vfloat a, vfloat b) { return a < b ? a : b; }
static inline vfloat vmax(vfloat a, vfloat b) { return a > b ? a : b; }
static inline vfloat vsqrt(vfloat a) { return sqrtf(a); }
static inline vfloat vabs(vfloat a) { return fabsf(a); }
static inline vfloat vwith_sign(vfloat magnitude, vfloat sign) { return copysignf(magnitude, sign); }
static inline vint vtruncate(vfloat a) { return (vint)a; }
static inline vfloat vfrom_int(vint a) { return (vfloat)a; }
static inline vmask vless(vfloat a, vfloat b) { return a < b; }
static inline vfloat vselect(vmask mask, vfloat a, vfloat b) { return mask ? a : b; }
static inline unsigned vbits(vmask mask) { return mask; }
#else
typedef float vfloat __attribute__((vector_size(4 * FB_LANES)));
typedef int32_t vint __attribute__((vector_size(4 * FB_LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * FB_LANES)));

/* Each family of processors has a header that gives vmask, vless, vpick, vbits, vsplat, vmin, vmax and vsqrt, and
 * vevens and vodds: for each group of four lanes, a's even or odd ones and then b's. The rest is the same for all. */
#if defined(__x86_64__)
#include "field/simd/vector_x86.h"
#elif defined(__aarch64__)
#include "field/simd/vector_neon.h"
#elif defined(__wasm__)
#include "field/simd/vector_wasm.h"
#else
#error "This processor has no vector header. Build it with FB_LANES=1."
#endif

static inline vfloat vabs(vfloat a) { return (vfloat)((vint)a & INT32_MAX); }
static inline vfloat vwith_sign(vfloat magnitude, vfloat sign) {
    return (vfloat)(((vint)magnitude & INT32_MAX) | ((vint)sign & INT32_MIN));
}
static inline vint vtruncate(vfloat a) { return __builtin_convertvector(a, vint); }
static inline vfloat vfrom_int(vint a) { return __builtin_convertvector(a, vfloat); }
#endif

static inline vfloat vload(const float *from) {
    vfloat value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void vstore(float *to, vfloat value) { memcpy(to, &value, sizeof value); }
static inline vmask vbelow(vfloat a, float bound) { return vless(a, vsplat(bound)); }
static inline vmask vabove(vfloat a, float bound) { return vless(vsplat(bound), a); }
static inline vfloat vclamp(vfloat a, float low, float high) { return vmin(vmax(a, vsplat(low)), vsplat(high)); }
static inline vfloat vmix(vfloat a, vfloat b, vfloat t) { return a + (b - a) * t; }
static inline vfloat vmedian(vfloat a, vfloat b, vfloat c) { return vmax(vmin(a, b), vmin(vmax(a, b), c)); }

/* Lane i gets plane[indices[i]] and the value after it. Gather instructions are slower on many processors. */
static inline void vload_pairs(const float *plane, const uint32_t *indices, vfloat *first, vfloat *second) {
#if FB_LANES == 1
    *first = plane[*indices];
    *second = plane[*indices + 1];
#else
    /* Each group of four lanes has its first two pairs in low and the others in high. */
    typedef int64_t vpairs __attribute__((vector_size(4 * FB_LANES)));
    vpairs low = {0}, high = {0};
#pragma GCC unroll 8
    for (int i = 0; i < FB_LANES / 2; i++) {
        int64_t pairs[2];
        memcpy(&pairs[0], plane + indices[i + i / 2 * 2], sizeof *pairs);
        memcpy(&pairs[1], plane + indices[i + i / 2 * 2 + 2], sizeof *pairs);
        low[i] = pairs[0];
        high[i] = pairs[1];
    }
    *first = vevens((vfloat)low, (vfloat)high);
    *second = vodds((vfloat)low, (vfloat)high);
#endif
}

/* Writes first + i for each set bit i, and returns how many there are. May write up to FB_LANES values. */
static inline size_t vlist(uint32_t *list, uint32_t first, unsigned bits) {
#if FB_LANES == 16
    const vint lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    _mm512_storeu_si512(list, _mm512_maskz_compress_epi32((vmask)bits, (__m512i)(lanes + (int32_t)first)));
    return (size_t)__builtin_popcount(bits);
#else
    size_t count = 0;
    for (; bits; bits &= bits - 1) list[count++] = first + (uint32_t)__builtin_ctz(bits);
    return count;
#endif
}

/* The root of a signed square. */
static inline vfloat vsigned_root(vfloat a) { return vwith_sign(vsqrt(vabs(a)), a); }

#endif
