/* Finds the plural forms that a message lacks. */
#ifndef FB_LINT_PLURALS_H
#define FB_LINT_PLURALS_H

#include "lint/catalog.h"
#include "unicode/unicode.h"

typedef struct fb_plural_rules {
    fb_plural_category categories[2][FB_MAX_PLURAL_CATEGORIES]; /* By fb_plural_type. */
    size_t category_counts[2];
    size_t gettext_form_count; /* 0 unless the file is a gettext catalogue. */
} fb_plural_rules;

void fb_plural_rules_init(fb_plural_rules *rules, const fb_translation *file, const char *language);

/* Returns a bit for each CLDR category that the message has a form for. */
unsigned fb_get_plural_mask(const fb_catalog *catalog, const fb_catalog_message *message);

/* Appends the names of the missing forms to *names, with commas between them. source_mask is the source message's
 * fb_get_plural_mask, or 0. */
void fb_list_missing_forms(const fb_plural_rules *rules, const fb_catalog *catalog, const fb_catalog_message *message,
                           unsigned source_mask, fb_buffer *names);

#endif
