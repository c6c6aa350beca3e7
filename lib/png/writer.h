/* Images as PNG files. */
#ifndef FB_PNG_WRITER_H
#define FB_PNG_WRITER_H

#include "base/buffer.h"
#include "base/image.h"
#include "fontbake.h"

/* The bytes do not depend on threads. */
fb_code fb_write_png(const fb_image *image, unsigned threads, fb_buffer *out, fb_error *err);

typedef struct fb_png_options {
    unsigned threads;
    bool patchable; /* Thinner strips. Rows that are as they were, in an image of the same width, keep their bytes. */
    bool as_alpha;  /* The image has one channel, which becomes the alpha of white RGBA texels. */
} fb_png_options;

fb_code fb_write_png_with_options(const fb_image *image, fb_png_options options, fb_buffer *out, fb_error *err);

/* A smaller file, on one thread and in several times the time; thorough, which small images always are, takes ten
 * times that again for a little more. An RGBA image may be stored with a palette, from which decoders give the same
 * texels. */
fb_code fb_write_smallest_png(const fb_image *image, bool thorough, fb_buffer *out, fb_error *err);

/* Of the libdeflate that decides those bytes. It cannot be asked, so this is the one built against. */
const char *fb_png_get_compressor_version(void);

/* Of the libpng that is loaded. */
const char *fb_png_get_library_version(void);

#endif
