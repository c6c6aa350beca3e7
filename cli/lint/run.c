/* Runs the check of each atlas, and merges the diagnostics. */
#include "io/diagnostics.h"
#include "lint.h"
#include "platform.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct task_queue {
    fb_lint *lint;
    atomic_size_t next;
    unsigned threads_per_task;
} task_queue;

/* What is needed to report a diagnostic once, although several atlases have it. */
typedef struct merger {
    fb_lint *lint;
    const fb_project *project;
    json_t *seen;         /* The keys of the records that do not depend on the style. */
    json_t *untranslated; /* Maps each language to an array of ids. */
} merger;

static bool has_code(const json_t *record, const char *code) {
    return strcmp(fb_json_get_string(record, "code"), code) == 0;
}

/* Takes ownership of record. */
static void append_record(fb_lint *lint, json_t *record) {
    if (json_array_append_new(lint->diagnostics, record) != 0) lint->is_incomplete = !fb_cli_error("out of memory");
}

/* The first line of a library record's message, without its "FILE:LINE: " prefix. */
static json_t *get_summary(const json_t *record) {
    const char *message = fb_json_get_string(record, "message"), *file = fb_json_get_string(record, "file");
    if (file[0] && strncmp(message, file, strlen(file)) == 0 && message[strlen(file)] == ':')
        message += strlen(file) + strspn(message + strlen(file), ":0123456789") + 1;
    return json_stringn(message, strcspn(message, "\n"));
}

/* Converts a record of the library to one for each of its items. plan may be NULL. */
static void add_library_record(fb_lint *lint, const json_t *record, const fb_plan *plan) {
    const json_t *items = json_object_get(record, "items");
    for (size_t i = 0; i == 0 || i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i), *location = json_object_get(item, "file") ? item : record;
        json_t *summary = get_summary(record),
               *id = json_object_get(item ? item : json_object_get(record, "values"), "id");
        const char *detail = fb_json_get_string(item, "message");
        json_t *message = item ? json_sprintf("\"%s\": %s%s%s", fb_json_get_string(item, "id"), detail,
                                              detail[0] ? "; " : "", json_string_value(summary))
                               : json_incref(summary);
        json_t *values = json_object_get(item ? item : record, "values");
        append_record(lint, json_pack("{sO sO sO? ss* ss* so so sO* sO*}", "code", json_object_get(record, "code"),
                                      "severity", json_object_get(record, "severity"), "id", id, "atlas",
                                      plan ? plan->label : NULL, "language", plan ? plan->language : NULL, "message",
                                      message, "values", values ? json_incref(values) : json_object(), "file",
                                      json_object_get(location, "file"), "line", json_object_get(location, "line")));
        json_decref(summary);
    }
}

static bool is_first_occurrence(merger *self, const json_t *record) {
    json_t *key = json_sprintf("%s\n%s\n%s:%lld\n%s\n%s", fb_json_get_string(record, "code"),
                               fb_json_get_string(record, "language"), fb_json_get_string(record, "file"),
                               fb_json_get_integer(record, "line"), fb_json_get_string(record, "id"),
                               fb_json_get_string(record, "message"));
    bool is_first = !json_object_get(self->seen, json_string_value(key));
    json_object_set_new(self->seen, json_string_value(key), json_true());
    json_decref(key);
    return is_first;
}

/* Every language reads the source language's texts, and so repeats their errors. */
static void handle_record(void *user, const json_t *record) {
    merger *self = user;
    if (is_first_occurrence(self, record)) add_library_record(self->lint, record, NULL);
}

static void read_source_texts(fb_lint_task *self) {
    const fb_project *project = &self->task->build->project;
    for (const fb_plan *plan = project->plans; project->source_language && plan < project->plans + project->count;
         plan++) {
        if (plan == self->task->plan || plan->style != self->task->plan->style ||
            strcmp(plan->language, project->source_language) != 0)
            continue;
        fb_build_task source = {.build = self->task->build, .plan = plan};
        fb_build_task_read_texts(&source); /* A failure is recorded, and the other checks still run. */
        self->source_texts = source.texts;
    }
}

static void run_worker(void *shared, unsigned number) {
    task_queue *queue = shared;
    for (size_t index; (index = queue->next++) < queue->lint->task_count;)
        if (queue->lint->tasks[index].is_readable) fb_lint_atlas(&queue->lint->tasks[index], queue->threads_per_task);
}

static void count_untranslated(merger *self, const json_t *record) {
    const char *language = fb_json_get_string(record, "language"), *source_language = self->project->source_language;
    if (!language[0] || (source_language && strcmp(language, source_language) == 0)) return;
    if (!json_object_get(self->untranslated, language)) json_object_set_new(self->untranslated, language, json_array());
    if (json_array_append(json_object_get(self->untranslated, language), json_object_get(record, "id")) != 0)
        self->lint->is_incomplete = !fb_cli_error("out of memory");
}

