#include "params/family.h"
#include "diagnostics/diagnostic.h"
#include "diagnostics/record.h"

#include <string.h>

static bool is_atlas_option(const char *name, size_t length) {
    for (const fb_param *param = fb_param_table; param->name; param++)
        if (strlen(param->name) == length && memcmp(param->name, name, length) == 0)
            return param->offset - offsetof(fb_params, atlas) < sizeof(fb_atlas_options);
    return false;
}

bool fb_is_atlas_option(const char *name) { return is_atlas_option(name, strlen(name)); }

bool fb_is_text_option(const char *name) {
    return strcmp(name, "strings") == 0 || strcmp(name, "messages") == 0 || strcmp(name, "catalogs") == 0;
}

/* The main style's parameters that a member inherits. A face and a variation belong to one font file, and a charset is
 * replaced as a whole, since merging would unite the parts of both. */
static json_t *copy_inherited(json_t *main_style, bool has_own_font, bool has_own_charset) {
    json_t *inherited = json_copy(main_style);
    static const char *const main_style_keys[] = {"family", "boxes", "box_widths", "overflow"};
    for (size_t i = 0; i < FB_COUNT_OF(main_style_keys); i++) json_object_del(inherited, main_style_keys[i]);
    if (has_own_charset) json_object_del(inherited, "charset");
    if (!has_own_font) return inherited;
    json_object_del(inherited, "face");
    json_object_del(inherited, "variation");
    return inherited;
}

/* Modifies neither argument. base may be NULL. */
static json_t *apply_patch(json_t *base, json_t *patch) {
    if (!json_is_object(patch)) return json_incref(patch);
    json_t *merged = json_is_object(base) ? json_copy(base) : json_object(), *value = NULL;
    const char *key = NULL;
    json_object_foreach(patch, key, value) {
        if (json_is_null(value))
            json_object_del(merged, key);
        else
            merged = fb_json_put(merged, key, apply_patch(json_object_get(merged, key), value));
    }
    return merged;
}

json_t *fb_merge_member(json_t *main_style, json_t *member) {
    json_t *inherited = copy_inherited(main_style, json_is_string(json_object_get(member, "font")),
                                       json_object_get(member, "charset") != NULL);
    if (json_is_null(json_object_get(member, "strings"))) {
        json_object_del(inherited, "messages");
        json_object_del(inherited, "catalogs");
    }
    json_t *merged = inherited ? apply_patch(inherited, member) : NULL;
    json_decref(inherited);
    return merged;
}

static json_t *create_patch(json_t *base, json_t *merged) {
    if (!json_is_object(base) || !json_is_object(merged)) return json_incref(merged);
    json_t *patch = json_object(), *value = NULL;
    const char *key = NULL;
    json_object_foreach(base, key, value) {
        if (!json_object_get(merged, key)) patch = fb_json_put(patch, key, json_null());
    }
    json_object_foreach(merged, key, value) {
        json_t *base_value = json_object_get(base, key);
        if (!json_equal(base_value, value)) patch = fb_json_put(patch, key, create_patch(base_value, value));
    }
    return patch;
}

static bool has_different_value(json_t *first, json_t *second, const char *key) {
    json_t *first_value = json_object_get(first, key), *second_value = json_object_get(second, key);
    return first_value != second_value && !json_equal(first_value, second_value);
}

json_t *fb_diff_member(json_t *main_style, json_t *merged) {
    bool has_own_charset = has_different_value(main_style, merged, "charset");
    json_t *inherited = copy_inherited(main_style, has_different_value(main_style, merged, "font"), has_own_charset);
    json_t *patch = inherited ? create_patch(inherited, merged) : NULL;
    json_decref(inherited);
    return has_own_charset && !json_object_get(merged, "charset") ? fb_json_put(patch, "charset", json_null()) : patch;
}

static bool is_member_field(const char *field) {
    if (!field || field[0] != '/') return false;
    return !is_atlas_option(field + 1, strcspn(field + 1, "/")) &&
           strncmp(field, "/strings", strlen("/strings")) != 0 && strncmp(field, "/family", strlen("/family")) != 0;
}

/* Moves the fix's options of a style into the member. */
static json_t *create_member_fix(json_t *fix, const char *member_name) {
    json_t *result = json_object(), *member = json_object(), *value = NULL;
    const char *key = NULL;
    json_object_foreach(fix, key, value) {
        if (fb_is_atlas_option(key) || fb_is_text_option(key))
            result = fb_json_put(result, key, json_incref(value));
        else
            member = fb_json_put(member, key, json_incref(value));
    }
    if (!member || json_object_size(member) > 0)
        result = fb_json_put(result, "family", json_pack("{sO}", member_name, member));
    json_decref(member);
    return result;
}

static bool attribute_record(json_t *record, const char *member_name) {
    const char *message = json_string_value(json_object_get(record, "message"));
    const char *field = json_string_value(json_object_get(record, "field"));
    json_t *fix = json_object_get(record, "fix");
    return json_object_set_new(record, "message", json_sprintf("member \"%s\": %s", member_name, message)) == 0 &&
           (!is_member_field(field) ||
            json_object_set_new(record, "field", json_sprintf("/family/%s%s", member_name, field)) == 0) &&
           (!json_is_object(fix) || json_object_set_new(record, "fix", create_member_fix(fix, member_name)) == 0);
}

bool fb_attribute_warnings(fb_warnings *warnings, size_t first, const char *member_name) {
    size_t count = first;
    bool ok = true;
    for (size_t i = first; i < warnings->count; i++) {
        fb_warning warning = warnings->items[i];
        bool is_duplicate = false;
        for (size_t earlier = 0; earlier < first; earlier++)
            is_duplicate |= json_equal(warnings->items[earlier].record, warning.record);
        if (is_duplicate) {
            json_decref(warning.record);
            continue;
        }
        ok = attribute_record(warning.record, member_name) && ok;
        warning.message = json_string_value(json_object_get(warning.record, "message"));
        warnings->items[count++] = warning;
    }
    warnings->count = count;
    return ok;
}

void fb_attribute_error(fb_error *err, const char *member_name) {
    json_t *record = err ? fb_load_record(err) : NULL;
    if (record && attribute_record(record, member_name)) fb_store_record(err, err->code, record);
    json_decref(record);
}
