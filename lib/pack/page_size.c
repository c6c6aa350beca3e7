#include "pack/page_size.h"

#include "base/array.h"

#include <math.h>

static bool is_pot(fb_page_shape shape) { return shape == FB_SHAPE_POT || shape == FB_SHAPE_POT_SQUARE; }
static bool is_square(fb_page_shape shape) { return shape == FB_SHAPE_SQUARE || shape == FB_SHAPE_POT_SQUARE; }

/* The longest side allowed that is at most length, or 0. */
static int32_t round_side_down(const fb_pack_options *options, int64_t length) {
    int32_t limit = (int32_t)FB_MIN(length, options->max_side), side = 1;
    if (!is_pot(options->shape)) return limit - limit % options->multiple_of;
    while (side <= limit / 2) side *= 2;
    return side <= limit && side % options->multiple_of == 0 ? side : 0;
}

/* The shortest side allowed that is at least length. */
static int32_t round_side_up(const fb_pack_options *options, int32_t length) {
    int32_t side = options->multiple_of;
    if (!is_pot(options->shape)) return FB_MAX(side, (length + side - 1) / side * side);
    while (side < length) side *= 2;
    return side;
}

fb_pages fb_get_largest_page(const fb_pack_options *options) {
    if (options->width > 0) return (fb_pages){options->width, options->height, 1};
    int32_t side = round_side_down(options, options->max_side);
    return (fb_pages){side, side, 1};
}

fb_pages fb_get_enclosing_page(const fb_pack_options *options, int32_t width, int32_t height) {
    int32_t longer = round_side_up(options, FB_MAX(width, height));
    int32_t min_side = is_square(options->shape) ? longer : (longer + 1) / 2;
    return (fb_pages){round_side_up(options, FB_MAX(width, min_side)), round_side_up(options, FB_MAX(height, min_side)),
                      1};
}

/* Width over the side of a square of the same area: from 1/sqrt(2) to sqrt(2), in steps of the golden ratio. */
static double get_aspect_factor(uint32_t variant) {
    uint32_t phase = variant * 2654435769U;
    double fraction = phase / 2147483648.0;
    return fraction < 1 ? 1 + 0.414 * fraction : 1 / (1 + 0.414 * (2 - fraction));
}

fb_pages fb_get_page_within_area(const fb_pack_options *options, int64_t area, uint32_t variant) {
    double square_side = sqrt((double)area);
    double factor = is_square(options->shape) ? 1 : get_aspect_factor(variant);
    if (options->wide && factor < 1) factor = 1 / factor;
    int32_t width = round_side_down(options, (int64_t)(square_side * factor));
    if (width == 0 || is_square(options->shape)) return (fb_pages){width, width, 1};
    int32_t height = round_side_down(options, FB_MIN(area / width, 2 * (int64_t)width));
    if (height == 0) return (fb_pages){0, 0, 1};
    /* Rounding or max_side may have cut the height short, which leaves area for the width. */
    return (fb_pages){round_side_down(options, FB_MIN(area / height, 2 * (int64_t)height)), height, 1};
}
