/* A colour: "#rrggbb" or "#rrggbbaa". */
#include "base/names.h"
#include "params/table.h"

#include <stdlib.h>
#include <string.h>

static fb_code read_color(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    text += strspn(text, " \t\r\n");
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || !fb_name_matches(text + 1 + digits, ""))
        return fb_param_reject(value, "a colour as \"#rrggbb\" or \"#rrggbbaa\"", json_pointer, err);
    unsigned long bits = strtoul(text + 1, NULL, 16);
    if (digits == 6) bits = bits << 8 | 0xff;
    *(fb_color *)slot = (fb_color){(uint8_t)(bits >> 24), (uint8_t)(bits >> 16), (uint8_t)(bits >> 8), (uint8_t)bits};
    return FB_OK;
}

static json_t *write_color(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_color *color = slot;
    if (color->alpha == 255) return json_sprintf("#%02x%02x%02x", color->red, color->green, color->blue);
    return json_sprintf("#%02x%02x%02x%02x", color->red, color->green, color->blue, color->alpha);
}

static json_t *get_color_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss ss}", "type", "string", "pattern", "^#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?$");
}

const fb_param_kind fb_kind_color = {.read = read_color, .write = write_color, .schema = get_color_schema};
