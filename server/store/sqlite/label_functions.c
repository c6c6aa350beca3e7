/* The SQL functions that build labels and search text, and match searches. */
#include "store/sqlite/labels.h"
#include "store/sqlite/style_name.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/unorm2.h>

static json_t *parse_json(sqlite3_value *value) {
    const char *text = (const char *)sqlite3_value_text(value);
    return text ? json_loads(text, 0, NULL) : NULL;
}

/* In the format of a manifest's sizes. size is the parameter: a number, a list of them, or a word. */
static json_t *list_sizes(json_t *size) {
    if (!json_is_array(size)) return json_pack("[{sO}]", "size", size);
    json_t *sizes = json_array();
    for (size_t i = 0; i < json_array_size(size); i++)
        json_array_append_new(sizes, json_pack("{sO}", "size", json_array_get(size, i)));
    return sizes;
}

/* label(params, description, file_name). params is [font, face, variation, name, type, size], with null for those
 * that canonical parameters leave out since they are the defaults. Returns NULL if it is malformed. */
static void sql_label(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    json_t *selected_params = parse_json(values[0]), *description = parse_json(values[1]);
    json_t *defaults = json_pack("[n i n s s i]", 0, "atlas", "bitmap", 32);
    for (size_t i = 0; i < json_array_size(selected_params); i++)
        if (json_is_null(json_array_get(selected_params, i)))
            json_array_set(selected_params, i, json_array_get(defaults, i));
    json_t *id = NULL, *variation = NULL, *name = NULL, *type = NULL, *size = NULL, *result = NULL;
    int index = 0;
    if (json_unpack(selected_params, "[o i o o o o]", &id, &index, &variation, &name, &type, &size) == 0 &&
        json_is_string(id)) {
        const json_t *face = json_array_get(json_object_get(description, "faces"), (size_t)index);
        json_t *style = face ? fbd_get_style_name(face, json_is_null(variation) ? NULL : variation) : NULL;
        result = json_pack("{sO sO so s{sO ss? si sO? so? sO}}", "name", name, "type", type, "sizes", list_sizes(size),
                           "font", "id", id, "file_name", sqlite3_value_text(values[2]), "face", index, "family",
                           json_object_get(face, "family"), "style", style, "variation", variation);
    }
    sqlite3_result_text(context, json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(15)), -1, free);
    json_decref(result);
    json_decref(defaults);
    json_decref(description);
    json_decref(selected_params);
}

/* fold(text): case folding and NFKC normalisation, so that a decomposed file name from macOS, or full-width text,
 * matches a typed search. */
static void sql_fold(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    const UChar *text = sqlite3_value_text16(values[0]);
    int32_t length = sqlite3_value_bytes16(values[0]) / (int)sizeof *text;
    UErrorCode status = U_ZERO_ERROR;
    const UNormalizer2 *normalizer = unorm2_getNFKCCasefoldInstance(&status);
    int32_t folded_length = unorm2_normalize(normalizer, text, length, NULL, 0, &status);
    UChar *folded = normalizer ? calloc((size_t)folded_length + 1, sizeof *folded) : NULL;
    if (!folded) {
        sqlite3_result_error_nomem(context);
        return;
    }
    status = U_ZERO_ERROR;
    unorm2_normalize(normalizer, text, length, folded, folded_length, &status);
    sqlite3_result_text16(context, folded, folded_length * (int)sizeof *folded, free);
}

/* Whether the presence in values[0] of any space-separated word of values[1] equals expected_presence. */
static bool find_word(sqlite3_value **values, bool expected_presence) {
    const char *words = sqlite3_value_blob(values[0]), *search = (const char *)sqlite3_value_text(values[1]);
    size_t size = (size_t)sqlite3_value_bytes(values[0]);
    while (search && *search) {
        size_t length = strcspn(search, " ");
        if (length && (words && memmem(words, size, search, length)) == expected_presence) return true;
        search += length ? length : 1;
    }
    return false;
}

/* sql_has_words(words, search): whether each word of search is a substring of words. */
static void sql_has_words(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    sqlite3_result_int(context, !find_word(values, false));
}

/* sql_has_any_word(words, search): whether any word of search is. */
static void sql_has_any_word(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    sqlite3_result_int(context, find_word(values, true));
}

int fbd_db_define_label_functions(sqlite3 *handle) {
    static const struct {
        const char *name;
        int argument_count;
        void (*call)(sqlite3_context *, int, sqlite3_value **);
    } functions[] = {{"label", 3, sql_label},
                     {"fold", 1, sql_fold},
                     {"has_words", 2, sql_has_words},
                     {"has_any_word", 2, sql_has_any_word}};
    int result = SQLITE_OK;
    for (size_t i = 0; result == SQLITE_OK && i < sizeof functions / sizeof *functions; i++)
        result = sqlite3_create_function(handle, functions[i].name, functions[i].argument_count,
                                         SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, functions[i].call, NULL, NULL);
    return result;
}
