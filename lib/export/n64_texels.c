#include "export/n64_texels.h"

static uint32_t quantize_channel(uint32_t value, int bits) { return (value * ((1U << bits) - 1) + 127) / 255; }

/* When alpha is rounded to 0 or 1, a premultiplied colour must be rescaled, or edges darken and transparent texels
 * glow. */
static fb_color threshold_alpha(const uint8_t *texel, fb_alpha mode) {
    uint8_t alpha = texel[3];
    if (mode == FB_ALPHA_STRAIGHT) return (fb_color){texel[0], texel[1], texel[2], alpha >> 7};
    if (alpha < 128) return (fb_color){0};
    uint8_t rgb[3];
    for (int i = 0; i < 3; i++) rgb[i] = (uint8_t)FB_MIN((texel[i] * 255 + alpha / 2) / alpha, 255);
    return (fb_color){rgb[0], rgb[1], rgb[2], 1};
}

/* The intensity formats take a field's one channel or a bitmap's alpha. The others' pages are RGBA. */
static uint32_t encode_texel(const fb_params *params, const uint8_t *texel, int32_t channels) {
    fb_color thresholded;
    switch (params->resolved.pixels) {
    case FB_PIXELS_I4: return quantize_channel(texel[channels - 1], 4);
    case FB_PIXELS_I8: return texel[channels - 1];
    case FB_PIXELS_IA4:
        thresholded = threshold_alpha(texel, params->atlas.alpha);
        return quantize_channel(thresholded.red, 3) << 1 | thresholded.alpha;
    case FB_PIXELS_IA8: return quantize_channel(texel[0], 4) << 4 | quantize_channel(texel[3], 4);
    case FB_PIXELS_IA16: return (uint32_t)texel[0] << 8 | texel[3];
    case FB_PIXELS_RGBA16:
        thresholded = threshold_alpha(texel, params->atlas.alpha);
        return quantize_channel(thresholded.red, 5) << 11 | quantize_channel(thresholded.green, 5) << 6 |
               quantize_channel(thresholded.blue, 5) << 1 | thresholded.alpha;
    default: return (uint32_t)texel[0] << 24 | (uint32_t)texel[1] << 16 | (uint32_t)texel[2] << 8 | texel[3];
    }
}

void fb_append_n64_texels(const fb_params *params, const fb_image *page, fb_buffer *out) {
    int32_t bytes = fb_get_n64_texel_bits(params->resolved.pixels) / 8; /* 0 for half a byte. */
    size_t row_bytes = (size_t)fb_get_n64_row_bytes(params->resolved.pixels, page->width);
    for (int32_t y = 0; y < page->height; y++) {
        uint8_t *row = fb_buffer_extend(out, row_bytes);
        if (!row) return;
        memset(row, 0, row_bytes);
        for (int32_t x = 0; x < page->width; x++) {
            uint32_t value = encode_texel(params, fb_image_get_texel(page, x, y), page->channels);
            if (bytes == 0) row[x / 2] |= (uint8_t)(x % 2 ? value : value << 4);
            for (int32_t i = 0; i < bytes; i++) row[x * bytes + i] = (uint8_t)(value >> 8 * (bytes - 1 - i));
        }
    }
}
