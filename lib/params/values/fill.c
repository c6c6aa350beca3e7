/* A fill: a colour, {"gradient": [...], "from": ..., "to": ...} or {"image": id}. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "params/table.h"

#include <math.h>
#include <string.h>

#define FILL(member) offsetof(fb_fill, member), sizeof((fb_fill *)0)->member

static const char *const guides[] = {"baseline", "cap", "ascender", "descender", NULL};
static const fb_fill object_defaults = {.flat = {255, 255, 255, 255}, .from.guide = FB_GUIDE_CAP};

static bool has_hue(fb_color color) { return color.red != color.green || color.red != color.blue; }

bool fb_fill_has_hue(const fb_fill *fill) {
    for (size_t i = 0; i < fill->gradient.count; i++)
        if (has_hue(fill->gradient.colors[i])) return true;
    return fill->image[0] || has_hue(fill->flat);
}

bool fb_fill_has_low_alpha(const fb_fill *fill) {
    uint8_t min_alpha = fill->flat.alpha, max_alpha = min_alpha;
    for (size_t i = 0; i < fill->gradient.count; i++) {
        min_alpha = FB_MIN(min_alpha, fill->gradient.colors[i].alpha);
        max_alpha = FB_MAX(max_alpha, fill->gradient.colors[i].alpha);
    }
    return fill->image[0] || (max_alpha > 0 && min_alpha < 128);
}

/* Rounded to six decimals, like parsed numbers, so that explicit even positions give the same canonical form. */
static double get_even_position(size_t index, size_t count) {
    return round((double)index / (double)(count - 1) * 1e6) / 1e6;
}

static fb_code read_pair(const fb_param *param, json_t *pair, fb_gradient *gradient, size_t index,
                         const char *json_pointer, fb_error *err) {
    if (json_array_size(pair) != 2)
        return fb_param_reject(pair, "[position, colour] for every stop", json_pointer, err);
    fb_pointer position_at = fb_pointer_append_index(json_pointer, 0),
               color_at = fb_pointer_append_index(json_pointer, 1);
    double *position = &gradient->positions[index];
    fb_code code = fb_param_read_number(param, json_array_get(pair, 0), position, position_at.text, err);
    if (code != FB_OK) return code;
    if (index > 0 && *position < position[-1])
        return fb_fail(err, FB_INVALID, position_at.text, "position %g follows %g; put the stops in order", *position,
                       position[-1]);
    return fb_kind_color.read(param, json_array_get(pair, 1), &gradient->colors[index], color_at.text, err);
}

static fb_code read_gradient(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                             fb_error *err) {
    fb_gradient *gradient = slot;
    size_t count = json_array_size(value);
    if (count < 2 || count > FB_MAX_STOPS)
        return fb_param_reject(value, "a list of 2 to 16 colours, or of [position, colour] pairs", json_pointer, err);
    gradient->count = count;
    bool paired = json_is_array(json_array_get(value, 0));
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < count; i++) {
        json_t *stop = json_array_get(value, i);
        fb_pointer pointer = fb_pointer_append_index(json_pointer, i);
        gradient->positions[i] = get_even_position(i, count);
        code = paired ? read_pair(param, stop, gradient, i, pointer.text, err)
                      : fb_kind_color.read(param, stop, &gradient->colors[i], pointer.text, err);
    }
    return code;
}

static json_t *write_gradient(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_gradient *gradient = slot;
    bool even = true;
    for (size_t i = 0; i < gradient->count; i++)
        even &= gradient->positions[i] == get_even_position(i, gradient->count);
    json_t *stops = json_array();
    for (size_t i = 0; i < gradient->count; i++) {
        json_t *color = fb_kind_color.write(param, &gradient->colors[i], NULL);
        stops = fb_json_push(stops, even ? color : json_pack("[oo]", fb_json_number(gradient->positions[i]), color));
    }
    return stops;
}

static json_t *get_list_schema(json_t *items) {
    return json_pack("{ss si si so}", "type", "array", "minItems", 2, "maxItems", FB_MAX_STOPS, "items", items);
}

