/* The `variation` parameter. Its names are checked against the font when that is opened. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "params/table.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NAME_BYTES = 127 };

static int compare_axes(const void *a, const void *b) {
    return strcmp(((const fb_axis_setting *)a)->axis, ((const fb_axis_setting *)b)->axis);
}

static fb_code read_axes(const fb_param *param, json_t *value, fb_variation *variation, const char *json_pointer,
                         fb_error *err) {
    if (json_object_size(value) > FB_MAX_AXES)
        return fb_fail(err, FB_INVALID, json_pointer, "expected at most %d axes", FB_MAX_AXES);
    if (!FB_RESERVE(&variation->axes, json_object_size(value))) return fb_fail_memory(err);
    const char *key = NULL;
    json_t *item = NULL;
    json_object_foreach(value, key, item) {
        fb_pointer pointer = fb_pointer_append_key(json_pointer, key);
        fb_axis_setting *setting = &variation->axes.items[variation->axes.count];
        fb_code code = fb_param_read_number(param, item, &setting->value, pointer.text, err);
        if (code != FB_OK) return code;
        setting->axis = strdup(key);
        if (!setting->axis) return fb_fail_memory(err);
        variation->axes.count++;
    }
    if (variation->axes.count > 1)
        qsort(variation->axes.items, variation->axes.count, sizeof *variation->axes.items, compare_axes);
    return FB_OK;
}

/* Instances match in any letter case, so the canonical name is trimmed and in lower case. */
static fb_code read_instance(const char *name, fb_variation *variation, fb_error *err) {
    name += strspn(name, " \t\r\n");
    size_t length = strlen(name);
    while (length > 0 && strchr(" \t\r\n", name[length - 1])) length--;
    variation->instance = strndup(name, length);
    if (!variation->instance) return fb_fail_memory(err);
    for (char *c = variation->instance; *c; c++)
        if (*c >= 'A' && *c <= 'Z') *c += 'a' - 'A';
    return FB_OK;
}

static fb_code read_variation(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                              fb_error *err) {
    if (json_is_object(value)) return read_axes(param, value, slot, json_pointer, err);
    if (json_is_string(value) && json_string_length(value) <= MAX_NAME_BYTES)
        return read_instance(json_string_value(value), slot, err);
    return fb_param_reject(value, "axes such as {\"wght\": 700}, or the name of an instance", json_pointer, err);
}

static json_t *write_variation(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_variation *variation = slot;
    if (variation->instance) return json_string(variation->instance);
    json_t *axes = json_object();
    for (size_t i = 0; i < variation->axes.count; i++)
        axes = fb_json_put(axes, variation->axes.items[i].axis, fb_json_number(variation->axes.items[i].value));
    return axes;
}

static json_t *get_variation_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{s[{ss s{ss}} {ss}]}", "oneOf", "type", "object", "additionalProperties", "type", "number",
                     "type", "string");
}

static bool variation_is_default(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_variation *variation = slot;
    return !variation->instance && variation->axes.count == 0;
}

static void release_variation(const fb_param *param, void *slot) {
    fb_variation *variation = slot;
    for (size_t i = 0; i < variation->axes.count; i++) free(variation->axes.items[i].axis);
    free(variation->axes.items);
    free(variation->instance);
}

const fb_param_kind fb_kind_variation = {read_variation, write_variation, get_variation_schema, variation_is_default,
                                         release_variation};
