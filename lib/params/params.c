/* The public functions on parameters. */
#include "base/error.h"
#include "base/hash.h"
#include "charset/charset.h"
#include "params/boxes.h"
#include "params/family.h"
#include "params/rules/rules.h"
#include "targets/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const fb_param root_param = {.members = fb_param_table};

static bool is_blank(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (text[i] == '\0' || !strchr(" \t\r\n", text[i])) return false;
    return true;
}

fb_code fb_params_load_json(const char *text, size_t size, json_t **out, fb_error *err) {
    if (size > FB_MAX_PARAMS_BYTES)
        return fb_fail(err, FB_TOO_LARGE, "", "the parameters exceed the limit of %u MiB", FB_MAX_PARAMS_BYTES >> 20);
    size_t bom_size = fb_utf8_bom_size(text, size);
    text += bom_size;
    size -= bom_size;
    if (is_blank(text, size)) return fb_fail(err, FB_UNREADABLE, "", "the parameters are empty; {} gives the defaults");
    json_error_t error;
    *out = json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_DECODE_ANY, &error);
    if (*out) return FB_OK;
    if (json_error_code(&error) == json_error_out_of_memory) return fb_fail_memory(err);
    if (json_error_code(&error) == json_error_null_character)
        return fb_fail(err, FB_UNREADABLE, "", "line %d, column %d: a string in the parameters holds \\u0000 (NUL)",
                       error.line, error.column);
    return fb_fail(err, FB_UNREADABLE, "", "the parameters are not valid JSON in UTF-8: line %d, column %d: %s",
                   error.line, error.column, error.text);
}

static fb_code read_with_defaults(fb_params defaults, json_t *value, fb_params *params, fb_error *err) {
    fb_kind_object.release(&root_param, params);
    *params = defaults;
    fb_code code = fb_charset_add_default(&params->style.charset, err);
    return code == FB_OK ? fb_kind_object.read(&root_param, value, params, "", err) : code;
}

static fb_code parse_style(json_t *value, fb_params *params, fb_error *err) {
    fb_code code = read_with_defaults(fb_params_defaults, value, params, err);
    if (code == FB_OK && params->atlas.target != FB_TARGET_NONE)
        code = read_with_defaults(fb_get_target_defaults(params), value, params, err);
    if (code == FB_OK && !json_object_get(value, "preshape"))
        params->style.preshape = fb_get_target_defaults(params).style.preshape;
    if (code == FB_OK && !json_object_get(value, "number_placeholders"))
        params->style.number_placeholders = fb_get_target_defaults(params).style.number_placeholders;
    if (code == FB_OK && !params->style.language[0])
        snprintf(params->style.language, sizeof params->style.language, "%s",
                 fb_charset_get_language(&params->style.charset));
    if (code == FB_OK) code = fb_params_reconcile(params, err);
    if (code == FB_OK) code = fb_apply_boxes(params, err);
    return code;
}

static fb_code add_member(json_t *value, const char *name, fb_params *params, fb_error *err) {
    json_t *patch = json_object_get(json_object_get(value, "family"), name), *merged = fb_merge_member(value, patch);
    fb_params *member = calloc(1, sizeof *member);
    fb_code code = merged && member ? parse_style(merged, member, err) : fb_fail_memory(err);
    json_decref(merged);
    if (code != FB_OK) {
        fb_params_destroy(member);
        return code;
    }
    fb_font_style *style = &member->style;
    member->atlas.formats = params->atlas.formats; /* Strings imply a format, and the member may have none. */
    style->family = params->style.family;
    style->has_own_fallback = json_object_get(patch, "fallback") != NULL;
    style->omits_texts = json_is_null(json_object_get(patch, "strings"));
    if (!style->font.id[0]) memcpy(style->font.id, params->style.font.id, sizeof style->font.id);
    if (!style->language[0]) memcpy(style->language, params->style.language, sizeof style->language);
    return fb_params_add_style(params, name, member, err);
}

