/* From the encoding that a file or its user names to UTF-8. Nothing is guessed. */
#ifndef FB_TRANSLATIONS_ENCODING_H
#define FB_TRANSLATIONS_ENCODING_H

#include "translations/reader.h"
#include "unicode/unicode.h"

/* Fails if no converter has this name. */
fb_code fb_check_encoding_name(const fb_parser_context *context, const char *encoding);

/* Appends bytes to *out as UTF-8, up to the first invalid sequence; false if there is one. */
bool fb_append_decoded(const char *encoding, fb_span bytes, fb_buffer *out);

bool fb_is_utf8_name(const char *encoding);
bool fb_span_is_ascii(fb_span text);

/* The error for non-ASCII text that is valid UTF-8 in a file that declares another encoding. */
fb_code fb_report_encoding_mismatch(const fb_parser_context *context, const char *declared);

#endif
