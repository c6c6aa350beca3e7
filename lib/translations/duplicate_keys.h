/* For formats in which the game shows the last value of a repeated name. The others still add their characters. */
#ifndef FB_TRANSLATIONS_REPEATS_H
#define FB_TRANSLATIONS_REPEATS_H

#include "base/array.h"
#include "translations/reader.h"

typedef struct fb_named_value {
    const char *name; /* Set once the buffer `names` is final. */
    uint32_t name_size, first_entry, end_entry;
} fb_named_value;

/* The values of one object or file. Zero-initialise it. */
typedef struct fb_duplicate_keys {
    FB_ARRAY(fb_named_value) values;
    fb_buffer names;
} fb_duplicate_keys;

/* The entries that are added from here on belong to this name. */
fb_code fb_duplicate_keys_begin_value(fb_duplicate_keys *duplicates, const fb_parser_context *context, fb_span name);

/* Marks the entries of each value that a later one replaces as is_charset_only, and releases repeats. */
void fb_duplicate_keys_finish(fb_duplicate_keys *duplicates, fb_parser_context *context);

/* The same for a complete file, by the entries' keys. An entry with is_default_value replaces none. */
fb_code fb_mark_overridden_entries(fb_parser_context *context);

#endif
