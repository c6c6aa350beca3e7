/* The `strings` parameter: texts to shape, by id. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "params/table.h"

#include <stdlib.h>
#include <string.h>

/* A gettext message is its own id, so ids may be as long as texts. */
enum { MAX_ID_BYTES = 65536, MAX_TEXT_BYTES = 65536, MAX_TOTAL_BYTES = 4 << 20 };

static int compare_ids(const void *a, const void *b) {
    return strcmp(((const fb_string *)a)->id, ((const fb_string *)b)->id);
}

const char *const fb_direction_names[] = {"language", "auto", "ltr", "rtl", NULL};

static const fb_param wrap_param = {"wrap", .kind = &fb_kind_number, .min = 0, .max = FB_MAX_WRAP_PX};

static fb_code check_text(json_t *value, const char *json_pointer, fb_error *err) {
    if (!json_is_string(value)) return fb_param_reject(value, "a text", json_pointer, err);
    if (json_string_length(value) <= MAX_TEXT_BYTES) return FB_OK;
    return fb_fail(err, FB_INVALID, json_pointer, "a string takes up to %d bytes, not %zu; split it", MAX_TEXT_BYTES,
                   json_string_length(value));
}

/* Reads wrap and direction from {"text": ..., "source": ..., "wrap": ..., "direction": ...}, and validates source. */
static fb_code read_options(json_t *object, fb_string *string, const char *json_pointer, fb_error *err) {
    json_t *source = json_object_get(object, "source"), *wrap = json_object_get(object, "wrap");
    json_t *direction = json_object_get(object, "direction");
    size_t member_count = 1U + (source != NULL) + (wrap != NULL) + (direction != NULL);
    if (!json_is_string(json_object_get(object, "text")) || json_object_size(object) != member_count)
        return fb_param_reject(object, "a text, or {\"text\": \"Hello\", \"wrap\": 200}", json_pointer, err);
    string->has_wrap = wrap != NULL;
    string->has_direction = direction != NULL;
    fb_code code = source ? check_text(source, fb_pointer_append_key(json_pointer, "source").text, err) : FB_OK;
    if (code == FB_OK && wrap)
        code = fb_param_read_number(&wrap_param, wrap, &string->wrap, fb_pointer_append_key(json_pointer, "wrap").text,
                                    err);
    int32_t index = 0;
    if (code == FB_OK && direction)
        code = fb_param_read_choice(fb_direction_names, direction, &index,
                                    fb_pointer_append_key(json_pointer, "direction").text, err);
    string->direction = (fb_direction)index;
    return code;
}

/* Any other source cannot affect the bake, so it is left out of the canonical form and the key. */
static bool shares_syntax_character(const char *source, const char *text) {
    for (const char *character = FB_SYNTAX_CHARACTERS; *character; character++)
        if (strchr(source, *character) && strchr(text, *character)) return true;
    return false;
}

static fb_code read_string(const char *id, json_t *value, fb_strings *strings, const char *parent, fb_error *err) {
    fb_pointer json_pointer = fb_pointer_append_key(parent, id);
    fb_string options = {0};
    json_t *text = json_is_object(value) ? json_object_get(value, "text") : value;
    fb_code code = json_is_object(value) ? read_options(value, &options, json_pointer.text, err) : FB_OK;
    if (code == FB_OK) code = check_text(text, json_pointer.text, err);
    if (code != FB_OK) return code;
    if (strlen(id) > MAX_ID_BYTES)
        return fb_fail(err, FB_INVALID, json_pointer.text, "an id takes up to %d bytes, not %zu", MAX_ID_BYTES,
                       strlen(id));
    if (!FB_PUSH(strings, options)) return fb_fail_memory(err);
    fb_string *string = &strings->items[strings->count - 1];
    string->id = strdup(id);
    string->text = strdup(json_string_value(text));
    if (!string->id || !string->text) return fb_fail_memory(err);
    const char *source = json_string_value(json_object_get(value, "source"));
    if (!source || !shares_syntax_character(source, string->text)) return FB_OK;
    string->source = strdup(source);
    return string->source ? FB_OK : fb_fail_memory(err);
}

static fb_code read_strings(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    if (!json_is_object(value))
        return fb_param_reject(value, "texts by id, such as {\"title\": \"Hello\"}", json_pointer, err);
    fb_strings *strings = slot;
    const char *id = NULL;
    json_t *text = NULL;
    size_t total = 0;
    json_object_foreach(value, id, text) {
        fb_code code = read_string(id, text, strings, json_pointer, err);
        if (code != FB_OK) return code;
        total += strlen(strings->items[strings->count - 1].text);
        if (total > MAX_TOTAL_BYTES)
            return fb_fail(err, FB_INVALID, json_pointer,
                           "the strings pass the limit of %d MiB of text; bake them in parts", MAX_TOTAL_BYTES >> 20);
    }
    if (strings->count > 0) qsort(strings->items, strings->count, sizeof *strings->items, compare_ids);
    return FB_OK;
}

static json_t *write_string(const fb_string *string) {
    if (!string->has_wrap && !string->has_direction && !string->source) return json_string(string->text);
    json_t *object = json_pack("{ss ss*}", "text", string->text, "source", string->source);
    if (string->has_wrap) object = fb_json_put(object, "wrap", fb_json_number(string->wrap));
    if (string->has_direction)
        object = fb_json_put(object, "direction", json_string(fb_direction_names[string->direction]));
    return object;
}

static json_t *write_strings(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_strings *strings = slot;
    json_t *object = json_object();
    for (size_t i = 0; i < strings->count; i++)
        object = fb_json_put(object, strings->items[i].id, write_string(&strings->items[i]));
    return object;
}

static json_t *get_strings_schema(const fb_param *param, const void *default_slot) {
    json_t *text = json_pack("{ss si}", "type", "string", "maxLength", MAX_TEXT_BYTES);
    json_t *wrapped =
        json_pack("{ss s[s] sb s{sO sO so so}}", "type", "object", "required", "text", "additionalProperties", false,
                  "properties", "text", text, "source", text, "wrap", fb_kind_number.schema(&wrap_param, NULL),
                  "direction", fb_build_choices_schema(fb_direction_names));
    return json_pack("{ss s{si} s{s[oo]}}", "type", "object", "propertyNames", "maxLength", MAX_ID_BYTES,
                     "additionalProperties", "oneOf", text, wrapped);
}

static bool strings_are_default(const fb_param *param, const void *slot, const void *default_slot) {
    return ((const fb_strings *)slot)->count == 0;
}

static void release_strings(const fb_param *param, void *slot) {
    fb_strings *strings = slot;
    for (size_t i = 0; i < strings->count; i++) {
        free(strings->items[i].id);
        free(strings->items[i].text);
        free(strings->items[i].source);
    }
    free(strings->items);
}

const fb_param_kind fb_kind_strings = {read_strings, write_strings, get_strings_schema, strings_are_default,
                                       release_strings};
