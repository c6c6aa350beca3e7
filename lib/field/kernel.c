/* Chooses the instruction set. */
#include "field/kernel.h"

#include "fontbake.h"

#include <stdlib.h>
#include <strings.h>

const fb_kernel *fb_kernel_choose(void) {
    const struct {
        const fb_kernel *kernel;
        bool is_supported;
    } sets[] = {
        {&fb_kernel_scalar, true},
#if defined(__x86_64__)
        {&fb_kernel_sse2, true},
        {&fb_kernel_avx2, __builtin_cpu_supports("avx2")},
        {&fb_kernel_avx512, __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                                __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")},
#elif defined(__aarch64__)
        {&fb_kernel_neon, true},
#elif defined(__wasm__)
        {&fb_kernel_simd128, true},
#endif
    };
    const char *max_set_name = getenv("FONTBAKE_SIMD");
    const fb_kernel *chosen = &fb_kernel_scalar;
    for (size_t i = 0; i < FB_COUNT_OF(sets) && sets[i].is_supported; i++) {
        chosen = sets[i].kernel;
        if (max_set_name && strcasecmp(max_set_name, chosen->name) == 0) break;
    }
    return chosen;
}

const char *fb_simd_name(void) { return fb_kernel_choose()->name; }
