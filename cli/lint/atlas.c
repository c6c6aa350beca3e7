/* The checks of one atlas: its messages against their boxes, and its files against the source language's. */
#include "fontbake_lint.h"
#include "io/diagnostics.h"
#include "io/input_paths.h"
#include "lint.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_QUOTED_ID_BYTES = 80 };

static bool is_warning(const char *code) {
    return strcmp(code, "untranslated") == 0 || strcmp(code, "mixed_fonts") == 0 || strcmp(code, "box_unused") == 0 ||
           strcmp(code, "color_mismatch") == 0;
}

/* A gettext id is the whole source text, so the message quotes only its first line's start. */
static json_t *format_message(const char *id, const char *text) {
    size_t size = strcspn(id, "\r\n");
    if (size > MAX_QUOTED_ID_BYTES) size = MAX_QUOTED_ID_BYTES;
    while (((unsigned char)id[size] & 0xc0) == 0x80) size--;
    return json_sprintf("\"%.*s%s\" %s", (int)size, id, id[size] ? "…" : "", text);
}

static json_t *add_record(fb_lint_task *self, const char *code, const char *id, const char *text) {
    const fb_plan *plan = self->task->plan;
    json_t *record =
        json_pack("{ss ss ss ss ss so s{}}", "code", code, "severity", is_warning(code) ? "warning" : "error", "id", id,
                  "atlas", plan->label, "language", plan->language, "message", format_message(id, text), "values");
    return json_array_append_new(self->diagnostics, record) == 0 ? record : NULL;
}

static json_t *round_pixels(double pixels) {
    return pixels == floor(pixels) ? json_integer((json_int_t)pixels) : json_real(round(pixels * 100) / 100);
}

static json_t *describe_overflow(const fb_message *message) {
    const fb_text_box *box = &message->box;
    return json_pack("{so so sI so* so* so*}", "width", round_pixels(message->width), "height",
                     round_pixels(message->height), "line_count", (json_int_t)message->line_count, "box_width",
                     box->width > 0 ? round_pixels(box->width) : NULL, "box_height",
                     box->height > 0 ? round_pixels(box->height) : NULL, "max_lines",
                     box->max_lines > 0 ? json_integer(box->max_lines) : NULL);
}

static int compare_id_to_message(const void *id, const void *message) {
    return strcmp(id, ((const fb_message *)message)->id);
}

/* Adds the file and line of each record's id. The atlas's own language is searched before its fallback files. */
static bool locate_records(const fb_lint_task *self, const fb_params *params) {
    const fb_texts *texts = &self->task->texts;
    fb_texts ordered = {(fb_translation **)calloc(texts->count + 1, sizeof(fb_translation *)), 0};
    for (int pass = 0; ordered.items && pass < 2; pass++)
        for (size_t i = 0; i < texts->count; i++)
            if (fb_is_in_atlas_language(params, texts->items[i]) == (pass == 0))
                ordered.items[ordered.count++] = texts->items[i];
    json_t *items = json_array(), *record = NULL;
    size_t index = 0;
    json_array_foreach(self->diagnostics, index, record)
        json_array_append_new(items, json_pack("{sO}", "id", json_object_get(record, "id")));
    json_t *query = json_pack("[{ss so}]", "message", "", "items", items);
    json_t *located = ordered.items ? fb_locate_records(query, &ordered) : NULL;
    items = json_object_get(json_array_get(located, 0), "items");
    bool ok = json_array_size(items) == json_array_size(self->diagnostics);
    json_array_foreach(self->diagnostics, index, record) ok =
        ok && json_object_update(record, json_array_get(items, index)) == 0;
    json_decref(located);
    json_decref(query);
    free((void *)ordered.items);
    return ok;
}

static bool add_measured_records(fb_lint_task *self, const fb_params *params, const fb_message_report *report) {
    for (size_t i = 0; i < report->diagnostic_count; i++) {
        const fb_message_diagnostic *diagnostic = &report->diagnostics[i];
        json_t *record = add_record(self, diagnostic->code, diagnostic->id, diagnostic->text);
        if (!record) return false;
        if (strcmp(diagnostic->code, "text_overflow") != 0) continue;
        const fb_message *message =
            bsearch(diagnostic->id, report->messages, report->message_count, sizeof *message, compare_id_to_message);
        if (message && json_object_set_new(record, "values", describe_overflow(message)) != 0) return false;
    }
    return report->diagnostic_count == 0 || locate_records(self, params);
}

static fb_code measure_messages(fb_lint_task *self, const fb_params *params, unsigned thread_count, fb_error *err) {
    fb_input_data *inputs = NULL;
    size_t input_count = 0;
    fb_runner *runner = NULL;
    fb_message_report *report = NULL;
    fb_code code = fb_list_cached_inputs(params, self->task->build->files, &inputs, &input_count, err);
    if (code == FB_OK) code = fb_runner_create(&runner, err);
    if (code == FB_OK) {
        fb_runner_set_threads(runner, thread_count);
        code = fb_measure_messages(params, inputs, input_count, runner, self->with_html, &report, err);
    }
    if (code == FB_OK) self->message_count = report->message_count;
    if (code == FB_OK && !add_measured_records(self, params, report)) code = fb_cli_fail_memory(err);
    if (code == FB_OK && self->with_html)
        code = fb_describe_atlas_for_html(self->task->plan, report, &self->html_data, err);
    fb_message_report_destroy(report);
    fb_runner_destroy(runner);
    free(inputs);
    return code;
}

static bool add_entry_record(void *user, const fb_entry_diagnostic *diagnostic) {
    json_t *record = add_record(user, diagnostic->code, diagnostic->id, diagnostic->text);
    return record && json_object_set_new(record, "file", fb_json_create_printable(diagnostic->file)) == 0 &&
           (diagnostic->line == 0 ||
            json_object_set_new(record, "line", json_integer((json_int_t)diagnostic->line)) == 0);
}

static fb_code check_translations(fb_lint_task *self, const fb_params *params, fb_error *err) {
    const fb_project *project = &self->task->build->project;
    const char *key = project->source_language ? project->source_language : "en";
    const char *tag =
        fb_json_get_string(json_object_get(json_object_get(project->source.root, "languages"), key), "language");
    const fb_translation_check check = {.params = params,
                                        .files = (const fb_translation *const *)self->task->texts.items,
                                        .file_count = self->task->texts.count,
                                        .source_files = (const fb_translation *const *)self->source_texts.items,
                                        .source_file_count = self->source_texts.count,
                                        .source_language = tag[0] ? tag : key,
                                        .report = add_entry_record,
                                        .user = self};
    return fb_check_translations(&check, err);
}

void fb_lint_atlas(fb_lint_task *self, unsigned thread_count) {
    json_t *json = self->task->json;
    fb_params *params = NULL;
    fb_error err;
    /* With the member "boxes", the entries of every file with ids are measured. */
    bool ok = (self->diagnostics = json_array()) &&
              (json_object_get(json, "boxes") || json_object_set_new(json, "boxes", json_array()) == 0);
    fb_code code = ok ? fb_build_task_parse_params(self->task, &params, &err) : fb_cli_fail_memory(&err);
    if (code == FB_OK) code = measure_messages(self, params, thread_count, &err);
    /* An error in one string stops the measurement, but not the checks of the files. */
    if (params && code != FB_OK) check_translations(self, params, NULL);
    if (code == FB_OK) code = check_translations(self, params, &err);
    if (code != FB_OK && !(self->error = fb_list_error(&err, &self->task->texts))) self->is_readable = false;
    fb_params_destroy(params);
}
