/* The diagnostics that name translation files, and so are no part of an atlas. */
#include "diagnostics/diagnostic.h"
#include "diagnostics/record.h"
#include "translations/translation.h"

fb_code fb_translation_describe_warnings(const fb_translation *translation, const char *how_to_shape, char **json,
                                         fb_error *err) {
    json_t *records = fb_warnings_to_json(&translation->warnings);
    char advice[FB_ADVICE_SIZE];
    /* Without the option, fb_params_parse_with shapes the file. */
    if (how_to_shape && translation->has_shape_option &&
        fb_translation_advise_shaping(translation, how_to_shape, advice))
        records = fb_json_push(records,
                               json_pack("{ss ss ss so s{}}", "code", "needs_shaping", "severity", "warning", "message",
                                         advice, "file", fb_json_printable(translation->file_name), "values"));
    return fb_json_finish(records, JSON_COMPACT, json, err);
}

/* Maps each key to the line of its first entry. NULL if memory runs out. */
static json_t *index_lines(const fb_translation *file) {
    json_t *lines = json_object();
    for (size_t entry = fb_translation_count(file); lines && entry-- > 0;)
        lines = fb_json_put(lines, fb_translation_key(file, entry),
                            json_integer((json_int_t)fb_translation_line(file, entry)));
    return lines;
}

/* A form of an ICU message has the id "key[form]", and the line of its key. */
static const json_t *find_line(const json_t *lines, const char *id) {
    for (const char *end = id + strlen(id); end && end > id; end = memrchr(id, '[', (size_t)(end - id))) {
        const json_t *line = json_object_getn(lines, id, (size_t)(end - id));
        if (line || end[-1] != ']') return line;
    }
    return NULL;
}

/* The id without the prefix "name|" that this file gives to clashing ids, or NULL if it has no such prefix. */
static const char *skip_file_prefix(const char *id, const char *path) {
    size_t size = strcspn(id, "|");
    for (const char *name = path; id[size] && name; name = strpbrk(name, "/\\"), name += name != NULL)
        if (strncmp(name, id, size) == 0 && (name[size] == '.' || name[size] == '\0')) return id + size + 1;
    return NULL;
}

static bool locate_item(json_t *item, const fb_translation *file, const json_t *lines) {
    const char *id = json_string_value(json_object_get(item, "id"));
    const char *unprefixed_id = skip_file_prefix(id, file->file_name);
    const json_t *line = find_line(lines, id);
    if (!line && unprefixed_id) line = find_line(lines, unprefixed_id);
    if (!line) return true;
    return json_object_set_new(item, "file", fb_json_printable(file->file_name)) == 0 &&
           (json_integer_value(line) == 0 || json_object_set_new(item, "line", json_copy((json_t *)line)) == 0);
}

static bool locate_in_file(json_t *records, const fb_translation *file) {
    json_t *lines = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(records); i++) {
        json_t *items = json_object_get(json_array_get(records, i), "items");
        for (size_t k = 0; ok && k < json_array_size(items); k++) {
            json_t *item = json_array_get(items, k);
            if (!json_is_string(json_object_get(item, "id")) || json_object_get(item, "file")) continue;
            if (!lines) lines = index_lines(file);
            ok = lines && locate_item(item, file, lines);
        }
    }
    json_decref(lines);
    return ok;
}

fb_code fb_locate_diagnostics(const fb_translation *const *files, size_t file_count, const char *json, size_t size,
                              char **out, fb_error *err) {
    json_t *records = json_loadb(json, size, 0, NULL);
    bool is_valid = json_is_array(records), ok = true;
    for (size_t i = 0; i < json_array_size(records); i++) is_valid &= json_is_object(json_array_get(records, i));
    if (!is_valid) {
        json_decref(records);
        return fb_fail(err, FB_UNREADABLE, "", "expected a JSON array of diagnostics");
    }
    /* Shaped files come first: another file may have the same keys, and contribute only characters. */
    for (size_t i = 0; ok && i < file_count; i++) ok = !files[i]->is_shaped || locate_in_file(records, files[i]);
    for (size_t i = 0; ok && i < file_count; i++) ok = files[i]->is_shaped || locate_in_file(records, files[i]);
    for (size_t i = 0; ok && i < json_array_size(records); i++)
        ok = fb_update_message(json_array_get(records, i), SIZE_MAX);
    if (ok) return fb_json_finish(records, JSON_COMPACT, out, err);
    json_decref(records);
    return fb_fail_memory(err);
}
