/* Adds the structure of PO and MO files to the JSON of `catalogs`. */
#include "params/catalogs.h"

#include "diagnostics/diagnostic.h"
#include "texts/texts.h"
#include "translations/gettext/catalog.h"

#include <stdio.h>
#include <stdlib.h>

/* The prefix of the message's ids, or NULL if the file has not added the message. */
static const char *find_prefix(const fb_text_input *input, fb_gettext_id id, fb_buffer *key) {
    fb_catalog_entry entry = {.id = id.key, .plural = id.plural};
    return json_string_value(json_object_get(input->prefixes, fb_format_catalog_id(entry, 0, key)));
}

static json_t *write_entry(fb_gettext_id id, const char *prefix, const json_t *icu_message) {
    if (id.id_offset == 0 && !id.plural && !*prefix && !icu_message) return json_string(id.key);
    json_t *entry = json_pack("{ss ss* ss* ss*}", "id", id.key + id.id_offset, "plural", id.plural, "prefix",
                              *prefix ? prefix : NULL, "icu_message", json_string_value(icu_message));
    return id.id_offset ? fb_json_put(entry, "context", json_stringn(id.key, id.id_offset - 1)) : entry;
}

/* Of a file that is not shaped, only the entries whose lookup needs the catalogue. NULL when memory runs out. */
static json_t *list_entries(const fb_text_input *input, bool *has_plurals) {
    json_t *entries = json_array();
    fb_buffer key = {0};
    fb_gettext_id id;
    for (size_t cursor = 0; fb_gettext_get_next_id(input->file, &cursor, &id);) {
        const json_t *icu = json_object_get(input->view->icu_messages, id.key);
        const char *prefix =
            find_prefix(input, icu ? (fb_gettext_id){.key = json_string_value(json_array_get(icu, 1))} : id, &key);
        if (!prefix || (input->role != FB_TEXT_STRINGS && !id.plural && !*prefix)) continue;
        *has_plurals |= id.plural != NULL;
        entries = fb_json_push(entries, write_entry(id, prefix, json_array_get(icu, 0)));
    }
    free(key.data);
    return key.failed ? fb_json_push(entries, NULL) : entries;
}

static bool has_name(const json_t *catalogs, const char *name) {
    for (size_t i = 0; i < json_array_size(catalogs); i++) {
        const char *other = json_string_value(json_object_get(json_array_get(catalogs, i), "name"));
        if (other && strcmp(other, name) == 0) return true;
    }
    return false;
}

/* The file's base name up to its first dot, in lower case, with the catalogue's number if that is not unique. */
static json_t *make_name(const json_t *catalogs, const char *path) {
    enum { MAX_STEM_BYTES = 24 };
    char name[FB_MAX_CATALOG_NAME_BYTES + 1] = "";
    size_t size = 0;
    for (const char *rest = NULL; (rest = strpbrk(path, "/\\"));) path = rest + 1;
    for (; *path && *path != '.' && size < MAX_STEM_BYTES; path++) {
        char character = (char)(*path >= 'A' && *path <= 'Z' ? *path - 'A' + 'a' : *path);
        if (strchr(FB_CATALOG_NAME_CHARACTERS, character)) name[size++] = character;
    }
    for (unsigned number = 2; !*name || has_name(catalogs, name); number++)
        snprintf(name + size, sizeof name - size, "-%u", number);
    return json_string(name);
}

static fb_code add_catalog(json_t *catalogs, const fb_text_input *input, bool is_named, fb_error *err) {
    bool has_plurals = false;
    json_t *entries = list_entries(input, &has_plurals);
    if (!entries) return fb_fail_memory(err);
    const char *header = fb_translation_get_plural_forms(input->file);
    fb_plural_forms forms;
    bool is_valid = header && fb_parse_plural_forms(header, &forms);
    if (json_array_size(entries) == 0 || (header && !is_valid && has_plurals)) {
        json_decref(entries);
        if (!has_plurals) return FB_OK;
        return fb_report_error(
            err, FB_UNREADABLE,
            (fb_diagnostic){.code = "invalid_plural_forms",
                            .file = input->file->file_name,
                            .message = "the header Plural-Forms is \"{plural_forms}\"; expected a rule such as "
                                       "\"" FB_DEFAULT_PLURAL_FORMS "\"",
                            .values = FB_JSON("{so}", "plural_forms", fb_json_printable(header))});
    }
    json_t *catalog = json_pack("{so ss*}", "entries", entries, "plural_forms", is_valid ? header : NULL);
    if (is_named) catalog = fb_json_put(catalog, "name", make_name(catalogs, input->file->file_name));
    return json_array_append_new(catalogs, catalog) == 0 ? FB_OK : fb_fail_memory(err);
}

fb_code fb_add_text_catalogs(json_t *root, const fb_text_input *inputs, size_t count, fb_error *err) {
    json_t *catalogs = fb_get_or_add_member(root, "catalogs", json_array());
    if (!catalogs) return fb_fail_memory(err);
    size_t shaped_count = 0, total_count = 0;
    for (size_t i = 0; i < count; i++) {
        shaped_count += json_object_size(inputs[i].prefixes) > 0 && inputs[i].role == FB_TEXT_STRINGS;
        total_count += json_object_size(inputs[i].prefixes) > 0;
    }
    fb_code code = FB_OK;
    /* fb_params_parse rejects a member that is no array, or is too long. */
    for (size_t i = 0;
         code == FB_OK && json_is_array(catalogs) && json_array_size(catalogs) <= FB_MAX_CATALOGS && i < count; i++) {
        bool is_named = (inputs[i].role == FB_TEXT_STRINGS ? shaped_count : total_count) > 1;
        if (json_object_size(inputs[i].prefixes) > 0) code = add_catalog(catalogs, &inputs[i], is_named, err);
    }
    return code;
}
