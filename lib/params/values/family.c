/* The `family` parameter. This validates its members' keys and stores their names; params/family.c parses them. */
#include "params/family.h"
#include "base/error.h"
#include "base/json_pointer.h"

#include <stdlib.h>
#include <string.h>

static fb_code check_member(json_t *member, const char *json_pointer, fb_error *err) {
    if (!json_is_object(member))
        return fb_param_reject(member, "an object of parameters, such as {\"slant\": 12}", json_pointer, err);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(member, key, value) {
        fb_pointer pointer = fb_pointer_append_key(json_pointer, key);
        if (fb_is_atlas_option(key) || strcmp(key, "family") == 0)
            return fb_fail(err, FB_INVALID, pointer.text,
                           "%s applies to the whole atlas, whose pages the members share; set it outside \"family\"",
                           key);
        if (fb_is_text_option(key) && !json_is_null(value))
            return fb_fail(err, FB_INVALID, pointer.text,
                           "a member has the %s of the main style; set \"strings\" to null for a member without texts",
                           key);
    }
    return FB_OK;
}

static int compare_names(const void *left, const void *right) { return strcmp(left, right); }

static fb_code read_family(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    if (!json_is_object(value))
        return fb_param_reject(value, "members by name, such as {\"italic\": {\"slant\": 12}}", json_pointer, err);
    if (json_object_size(value) > FB_MAX_MEMBERS)
        return fb_fail(err, FB_INVALID, json_pointer, "a family has up to %d members, not %zu", FB_MAX_MEMBERS,
                       json_object_size(value));
    fb_family *family = slot;
    const char *name = NULL;
    json_t *member = NULL;
    json_object_foreach(value, name, member) {
        fb_pointer pointer = fb_pointer_append_key(json_pointer, name);
        fb_code code = fb_check_style_name(name, pointer.text, err);
        if (code == FB_OK) code = check_member(member, pointer.text, err);
        if (code != FB_OK) return code;
        memcpy(family->names[family->count++], name, strlen(name) + 1);
    }
    qsort(family->names, family->count, sizeof *family->names, compare_names);
    return FB_OK;
}

static json_t *get_family_schema(const fb_param *param, const void *default_slot) {
    json_t *names = json_array();
    for (const fb_param *option = fb_param_table; option->name; option++)
        if (option != param && !fb_is_atlas_option(option->name))
            names = fb_json_push(names, json_string(option->name));
    return json_pack("{ss si s{ss} s{ss s{so}}}", "type", "object", "maxProperties", FB_MAX_MEMBERS, "propertyNames",
                     "pattern", "^[a-z][a-z0-9_]{0,23}$", "additionalProperties", "type", "object", "propertyNames",
                     "enum", names);
}

/* So that the table never writes it: fb_params_canonical does, from the members. */
static bool family_is_default(const fb_param *param, const void *slot, const void *default_slot) { return true; }

const fb_param_kind fb_kind_family = {
    .read = read_family, .schema = get_family_schema, .is_default = family_is_default};
