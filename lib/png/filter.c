#include "png/filter.h"

#include "base/array.h"

#include <string.h>

/* Compilers make vector code of a loop of this fixed length. */
enum { LANES = 16 };

/* Whichever of the three is nearest to left + up - corner, in a form that needs no more than 8 bits. */
static inline uint8_t predict_paeth(uint8_t left, uint8_t up, uint8_t corner) {
    uint8_t low = FB_MIN(left, up), high = FB_MAX(left, up);
    uint8_t raised = FB_MAX(corner, low), lowered = FB_MIN(corner, high);
    uint8_t over_low = raised - low, under_high = high - lowered;
    uint8_t half_over = over_low >> 1, half_under = under_high >> 1;
    uint8_t prediction = over_low <= half_under ? high : corner;
    return under_high <= half_over ? low : prediction;
}

static void filter_by_paeth(uint8_t *restrict out, const uint8_t *restrict row, const uint8_t *restrict above,
                            size_t size, size_t texel_size) {
    size_t at = 0;
    for (; at < texel_size; at++) out[at] = row[at] - above[at];
    const uint8_t *left = row, *corner = above;
    for (; at + LANES <= size; at += LANES, left += LANES, corner += LANES)
        for (size_t i = 0; i < LANES; i++) out[at + i] = row[at + i] - predict_paeth(left[i], above[at + i], corner[i]);
    for (; at < size; at++) out[at] = row[at] - predict_paeth(*left++, above[at], *corner++);
}

void fb_filter_rows(const fb_image *image, fb_filter filter, size_t first, size_t end, uint8_t *out) {
    size_t size = fb_get_filtered_row_size(image) - 1, texel_size = (size_t)image->channels;
    for (size_t y = first; y < end; y++, out += size) {
        const uint8_t *row = fb_image_get_texel(image, 0, (int32_t)y);
        *out++ = (uint8_t)filter;
        if (filter == FB_FILTER_NONE || y == 0) {
            memcpy(out, row, size);
            /* Under a row of zeros, Paeth's prediction is the texel to the left. */
            for (size_t i = texel_size; filter == FB_FILTER_PAETH && i < size; i++) out[i] -= row[i - texel_size];
        } else if (filter == FB_FILTER_UP) {
            const uint8_t *above = row - image->stride;
            for (size_t i = 0; i < size; i++) out[i] = row[i] - above[i];
        } else {
            filter_by_paeth(out, row, row - image->stride, size, texel_size);
        }
    }
}
