/* The parameter kinds for booleans, numbers, choices, sizes and file stems. */
#include "base/error.h"
#include "base/json_pointer.h"
#include "base/names.h"
#include "params/table.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

fb_code fb_param_reject(json_t *value, const char *expected, const char *json_pointer, fb_error *err) {
    if (json_is_string(value))
        return fb_fail(err, FB_INVALID, json_pointer, "expected %s, got the string \"%.80s\"", expected,
                       json_string_value(value));
    if (json_is_number(value))
        return fb_fail(err, FB_INVALID, json_pointer, "expected %s, got %.10g", expected, json_number_value(value));
    if (json_is_array(value))
        return fb_fail(err, FB_INVALID, json_pointer, "expected %s, got a list of %zu", expected,
                       json_array_size(value));
    const char *got = json_is_object(value) ? "an object" : json_is_null(value) ? "null" : "true or false";
    return fb_fail(err, FB_INVALID, json_pointer, "expected %s, got %s", expected, got);
}

static fb_code read_in_range(const fb_param *param, json_t *value, bool is_integer, double *out,
                             const char *json_pointer, fb_error *err) {
    double number = json_number_value(value);
    if (json_is_number(value) && number >= param->min && number <= param->max &&
        (!is_integer || number == floor(number))) {
        *out = round(number * 1e6) / 1e6 + 0.0; /* Adding 0 turns -0 into 0. */
        return FB_OK;
    }
    char expected[64];
    snprintf(expected, sizeof expected, "a %snumber from %g to %g", is_integer ? "whole " : "", param->min, param->max);
    return fb_param_reject(value, expected, json_pointer, err);
}

fb_code fb_param_read_number(const fb_param *param, json_t *value, double *out, const char *json_pointer,
                             fb_error *err) {
    return read_in_range(param, value, false, out, json_pointer, err);
}

static json_t *get_range_schema(const fb_param *param, const char *type) {
    return json_pack("{ss so so}", "type", type, "minimum", fb_json_number(param->min), "maximum",
                     fb_json_number(param->max));
}

/* ---- bool ---- */

static fb_code read_boolean(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    if (!json_is_boolean(value)) return fb_param_reject(value, "true or false", json_pointer, err);
    *(bool *)slot = json_is_true(value);
    return FB_OK;
}

static json_t *write_boolean(const fb_param *param, const void *slot, const void *default_slot) {
    return json_boolean(*(const bool *)slot);
}

static json_t *get_boolean_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss}", "type", "boolean");
}

const fb_param_kind fb_kind_boolean = {.read = read_boolean, .write = write_boolean, .schema = get_boolean_schema};

/* ---- int32_t ---- */

static fb_code read_integer(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    double number = 0;
    fb_code code = read_in_range(param, value, true, &number, json_pointer, err);
    if (code == FB_OK) *(int32_t *)slot = (int32_t)number;
    return code;
}

static json_t *write_integer(const fb_param *param, const void *slot, const void *default_slot) {
    return json_integer(*(const int32_t *)slot);
}

static json_t *get_integer_schema(const fb_param *param, const void *default_slot) {
    return get_range_schema(param, "integer");
}

const fb_param_kind fb_kind_integer = {.read = read_integer, .write = write_integer, .schema = get_integer_schema};

/* ---- double ---- */

static fb_code read_number(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    return fb_param_read_number(param, value, slot, json_pointer, err);
}

static json_t *write_number(const fb_param *param, const void *slot, const void *default_slot) {
    return fb_json_number(*(const double *)slot);
}

static json_t *get_number_schema(const fb_param *param, const void *default_slot) {
    return get_range_schema(param, "number");
}

const fb_param_kind fb_kind_number = {.read = read_number, .write = write_number, .schema = get_number_schema};

/* ---- An enum ---- */

fb_code fb_param_read_choice(const char *const *choices, json_t *value, int32_t *out, const char *json_pointer,
                             fb_error *err) {
    const char *typed = json_string_value(value);
    for (int32_t i = 0; typed && choices[i]; i++) {
        if (!fb_name_matches(typed, choices[i])) continue;
        *out = i;
        return FB_OK;
    }
    fb_name_suggestion suggestion = {.typed = typed ? typed : ""};
    for (size_t i = 0; choices[i]; i++) fb_name_suggestion_add(&suggestion, choices[i]);
    if (typed)
        return fb_fail(err, FB_INVALID, json_pointer, "unknown value \"%.60s\"; %s", typed,
                       fb_name_suggestion_format(&suggestion));
    char expected[sizeof suggestion.valid + 8];
    snprintf(expected, sizeof expected, "one of %s", suggestion.valid);
    return fb_param_reject(value, expected, json_pointer, err);
}

json_t *fb_build_choices_schema(const char *const *choices) {
    json_t *names = json_array();
    for (size_t i = 0; choices[i]; i++) names = fb_json_push(names, json_string(choices[i]));
    return json_pack("{ss so}", "type", "string", "enum", names);
}

