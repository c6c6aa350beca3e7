#ifndef FB_EXPORT_N64_TEXELS_H
#define FB_EXPORT_N64_TEXELS_H

#include "base/buffer.h"
#include "params/params.h"

/* Appends a page in the console's format that params name: rows from the top, each padded to 8 bytes. */
void fb_append_n64_texels(const fb_params *params, const fb_image *page, fb_buffer *out);

#endif
