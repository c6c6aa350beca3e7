/* Disambiguates the ids that have different texts in different files to shape. */
#ifndef FB_TRANSLATIONS_ID_PREFIXES_H
#define FB_TRANSLATIONS_ID_PREFIXES_H

#include "fontbake.h"

#include <string.h>

#include <jansson.h>

typedef struct fb_id_prefixes {
    const fb_translation *const *files;
    json_t *clashing_ids;  /* A set of ids, each without its "[form]" suffixes. */
    json_t *file_prefixes; /* One string for each file. */
} fb_id_prefixes;

/* Ignores the files that are not shaped. *out borrows files; release it with fb_id_prefixes_free, also on failure. */
fb_code fb_find_id_prefixes(const fb_translation *const *files, size_t file_count, fb_id_prefixes *out, fb_error *err);
void fb_id_prefixes_free(fb_id_prefixes *prefixes);

/* "Map|" for an entry of Map.ar.resx whose id clashes, and "" for any other. All forms of a message get one result. */
const char *fb_get_id_prefix(const fb_id_prefixes *prefixes, size_t file_index, size_t entry);

/* The size of a key without its trailing "[form]" suffixes. */
static inline size_t fb_get_message_id_size(const char *key) {
    size_t size = strlen(key);
    for (const char *bracket; size > 0 && key[size - 1] == ']' && (bracket = memrchr(key, '[', size));)
        size = (size_t)(bracket - key);
    return size ? size : strlen(key);
}

#endif
