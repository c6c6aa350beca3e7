/* The `messages` parameter: texts by id that are written to NAME.text.* without being shaped. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "params/table.h"

static fb_code read_messages(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                             fb_error *err) {
    if (!json_is_object(value))
        return fb_param_reject(value, "texts by id, such as {\"title\": \"Hello\"}", json_pointer, err);
    const char *id = NULL;
    json_t *text = NULL;
    json_object_foreach(value, id, text) {
        if (!json_is_string(text))
            return fb_param_reject(text, "a text", fb_pointer_append_key(json_pointer, id).text, err);
    }
    *(json_t **)slot = json_object_size(value) > 0 ? json_incref(value) : NULL;
    return FB_OK;
}

json_t *fb_param_write_json(const fb_param *param, const void *slot, const void *default_slot) {
    return json_deep_copy(*(json_t *const *)slot);
}

void fb_param_release_json(const fb_param *param, void *slot) { json_decref(*(json_t **)slot); }

static json_t *get_messages_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss s{ss}}", "type", "object", "additionalProperties", "type", "string");
}

const fb_param_kind fb_kind_messages = {read_messages, fb_param_write_json, get_messages_schema, NULL,
                                        fb_param_release_json};
