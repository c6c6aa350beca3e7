#include "field/middle.h"

void fb_field_move_middle(const fb_image *field, double range_px, double middle_px) {
    if (middle_px == 0) return;
    uint8_t moved[256];
    for (int value = 0; value < 256; value++) {
        double distance_px = (value - 127.5) / 255 * fb_get_range_to_draw(range_px, middle_px);
        moved[value] = (uint8_t)fmin(fmax((distance_px - middle_px) / range_px * 255 + 128, 0), 255);
    }
    for (int32_t y = 0; y < field->height; y++) {
        uint8_t *row = fb_image_get_texel(field, 0, y);
        for (int32_t i = 0; i < field->width * field->channels; i++) row[i] = moved[row[i]];
    }
}
