/* The backslash escapes that tables and XML files carry for the game to decode. */
#ifndef FB_TRANSLATIONS_BACKSLASHES_H
#define FB_TRANSLATIONS_BACKSLASHES_H

#include "translations/reader.h"

/* The UTF-16 unit of the \uXXXX at an offset, or -1. */
long fb_parse_utf16_escape(fb_span text, size_t at);

/* If text starts with \uXXXX, or with two that are a surrogate pair, appends the character and returns the escape's
 * length. Otherwise, as for half a pair, returns 0. */
size_t fb_append_unicode_escape(fb_buffer *out, fb_span text);

/* Appends text with \n, \r, \t, \\, \", \' and \uXXXX decoded. Any other backslash is text, as in "C:\Games". */
void fb_append_unescaped(fb_buffer *out, fb_span text);

#endif
