/* How translation files join the parameters: the steps of fb_params_parse_with. */
#ifndef FB_TEXTS_TEXTS_H
#define FB_TEXTS_TEXTS_H

#include "base/json.h"
#include "markup/member_tags.h"
#include "params/params.h"
#include "translations/translation.h"

typedef enum fb_text_role {
    FB_TEXT_CHARACTERS, /* Its entries are not used. */
    FB_TEXT_STRINGS,
    FB_TEXT_MESSAGES,
    FB_TEXT_FALLBACK /* Its entries are messages where no other file has the id: a template, or another language. */
} fb_text_role;

typedef struct fb_text_input {
    const fb_translation *file; /* As the caller read it. */
    const fb_translation *view; /* In the atlas's language; unless the role is FB_TEXT_CHARACTERS, as if shaped. */
    fb_translation *derived;    /* Owns `view` if that is not `file`. */
    fb_text_role role;
    json_t *prefixes; /* For each key that the file has added to strings or messages: its id's prefix, or "". */
} fb_text_input;

/* language.c */

/* Sets root's "language" from the files, unless `given`, its canonical value, takes precedence. Writes the result. */
fb_code fb_infer_language(json_t *root, const fb_translation *const *files, size_t count, const char *given,
                          char language[FB_LANGUAGE_SIZE], fb_error *err);
/* Whether the file declares this language, or else has it in its path, as loc/de/menu.json and Menu.de.resx do. */
bool fb_is_file_in_language(const fb_translation *file, const char *language);

/* entries.c. Fills root's "strings" and "messages", and each input's `prefixes`. */
fb_code fb_add_text_entries(json_t *root, const fb_family *family, fb_text_input *inputs, size_t count, fb_error *err);

/* catalogs.c. Fills root's "catalogs", after fb_add_text_entries. */
fb_code fb_add_text_catalogs(json_t *root, const fb_text_input *inputs, size_t count, fb_error *err);

/* The member of root, which is set to `empty` if absent. Takes `empty`. NULL when memory runs out. */
static inline json_t *fb_get_or_add_member(json_t *root, const char *name, json_t *empty) {
    if (json_object_get(root, name))
        json_decref(empty);
    else
        json_object_set_new(root, name, empty);
    return json_object_get(root, name);
}

#endif
