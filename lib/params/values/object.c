/* A parameter with members, such as `page`, or the top-level object. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "base/names.h"
#include "params/table.h"

#include <string.h>

static const void *get_member_slot(const fb_param *member, const void *object) {
    return (const char *)object + member->offset;
}

static fb_code reject_key(const fb_param *param, const char *key, const char *json_pointer, fb_error *err) {
    fb_name_suggestion suggestion = {.typed = key};
    for (const fb_param *member = param->members; member->name; member++)
        fb_name_suggestion_add(&suggestion, member->name);
    return fb_fail(err, FB_INVALID, json_pointer, "unknown key \"%.60s\"; %s", key,
                   fb_name_suggestion_format(&suggestion));
}

static fb_code read_object(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    if (!json_is_object(value)) return fb_param_reject(value, "an object", json_pointer, err);
    const char *key = NULL;
    json_t *item = NULL;
    json_object_foreach(value, key, item) {
        fb_pointer pointer = fb_pointer_append_key(json_pointer, key);
        const fb_param *member = param->members;
        while (member->name && strcmp(member->name, key) != 0) member++;
        if (!member->name) return reject_key(param, key, pointer.text, err);
        fb_code code = member->kind->read(member, item, (char *)slot + member->offset, pointer.text, err);
        if (code != FB_OK) return code;
    }
    return FB_OK;
}

bool fb_param_is_default(const fb_param *member, const void *object, const void *defaults) {
    const void *slot = get_member_slot(member, object), *default_slot = get_member_slot(member, defaults);
    if (member->kind->is_default) return member->kind->is_default(member, slot, default_slot);
    return memcmp(slot, default_slot, member->size) == 0;
}

static bool object_is_default(const fb_param *param, const void *slot, const void *default_slot) {
    for (const fb_param *member = param->members; member->name; member++)
        if (!fb_param_is_default(member, slot, default_slot)) return false;
    return true;
}

static json_t *write_object(const fb_param *param, const void *slot, const void *default_slot) {
    json_t *object = json_object();
    for (const fb_param *member = param->members; member->name; member++) {
        if (fb_param_is_default(member, slot, default_slot)) continue;
        json_t *value =
            member->kind->write(member, get_member_slot(member, slot), get_member_slot(member, default_slot));
        object = fb_json_put(object, member->name, value);
    }
    return object;
}

static json_t *get_object_schema(const fb_param *param, const void *default_slot) {
    json_t *properties = json_object();
    for (const fb_param *member = param->members; member->name; member++) {
        const void *slot = get_member_slot(member, default_slot);
        json_t *schema = member->kind->schema(member, slot);
        schema = fb_json_put(schema, "description", json_string(member->description));
        if (!member->no_default && !json_object_get(schema, "default"))
            schema = fb_json_put(schema, "default", member->kind->write(member, slot, slot));
        properties = fb_json_put(properties, member->name, schema);
    }
    return json_pack("{ss sb so}", "type", "object", "additionalProperties", false, "properties", properties);
}

static void release_object(const fb_param *param, void *slot) {
    for (const fb_param *member = param->members; member->name; member++)
        if (member->kind->release) member->kind->release(member, (char *)slot + member->offset);
}

const fb_param_kind fb_kind_object = {read_object, write_object, get_object_schema, object_is_default, release_object};
