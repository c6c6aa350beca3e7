#ifndef FB_EXPORT_ARFONT_H
#define FB_EXPORT_ARFONT_H

#include "base/buffer.h"
#include "fontbake.h"

/* fb_arfont_create, into an empty buffer whose `failed` the caller checks. */
fb_code fb_convert_layout_to_arfont(const char *json, size_t size, const fb_arfont_image *images, size_t image_count,
                                    fb_buffer *out, fb_error *err);

#endif
