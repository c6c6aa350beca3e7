/* The value of gettext's Plural-Forms header, as in "nplurals=2; plural=(n != 1);". */
#ifndef FB_TRANSLATIONS_PLURAL_FORMS_H
#define FB_TRANSLATIONS_PLURAL_FORMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What gettext uses for a catalogue without the header. */
#define FB_DEFAULT_PLURAL_FORMS "nplurals=2; plural=(n != 1);"

enum { FB_MAX_PLURAL_FORMS = 100, FB_MAX_PLURAL_TOKENS = 512 };

typedef struct fb_plural_token {
    const char *symbol; /* "n", "!", "?" or a binary operator of C; NULL for a number. */
    uint32_t number;
} fb_plural_token;

typedef struct fb_plural_forms {
    size_t form_count, token_count;
    fb_plural_token tokens[FB_MAX_PLURAL_TOKENS]; /* The expression in postfix order. */
} fb_plural_forms;

/* False if text is not valid, or passes one of the limits above. */
bool fb_parse_plural_forms(const char *text, fb_plural_forms *out);

/* The index of the form that n = 1 selects and no larger n does, or SIZE_MAX if there is none. */
size_t fb_find_singular_form(const fb_plural_forms *rule);

#endif
