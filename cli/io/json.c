#include "json.h"

#include "fontbake_internal.h"

#include <stdlib.h>
#include <string.h>

static bool merge_member(json_t *base, const char *key, size_t length, const json_t *value) {
    if (json_is_null(value)) {
        json_object_deln(base, key, length);
        return true;
    }
    if (!json_is_object(value)) return json_object_setn_new(base, key, length, json_deep_copy(value)) == 0;
    if (!json_is_object(json_object_getn(base, key, length)) &&
        json_object_setn_new(base, key, length, json_object()) != 0)
        return false;
    return fb_merge_params(json_object_getn(base, key, length), value);
}

bool fb_merge_params(json_t *base, const json_t *layer) {
    const char *key = NULL;
    size_t length = 0;
    json_t *value = NULL;
    json_object_keylen_foreach((json_t *)layer, key, length, value) {
        if (!merge_member(base, key, length, value)) return false;
    }
    return true;
}

json_t *fb_json_create_printable(const char *text) {
    char *copy = strdup(text);
    if (copy) fb_utf8_make_printable(copy);
    json_t *string = json_string(copy);
    free(copy);
    return string;
}