static fb_code read_choice(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    return fb_param_read_choice(param->choices, value, slot, json_pointer, err);
}

static json_t *write_choice(const fb_param *param, const void *slot, const void *default_slot) {
    return json_string(param->choices[*(const int32_t *)slot]);
}

static json_t *get_choice_schema(const fb_param *param, const void *default_slot) {
    return fb_build_choices_schema(param->choices);
}

const fb_param_kind fb_kind_choice = {.read = read_choice, .write = write_choice, .schema = get_choice_schema};

/* ---- uint32_t, with a bit for each choice in a list ---- */

static fb_code read_choice_set(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                               fb_error *err) {
    if (!json_is_array(value)) return fb_param_reject(value, "a list of names", json_pointer, err);
    uint32_t bits = 0;
    for (size_t i = 0; i < json_array_size(value); i++) {
        int32_t choice = 0;
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        fb_code code = fb_param_read_choice(param->choices, json_array_get(value, i), &choice, item.text, err);
        if (code != FB_OK) return code;
        bits |= 1U << choice;
    }
    *(uint32_t *)slot = bits;
    return FB_OK;
}

static json_t *write_choice_set(const fb_param *param, const void *slot, const void *default_slot) {
    json_t *names = json_array();
    for (size_t i = 0; param->choices[i]; i++)
        if (*(const uint32_t *)slot >> i & 1) names = fb_json_push(names, json_string(param->choices[i]));
    return names;
}

static json_t *get_choice_set_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss so}", "type", "array", "items", fb_build_choices_schema(param->choices));
}

const fb_param_kind fb_kind_choice_set = {
    .read = read_choice_set, .write = write_choice_set, .schema = get_choice_set_schema};

/* ---- int32_t[2], width and height; int32_t[4], the sides, which one number can give ---- */

static fb_code read_integers(const fb_param *param, json_t *list, int32_t *out, const char *json_pointer,
                             fb_error *err) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        fb_pointer item = fb_pointer_append_index(json_pointer, i);
        fb_code code = read_integer(param, json_array_get(list, i), &out[i], item.text, err);
        if (code != FB_OK) return code;
    }
    return FB_OK;
}

static json_t *get_integers_schema(const fb_param *param, int count) {
    return json_pack("{ss so si si}", "type", "array", "items", get_range_schema(param, "integer"), "minItems", count,
                     "maxItems", count);
}

static fb_code read_dimensions(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                               fb_error *err) {
    if (json_array_size(value) != 2) return fb_param_reject(value, "[width, height]", json_pointer, err);
    return read_integers(param, value, slot, json_pointer, err);
}

static json_t *write_dimensions(const fb_param *param, const void *slot, const void *default_slot) {
    const int32_t *size = slot;
    return json_pack("[ii]", size[0], size[1]);
}

static json_t *get_dimensions_schema(const fb_param *param, const void *default_slot) {
    return get_integers_schema(param, 2);
}

const fb_param_kind fb_kind_dimensions = {
    .read = read_dimensions, .write = write_dimensions, .schema = get_dimensions_schema};

static fb_code read_sides(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    int32_t *sides = slot;
    if (json_array_size(value) == 4) return read_integers(param, value, sides, json_pointer, err);
    if (!json_is_number(value)) return fb_param_reject(value, "a number or [up, right, down, left]", json_pointer, err);
    fb_code code = read_integer(param, value, sides, json_pointer, err);
    sides[1] = sides[2] = sides[3] = sides[0];
    return code;
}

static json_t *write_sides(const fb_param *param, const void *slot, const void *default_slot) {
    const int32_t *sides = slot;
    if (sides[0] == sides[1] && sides[0] == sides[2] && sides[0] == sides[3]) return json_integer(sides[0]);
    return json_pack("[iiii]", sides[0], sides[1], sides[2], sides[3]);
}

static json_t *get_sides_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{s[oo]}", "oneOf", get_range_schema(param, "integer"), get_integers_schema(param, 4));
}

const fb_param_kind fb_kind_sides = {.read = read_sides, .write = write_sides, .schema = get_sides_schema};

/* ---- char[], a file stem ---- */

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static json_t *write_text(const fb_param *param, const void *slot, const void *default_slot) {
    return json_string(slot);
}

static fb_code read_file_stem(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                              fb_error *err) {
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    size_t length = strlen(text);
    if (strspn(text, LETTERS) == 0 || strspn(text, LETTERS "0123456789_-") != length || length >= param->size)
        return fb_param_reject(value, "a letter and then up to 63 of A-Z, a-z, 0-9, _ and -", json_pointer, err);
    memset(slot, 0, param->size);
    memcpy(slot, text, length + 1);
    return FB_OK;
}

static json_t *get_file_stem_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss ss}", "type", "string", "pattern", "^[A-Za-z][A-Za-z0-9_-]{0,63}$");
}

const fb_param_kind fb_kind_file_stem = {.read = read_file_stem, .write = write_text, .schema = get_file_stem_schema};
