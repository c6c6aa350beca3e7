/* The parameters `boxes`, `box_widths` and `placeholder_values`. */
#include "base/json_pointer.h"
#include "diagnostics/diagnostic.h"
#include "params/table.h"

#include <stdlib.h>
#include <string.h>

/* Every glob may be compared with every id, and every pattern with every placeholder. */
enum { MAX_GLOBS = 4096, MAX_GLOB_BYTES = 1024, MAX_SAMPLES = 256, MAX_SAMPLE_BYTES = 1024, MAX_LINES = 65536 };

const char *const fb_overflow_names[] = {"report", "ellipsis", NULL};

static const fb_box_params default_box = {.overflow = FB_OVERFLOW_UNSET};

static bool is_short_string(const json_t *value, size_t max_size) {
    return json_is_string(value) && json_string_length(value) <= max_size;
}

static fb_code read_ids(const fb_param *param, json_t *value, void *slot, const char *at, fb_error *err) {
    json_t *globs = *(json_t **)slot = json_is_array(value) ? json_incref(value) : json_pack("[O]", value);
    if (!globs) return fb_fail_memory(err);
    bool is_valid = json_array_size(globs) > 0;
    for (size_t i = 0; i < json_array_size(globs); i++)
        is_valid &= is_short_string(json_array_get(globs, i), MAX_GLOB_BYTES);
    if (is_valid) return FB_OK;
    return fb_param_reject(value, "a glob of up to 1024 bytes, such as \"button.*\", or a list of them", at, err);
}

static json_t *get_ids_schema(const fb_param *param, const void *defaults) {
    json_t *glob = json_pack("{ss si}", "type", "string", "maxLength", MAX_GLOB_BYTES);
    return json_pack("{s[O{ss si so}]}", "oneOf", glob, "type", "array", "minItems", 1, "items", glob);
}

static const fb_param_kind ids_kind = {read_ids, fb_param_write_json, get_ids_schema, NULL, fb_param_release_json};

#define BOX(member) offsetof(fb_box_params, member), sizeof default_box.member

const fb_param fb_box_members[] = {
    {"ids", offsetof(fb_box_params, ids), sizeof(json_t *), &ids_kind,
     "A glob or a list of them. * matches any characters, and ? matches one.", .no_default = true},
    {"width", BOX(width), &fb_kind_number, "In pixels. 0 sets no limit.", .min = 0, .max = FB_MAX_WRAP_PX},
    {"height", BOX(height), &fb_kind_number, "In pixels. 0 sets no limit.", .min = 0, .max = FB_MAX_WRAP_PX},
    {"max_lines", BOX(max_lines), &fb_kind_integer, "0 sets no limit. With 1, the text is not wrapped.", .min = 0,
     .max = MAX_LINES},
    {"overflow", BOX(overflow), &fb_kind_choice, "Replaces the bake's overflow for this box.",
     .choices = fb_overflow_names, .no_default = true},
    {0}};

static fb_code read_boxes(const fb_param *param, json_t *value, void *slot, const char *at, fb_error *err) {
    if (!json_is_array(value))
        return fb_param_reject(value, "a list such as [{\"ids\": \"button.*\", \"width\": 180}]", at, err);
    fb_boxes *boxes = slot;
    for (size_t i = 0, glob_count = 0; i < json_array_size(value); i++) {
        fb_pointer item = fb_pointer_append_index(at, i);
        if (!FB_PUSH(boxes, default_box)) return fb_fail_memory(err);
        fb_code code = fb_kind_object.read(param, json_array_get(value, i), &boxes->items[i], item.text, err);
        if (code != FB_OK) return code;
        if (!boxes->items[i].ids)
            return fb_fail(err, FB_INVALID, item.text, "a box needs \"ids\", such as \"button.*\", or \"*\" for all");
        glob_count += json_array_size(boxes->items[i].ids);
        if (glob_count > MAX_GLOBS)
            return fb_fail(err, FB_INVALID, at, "the boxes have more than %d globs; give single ids in box_widths",
                           MAX_GLOBS);
    }
    return FB_OK;
}

