/* The part of vector.h for SSE2, AVX2 and AVX-512, which have 4, 8 and 16 lanes. */
#if !defined(FB_FIELD_SIMD_VECTOR_X86_H) && defined(__x86_64__) && FB_LANES > 1
#define FB_FIELD_SIMD_VECTOR_X86_H

#include <immintrin.h>

#if FB_LANES == 16
#define FB_INTRINSIC(name) _mm512_##name##_ps
#elif FB_LANES == 8
#define FB_INTRINSIC(name) _mm256_##name##_ps
#else
#define FB_INTRINSIC(name) _mm_##name##_ps
#endif

#if FB_LANES == 16
typedef __mmask16 vmask;
static inline vmask vless(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
static inline vfloat vselect(vmask mask, vfloat a, vfloat b) { return _mm512_mask_blend_ps(mask, b, a); }
static inline unsigned vbits(vmask mask) { return mask; }
#else
typedef vint vmask;
static inline vmask vless(vfloat a, vfloat b) { return a < b; }
static inline vfloat vselect(vmask mask, vfloat a, vfloat b) { return (vfloat)((mask & (vint)a) | (~mask & (vint)b)); }
static inline unsigned vbits(vmask mask) { return (unsigned)FB_INTRINSIC(movemask)((vfloat)mask); }
#endif

static inline vfloat vsplat(float value) { return FB_INTRINSIC(set1)(value); }
static inline vfloat vmin(vfloat a, vfloat b) { return FB_INTRINSIC(min)(a, b); }
static inline vfloat vmax(vfloat a, vfloat b) { return FB_INTRINSIC(max)(a, b); }
static inline vfloat vsqrt(vfloat a) { return FB_INTRINSIC(sqrt)(a); }
static inline vfloat vevens(vfloat a, vfloat b) { return FB_INTRINSIC(shuffle)(a, b, _MM_SHUFFLE(2, 0, 2, 0)); }
static inline vfloat vodds(vfloat a, vfloat b) { return FB_INTRINSIC(shuffle)(a, b, _MM_SHUFFLE(3, 1, 3, 1)); }

#endif
