/* The part of vector.h for NEON, which every 64-bit ARM processor has. */
#if !defined(FB_FIELD_SIMD_VECTOR_NEON_H) && defined(__aarch64__) && FB_LANES > 1
#define FB_FIELD_SIMD_VECTOR_NEON_H

#include <arm_neon.h>

typedef uint32x4_t vmask;
static inline vmask vless(vfloat a, vfloat b) { return vcltq_f32(a, b); }
static inline vfloat vselect(vmask mask, vfloat a, vfloat b) { return vbslq_f32(mask, a, b); }
static inline unsigned vbits(vmask mask) { return vaddvq_u32(mask & (vmask){1, 2, 4, 8}); }

static inline vfloat vsplat(float value) { return vdupq_n_f32(value); }
/* NEON's own minimum and maximum treat -0 and NaN differently from the other sets. */
static inline vfloat vmin(vfloat a, vfloat b) { return vselect(vless(a, b), a, b); }
static inline vfloat vmax(vfloat a, vfloat b) { return vselect(vless(b, a), a, b); }
static inline vfloat vsqrt(vfloat a) { return vsqrtq_f32(a); }
static inline vfloat vevens(vfloat a, vfloat b) { return vuzp1q_f32(a, b); }
static inline vfloat vodds(vfloat a, vfloat b) { return vuzp2q_f32(a, b); }

#endif
