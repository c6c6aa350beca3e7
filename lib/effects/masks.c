/* Makes the masks of a glyph, its outlines and its outer shadows. */
#include "effects/masks.h"

#include <stdlib.h>

static bool create_mask_like(const fb_image *model, fb_image *mask) {
    return fb_image_create(mask, model->width, model->height, 1);
}

static void merge_mask(const fb_image *part, const fb_image *merged) {
    for (size_t i = 0; i < (size_t)part->width * (size_t)part->height; i++)
        merged->texels[i] = FB_MAX(merged->texels[i], part->texels[i]);
}

static bool add_outlines(const fb_painting *painting, const float *distances, fb_masks *masks) {
    const fb_effects *effects = painting->effects;
    bool mitered = false;
    for (size_t i = 0; i < fb_count_outlines(effects); i++) {
        const fb_outline_params *outline = &effects->outlines.items[i];
        fb_image *grown = &masks->outlines[masks->outline_count++];
        if (!create_mask_like(&masks->fill, grown)) return false;
        fb_grow_mask(&masks->fill, distances, outline->width, painting->is_mono, grown);
        if (outline->join == FB_JOIN_MITER) fb_add_miters(painting, &masks->fill, outline->width, grown);
        mitered |= i > 0 && outline[-1].join == FB_JOIN_MITER;
        if (mitered) merge_mask(grown - 1, grown); /* A narrower outline's miters may protrude. */
    }
    return true;
}

static bool cast_spread_shadow(const fb_image *silhouette, const fb_shadow_params *shadow, bool hard,
                               const fb_image *shade) {
    float *distances = fb_compute_near_ink_distances(silhouette, shadow->spread + 0.5);
    if (distances) fb_grow_mask(silhouette, distances, shadow->spread, hard, shade);
    bool cast = distances && fb_cast_shadow(shade, shadow, shade);
    free(distances);
    return cast;
}

static bool add_shadows(const fb_painting *painting, fb_masks *masks) {
    const fb_effects *effects = painting->effects;
    const fb_image *silhouette = masks->outline_count > 0 ? &masks->outlines[masks->outline_count - 1] : &masks->fill;
    for (size_t i = 0; i < fb_count_shadows(effects); i++) {
        const fb_shadow_params *shadow = &effects->shadows.items[i];
        if (shadow->inner) continue;
        fb_colored_mask *shade = &masks->shadows[masks->shadow_count++];
        shade->color = shadow->color;
        if (!create_mask_like(silhouette, &shade->mask)) return false;
        if (shadow->spread > 0 ? !cast_spread_shadow(silhouette, shadow, painting->is_mono, &shade->mask)
                               : !fb_cast_shadow(silhouette, shadow, &shade->mask))
            return false;
    }
    return true;
}

static bool add_backing(const fb_painting *painting, fb_masks *masks) {
    if (fb_has_outline(painting->effects)) {
        /* The two searches differ in a rare texel, and a lone outline keeps the bytes that locks have recorded. */
        float *distances =
            fb_count_outlines(painting->effects) == 1
                ? fb_compute_ink_distances(&masks->fill)
                : fb_compute_near_ink_distances(&masks->fill, fb_get_widest_outline(painting->effects)->width + 0.5);
        bool added = distances && add_outlines(painting, distances, masks);
        free(distances);
        if (!added) return false;
    }
    return add_shadows(painting, masks);
}

bool fb_masks_create(const fb_painting *painting, int32_t width, int32_t height, fb_masks *masks) {
    const int32_t *margin = painting->margin;
    const fb_image *glyph = painting->glyph;
    if (!fb_image_create(&masks->fill, width, height, 1)) return false;
    fb_image inside = fb_image_get_view(&masks->fill, margin[FB_LEFT], margin[FB_UP], glyph->width, glyph->height);
    fb_copy_mask(glyph, &inside);
    if (painting->layers & FB_PAINT_BACKING && !add_backing(painting, masks)) return false;
    return !(painting->layers & FB_PAINT_GLYPH) || fb_add_relief(painting, masks);
}

void fb_masks_release(fb_masks *masks) {
    free(masks->fill.texels);
    for (size_t i = 0; i < masks->outline_count; i++) free(masks->outlines[i].texels);
    for (size_t i = 0; i < masks->shadow_count; i++) free(masks->shadows[i].mask.texels);
    for (size_t i = 0; i < masks->tint_count; i++) free(masks->tints[i].mask.texels);
}