static json_t *write_boxes(const fb_param *param, const void *slot, const void *defaults) {
    const fb_boxes *boxes = slot;
    json_t *list = json_array();
    for (size_t i = 0; i < boxes->count; i++)
        list = fb_json_push(list, fb_kind_object.write(param, &boxes->items[i], &default_box));
    return list;
}

static json_t *get_boxes_schema(const fb_param *param, const void *defaults) {
    json_t *box = fb_json_put(fb_kind_object.schema(param, &default_box), "required", json_pack("[s]", "ids"));
    return json_pack("{ss si so}", "type", "array", "maxItems", MAX_GLOBS, "items", box);
}

static bool are_boxes_default(const fb_param *param, const void *slot, const void *defaults) {
    return ((const fb_boxes *)slot)->count == 0;
}

static void release_boxes(const fb_param *param, void *slot) {
    fb_boxes *boxes = slot;
    for (size_t i = 0; i < boxes->count; i++) fb_kind_object.release(param, &boxes->items[i]);
    free(boxes->items);
}

const fb_param_kind fb_kind_boxes = {read_boxes, write_boxes, get_boxes_schema, are_boxes_default, release_boxes};

static const fb_param box_width = {"width", .kind = &fb_kind_number, .min = 0, .max = FB_MAX_WRAP_PX};

static fb_code read_widths(const fb_param *param, json_t *value, void *slot, const char *at, fb_error *err) {
    if (!json_is_object(value)) return fb_param_reject(value, "widths by id, such as {\"title\": 180}", at, err);
    json_t **widths = slot, *item = NULL;
    const char *id = NULL;
    json_object_foreach(value, id, item) {
        double width = 0;
        fb_code code = fb_param_read_number(&box_width, item, &width, fb_pointer_append_key(at, id).text, err);
        if (code != FB_OK) return code;
        *widths = fb_json_put(*widths ? *widths : json_object(), id, fb_json_number(width));
        if (!*widths) return fb_fail_memory(err);
    }
    return FB_OK;
}

static json_t *get_widths_schema(const fb_param *param, const void *defaults) {
    return json_pack("{ss so}", "type", "object", "additionalProperties", fb_kind_number.schema(&box_width, NULL));
}

const fb_param_kind fb_kind_box_widths = {read_widths, fb_param_write_json, get_widths_schema, NULL,
                                          fb_param_release_json};

static fb_code read_samples(const fb_param *param, json_t *value, void *slot, const char *at, fb_error *err) {
    if (!json_is_object(value) || json_object_size(value) > MAX_SAMPLES)
        return fb_param_reject(value, "up to 256 sample values, such as {\"player\": \"Maximiliane\"}", at, err);
    const char *key = NULL;
    json_t *sample = NULL;
    json_object_foreach(value, key, sample) {
        fb_pointer item = fb_pointer_append_key(at, key);
        if (!is_short_string(sample, MAX_SAMPLE_BYTES) || strpbrk(json_string_value(sample), "\r\n"))
            return fb_param_reject(sample, "a string of one line and up to 1024 bytes", item.text, err);
        if (*key == '*')
            return fb_fail(err, FB_INVALID, item.text,
                           "a key is a placeholder, its name or a regular expression; write .+ for any characters");
    }
    *(json_t **)slot = json_object_size(value) > 0 ? json_incref(value) : NULL;
    return FB_OK;
}

static json_t *get_samples_schema(const fb_param *param, const void *defaults) {
    return json_pack("{ss si s{ss si}}", "type", "object", "maxProperties", MAX_SAMPLES, "additionalProperties", "type",
                     "string", "maxLength", MAX_SAMPLE_BYTES);
}

const fb_param_kind fb_kind_placeholder_values = {read_samples, fb_param_write_json, get_samples_schema, NULL,
                                                  fb_param_release_json};
