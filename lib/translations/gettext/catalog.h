/* What PO and MO files share. */
#ifndef FB_TRANSLATIONS_GETTEXT_H
#define FB_TRANSLATIONS_GETTEXT_H

#include "translations/reader.h"

enum { FB_CHARSET_NAME_SIZE = 64 };

/* Returns name, filled with the charset that a header's text states, or NULL if that is UTF-8 or it states none. */
const char *fb_gettext_parse_charset(const char *header, char name[FB_CHARSET_NAME_SIZE]);

/* Stores a catalogue's decoded header, with its Language and Plural-Forms. Only the first header counts. */
fb_code fb_gettext_set_header(fb_parser_context *context, fb_span header);

/* Records the structure of a message's key, "context|msgid", in which the msgid starts at id_offset. plural.data is
 * NULL for a message without msgid_plural. */
fb_code fb_gettext_add_id(fb_parser_context *context, fb_span key, size_t id_offset, fb_span plural);

typedef struct fb_gettext_id {
    const char *key, *plural; /* plural is NULL if the message has none. */
    size_t id_offset;
} fb_gettext_id;

/* Iterates over those records. Start with *cursor equal to 0. False after the last. */
bool fb_gettext_get_next_id(const fb_translation *translation, size_t *cursor, fb_gettext_id *out);

#endif
