/* int32_t[2]: how far a font is moved to the right and down. One number moves it down. */
#include "params/table.h"

static fb_code read_offset(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    int32_t *offset = slot;
    offset[0] = 0;
    if (json_is_number(value)) return fb_kind_integer.read(param, value, &offset[1], json_pointer, err);
    if (json_array_size(value) != 2) return fb_param_reject(value, "a number or [right, down]", json_pointer, err);
    return fb_kind_dimensions.read(param, value, slot, json_pointer, err);
}

static json_t *write_offset(const fb_param *param, const void *slot, const void *defaults) {
    const int32_t *offset = slot;
    return offset[0] == 0 ? json_integer(offset[1]) : fb_kind_dimensions.write(param, slot, defaults);
}

static json_t *get_offset_schema(const fb_param *param, const void *defaults) {
    return json_pack("{s[oo]}", "oneOf", fb_kind_integer.schema(param, defaults),
                     fb_kind_dimensions.schema(param, defaults));
}

const fb_param_kind fb_kind_font_offset = {.read = read_offset, .write = write_offset, .schema = get_offset_schema};
