/* Runs of four texels as vectors, which every processor has. Each lane gives what plain arithmetic would. */
#ifndef FB_EFFECTS_LANES_H
#define FB_EFFECTS_LANES_H

#include <stdint.h>

enum { FB_RUN = 4 };

typedef float fb_floats __attribute__((vector_size(FB_RUN * sizeof(float))));
typedef int32_t fb_ints __attribute__((vector_size(FB_RUN * sizeof(int32_t))));

static inline fb_floats fb_splat(float value) { return (fb_floats){value, value, value, value}; }

/* `mask` is the result of a comparison. */
static inline fb_floats fb_select_lanes(fb_ints mask, fb_floats if_true, fb_floats if_false) {
    return (fb_floats)((mask & (fb_ints)if_true) | (~mask & (fb_ints)if_false));
}

static inline fb_floats fb_min_lanes(fb_floats a, fb_floats b) {
    for (int i = 0; i < FB_RUN; i++) a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

#endif
