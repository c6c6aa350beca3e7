/* The `placeholders` and `tags` parameters: lists of patterns. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "base/pattern.h"
#include "params/table.h"

#include <stdlib.h>
#include <string.h>

static fb_code read_pattern(json_t *value, fb_patterns *patterns, const char *json_pointer, fb_error *err) {
    if (!json_is_string(value)) return fb_param_reject(value, "a pattern", json_pointer, err);
    fb_pattern compiled;
    const char *source = json_string_value(value), *error_message = fb_pattern_compile(&compiled, source);
    if (error_message) return fb_fail(err, FB_INVALID, json_pointer, "the pattern cannot be used: %s", error_message);
    patterns->sources[patterns->count] = strdup(source);
    return patterns->sources[patterns->count++] ? FB_OK : fb_fail_memory(err);
}

static fb_code read_patterns(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                             fb_error *err) {
    if (!json_is_array(value) || json_array_size(value) > FB_MAX_PATTERNS)
        return fb_param_reject(value, "a list of up to 16 patterns, such as [\"default\", \"@[a-z]+@\"]", json_pointer,
                               err);
    fb_patterns *patterns = slot;
    patterns->is_set = true;
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < json_array_size(value); i++) {
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        code = read_pattern(json_array_get(value, i), patterns, item.text, err);
    }
    return code;
}

static json_t *write_patterns(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_patterns *patterns = slot;
    json_t *list = json_array();
    for (size_t i = 0; i < patterns->count; i++) list = fb_json_push(list, json_string(patterns->sources[i]));
    return list;
}

static json_t *get_patterns_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss si s{ss si si}}", "type", "array", "maxItems", FB_MAX_PATTERNS, "items", "type", "string",
                     "minLength", 1, "maxLength", FB_MAX_PATTERN_BYTES);
}

static bool patterns_are_default(const fb_param *param, const void *slot, const void *default_slot) {
    return !((const fb_patterns *)slot)->is_set;
}

static void release_patterns(const fb_param *param, void *slot) {
    fb_patterns *patterns = slot;
    for (size_t i = 0; i < patterns->count; i++) free(patterns->sources[i]);
}

const fb_param_kind fb_kind_patterns = {read_patterns, write_patterns, get_patterns_schema, patterns_are_default,
                                        release_patterns};