fb_code fb_params_parse(const char *json, size_t size, fb_params **out, fb_error *err) {
    json_t *value = NULL;
    fb_params *params = calloc(1, sizeof *params);
    if (!params) return fb_fail_memory(err);
    fb_code code = fb_params_load_json(json, size, &value, err);
    if (code == FB_OK) code = parse_style(value, params, err);
    for (size_t i = 0; code == FB_OK && i < params->style.family.count; i++) {
        code = add_member(value, params->style.family.names[i], params, err);
        if (code != FB_OK) fb_attribute_error(err, params->style.family.names[i]);
    }
    params->input_bytes = size;
    json_decref(value);
    if (code == FB_OK)
        *out = params;
    else
        fb_params_destroy(params);
    return code;
}

void fb_params_destroy(fb_params *params) {
    if (!params) return;
    for (size_t i = 0; i < params->extra_styles.count; i++) fb_params_destroy(params->extra_styles.items[i]);
    free((void *)params->extra_styles.items);
    fb_kind_object.release(&root_param, params);
    free(params);
}

static fb_code read_id(const fb_param_kind *kind, const char *text, char id[FB_HASH_SIZE], const char *json_pointer,
                       fb_error *err) {
    json_t *value = json_string_nocheck(text);
    if (!value) return fb_fail_memory(err);
    fb_code code = kind->read(NULL, value, id, json_pointer, err);
    json_decref(value);
    return code;
}

/* Sets the id in slot. Fails if the slot already holds a different id. */
static fb_code set_id(const fb_param_kind *kind, const char *text, char slot[FB_HASH_SIZE], const char *json_pointer,
                      fb_error *err) {
    char id[FB_HASH_SIZE] = "";
    fb_code code = read_id(kind, text, id, json_pointer, err);
    if (code != FB_OK) return code;
    if (slot[0] && strcmp(slot, id) != 0)
        return fb_fail(err, FB_INVALID, json_pointer,
                       "the parameters name %s %s, but the %s file given is %s; leave one of them out",
                       json_pointer + 1, slot, json_pointer + 1, id);
    memcpy(slot, id, sizeof id);
    return FB_OK;
}

fb_code fb_params_set_font(fb_params *params, const char *font_id, fb_error *err) {
    fb_code code = set_id(&fb_kind_font_id, font_id, params->style.font.id, "/font", err);
    for (size_t i = 0; code == FB_OK && i < fb_count_members(params); i++)
        if (!params->extra_styles.items[i]->style.font.id[0])
            code = fb_params_set_font(params->extra_styles.items[i], font_id, err);
    return code;
}

fb_code fb_params_set_lock(fb_params *params, const char *lock_id, fb_error *err) {
    fb_code code = set_id(&fb_kind_lock_id, lock_id, params->atlas.lock, "/lock", err);
    for (size_t i = 0; code == FB_OK && i < params->extra_styles.count; i++)
        code = fb_params_set_lock(params->extra_styles.items[i], lock_id, err);
    return code == FB_OK ? fb_params_reconcile(params, err) : code;
}

fb_code fb_params_add_fallback(fb_params *params, const char *font_id, fb_error *err) {
    char id[FB_HASH_SIZE] = "";
    fb_fallback *fallback = &params->style.fallback;
    fb_code code = read_id(&fb_kind_font_id, font_id, id, "/fallback", err);
    for (size_t i = 0; code == FB_OK && i < fb_count_members(params); i++)
        if (!params->extra_styles.items[i]->style.has_own_fallback)
            code = fb_params_add_fallback(params->extra_styles.items[i], font_id, err);
    for (size_t i = 0; code == FB_OK && i < fallback->count; i++)
        if (strcmp(fallback->items[i].id, id) == 0) return FB_OK;
    if (code == FB_OK) code = fb_fallback_append(fallback, err);
    if (code == FB_OK) memcpy(fallback->items[fallback->count - 1].id, id, sizeof id);
    return code;
}

size_t fb_params_font_count(const fb_params *params) {
    return params->style.font.id[0] ? 1 + params->style.fallback.count : 0;
}

