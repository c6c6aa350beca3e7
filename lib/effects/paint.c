/* Puts a glyph on its page: as coverage alone, as it is, or with its effects. */
#include "effects/masks.h"

#include <string.h>

void fb_paint_without_effects(bool premultiplied, const fb_image *glyph, const fb_image *target) {

    for (int32_t y = 0; y < glyph->height; y++)
        for (int32_t x = 0; x < glyph->width; x++) {
            const uint8_t *from = fb_image_get_texel(glyph, x, y);
            uint8_t *to = fb_image_get_texel(target, x, y);
            if (from[3] == 0) continue;
            for (int channel = 0; channel < 3; channel++)
                to[channel] = premultiplied ? (uint8_t)((from[channel] * from[3] + 127) / 255) : from[channel];
            to[3] = from[3];
        }
}

/* Whether the clear page already has the right colours. */
static bool needs_only_coverage(const fb_painting *painting) {
    const fb_effects *effects = painting->effects;
    return painting->glyph->channels == 1 && !fb_fill_varies(&effects->color) && effects->color.flat.alpha == 255 &&
           !painting->is_premultiplied && !fb_has_effects(effects);
}

bool fb_paint_glyph(const fb_painting *painting, const fb_image *target) {
    if (target->channels == 1 || needs_only_coverage(painting)) {
        fb_copy_mask(painting->glyph, target);
        return true;
    }
    fb_prefetch_rows(target);
    fb_masks masks = {0};
    bool done =
        fb_masks_create(painting, target->width, target->height, &masks) && fb_mix_masks(painting, &masks, target);
    fb_masks_release(&masks);
    return done;
}
