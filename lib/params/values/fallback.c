/* The `fallback` parameter: a list of ids, or of objects that choose a face and a variation too. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "params/table.h"

#include <stdlib.h>

static const fb_font_choice default_choice = {.face = FB_FACE_UNSET, .scale = 1};

fb_code fb_fallback_append(fb_fallback *fallback, fb_error *err) {
    if (fallback->count == FB_MAX_FONTS - 1)
        return fb_fail(err, FB_INVALID, "/fallback", "a bake takes up to %d fallback fonts", FB_MAX_FONTS - 1);
    return FB_PUSH(fallback, default_choice) ? FB_OK : fb_fail_memory(err);
}

static fb_code read_choice(const fb_param *param, json_t *value, fb_font_choice *choice, const char *json_pointer,
                           fb_error *err) {
    if (!json_is_object(value)) return fb_kind_font_id.read(param, value, choice->id, json_pointer, err);
    fb_code code = fb_kind_object.read(param, value, choice, json_pointer, err);
    if (code != FB_OK || choice->id[0]) return code;
    return fb_fail(err, FB_INVALID, json_pointer, "a fallback needs \"font\": the SHA-256 of its file");
}

static fb_code read_fallback(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                             fb_error *err) {
    if (!json_is_array(value)) return fb_param_reject(value, "a list of fonts' ids", json_pointer, err);
    fb_fallback *fallback = slot;
    for (size_t i = 0; i < json_array_size(value); i++) {
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        fb_code code = fb_fallback_append(fallback, err);
        if (code == FB_OK) code = read_choice(param, json_array_get(value, i), &fallback->items[i], item.text, err);
        if (code != FB_OK) return code;
    }
    return FB_OK;
}

static json_t *write_choice(const fb_param *param, const fb_font_choice *choice) {
    json_t *object = fb_kind_object.write(param, choice, &default_choice);
    if (json_object_size(object) != 1) return object;
    json_decref(object);
    return json_string(choice->id);
}

static json_t *write_fallback(const fb_param *param, const void *slot, const void *defaults) {
    const fb_fallback *fallback = slot;
    json_t *list = json_array();
    for (size_t i = 0; i < fallback->count; i++) list = fb_json_push(list, write_choice(param, &fallback->items[i]));
    return list;
}

static json_t *get_fallback_schema(const fb_param *param, const void *defaults) {
    json_t *object = fb_json_put(fb_kind_object.schema(param, &default_choice), "required", json_pack("[s]", "font"));
    return json_pack("{ss si s{s[oo]}}", "type", "array", "maxItems", FB_MAX_FONTS - 1, "items", "oneOf",
                     fb_kind_font_id.schema(param, NULL), object);
}

static bool fallback_is_default(const fb_param *param, const void *slot, const void *defaults) {
    return ((const fb_fallback *)slot)->count == 0;
}

static void release_fallback(const fb_param *param, void *slot) {
    fb_fallback *fallback = slot;
    for (size_t i = 0; i < fallback->count; i++) fb_kind_object.release(param, &fallback->items[i]);
    free(fallback->items);
}

const fb_param_kind fb_kind_fallback = {read_fallback, write_fallback, get_fallback_schema, fallback_is_default,
                                        release_fallback};
