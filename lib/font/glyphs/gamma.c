/* The curve that `gamma` applies to a glyph's coverage. */
#include "font/glyph_images.h"

#include <math.h>

/* One square root for each fractional bit of the exponent. Roots are rounded alike everywhere, and pow is not. */
static double compute_power(double base, double exponent) {
    enum { FRACTION_BITS = 40 };
    int integer = (int)exponent;
    double result = 1, fraction = exponent - integer;
    for (int i = 0; i < integer; i++) result *= base;
    for (int bit = 0; bit < FRACTION_BITS; bit++) {
        base = sqrt(base);
        fraction *= 2;
        if (fraction < 1) continue;
        result *= base;
        fraction -= 1;
    }
    return result;
}

void fb_font_set_apply_gamma(fb_font_set *font_set, fb_shape *shape) {
    if (font_set->params->style.gamma == 1 || shape->bitmap.channels != 1) return;
    uint8_t *curve = font_set->gamma_curve, *coverage = shape->memory;
    if (curve[255] == 0)
        for (int i = 0; i <= 255; i++)
            curve[i] = (uint8_t)lround(255 * compute_power(i / 255.0, 1 / font_set->params->style.gamma));
    for (size_t i = 0; i < shape->memory_size; i++) coverage[i] = curve[coverage[i]];
}
