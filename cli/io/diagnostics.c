#include "diagnostics.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static fb_record_handler_fn *record_handler;
static void *record_handler_user;
static atomic_size_t warning_count;

void fb_set_record_handler(fb_record_handler_fn *handler, void *user) {
    record_handler = handler;
    record_handler_user = user;
}

size_t fb_take_warning_count(void) { return atomic_exchange(&warning_count, 0); }

static bool pass_to_handler(const json_t *record) {
    if (record_handler && record) record_handler(record_handler_user, record);
    return record_handler && record;
}

bool fb_print_located_error(const char *path, size_t line, size_t column, const char *message) {
    json_t *record = json_pack("{ss ss ss sI ss}", "code", "invalid_project", "severity", "error", "file", path, "line",
                               (json_int_t)line, "message", message);
    if (!pass_to_handler(record)) fb_cli_error("%s:%zu:%zu: %s", path, line, column, message);
    json_decref(record);
    return false;
}

/* Frees json, which the library allocated, or which is NULL after a failure. */
static json_t *take_json(char *json) {
    json_t *value = json ? json_loads(json, 0, NULL) : NULL;
    fb_free(json);
    return value;
}

json_t *fb_locate_records(const json_t *records, const fb_texts *texts) {
    char *json = json_dumps(records, JSON_COMPACT), *located = NULL;
    if (json)
        fb_locate_diagnostics(texts ? (const fb_translation *const *)texts->items : NULL, texts ? texts->count : 0,
                              json, strlen(json), &located, NULL);
    free(json);
    return take_json(located);
}

static json_t *take_and_locate(json_t *records, const fb_texts *texts) {
    json_t *located = fb_locate_records(records, texts);
    json_decref(records);
    return located;
}

json_t *fb_list_error(const fb_error *error, const fb_texts *texts) {
    char *json = NULL;
    fb_error_describe(error, &json, NULL);
    return take_and_locate(json_pack("[o]", take_json(json)), texts);
}

json_t *fb_list_atlas_warnings(const fb_atlas *atlas, const fb_texts *texts) {
    char *json = NULL;
    fb_atlas_describe_warnings(atlas, &json, NULL);
    return take_and_locate(take_json(json), texts);
}

json_t *fb_list_file_warnings(const fb_translation *file, const char *how_to_shape) {
    char *json = NULL;
    fb_translation_describe_warnings(file, how_to_shape, &json, NULL);
    return take_json(json);
}

static const char *get_string(const json_t *record, const char *key, const char *fallback) {
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : fallback;
}

const char *fb_get_error_message(const json_t *records, const fb_error *error) {
    return get_string(json_array_get(records, 0), "message", error->message);
}

void fb_print_warning(const char *label, const json_t *record) {
    warning_count++;
    if (pass_to_handler(record)) return;
    fb_cli_line("fontbake: warning: %s%s%s: %s", label ? label : "", label ? ": " : "", get_string(record, "code", ""),
                get_string(record, "message", ""));
}

void fb_print_warnings(json_t *records) {
    if (!records) fb_cli_notice("cannot list the warnings: out of memory");
    for (size_t i = 0; i < json_array_size(records); i++) fb_print_warning(NULL, json_array_get(records, i));
    json_decref(records);
}

bool fb_print_error(const fb_error *error, const fb_texts *texts) {
    json_t *records = fb_list_error(error, texts);
    if (!pass_to_handler(json_array_get(records, 0)))
        fb_cli_error("%s%s%s", error->field, error->field[0] ? ": " : "", fb_get_error_message(records, error));
    json_decref(records);
    return false;
}

bool fb_cli_check(fb_code code, const fb_error *err) { return code == FB_OK || fb_print_error(err, NULL); }

enum { MAX_LISTED_OUTLIERS = 32 };

static void describe_outliers(const json_t *outliers, char *text, size_t capacity) {
    size_t count = json_array_size(outliers);
    if (count == 0) {
        snprintf(text, capacity, "no outliers");
        return;
    }
    snprintf(text, capacity, "%zu outlier%s:", count, count == 1 ? "" : "s");
    for (size_t i = 0; i < count && i < MAX_LISTED_OUTLIERS; i++) {
        const char *name = json_string_value(json_array_get(outliers, i));
        snprintf(text + strlen(text), capacity - strlen(text), " %.16s", name ? name : "");
    }
    if (count > MAX_LISTED_OUTLIERS)
        snprintf(text + strlen(text), capacity - strlen(text), " and more in the manifest");
    fb_utf8_make_printable(text);
}

void fb_print_auto_size(const json_t *manifest, const char *label) {
    const json_t *choice = json_object_get(manifest, "auto_size");
    if (!choice) return;
    char outliers[1024];
    describe_outliers(json_object_get(choice, "outliers"), outliers, sizeof outliers);
    fb_cli_notice("%s%schose size %g and range %g, with %s", label ? label : "", label ? ": " : "",
                  json_number_value(json_object_get(choice, "size")),
                  json_number_value(json_object_get(choice, "range")), outliers);
}

void fb_print_atlas_auto_size(const fb_atlas *atlas) {
    const fb_file *file = fb_atlas_manifest(atlas);
    json_t *manifest = json_loadb((const char *)file->data, file->size, 0, NULL);
    fb_print_auto_size(manifest, NULL);
    json_decref(manifest);
}
