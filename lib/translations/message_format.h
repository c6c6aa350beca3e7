/* Messages that choose among texts in ICU's syntax, as ARB's do: "{n, plural, one{A day} other{# days}}". */
#ifndef FB_TRANSLATIONS_CHOICES_H
#define FB_TRANSLATIONS_CHOICES_H

#include "translations/reader.h"

/* Adds an entry for each whole text that the message can give, with a "[selector]" after the key for each choice made.
 * A message without choices is added as it is. *key is scratch space, and is left as it came. */
fb_code fb_add_message_variants(fb_parser_context *context, fb_buffer *key, const char *message, size_t line);

/* The reverse: appends the message and a NUL, with each innermost branch replaced by the whole text that `variants` has
 * for that branch's key. False if the message is malformed, a variant is absent, or memory runs out. */
bool fb_rebuild_message(const char *message, const char *id, const json_t *variants, fb_buffer *out);

#endif
