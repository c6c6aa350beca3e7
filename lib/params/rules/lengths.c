/* A parameter with lengths is serialised to JSON, multiplied and parsed again. This works for every kind of value, and
 * validates the result against the parameter's limits. */
#include "params/rules/lengths.h"

#include "base/json_pointer.h"
#include "diagnostics/diagnostic.h"
#include "params/rules/rules.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool contains_lengths(const fb_param *param) {
    for (const fb_param *member = param->members; member && member->name; member++)
        if (contains_lengths(member)) return true;
    return param->length != FB_NO_LENGTH;
}

/* Takes ownership of value, and returns it scaled. NULL when memory runs out. */
static json_t *scale_json(const fb_param *param, json_t *value, double scale) {
    if (json_is_number(value)) {
        double number = json_number_value(value);
        if (param->length != FB_NO_LENGTH) number = fb_scale_size(number, scale);
        json_decref(value);
        return json_real(param->length == FB_INTEGER_LENGTH ? round(number) : number);
    }
    bool failed = false;
    for (size_t i = 0; i < json_array_size(value); i++)
        failed |= json_array_set_new(value, i, scale_json(param, json_incref(json_array_get(value, i)), scale)) != 0;
    for (const fb_param *member = param->members; member && member->name; member++) {
        json_t *item = json_object_get(value, member->name);
        if (item) failed |= json_object_set_new(value, member->name, scale_json(member, json_incref(item), scale)) != 0;
    }
    if (!failed) return value;
    json_decref(value);
    return NULL;
}

static bool is_scaled(const fb_param *param, const fb_params *params) {
    return contains_lengths(param) && !fb_param_is_default(param, params, &fb_params_defaults);
}

static const void *get_slot(const fb_param *param, const fb_params *params) {
    return (const char *)params + param->offset;
}

static fb_code read_scaled(const fb_param *param, const fb_params *params, fb_params *copy, fb_error *err) {
    json_t *value = param->kind->write(param, get_slot(param, params), get_slot(param, &fb_params_defaults));
    value = scale_json(param, value, copy->resolved.length_scale);
    if (!value) return fb_fail_memory(err);
    fb_pointer at = fb_pointer_append_key("", param->name);
    fb_code code = param->kind->read(param, value, (char *)copy + param->offset, at.text, err);
    json_decref(value);
    return code;
}

static fb_code create_scaled_copy(const fb_params *params, double scale, fb_params *copy, fb_error *err) {
    *copy = *params;
    copy->resolved.length_scale = scale;
    for (const fb_param *param = fb_param_table; param->name; param++)
        if (is_scaled(param, params))
            memcpy((char *)copy + param->offset, get_slot(param, &fb_params_defaults), param->size);
    fb_code code = FB_OK;
    for (const fb_param *param = fb_param_table; code == FB_OK && param->name; param++)
        if (is_scaled(param, params)) code = read_scaled(param, params, copy, err);
    if (code == FB_OK) code = fb_resolve_pixels(copy, err);
    if (code != FB_OK) fb_prefix_error(err, "at scale %g: ", scale);
    return code;
}

/* Finds the scale that produces size_px. Fails if several do. */
static fb_code find_scale(const fb_params *params, double size_px, double *scale, fb_error *err) {
    *scale = 0;
    for (size_t i = 0; i < params->style.size.count * params->style.scales.count; i++) {
        double next = params->style.scales.items[i % params->style.scales.count];
        if (fb_scale_size(params->style.size.items[i / params->style.scales.count], next) != size_px) continue;
        if (*scale != 0 && *scale != next)
            return fb_fail(err, FB_INVALID, "/scale_lengths",
                           "scales %g and %g both give %g pixels, which would need two sets of lengths under one "
                           "name; bake sizes %g and %g separately",
                           next, *scale, size_px, size_px / *scale, size_px / next);
        *scale = next;
    }
    return FB_OK;
}

fb_code fb_params_create_scaled(fb_params *params, fb_error *err) {
    fb_resolved *resolved = &params->resolved;
    if (!params->style.scale_lengths || resolved->sizes_px.count == 0) return FB_OK;
    resolved->scaled = fb_allocate(resolved->sizes_px.count, sizeof *resolved->scaled);
    if (!resolved->scaled) return fb_fail_memory(err);
    fb_code code = FB_OK;
    for (size_t i = 0; code == FB_OK && i < resolved->sizes_px.count; i++) {
        double scale = 0;
        code = find_scale(params, resolved->sizes_px.items[i], &scale, err);
        if (code == FB_OK) code = create_scaled_copy(params, scale, &resolved->scaled[i], err);
    }
    return code;
}

void fb_params_release_scaled(fb_params *params) {
    fb_params *copies = params->resolved.scaled;
    for (size_t i = 0; copies && i < params->resolved.sizes_px.count; i++)
        for (const fb_param *param = fb_param_table; param->name; param++)
            if (param->kind->release && is_scaled(param, params))
                param->kind->release(param, (char *)&copies[i] + param->offset);
    free(copies);
    params->resolved.scaled = NULL;
}

fb_code fb_check_scaled_lengths(fb_params *params, fb_error *err) {
    if (params->style.scales.count == 1 && params->style.scales.items[0] == 1) params->style.scale_lengths = false;
    params->resolved.length_scale = 1;
    fb_code code = fb_params_create_scaled(params, err);
    fb_params_release_scaled(params);
    return code;
}
