/* The parts of the `c` format. */
#ifndef FB_EXPORT_C_HEADER_H
#define FB_EXPORT_C_HEADER_H

#include "atlas_data/atlas_data.h"
#include "base/buffer.h"

/* The types and functions that every header starts with, guarded so that any number can be included together. */
extern const char fb_c_prelude[];

/* Bytes in a row of a page as the header holds it. */
int32_t fb_c_get_row_bytes(const fb_params *params, int32_t width);

/* Defines the union fontbake_texels_CHECKSUM, whose member `bytes` holds every page. It is named and guarded by its
 * content, so the headers of one bake's sizes share it. Fails, before writing, if the file would pass its limit. */
fb_code fb_c_write_texels(const fb_baked_font *font, fb_buffer *out, uint32_t *checksum, fb_error *err);

#endif
