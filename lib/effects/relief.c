/* What is painted on the glyph itself: inner shadows and the bevel. Both follow the distance from the background, which
 * is all that is not ink. */
#include "base/array.h"
#include "effects/masks.h"

#include <math.h>
#include <stdlib.h>

/* The background's edge is rebuilt from the texels beside the ink, and each of those needs neighbours. */
enum { BORDER = 2 };

typedef struct relief {
    const fb_painting *painting;
    fb_masks *masks;
    fb_image background; /* The glyph's size, and the border. */
    float *distances;    /* From the background. */
} relief;

static void invert_mask(const fb_image *mask) {
    for (size_t i = 0; i < (size_t)mask->width * (size_t)mask->height; i++) mask->texels[i] = 255 - mask->texels[i];
}

static fb_image get_inner_view(const fb_image *mask) {
    return fb_image_get_view(mask, BORDER, BORDER, mask->width - 2 * BORDER, mask->height - 2 * BORDER);
}

static bool measure_background(relief *self) {
    if (self->distances) return true;
    const fb_image *glyph = self->painting->glyph;
    if (!fb_image_create(&self->background, glyph->width + 2 * BORDER, glyph->height + 2 * BORDER, 1)) return false;
    fb_image inside = get_inner_view(&self->background);
    fb_copy_mask(glyph, &inside);
    invert_mask(&self->background);
    const fb_effects *effects = self->painting->effects;
    double reach_px = effects->bevel.width + 2; /* A slope is taken from the texels around. */
    for (size_t i = 0; i < fb_count_shadows(effects); i++)
        if (effects->shadows.items[i].inner) reach_px = FB_MAX(reach_px, effects->shadows.items[i].spread + 0.5);
    self->distances = fb_compute_near_ink_distances(&self->background, reach_px);
    return self->distances != NULL;
}

/* Adds a tint and returns its mask, or NULL. *in_box is the part of it that the glyph's box covers. */
static fb_image *add_tint(const relief *self, fb_color color, fb_image *in_box) {
    const int32_t *margin = self->painting->margin;
    const fb_image *glyph = self->painting->glyph;
    fb_colored_mask *tint = &self->masks->tints[self->masks->tint_count++];
    tint->color = color;
    if (!fb_image_create(&tint->mask, self->masks->fill.width, self->masks->fill.height, 1)) return NULL;
    *in_box = fb_image_get_view(&tint->mask, margin[FB_LEFT], margin[FB_UP], glyph->width, glyph->height);
    return &tint->mask;
}

static bool shrink_glyph(relief *self, double width_px, const fb_image *in_box) {
    fb_image grown;
    if (!measure_background(self) || !fb_image_create(&grown, self->background.width, self->background.height, 1))
        return false;
    fb_grow_mask(&self->background, self->distances, width_px, self->painting->is_mono, &grown);
    invert_mask(&grown);
    fb_image inside = get_inner_view(&grown);
    fb_copy_mask(&inside, in_box);
    free(grown.texels);
    return true;
}

/* An inner shadow is the inverse of the glyph's own shifted and blurred mask. */
static bool add_inner_shadow(relief *self, const fb_shadow_params *shadow) {
    fb_image in_box;
    const fb_image *mask = add_tint(self, shadow->color, &in_box);
    if (!mask || (shadow->spread > 0 && !shrink_glyph(self, shadow->spread, &in_box))) return false;
    if (!fb_cast_shadow(shadow->spread > 0 ? mask : &self->masks->fill, shadow, mask)) return false;
    invert_mask(mask);
    return true;
}

/* Uses the Taylor series, because libm's last bits differ between machines. */
static double compute_sine(double degrees) {
    double x = remainder(degrees, 360) * (M_PI / 180), term = x, sum = x;
    for (int n = 2; n < 24; n += 2) {
        term *= -x * x / (n * (n + 1));
        sum += term;
    }
    return sum;
}

/* Turns the distances into those from the glyph's edge, negative outside it. */
static void sign_distances(const relief *self) {
    for (size_t i = 0; i < (size_t)self->background.width * (size_t)self->background.height; i++)
        if (self->background.texels[i] >= 128) self->distances[i] = 0.5F - (float)self->background.texels[i] / 255;
}

/* From 1 for a slope that faces the light to -1. light points to it, with y down. */
static float compute_lighting(const float *depth, ptrdiff_t row, const float light[2], float width_px) {
    float on_slope = FB_MIN(width_px + 0.5F - FB_MAX(*depth, 0.5F - FB_MIN(width_px, 1) / 2), 1);
    if (on_slope <= 0) return 0;
    const float *up = depth - row, *down = depth + row;
    float rise_x = (up[1] + 2 * depth[1] + down[1] - up[-1] - 2 * depth[-1] - down[-1]) / 8;
    float rise_y = (down[-1] + 2 * down[0] + down[1] - up[-1] - 2 * up[0] - up[1]) / 8;
    /* The gradient's length is 1 except at the rim, where depths stop at -0.5. A shorter one is a ridge, which
     * fades. */
    float rise = FB_MAX(sqrtf(rise_x * rise_x + rise_y * rise_y), 0.5F);
    return -on_slope * (rise_x * light[0] + rise_y * light[1]) / rise;
}

static bool add_bevel(relief *self, const fb_bevel_params *bevel) {
    fb_image lit, shaded;
    if (!measure_background(self) || !add_tint(self, bevel->shade, &shaded) || !add_tint(self, bevel->highlight, &lit))
        return false;
    sign_distances(self);
    const float light[2] = {(float)compute_sine(bevel->angle + 90), (float)-compute_sine(bevel->angle)};
    ptrdiff_t row = self->background.width;
    for (int32_t y = 0; y < lit.height; y++)
        for (int32_t x = 0; x < lit.width; x++) {
            float facing =
                compute_lighting(self->distances + (y + BORDER) * row + x + BORDER, row, light, (float)bevel->width);
            *fb_image_get_texel(facing > 0 ? &lit : &shaded, x, y) = (uint8_t)(FB_MIN(fabsf(facing), 1) * 255 + 0.5F);
        }
    return true;
}

bool fb_add_relief(const fb_painting *painting, fb_masks *masks) {
    const fb_effects *effects = painting->effects;
    relief self = {.painting = painting, .masks = masks};
    bool added = true;
    for (size_t i = fb_count_shadows(effects); added && i-- > 0;)
        if (effects->shadows.items[i].inner) added = add_inner_shadow(&self, &effects->shadows.items[i]);
    if (added && effects->bevel.width > 0) added = add_bevel(&self, &effects->bevel);
    free(self.background.texels);
    free(self.distances);
    return added;
}
