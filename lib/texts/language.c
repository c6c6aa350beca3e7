/* The atlas's language, where the parameters leave it to the files. */
#include "base/error.h"
#include "params/table.h"
#include "texts/texts.h"

#include <strings.h>

/* False if the file declares none, or one that `language` would reject. */
static bool get_declared_language(const fb_translation *file, char tag[FB_LANGUAGE_SIZE]) {
    json_t *value = json_string(fb_translation_get_language(file));
    bool is_valid = value && fb_kind_language.read(NULL, value, tag, "", NULL) == FB_OK;
    json_decref(value);
    return is_valid;
}

static bool has_primary_subtag(const char *tag, const char *subtag, size_t size) {
    return strcspn(tag, "-") == size && strncasecmp(tag, subtag, size) == 0;
}

/* Two spellings of a language agree, as "de" and "de-DE" do, unless they select different Han forms. */
static bool are_compatible(const char *a, const char *b) {
    return has_primary_subtag(a, b, strcspn(b, "-")) && fb_get_han_region(a) == fb_get_han_region(b);
}

/* The language on which the files agree, or "". English beside another language is taken for the source language. */
static void find_common_language(const fb_translation *const *files, size_t count, char common[FB_LANGUAGE_SIZE]) {
    *common = '\0';
    for (size_t i = 0; i < count; i++) {
        char tag[FB_LANGUAGE_SIZE];
        if (!get_declared_language(files[i], tag) || (*common && are_compatible(common, tag))) continue;
        if (!*common || has_primary_subtag(common, "en", 2)) {
            memcpy(common, tag, sizeof tag);
        } else if (!has_primary_subtag(tag, "en", 2)) {
            *common = '\0';
            return;
        }
    }
}

fb_code fb_infer_language(json_t *root, const fb_translation *const *files, size_t count, const char *given,
                          char language[FB_LANGUAGE_SIZE], fb_error *err) {
    find_common_language(files, count, language);
    /* A project key such as "chs" or "jpn" has the syntax of a tag, but does not select the Han forms. */
    bool is_unspecific = strcspn(given, "-") == 3 && !has_primary_subtag(given, "und", 3) &&
                         fb_get_han_region(given) == FB_HAN_UNKNOWN && fb_get_han_region(language) != FB_HAN_UNKNOWN;
    if (*given && !is_unspecific) memcpy(language, given, strlen(given) + 1);
    if (!*language || json_object_set_new(root, "language", json_string(language)) == 0) return FB_OK;
    return fb_fail_memory(err);
}

bool fb_is_file_in_language(const fb_translation *file, const char *language) {
    char tag[FB_LANGUAGE_SIZE];
    if (!*language) return false;
    if (get_declared_language(file, tag)) return are_compatible(language, tag);
    for (const char *word = file->file_name; *word; word += *word != '\0') {
        size_t size = strcspn(word, "/\\._-");
        if (has_primary_subtag(language, word, size)) return true;
        word += size;
    }
    return false;
}
