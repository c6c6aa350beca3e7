/* The `features` parameter. The font applies its features in its own order, so they are a set. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "base/names.h"
#include "params/table.h"

#include <string.h>

enum { TAG_LENGTH = 4 };

/* Every registered tag is in lower case. */
static fb_code read_tag(json_t *value, uint32_t *tag, const char *json_pointer, fb_error *err) {
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    text += strspn(text, " \t\r\n");
    if (strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != TAG_LENGTH ||
        !fb_name_matches(text + TAG_LENGTH, ""))
        return fb_param_reject(value, "a feature's tag of four letters or digits, such as \"tnum\"", json_pointer, err);
    for (int i = 0; i < TAG_LENGTH; i++) *tag = *tag << 8 | (uint8_t)text[i] | 0x20;
    return FB_OK;
}

static fb_code read_features(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                             fb_error *err) {
    if (!json_is_array(value) || json_array_size(value) > FB_MAX_FEATURES)
        return fb_param_reject(value, "a list of up to 64 tags, such as [\"tnum\"]", json_pointer, err);
    fb_features *features = slot;
    for (size_t i = 0; i < json_array_size(value); i++) {
        uint32_t tag = 0;
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        fb_code code = read_tag(json_array_get(value, i), &tag, item.text, err);
        if (code != FB_OK) return code;
        uint32_t *position = features->tags, *end = position + features->count;
        while (position < end && *position < tag) position++;
        if (*position == tag) continue;
        memmove(position + 1, position, (size_t)(end - position) * sizeof tag);
        *position = tag;
        features->count++;
    }
    return FB_OK;
}

static json_t *write_features(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_features *features = slot;
    json_t *list = json_array();
    for (const uint32_t *tag = features->tags; tag < features->tags + features->count; tag++) {
        const char text[TAG_LENGTH] = {(char)(*tag >> 24), (char)(*tag >> 16), (char)(*tag >> 8), (char)*tag};
        list = fb_json_push(list, json_stringn(text, TAG_LENGTH));
    }
    return list;
}

static json_t *get_features_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss si s{ss ss}}", "type", "array", "maxItems", FB_MAX_FEATURES, "items", "type", "string",
                     "pattern", "^[A-Za-z0-9]{4}$");
}

const fb_param_kind fb_kind_features = {.read = read_features, .write = write_features, .schema = get_features_schema};
