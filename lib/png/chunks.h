/* The framing of a PNG file. There is no colour-space chunk, as coverage and distances are linear data. Each function
 * sets out->failed if memory runs out. */
#ifndef FB_PNG_CHUNKS_H
#define FB_PNG_CHUNKS_H

#include "base/buffer.h"
#include "base/image.h"

/* The signature and IHDR, for the image's own channels, or if index_bits is not 0 for indices into a palette. */
void fb_png_write_header(const fb_image *image, int index_bits, fb_buffer *out);

void fb_png_write_chunk(const char type[4], const void *data, size_t size, fb_buffer *out);

/* Bytes of a file beside its chunks' data, if it has IHDR, IEND and this many more. */
static inline size_t fb_png_get_framing_size(size_t chunks) { return 8 + 13 + 12 * (2 + chunks); }

#endif