static json_t *get_gradient_schema(const fb_param *param, const void *default_slot) {
    json_t *pair = json_pack("{ss si si s[oo]}", "type", "array", "minItems", 2, "maxItems", 2, "prefixItems",
                             fb_kind_number.schema(param, NULL), fb_kind_color.schema(param, NULL));
    return json_pack("{s[oo]}", "oneOf", get_list_schema(fb_kind_color.schema(param, NULL)), get_list_schema(pair));
}

static fb_code read_level(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    int32_t guide = FB_GUIDE_BASELINE;
    double above_px = 0;
    fb_code code = json_is_string(value) ? fb_param_read_choice(guides, value, &guide, json_pointer, err)
                                         : fb_param_read_number(param, value, &above_px, json_pointer, err);
    *(fb_level *)slot = (fb_level){above_px, guide};
    return code;
}

static json_t *write_level(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_level *level = slot;
    return level->above_px == 0 ? json_string(guides[level->guide]) : fb_json_number(level->above_px);
}

static json_t *get_level_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{s[oo]}", "oneOf", fb_build_choices_schema(guides), fb_kind_number.schema(param, NULL));
}

static const fb_param_kind gradient_kind = {
    .read = read_gradient, .write = write_gradient, .schema = get_gradient_schema};
static const fb_param_kind level_kind = {.read = read_level, .write = write_level, .schema = get_level_schema};

const fb_param fb_fill_members[] = {
    {"gradient", FILL(gradient), &gradient_kind, "Colours, evenly spaced or as [position, colour] pairs from 0 to 1.",
     .min = 0, .max = 1, .no_default = true},
    {"from", FILL(from), &level_kind,
     "Where the gradient starts: a line of the main font, or pixels over the baseline.", .min = -4096, .max = 4096},
    {"to", FILL(to), &level_kind, "Where the gradient ends.", .min = -4096, .max = 4096},
    {"image", FILL(image), &fb_kind_image_id, "A PNG file's id. It is tiled from the pen and the cap height.",
     .no_default = true},
    {0},
};

static fb_code check_members(const fb_fill *fill, json_t *value, const char *json_pointer, fb_error *err) {
    if (!fb_fill_varies(fill))
        return fb_fail(err, FB_INVALID, json_pointer, "give a gradient or an image, or a plain colour");
    if (fill->image[0] && json_object_size(value) > 1)
        return fb_fail(err, FB_INVALID, json_pointer,
                       "image cannot be combined with gradient, from or to; remove those");
    if (fill->from.guide == fill->to.guide && fill->from.above_px == fill->to.above_px)
        return fb_fail(err, FB_INVALID, json_pointer,
                       "the gradient starts and ends at the same height; change from or to");
    return FB_OK;
}

static fb_code read_fill(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    fb_fill *fill = memset(slot, 0, sizeof *fill);
    if (json_is_array(value))
        return fb_param_reject(value, "a colour, or a list within {\"gradient\": ...}", json_pointer, err);
    if (!json_is_object(value)) return fb_kind_color.read(param, value, &fill->flat, json_pointer, err);
    *fill = object_defaults;
    fb_code code = fb_kind_object.read(param, value, fill, json_pointer, err);
    if (fill->gradient.count > 0) fill->flat = fill->gradient.colors[fill->gradient.count / 2];
    return code == FB_OK ? check_members(fill, value, json_pointer, err) : code;
}

static json_t *write_fill(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_fill *fill = slot;
    if (fb_fill_varies(fill)) return fb_kind_object.write(param, fill, &object_defaults);
    return fb_kind_color.write(param, &fill->flat, NULL);
}

static json_t *get_fill_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{s[oo]}", "oneOf", fb_kind_color.schema(param, NULL),
                     fb_kind_object.schema(param, &object_defaults));
}

/* A default is always a plain colour. */
static bool fill_is_default(const fb_param *param, const void *slot, const void *default_slot) {
    const fb_fill *fill = slot, *default_fill = default_slot;
    return !fb_fill_varies(fill) && memcmp(&fill->flat, &default_fill->flat, sizeof fill->flat) == 0;
}

const fb_param_kind fb_kind_fill = {
    .read = read_fill, .write = write_fill, .schema = get_fill_schema, .is_default = fill_is_default};
