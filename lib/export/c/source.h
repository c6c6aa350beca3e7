/* What the formats that are C source share: identifiers and byte arrays. */
#ifndef FB_EXPORT_C_SOURCE_H
#define FB_EXPORT_C_SOURCE_H

#include "base/buffer.h"

/* A byte's literal includes its comma: "0," to "255,". */
enum { FB_C_MIN_LITERAL_LENGTH = 2 };

/* Converts a file stem to an identifier of the same length. */
void fb_c_format_identifier(const char *text, bool is_uppercase, char *identifier);

/* Appends lines of decimal literals: string literals are limited in length, and hex is longer. */
void fb_c_append_bytes(const uint8_t *bytes, size_t size, fb_buffer *out);

/* The length of the text that fb_c_append_bytes appends. */
size_t fb_c_measure_bytes(const uint8_t *bytes, size_t size);

#endif