static void add_untranslated_counts(merger *self) {
    const char *language = NULL;
    json_t *ids = NULL;
    json_object_foreach(self->untranslated, language, ids) {
        size_t count = json_array_size(ids);
        append_record(self->lint,
                      json_pack("{ss ss sn ss so s{sI sO}}", "code", "untranslated", "severity", "warning", "id",
                                "language", language, "message",
                                json_sprintf("%zu %s untranslated", count, count == 1 ? "entry is" : "entries are"),
                                "values", "count", (json_int_t)count, "ids", ids));
    }
}

static bool has_unused_glob(const fb_lint_task *task, const json_t *id) {
    for (size_t i = 0; i < json_array_size(task->diagnostics); i++) {
        const json_t *record = json_array_get(task->diagnostics, i);
        if (has_code(record, "box_unused") && json_equal(json_object_get(record, "id"), id)) return true;
    }
    return false;
}

/* A box is reported once, and only if it is unused in every atlas that takes its boxes from the same layer. */
static void add_unused_box(merger *self, const fb_lint_task *task, json_t *record) {
    const fb_layer *layer = fb_plan_find_layer(task->task->plan, "boxes");
    for (const fb_lint_task *other = self->lint->tasks; other < self->lint->tasks + self->lint->task_count; other++) {
        if (other == task || other->message_count == 0 ||
            fb_plan_find_layer(other->task->plan, "boxes")->object != layer->object)
            continue;
        if (other < task || !has_unused_glob(other, json_object_get(record, "id"))) return;
    }
    if (task->message_count == 0 && layer == &task->task->plan->layers[FB_LAYER_DEFAULTS]) return;
    char pointer[FB_POINTER_SIZE];
    size_t line = 0, column = 0;
    fb_join_pointer(pointer, layer->pointer, "boxes");
    fb_source_locate(&self->project->source, pointer, &line, &column);
    json_object_set_new(record, "file", fb_json_create_printable(self->project->source.path));
    json_object_set_new(record, "line", json_integer((json_int_t)line));
    append_record(self->lint, json_incref(record));
}

static void merge_task(merger *self, const fb_lint_task *task) {
    json_t *record = json_array_get(task->error, 0);
    size_t index = 0;
    if (json_object_get(record, "items") || json_object_get(record, "file"))
        add_library_record(self->lint, record, task->task->plan);
    else if (record)
        fb_plan_error(&self->project->source, task->task->plan, fb_json_get_string(record, "field"),
                      fb_json_get_string(record, "message"));
    json_array_foreach(task->diagnostics, index, record) {
        bool depends_on_style = has_code(record, "text_overflow") || has_code(record, "missing_characters") ||
                                has_code(record, "mixed_fonts") || has_code(record, "word_too_wide");
        if (has_code(record, "box_unused"))
            add_unused_box(self, task, record);
        else if (!depends_on_style && !is_first_occurrence(self, record))
            continue;
        else if (has_code(record, "untranslated"))
            count_untranslated(self, record);
        else
            append_record(self->lint, json_incref(record));
    }
    self->lint->message_count += task->message_count;
    self->lint->is_incomplete |= !task->is_readable;
}

static bool lint_build(fb_build *build, const fb_lint_options *options, merger *self) {
    fb_lint *lint = self->lint;
    lint->tasks = calloc(build->task_count, sizeof *lint->tasks);
    if (!lint->tasks) return fb_cli_error("out of memory");
    lint->task_count = build->task_count;
    for (size_t i = 0; i < lint->task_count; i++) {
        lint->tasks[i] = (fb_lint_task){.task = &build->tasks[i],
                                        .with_html = options->with_html,
                                        .is_readable = fb_build_task_read_inputs(&build->tasks[i])};
        read_source_texts(&lint->tasks[i]);
    }
    unsigned thread_count = options->thread_count ? options->thread_count : fb_platform_get_core_count();
    unsigned worker_count = lint->task_count < thread_count ? (unsigned)lint->task_count : thread_count;
    fb_platform_run_threads(worker_count, run_worker,
                            &(task_queue){lint, .threads_per_task = thread_count / worker_count});
    for (size_t i = 0; i < lint->task_count; i++) merge_task(self, &lint->tasks[i]);
    add_untranslated_counts(self);
    return true;
}

void fb_lint_project(const fb_lint_options *options, fb_lint *lint) {
    fb_build build = {0};
    lint->diagnostics = json_array();
    merger self = {lint, &build.project, json_object(), json_object()};
    fb_set_record_handler(handle_record, &self);
    if (!fb_build_open(&build, options->path, options->patterns, options->pattern_count) ||
        !lint_build(&build, options, &self))
        lint->is_incomplete = true;
    fb_set_record_handler(NULL, NULL);
    json_decref(self.seen);
    json_decref(self.untranslated);
    fb_build_close(&build);
}

void fb_lint_release(fb_lint *lint) {
    for (size_t i = 0; i < lint->task_count; i++) {
        free((void *)lint->tasks[i].source_texts.items);
        json_decref(lint->tasks[i].diagnostics);
        json_decref(lint->tasks[i].error);
        free(lint->tasks[i].html_data);
    }
    free(lint->tasks);
    json_decref(lint->diagnostics);
}
