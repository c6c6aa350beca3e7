/* A translation file once it is read. */
#ifndef FB_TRANSLATIONS_TRANSLATION_H
#define FB_TRANSLATIONS_TRANSLATION_H

#include "base/buffer.h"
#include "diagnostics/warnings.h"
#include "translations/reader.h"

typedef struct fb_stored_entry {
    uint32_t key, text; /* Offsets into the strings. */
    uint32_t source;    /* One more than the offset of the source-language text, or 0. */
    uint32_t line;
    bool is_charset_only, is_default_value, is_untranslated; /* As in fb_parser_context. */
    uint32_t scope;                                          /* As in fb_parser_context. */
    float box_width;                                         /* As in fb_parser_context. */
} fb_stored_entry;

typedef struct fb_first_use {
    uint32_t codepoint, entry;
} fb_first_use;

struct fb_translation {
    char *file_name;
    fb_buffer strings; /* Keys and texts, each with its NUL. */
    FB_ARRAY(fb_stored_entry) entries;
    FB_ARRAY(fb_first_use) characters; /* Each one that is no layout control, in ascending order. */
    fb_warnings warnings;
    bool is_shaped; /* Its entries become strings, and add nothing to the charset. */
    bool has_width_column;
    bool has_shape_option; /* Without it, fb_params_parse_with decides whether to shape. */
    fb_buffer gettext_ids; /* See fb_gettext_add_id. */
    json_t *icu_messages;  /* Of a shaped file, or NULL: {key: [text with ICU choices, its first variant's key]}. */
    char language[FB_LANGUAGE_TAG_SIZE];
    bool has_conflicting_languages, has_selectable_languages;
    char *gettext_header, *plural_forms; /* NULL if the file has none. */
    size_t input_size;
    fb_buffer input;         /* The file's bytes, if its format has keeps_bytes. */
    char *column, *encoding; /* The options, or NULL. */
};

/* The BCP 47 tag that the file declares for its texts, or NULL. Its subtags are not validated. */
const char *fb_translation_get_language(const fb_translation *translation);
/* An entry's text in the source language, such as its msgid, or NULL. */
const char *fb_translation_get_source(const fb_translation *translation, size_t entry);
/* The value of gettext's Plural-Forms header, as in "nplurals=2; plural=(n != 1);", or NULL. */
const char *fb_translation_get_plural_forms(const fb_translation *translation);
/* Whether the file holds several languages, of which fb_translation_derive selects one. */
bool fb_translation_has_languages(const fb_translation *translation);

/* Makes a copy that is as if read with the option `shape` equal to is_shaped. language is the atlas's, or NULL. A copy
 * of a shaped file keeps one entry for each choice of an ICU message. A shaped copy of an unshaped file omits texts
 * without an id, whose characters the original supplies. Release *out with fb_translation_destroy. */
fb_code fb_translation_derive(const fb_translation *translation, const char *language, bool is_shaped,
                              fb_translation **out, fb_error *err);

/* The longest suffix of file_name that fits in a message. */
const char *fb_truncate_file_name(const char *file_name);

#endif
