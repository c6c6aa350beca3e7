#include "params/catalogs.h"

#include "base/error.h"
#include "base/json_pointer.h"
#include "params/table.h"

static const char *get_string(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

fb_catalog_entry fb_get_catalog_entry(const json_t *entry) {
    if (json_is_string(entry)) return (fb_catalog_entry){.id = json_string_value(entry)};
    return (fb_catalog_entry){get_string(entry, "id"), get_string(entry, "context"), get_string(entry, "plural"),
                              get_string(entry, "prefix"), get_string(entry, "icu_message")};
}

const char *fb_get_catalog_plural_forms(const json_t *catalog) {
    const char *header = get_string(catalog, "plural_forms");
    return header ? header : FB_DEFAULT_PLURAL_FORMS;
}

const char *fb_format_catalog_id(fb_catalog_entry entry, int form, fb_buffer *id) {
    id->size = 0;
    fb_buffer_format(id, "%s%s%s%s", entry.prefix ? entry.prefix : "", entry.context ? entry.context : "",
                     entry.context ? "|" : "", entry.id);
    if (entry.plural && form >= 0) fb_buffer_format(id, "[%d]", form);
    fb_buffer_append(id, "", 1);
    return id->failed ? "" : (const char *)id->data;
}

static bool is_valid_entry(const json_t *value) {
    fb_catalog_entry entry = fb_get_catalog_entry(value);
    size_t member_count =
        1U + (entry.context != NULL) + (entry.plural != NULL) + (entry.prefix != NULL) + (entry.icu_message != NULL);
    return entry.id && (*entry.id || entry.context) &&
           (json_is_string(value) || json_object_size(value) == member_count);
}

static fb_code check_catalog(json_t *catalog, const char *json_pointer, fb_error *err) {
    const char *name = get_string(catalog, "name"), *header = get_string(catalog, "plural_forms");
    json_t *entries = json_object_get(catalog, "entries"), *entry = NULL;
    if (!json_is_array(entries) || json_object_size(catalog) != 1U + (name != NULL) + (header != NULL))
        return fb_param_reject(catalog, "{\"entries\": [...]}, with the optional strings name and plural_forms",
                               json_pointer, err);
    if (name && (!*name || name[strspn(name, FB_CATALOG_NAME_CHARACTERS)] || strlen(name) > FB_MAX_CATALOG_NAME_BYTES))
        return fb_param_reject(json_object_get(catalog, "name"), "1 to 32 of a-z, 0-9, _ and -",
                               fb_pointer_append_key(json_pointer, "name").text, err);
    fb_plural_forms forms;
    if (header && !fb_parse_plural_forms(header, &forms))
        return fb_param_reject(json_object_get(catalog, "plural_forms"), "a rule such as " FB_DEFAULT_PLURAL_FORMS,
                               fb_pointer_append_key(json_pointer, "plural_forms").text, err);
    size_t index = 0;
    json_array_foreach(entries, index, entry) {
        if (!is_valid_entry(entry))
            return fb_param_reject(
                entry, "a msgid, or an object with id and the optional context, plural, prefix and icu_message",
                fb_pointer_append_index(fb_pointer_append_key(json_pointer, "entries").text, index).text, err);
    }
    return FB_OK;
}

static bool is_name_repeated(const json_t *catalogs, size_t index) {
    const json_t *name = json_object_get(json_array_get(catalogs, index), "name");
    for (size_t i = 0; i < index; i++) {
        const json_t *other = json_object_get(json_array_get(catalogs, i), "name");
        if (name == other || json_equal(name, other)) return true;
    }
    return false;
}

static fb_code read_catalogs(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                             fb_error *err) {
    if (!json_is_array(value) || json_array_size(value) > FB_MAX_CATALOGS)
        return fb_param_reject(value, "a list of up to 1024 catalogues", json_pointer, err);
    for (size_t i = 0; i < json_array_size(value); i++) {
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        fb_code code = check_catalog(json_array_get(value, i), item.text, err);
        if (code != FB_OK) return code;
        if (is_name_repeated(value, i))
            return fb_fail(err, FB_INVALID, item.text, "an earlier catalogue has the same name; give each its own");
    }
    *(json_t **)slot = json_array_size(value) > 0 ? json_incref(value) : NULL;
    return FB_OK;
}

static json_t *get_catalogs_schema(const fb_param *param, const void *default_slot) {
    json_t *entry = json_pack("{s[{ss} {ss s[s] sb s{s{ss} s{ss} s{ss} s{ss} s{ss}}}]}", "oneOf", "type", "string",
                              "type", "object", "required", "id", "additionalProperties", false, "properties", "id",
                              "type", "string", "context", "type", "string", "plural", "type", "string", "prefix",
                              "type", "string", "icu_message", "type", "string");
    return json_pack("{ss si s{ss s[s] sb s{s{ss ss} s{ss} s{ss so}}}}", "type", "array", "maxItems", FB_MAX_CATALOGS,
                     "items", "type", "object", "required", "entries", "additionalProperties", false, "properties",
                     "name", "type", "string", "pattern", "^[a-z0-9_-]{1,32}$", "plural_forms", "type", "string",
                     "entries", "type", "array", "items", entry);
}

const fb_param_kind fb_kind_catalogs = {read_catalogs, fb_param_write_json, get_catalogs_schema, NULL,
                                        fb_param_release_json};
