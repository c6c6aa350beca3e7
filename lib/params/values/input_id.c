/* The parameters whose value is the id of an input. A new kind of input is a name in fb_input_kind, and a row here. */
#include "base/error.h"
#include "base/names.h"
#include "params/table.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *article;
    const fb_param_kind *id_kind;
} input_kinds[] = {
    [FB_INPUT_FONT] = {"font", "a", &fb_kind_font_id},
    [FB_INPUT_LOCK] = {"lock", "a", &fb_kind_lock_id},
    [FB_INPUT_IMAGE] = {"image", "an", &fb_kind_image_id},
};

const char *fb_input_kind_name(fb_input_kind kind) {
    return (size_t)kind < FB_COUNT_OF(input_kinds) ? input_kinds[kind].name : NULL;
}

bool fb_input_kind_find(const char *name, fb_input_kind *kind) {
    for (size_t i = 0; i < FB_COUNT_OF(input_kinds); i++) {
        if (strcmp(input_kinds[i].name, name) != 0) continue;
        *kind = (fb_input_kind)i;
        return true;
    }
    return false;
}

bool fb_param_get_input_kind(const fb_param *param, fb_input_kind *kind) {
    for (size_t i = 0; i < FB_COUNT_OF(input_kinds); i++) {
        if (input_kinds[i].id_kind != param->kind) continue;
        *kind = (fb_input_kind)i;
        return true;
    }
    return false;
}

bool fb_input_id_parse(const char *text, char id[FB_HASH_SIZE]) {
    text += strspn(text, " \t\r\n");
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (digits != FB_HASH_SIZE - 1 || !fb_name_matches(text + digits, "")) return false;
    for (size_t i = 0; i < digits; i++) id[i] = (char)(text[i] | 0x20); /* Lower case; digits stay. */
    id[digits] = '\0';
    return true;
}

static fb_code read_id(fb_input_kind kind, json_t *value, char *id, const char *json_pointer, fb_error *err) {
    if (json_is_string(value) && fb_input_id_parse(json_string_value(value), id)) return FB_OK;
    char expected[80];
    snprintf(expected, sizeof expected, "%s %s's id, the 64 hex digits of its file's SHA-256",
             input_kinds[kind].article, input_kinds[kind].name);
    return fb_param_reject(value, expected, json_pointer, err);
}

static fb_code read_font_id(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    return read_id(FB_INPUT_FONT, value, slot, json_pointer, err);
}

static fb_code read_lock_id(const fb_param *param, json_t *value, void *slot, const char *json_pointer, fb_error *err) {
    return read_id(FB_INPUT_LOCK, value, slot, json_pointer, err);
}

static fb_code read_image_id(const fb_param *param, json_t *value, void *slot, const char *json_pointer,
                             fb_error *err) {
    return read_id(FB_INPUT_IMAGE, value, slot, json_pointer, err);
}

static json_t *write_id(const fb_param *param, const void *slot, const void *default_slot) { return json_string(slot); }

static json_t *get_id_schema(const fb_param *param, const void *default_slot) {
    return json_pack("{ss ss}", "type", "string", "pattern", "^[0-9a-fA-F]{64}$");
}

const fb_param_kind fb_kind_font_id = {.read = read_font_id, .write = write_id, .schema = get_id_schema};
const fb_param_kind fb_kind_lock_id = {.read = read_lock_id, .write = write_id, .schema = get_id_schema};
const fb_param_kind fb_kind_image_id = {.read = read_image_id, .write = write_id, .schema = get_id_schema};
