/* The `catalogs` parameter: the structure of gettext files, whose texts are in `strings` or `messages`. */
#ifndef FB_PARAMS_CATALOGS_H
#define FB_PARAMS_CATALOGS_H

#include "base/buffer.h"
#include "base/json.h"
#include "translations/gettext/plural_forms.h"

#define FB_CATALOG_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_-"
enum { FB_MAX_CATALOGS = 1024, FB_MAX_CATALOG_NAME_BYTES = 32 };

/* It borrows from the JSON. All but `id` may be NULL. */
typedef struct fb_catalog_entry {
    const char *id, *context, *plural, *prefix;
    const char *icu_message; /* The translation, if it has ICU choices. Its variants are the texts "id[selector]". */
} fb_catalog_entry;

fb_catalog_entry fb_get_catalog_entry(const json_t *entry);

/* The catalogue's Plural-Forms, or gettext's default. */
const char *fb_get_catalog_plural_forms(const json_t *catalog);

/* Sets *id to "prefix context|id[form]", which has "[form]" only for a plural entry and a form of 0 or more. Returns
 * it as a string, which is empty if id->failed. */
const char *fb_format_catalog_id(fb_catalog_entry entry, int form, fb_buffer *id);

#endif
