/* PNG files as images. */
#ifndef FB_PNG_READER_H
#define FB_PNG_READER_H

#include "base/image.h"
#include "fontbake.h"

/* Texels. The largest image takes 64 MiB. */
enum { FB_MAX_IMAGE_SIDE = 4096 };

/* Decodes a PNG of any colour type and depth into straight RGBA; release it with free(image->texels). Values are taken
 * as they stand: gamma and colour profiles are not applied. Errors are located at the JSON pointer `at`. */
fb_code fb_read_png(const void *data, size_t size, const char *at, fb_image *image, fb_error *err);

/* The size alone, from the header. It fails as fb_read_png does for a file that is no PNG, or too large. */
fb_code fb_measure_png(const void *data, size_t size, const char *at, int32_t *width, int32_t *height, fb_error *err);

#endif
