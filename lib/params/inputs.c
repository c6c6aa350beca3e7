/* Finds the input references in the parameters, by traversing their JSON together with the parameter table. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "params/table.h"

#include <stdlib.h>
#include <string.h>

typedef struct visitor {
    fb_input_place_fn *visit;
    void *user;
    bool changed;
} visitor;

static fb_code visit_string(visitor *walk, fb_input_kind kind, json_t *value, const char *json_pointer, fb_error *err) {
    fb_input_ref input_ref = {.kind = kind};
    const char *text = json_string_value(value);
    fb_input_id_parse(text, input_ref.id);
    memcpy(input_ref.pointer, json_pointer, strlen(json_pointer) + 1);
    if (err) err->details[0] = '\0'; /* The callback fills only the other members. */
    fb_code code = walk->visit(walk->user, text, &input_ref, err);
    if (code != FB_OK || !input_ref.id[0] || strcmp(input_ref.id, text) == 0) return code;
    walk->changed = true;
    return json_string_set(value, input_ref.id) == 0 ? FB_OK : fb_fail_memory(err);
}

static fb_code walk_value(visitor *walk, const fb_param *param, json_t *value, const char *json_pointer, fb_error *err);

static fb_code walk_members(visitor *walk, const fb_param *members, json_t *object, const char *json_pointer,
                            fb_error *err) {
    fb_code code = FB_OK;
    for (const fb_param *member = members; code == FB_OK && member->name; member++) {
        json_t *value = json_object_get(object, member->name);
        if (value) code = walk_value(walk, member, value, fb_pointer_append_key(json_pointer, member->name).text, err);
    }
    return code;
}

/* An item of a list of objects may be a string, which is short for an object with the first member alone. */
static fb_code walk_items(visitor *walk, const fb_param *members, json_t *list, const char *json_pointer,
                          fb_error *err) {
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        fb_pointer pointer = fb_pointer_append_index(json_pointer, i);
        code = json_is_object(item) ? walk_members(walk, members, item, pointer.text, err)
                                    : walk_value(walk, &members[0], item, pointer.text, err);
    }
    return code;
}

/* Skips values of the wrong JSON type, which parsing rejects later. */
static fb_code walk_value(visitor *walk, const fb_param *param, json_t *value, const char *json_pointer,
                          fb_error *err) {
    fb_input_kind kind = FB_INPUT_FONT;
    if (json_is_string(value) && fb_param_get_input_kind(param, &kind))
        return visit_string(walk, kind, value, json_pointer, err);
    if (!param->members) return FB_OK;
    return json_is_array(value) ? walk_items(walk, param->members, value, json_pointer, err)
                                : walk_members(walk, param->members, value, json_pointer, err);
}

static fb_code walk_family(visitor *walk, json_t *family, fb_error *err) {
    fb_code code = FB_OK;
    const char *name = NULL;
    json_t *member = NULL;
    json_object_foreach(family, name, member) {
        if (code == FB_OK)
            code = walk_members(walk, fb_param_table, member, fb_pointer_append_key("/family", name).text, err);
    }
    return code;
}

static fb_code copy_text(const char *text, size_t size, char **out, fb_error *err) {
    char *copy = calloc(size + 1, 1);
    if (!copy) return fb_fail_memory(err);
    *out = memcpy(copy, text, size);
    return FB_OK;
}

fb_code fb_params_resolve_inputs(const char *json, size_t size, fb_input_place_fn *visit, void *user, char **out,
                                 fb_error *err) {
    json_t *value = NULL;
    visitor walk = {visit, user, false};
    fb_code code = fb_params_load_json(json, size, &value, err);
    if (code == FB_OK) code = walk_members(&walk, fb_param_table, value, "", err);
    if (code == FB_OK) code = walk_family(&walk, json_object_get(value, "family"), err);
    if (code == FB_OK && walk.changed) return fb_json_finish(value, JSON_COMPACT, out, err);
    json_decref(value);
    return code == FB_OK ? copy_text(json, size, out, err) : code;
}

typedef FB_ARRAY(fb_input_ref) ref_list;

static fb_code append_input_ref(void *user, const char *text, fb_input_ref *input_ref, fb_error *err) {
    ref_list *list = user;
    return FB_PUSH(list, *input_ref) ? FB_OK : fb_fail_memory(err);
}

static bool can_reference_inputs(const fb_param *param) {
    fb_input_kind kind = FB_INPUT_FONT;
    for (const fb_param *member = param->members; member && member->name; member++)
        if (can_reference_inputs(member)) return true;
    return fb_param_get_input_kind(param, &kind);
}

/* Only the parameters that can name an input are written out, since a charset or strings may take megabytes. */
static fb_code walk_parameter(visitor *walk, const fb_param *param, const fb_params *params, const char *json_pointer,
                              fb_error *err) {
    if (!can_reference_inputs(param) || fb_param_is_default(param, params, &fb_params_defaults)) return FB_OK;
    json_t *value = param->kind->write(param, (const char *)params + param->offset,
                                       (const char *)&fb_params_defaults + param->offset);
    if (!value) return fb_fail_memory(err);
    fb_code code = walk_value(walk, param, value, fb_pointer_append_key(json_pointer, param->name).text, err);
    json_decref(value);
    return code;
}

fb_code fb_params_inputs(const fb_params *params, fb_input_ref **inputs, size_t *count, fb_error *err) {
    ref_list list = {0};
    visitor walk = {append_input_ref, &list, false};
    fb_code code = FB_OK;
    for (const fb_param *param = fb_param_table; code == FB_OK && param->name; param++)
        code = walk_parameter(&walk, param, params, "", err);
    for (size_t i = 0; i < params->extra_styles.count; i++) {
        const fb_params *member = params->extra_styles.items[i];
        fb_pointer pointer = fb_pointer_append_key("/family", member->style.name);
        for (const fb_param *param = fb_param_table; code == FB_OK && param->name; param++)
            if (param->kind->is_default || !fb_param_is_default(param, member, params))
                code = walk_parameter(&walk, param, member, pointer.text, err);
    }
    if (code != FB_OK) {
        free(list.items);
        return code;
    }
    *inputs = list.items;
    *count = list.count;
    return FB_OK;
}
