/* Converts the locale names that translation files declare to BCP 47 tags. */
#ifndef FB_TRANSLATIONS_LANGUAGE_TAG_H
#define FB_TRANSLATIONS_LANGUAGE_TAG_H

#include "translations/reader.h"

/* Accepts tags and POSIX locale names: "pt-BR", "zh_CN.UTF-8", "sr_RS@latin". For any other name, such as "German" or
 * gettext's placeholder "LANGUAGE", returns false and leaves tag empty. */
bool fb_parse_locale_name(fb_span name, char tag[FB_LANGUAGE_TAG_SIZE]);

/* For a name that may be any word, such as a header: whether it is a locale name with a known language. */
bool fb_is_language_code(fb_span name);

/* How well a catalogue's language serves the requested one: 0 if not at all, and higher for a closer match. */
int fb_score_language_match(const char *requested, const char *available);

#endif
