/* What the formats with fixed records share: glyphs' codes, range checks and byte order. */
#ifndef FB_EXPORT_RECORD_H
#define FB_EXPORT_RECORD_H

#include "atlas_data/atlas_data.h"
#include "base/buffer.h"

/* A value, and the range of the record field that must store it. */
typedef struct fb_record_field {
    const char *name;
    double value; /* Rounded to nearest before it is compared. */
    int32_t min, max;
    const char *pointer, *suggestion; /* For the error: the parameter to change, and how. */
} fb_record_field;

/* Fails with FB_LIMIT at the first value that is out of range. owner is the fields' glyph, or NULL for the font. */
fb_code fb_check_record_fields(const fb_baked_font *font, const fb_strike *strike, fb_format format,
                               const fb_character *owner, const fb_record_field *fields, size_t count, fb_error *err);

/* The code point. A glyph without one has -1 - (its index + 65536 x its font), so the missing-glyph box is -1. */
int32_t fb_get_record_code(const fb_baked_font *font, fb_character record);

/* Append the low `size` (1 to 4) bytes of value. */
void fb_put_little_endian(fb_buffer *out, int64_t value, int size);
void fb_put_big_endian(fb_buffer *out, int64_t value, int size);

#endif
