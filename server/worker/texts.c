/* The tasks that read a request's translation files. */
#include "worker/text_parts.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WARNINGS = 100 };

static fb_worker_file make_json_file(const char *name, const char *json) {
    fb_worker_file file = {"", "application/json", "", FB_ROLE_LISTED, (const uint8_t *)json, strlen(json)};
    snprintf(file.name, sizeof file.name, "%s", name);
    fb_hash(file.data, file.size, file.sha256);
    return file;
}

/* Takes ownership of list. params may be NULL. */
static bool send_list(const worker_task *task, json_t *list, const char *params) {
    char *text = json_dumps(list, JSON_COMPACT);
    json_decref(list);
    if (!text) return false;
    fb_worker_file files[] = {make_json_file("list.json", text), make_json_file("params.json", params ? params : "")};
    bool ok = fb_task_send_files(task, files, params ? 2 : 1);
    free(text);
    return ok;
}

/* File names may contain arbitrary bytes. */
static json_t *make_printable_string(const char *text) {
    char copy[1024];
    snprintf(copy, sizeof copy, "%s", text);
    fb_utf8_make_printable(copy);
    return json_string(copy);
}

/* NULL if memory runs out. */
static json_t *list_warnings(const fb_text_parts *parts) {
    json_t *list = json_array();
    for (size_t part = 0; list && part < parts->count && json_array_size(list) < MAX_WARNINGS; part++) {
        char *json = NULL;
        fb_translation_describe_warnings(parts->items[part], "send it with \"shape\": true in text_options", &json,
                                         NULL);
        json_t *warnings = json ? json_loads(json, 0, NULL) : NULL;
        if (json_array_extend(list, warnings) != 0) {
            json_decref(list);
            list = NULL;
        }
        json_decref(warnings);
        fb_free(json);
    }
    while (json_array_size(list) > MAX_WARNINGS) json_array_remove(list, MAX_WARNINGS);
    return list;
}

static bool merge_params(const worker_task *task, const fb_text_parts *parts, char **canonical, fb_error *err) {
    const worker_input *json = &task->inputs[FB_TEXTS_ARGUMENT];
    fb_params *params = NULL;
    fb_code code = fb_params_parse_with(json->data, json->size, (const fb_translation *const *)parts->items,
                                        parts->count, &params, err);
    if (code == FB_OK && json->name[0]) code = fb_params_set_font(params, json->name, err);
    if (code == FB_OK) code = fb_params_canonical(params, canonical, err);
    fb_params_destroy(params);
    return code == FB_OK;
}

bool fb_task_read_texts(const worker_task *task) {
    fb_text_parts parts = {0};
    char *canonical = NULL;
    fb_error err = {0};
    bool ok = fb_text_parts_read(task, &parts, &err) && merge_params(task, &parts, &canonical, &err)
                  ? send_list(task, list_warnings(&parts), canonical)
                  : fb_task_send_error(task, &err);
    fb_free(canonical);
    fb_text_parts_release(&parts);
    return ok;
}

static json_t *list_locations(const fb_place *locations, size_t count) {
    json_t *list = json_array();
    for (const fb_place *location = locations; location < locations + count && location->file_name; location++)
        json_array_append_new(list,
                              json_pack("{s:i,s:s,s:o,s:o,s:s?}", "codepoint", (int)location->codepoint, "character",
                                        location->character, "file", make_printable_string(location->file_name), "line",
                                        location->line ? json_integer((json_int_t)location->line) : json_null(), "key",
                                        location->key[0] ? location->key : NULL));
    return list;
}

bool fb_task_locate_characters(const worker_task *task) {
    const worker_input *codepoints = &task->inputs[FB_TEXTS_ARGUMENT];
    fb_text_parts parts = {0};
    fb_place *locations = NULL;
    size_t count = 0;
    fb_error err = {0};
    bool found = fb_text_parts_read(task, &parts, &err) &&
                 fb_locate_characters((const fb_translation *const *)parts.items, parts.count, codepoints->data,
                                      codepoints->size / sizeof(uint32_t), &locations, &count, &err) == FB_OK;
    bool ok = found ? send_list(task, list_locations(locations, count), NULL) : fb_task_send_error(task, &err);
    fb_free(locations);
    fb_text_parts_release(&parts);
    return ok;
}

bool fb_task_locate_diagnostics(const worker_task *task) {
    const worker_input *records = &task->inputs[FB_TEXTS_ARGUMENT];
    fb_text_parts parts = {0};
    char *json = NULL;
    fb_error err = {0};
    bool found = fb_text_parts_read(task, &parts, &err) &&
                 fb_locate_diagnostics((const fb_translation *const *)parts.items, parts.count, records->data,
                                       records->size, &json, &err) == FB_OK;
    bool ok = found ? send_list(task, json_loads(json, 0, NULL), NULL) : fb_task_send_error(task, &err);
    fb_free(json);
    fb_text_parts_release(&parts);
    return ok;
}
