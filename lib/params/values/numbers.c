/* `size` and `scales`: sets of numbers. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "base/names.h"
#include "params/table.h"

#include <math.h>
#include <string.h>

double fb_scale_size(double size, double scale) { return round(size * scale * 1e6) / 1e6; }

bool fb_numbers_add(fb_numbers *numbers, double value) {
    size_t position = 0;
    while (position < numbers->count && numbers->items[position] < value) position++;
    if (position < numbers->count && numbers->items[position] == value) return true;
    if (numbers->count == FB_MAX_SIZES) return false;
    memmove(numbers->items + position + 1, numbers->items + position, (numbers->count++ - position) * sizeof value);
    numbers->items[position] = value;
    return true;
}

static fb_code read_list(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    if (json_array_size(value) == 0) return fb_param_reject(value, "a list of one or more numbers", json_pointer, err);
    *(fb_numbers *)slot = (fb_numbers){0};
    for (size_t i = 0; i < json_array_size(value); i++) {
        double number = 0;
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        fb_code code = fb_param_read_number(param, json_array_get(value, i), &number, item.text, err);
        if (code != FB_OK) return code;
        if (!fb_numbers_add(slot, number))
            return fb_fail(err, FB_INVALID, json_pointer, "a bake takes up to %d sizes; split it in several",
                           FB_MAX_SIZES);
    }
    return FB_OK;
}

static json_t *write_list(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_numbers *numbers = slot;
    json_t *list = json_array();
    for (size_t i = 0; i < numbers->count; i++) list = fb_json_push(list, fb_json_number(numbers->items[i]));
    return list;
}

static json_t *get_list_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss so si}", "type", "array", "items", fb_kind_number.schema(param, NULL), "minItems", 1);
}

const fb_param_kind fb_kind_scales = {.read = read_list, .write = write_list, .schema = get_list_schema};

static fb_code read_sizes(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    fb_size_choice *choice = slot;
    fb_numbers *sizes = &choice->numbers;
    choice->is_explicit = true;
    if (json_is_array(value)) return read_list(param, value, slot, json_pointer, err);
    *sizes = (fb_numbers){.count = json_is_number(value)};
    if (json_is_number(value)) return fb_param_read_number(param, value, sizes->items, json_pointer, err);
    if (json_is_string(value) && fb_name_matches(json_string_value(value), "fit")) return FB_OK;
    choice->is_auto = json_is_string(value) && fb_name_matches(json_string_value(value), "auto");
    if (choice->is_auto) return FB_OK;
    return fb_param_reject(value, "a number from 4 to 1024, a list of them, \"fit\" or \"auto\"", json_pointer, err);
}

static json_t *write_sizes(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_size_choice *choice = slot;
    const fb_numbers *sizes = &choice->numbers;
    if (sizes->count == 0) return json_string(choice->is_auto ? "auto" : "fit");
    return sizes->count == 1 ? fb_json_number(sizes->items[0]) : write_list(param, slot, default_slot);
}

static json_t *get_sizes_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{s[oo{ss s[ss]}]}", "oneOf", fb_kind_number.schema(param, NULL),
                     get_list_schema(param, default_slot), "type", "string", "enum", "fit", "auto");
}

const fb_param_kind fb_kind_sizes = {.read = read_sizes, .write = write_sizes, .schema = get_sizes_schema};