const char *fb_params_font_id(const fb_params *params, size_t index) {
    return index < fb_params_font_count(params) ? fb_params_get_font(params, index)->id : NULL;
}

const char *fb_params_name(const fb_params *params) { return params->atlas.name; }

/* Whether an explicit face 0 can give another result than an unset one: see lib/font/selection/regions.c. */
static bool may_need_explicit_face(const fb_params *params) {
    enum { FIRST_HAN = 0x2e80 };
    if (fb_get_han_region(params->style.language) != FB_HAN_UNKNOWN) return false;
    for (size_t i = 0; i < params->style.charset.codepoints.count; i++)
        if (params->style.charset.codepoints.items[i].last >= FIRST_HAN) return true;
    return params->style.charset.all_characters || params->style.charset.all_glyphs ||
           params->style.charset.glyphs.count > 0 || params->style.strings.count > 0;
}

/* Makes params->style.fallback point to `copies`. */
static void unset_first_faces(fb_params *params, fb_font_choice copies[FB_MAX_FONTS]) {
    if (params->style.font.face == 0) params->style.font.face = FB_FACE_UNSET;
    for (size_t i = 0; i < params->style.fallback.count; i++) {
        copies[i] = params->style.fallback.items[i];
        if (copies[i].face == 0) copies[i].face = FB_FACE_UNSET;
    }
    params->style.fallback.items = copies;
}

static fb_code write_style(const fb_params *params, json_t **out, fb_error *err) {
    if (!params->style.font.id[0])
        return fb_fail(err, FB_INVALID, "/font", "no font is given; send a font file, or name a stored one by its id");
    if (fb_charset_is_empty(&params->style.charset) && params->style.strings.count == 0 &&
        params->style.icons.count == 0)
        return fb_fail(err, FB_INVALID, "/charset", "the charset is empty; give presets, ranges or text");
    fb_params defaults = fb_get_target_defaults(params), normalized = *params;
    if (params->style.missing != FB_MISSING_UNSET)
        normalized.style.charset.required.count = 0; /* It applies to all characters. */
    fb_font_choice fallback_copies[FB_MAX_FONTS];
    if (!may_need_explicit_face(params)) unset_first_faces(&normalized, fallback_copies);
    *out = fb_kind_object.write(&root_param, &normalized, &defaults);
    return *out ? FB_OK : fb_fail_memory(err);
}

/* Adds the member's differences from the main style to `family`. */
static fb_code write_member(const fb_params *member, json_t *main_style, json_t *family, fb_error *err) {
    json_t *merged = NULL;
    fb_code code = write_style(member, &merged, err);
    if (code != FB_OK) {
        fb_attribute_error(err, member->style.name);
        return code;
    }
    json_t *patch = fb_diff_member(main_style, merged), *fallback = json_object_get(merged, "fallback");
    if (member->style.has_own_fallback)
        patch = fb_json_put(patch, "fallback", fallback ? json_incref(fallback) : json_null());
    json_decref(merged);
    return json_object_set_new(family, member->style.name, patch) == 0 ? FB_OK : fb_fail_memory(err);
}

fb_code fb_params_canonical(const fb_params *params, char **json, fb_error *err) {
    json_t *object = NULL, *family = json_object();
    fb_code code = write_style(params, &object, err);
    for (size_t i = 0; code == FB_OK && i < fb_count_members(params); i++)
        code = write_member(params->extra_styles.items[i], object, family, err);
    if (json_object_size(family) > 0) object = fb_json_put(object, "family", json_incref(family));
    json_decref(family);
    if (code == FB_OK) return fb_json_finish(object, JSON_COMPACT | JSON_SORT_KEYS, json, err);
    json_decref(object);
    return code;
}

void fb_bake_key(const char *canonical_params, const char *fingerprint, char key[FB_HASH_SIZE]) {
    const fb_bytes parts[] = {
        {fingerprint, strlen(fingerprint)}, {"\n", 1}, {canonical_params, strlen(canonical_params)}};
    fb_sha256(parts, FB_COUNT_OF(parts), key);
}
