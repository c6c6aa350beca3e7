/* Integers in vectors of floats. */
#ifndef FB_FIELD_SIMD_INTEGERS_H
#define FB_FIELD_SIMD_INTEGERS_H

#include "field/simd/vector.h"

/* ceil(value), clamped to [0, high]. */
static inline vfloat vceil_clamped(vfloat value, int32_t high) {
    const vfloat within = vclamp(value, 0, (float)high), integer = vfrom_int(vtruncate(within));
    return vselect(vless(integer, within), integer + 1.0f, integer);
}

static inline void vstore_int(int32_t *to, vfloat integer) {
    const vint numbers = vtruncate(integer);
    memcpy(to, &numbers, sizeof numbers);
}

#endif
