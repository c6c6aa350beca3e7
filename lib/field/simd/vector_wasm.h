/* The part of vector.h for WebAssembly's 128-bit SIMD. */
#if !defined(FB_FIELD_SIMD_VECTOR_WASM_H) && defined(__wasm__) && FB_LANES > 1
#define FB_FIELD_SIMD_VECTOR_WASM_H

#include <wasm_simd128.h>

typedef vint vmask;
static inline vmask vless(vfloat a, vfloat b) { return a < b; }
static inline vfloat vselect(vmask mask, vfloat a, vfloat b) {
    return (vfloat)wasm_v128_bitselect((v128_t)a, (v128_t)b, (v128_t)mask);
}
static inline unsigned vbits(vmask mask) { return (unsigned)wasm_i32x4_bitmask((v128_t)mask); }

static inline vfloat vsplat(float value) { return (vfloat)wasm_f32x4_splat(value); }
/* pmin and pmax return their first operand for equal values and NaN, and are one instruction on x86. */
static inline vfloat vmin(vfloat a, vfloat b) { return (vfloat)wasm_f32x4_pmin((v128_t)b, (v128_t)a); }
static inline vfloat vmax(vfloat a, vfloat b) { return (vfloat)wasm_f32x4_pmax((v128_t)b, (v128_t)a); }
static inline vfloat vsqrt(vfloat a) { return (vfloat)wasm_f32x4_sqrt((v128_t)a); }
static inline vfloat vevens(vfloat a, vfloat b) { return __builtin_shufflevector(a, b, 0, 2, 4, 6); }
static inline vfloat vodds(vfloat a, vfloat b) { return __builtin_shufflevector(a, b, 1, 3, 5, 7); }

#endif
