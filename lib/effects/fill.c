#include "effects/fill.h"

#include <math.h>
#include <string.h>

static double get_level_height(fb_level level, const fb_fill_frame *frame) {
    return frame->guides_px[level.guide] + level.above_px * frame->scale;
}

/* Weighted by alpha, as in CSS, so that a clear stop's colour does not show. */
static fb_color blend_colors(fb_color a, fb_color b, double fraction) {
    double weight_a = a.alpha * (1 - fraction), weight_b = b.alpha * fraction, alpha = weight_a + weight_b;
    if (alpha == 0) return a;
    return (fb_color){(uint8_t)((a.red * weight_a + b.red * weight_b) / alpha + 0.5),
                      (uint8_t)((a.green * weight_a + b.green * weight_b) / alpha + 0.5),
                      (uint8_t)((a.blue * weight_a + b.blue * weight_b) / alpha + 0.5), (uint8_t)(alpha + 0.5)};
}

static fb_color get_gradient_color(const fb_fill *fill, const fb_fill_frame *frame, double height_px) {
    const fb_gradient *stops = &fill->gradient;
    double from = get_level_height(fill->from, frame), to = get_level_height(fill->to, frame);
    /* `from` and `to` can coincide at one size, which gives a step. */
    double position = from != to ? (from - height_px) / (from - to) : height_px > from ? -1 : 1;
    size_t next = 0;
    while (next < stops->count && stops->positions[next] <= position) next++;
    if (next == 0 || next == stops->count) return stops->colors[next ? next - 1 : 0];
    double start = stops->positions[next - 1];
    return blend_colors(stops->colors[next - 1], stops->colors[next],
                        (position - start) / (stops->positions[next] - start));
}

/* The tile's row or column under the centre of the texel that is `texels` from the first tile's corner. */
static int32_t wrap_coordinate(int32_t texels, double scale, int32_t period) {
    int32_t index = (int32_t)floor((texels + 0.5) / scale) % period;
    return index < 0 ? index + period : index;
}

static void fill_row_from_tile(const char *id, const fb_fill_frame *frame, int32_t y, int32_t width, fb_color *row) {
    const fb_fill_tile *tile = frame->tiles->items;
    while (strcmp(tile->id, id) != 0) tile++;
    int32_t below_cap = (int32_t)lround(frame->guides_px[FB_GUIDE_CAP]) - frame->top + y;
    int32_t tile_y = wrap_coordinate(below_cap, frame->scale, tile->image.height);
    for (int32_t x = 0; x < width; x++) {
        const uint8_t *texel =
            fb_image_get_texel(&tile->image, wrap_coordinate(frame->left + x, frame->scale, tile->image.width), tile_y);
        row[x] = (fb_color){texel[0], texel[1], texel[2], texel[3]};
    }
}

void fb_fill_row(const fb_fill *fill, const fb_fill_frame *frame, int32_t y, int32_t width, fb_color *row) {
    if (fill->image[0]) {
        fill_row_from_tile(fill->image, frame, y, width, row);
        return;
    }
    fb_color color = fill->gradient.count > 0 ? get_gradient_color(fill, frame, frame->top - y - 0.5) : fill->flat;
    for (int32_t x = 0; x < width; x++) row[x] = color;
}
