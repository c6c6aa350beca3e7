/* Helpers that the files of this directory share. */
#ifndef FB_UNICODE_ICU_H
#define FB_UNICODE_ICU_H

#include "unicode/unicode.h"

#include <unicode/uloc.h>

/* Call it before any ICU function that reads data. */
void fb_initialize_icu(void);

/* Writes the ICU locale ID of `language`, without keywords, or "" if it is invalid. It initialises ICU. */
void fb_get_locale_id(const char *language, char locale[ULOC_FULLNAME_CAPACITY]);

/* Appends UTF-16 text to *out as UTF-8. */
void fb_append_utf16(fb_buffer *out, const UChar *text, int32_t length);

#endif
