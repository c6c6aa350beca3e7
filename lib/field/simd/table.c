/* This instruction set's entry points. */
#include "field/simd/vector.h"

#define QUOTE_EXPANDED(name) #name
#define QUOTE(name) QUOTE_EXPANDED(name)

const fb_kernel FB_SIMD_NAME(fb_kernel) = {
    .name = QUOTE(FB_SIMD),
    .search = FB_SIMD_NAME(fb_search),
    .compute_winding = FB_SIMD_NAME(fb_compute_winding),
    .measure = FB_SIMD_NAME(fb_measure),
    .prefilter_cells = FB_SIMD_NAME(fb_prefilter_cells),
    .filter_cells = FB_SIMD_NAME(fb_filter_cells),
    .probe = FB_SIMD_NAME(fb_probe),
    .measure_error = FB_SIMD_NAME(fb_measure_error),
    .find_wrong_samples = FB_SIMD_NAME(fb_find_wrong_samples),
    .compute_loss = FB_SIMD_NAME(fb_compute_loss),
    .store = FB_SIMD_NAME(fb_store),
    .find_ridges = FB_SIMD_NAME(fb_find_ridges),
};
