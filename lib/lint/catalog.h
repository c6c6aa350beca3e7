/* A translation file in one language, with its entries indexed and grouped into messages. */
#ifndef FB_LINT_CATALOG_H
#define FB_LINT_CATALOG_H

#include "translations/translation.h"

/* The entries that are forms of one text: "days[one]" and "days[other]". */
typedef struct fb_catalog_message {
    uint32_t first_entry, last_entry; /* Linked by next_entries. */
    uint32_t id_size;                 /* Its id is this many bytes of each entry's key. */
    bool is_translated;               /* Set by the check, in a source catalogue. */
} fb_catalog_message;

typedef struct fb_catalog {
    const fb_translation *file, *view; /* As it was read, and with one entry for each choice of an ICU message. */
    fb_translation *owned_view;
    FB_ARRAY(fb_catalog_message) messages;
    uint32_t *next_entries; /* For each entry of the view, the next one of its message, or 0. */
    uint32_t *slots;        /* A hash table by id: one more than a message's index, or 0. */
    size_t slot_count;
} fb_catalog;

/* Release the catalogue even if this fails. */
fb_code fb_catalog_init(fb_catalog *catalog, const fb_translation *file, const char *language, fb_error *err);
void fb_catalog_release(fb_catalog *catalog);

/* Returns NULL if there is no such message. */
fb_catalog_message *fb_catalog_find(const fb_catalog *catalog, const char *id, size_t size);

/* NOLINTBEGIN(bugprone-macro-parentheses): `entry` is a declarator. */
#define FB_FOR_EACH_FORM(entry, catalog, message)                                                                      \
    for (uint32_t entry = (message)->first_entry, has_entry = true; has_entry;                                         \
         entry = (catalog)->next_entries[entry], has_entry = entry > 0)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
