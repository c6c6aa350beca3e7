/* PNG's row filters, which leave each byte's difference from a prediction. */
#ifndef FB_PNG_FILTER_H
#define FB_PNG_FILTER_H

#include "base/image.h"

/* The values are PNG's. */
typedef enum fb_filter { FB_FILTER_NONE = 0, FB_FILTER_UP = 2, FB_FILTER_PAETH = 4 } fb_filter;

/* Bytes of a filtered row: the filter's number, then the differences. */
static inline size_t fb_get_filtered_row_size(const fb_image *image) {
    return 1 + (size_t)image->width * (size_t)image->channels;
}

/* Writes the rows from first up to end, one after another. */
void fb_filter_rows(const fb_image *image, fb_filter filter, size_t first, size_t end, uint8_t *out);

#endif
