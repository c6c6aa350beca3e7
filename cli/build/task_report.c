/* The output for each atlas. It is derived from the manifest, so it is the same for every backend and for up-to-date
 * atlases. */
#include "io/diagnostics.h"
#include "io/log.h"
#include "task.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

fb_code fb_build_task_claim_files(fb_build_task *task, fb_error *err) {
    json_t *files = json_object_get(task->manifest, "files"), *file = NULL;
    size_t index = 0;
    json_array_foreach(files, index, file) {
        char path[FB_PATH_SIZE];
        snprintf(path, sizeof path, "%s/%s", task->plan->directory, fb_json_get_string(file, "name"));
        for (char *cursor = path; *cursor; cursor++) *cursor = (char)tolower((unsigned char)*cursor);
        const char *other = fb_json_get_string(task->build->output_owners, path);
        if (other[0])
            return fb_cli_fail(err, FB_INVALID, "%s also writes %s/%s; give one of them another \"name\"", other,
                               task->plan->directory, fb_json_get_string(file, "name"));
        if (json_object_set_new_nocheck(task->build->output_owners, path, json_string(task->plan->label)) != 0)
            return fb_cli_fail_memory(err);
    }
    return FB_OK;
}

static bool has_code(const json_t *warnings, const char *code) {
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (strcmp(fb_json_get_string(json_array_get(warnings, i), "code"), code) == 0) return true;
    return false;
}

static void print_warnings(const fb_build_task *task, const json_t *warnings, const json_t *except) {
    json_t *located = fb_locate_records(warnings, &task->texts);
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const json_t *warning = json_array_get(located ? located : warnings, i);
        if (!has_code(except, fb_json_get_string(warning, "code"))) fb_print_warning(task->plan->label, warning);
    }
    json_decref(located);
}

static void print_missing(const fb_build_task *task) {
    const json_t *list = json_object_get(task->manifest, "missing");
    fb_codepoint_list missing = {calloc(json_array_size(list) + 1, sizeof(uint32_t)), 0};
    for (; missing.items && missing.count < json_array_size(list); missing.count++)
        missing.items[missing.count] = (uint32_t)json_integer_value(json_array_get(list, missing.count));
    fb_texts_report_missing(&task->texts, &missing, false);
    free(missing.items);
}

static void print_error(const fb_build_task *task, const fb_error *err) {
    json_t *records = fb_list_error(err, &task->texts);
    const char *message = fb_get_error_message(records, err);
    if (strcmp(err->field, "/lock") == 0)
        fb_cli_error("%s: %s: %s; --repack discards the lock", task->plan->lock_path, task->plan->label, message);
    else
        fb_plan_error(task->build->source, task->plan, err->field, message);
    json_decref(records);
    if (err->code == FB_MISSING) fb_texts_report_missing(&task->texts, &task->missing, true);
}

static void print_status_line(const fb_build_task *task) {
    const json_t *pages = json_object_get(task->manifest, "pages"), *page = json_array_get(pages, 0);
    const char *state = task->outcome == FB_TASK_UP_TO_DATE ? "up to date"
                        : task->build->check                ? "would change"
                                                            : "baked";
    long long glyphs = fb_json_get_integer(task->manifest, "glyph_count");
    printf("%s: %s, %lld glyph%s on %zu page%s of %lldx%lld in %s\n", task->plan->label, state, glyphs,
           glyphs == 1 ? "" : "s", json_array_size(pages), json_array_size(pages) == 1 ? "" : "s",
           fb_json_get_integer(page, "width"), fb_json_get_integer(page, "height"), task->plan->directory);
}

static void record_sizes(fb_build_task *task) {
    const json_t *files = json_object_get(task->manifest, "files");
    for (size_t i = 0; i < json_array_size(files); i++)
        task->file_bytes += fb_json_get_integer(json_array_get(files, i), "size");
    task->texture_bytes = fb_json_get_integer(task->manifest, "texture_bytes");
}

void fb_build_task_report(fb_build_task *task, const fb_error *err) {
    if (err) print_error(task, err);
    if (task->outcome == FB_TASK_FAILED) {
        printf("%s: failed\n", task->plan->label);
    } else {
        const json_t *warnings = json_object_get(task->manifest, "warnings");
        print_warnings(task, task->lock_warnings, warnings);
        print_warnings(task, warnings, NULL);
        print_missing(task);
        fb_print_auto_size(task->manifest, task->plan->label);
        print_status_line(task);
        record_sizes(task);
    }
    fflush(stdout);
}
