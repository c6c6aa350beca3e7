/* Baking an atlas, and writing its files and its lock. */
#include "io/log.h"
#include "replace/replace.h"
#include "task.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A bake's files, with the manifest that is to be written. */
typedef struct bake_output {
    fb_bake_result result;
    fb_file manifest;
    char *rewritten_manifest; /* Owns the manifest's text if it was rewritten. */
} bake_output;

static fb_code find_input(const fb_build_task *task, const fb_input_ref *input_ref, fb_input_data *input,
                          fb_error *err) {
    const fb_cached_file lock = {task->plan->lock_path, task->lock, task->lock_size, ""};
    const fb_cached_file *file =
        input_ref->kind == FB_INPUT_LOCK ? &lock : fb_file_cache_find(task->build->files, input_ref->id);
    if (!file) {
        fb_cli_fail(err, FB_INVALID, "a project names its files by their paths, not by their ids");
        snprintf(err->field, sizeof err->field, "%s", input_ref->pointer);
        return err->code;
    }
    *input = (fb_input_data){input_ref->id, file->data, file->size};
    return FB_OK;
}

static fb_code request_bake(fb_build_task *task, unsigned threads, fb_bake_result *result, fb_error *err) {
    fb_input_ref *input_refs = NULL;
    size_t count = 0;
    fb_code code = fb_params_inputs(task->params, &input_refs, &count, err);
    if (code != FB_OK) return code;
    fb_input_data *inputs = calloc(count, sizeof *inputs);
    if (!inputs) code = fb_cli_fail_memory(err);
    for (size_t i = 0; inputs && code == FB_OK && i < count; i++)
        code = find_input(task, &input_refs[i], &inputs[i], err);
    const fb_bake_request bake_request = {task->params, task->canonical,          inputs,          input_refs,    count,
                                          threads,      fb_multi_progress_update, &task->progress, &task->missing};
    if (code == FB_OK) code = task->build->backend.bake(task->build->backend.state, &bake_request, result, err);
    free(inputs);
    fb_free(input_refs);
    return code;
}

static void release_output(bake_output *baked) {
    if (baked->result.release) baked->result.release(&baked->result);
    free(baked->rewritten_manifest);
    *baked = (bake_output){0};
}

static fb_code bake_atlas(fb_build_task *task, unsigned threads, bake_output *baked, fb_error *err) {
    release_output(baked);
    fb_code code = request_bake(task, threads, &baked->result, err);
    if (code != FB_OK || !baked->result.manifest) return code;
    baked->manifest = *baked->result.manifest;
    json_decref(task->manifest);
    task->manifest = json_loadb((const char *)baked->manifest.data, baked->manifest.size, 0, NULL);
    return task->manifest ? FB_OK : fb_cli_fail(err, FB_UNREADABLE, "the bake's manifest is not JSON");
}

/* The bake's lock, if it made one that is not the task's. */
static const fb_file *find_new_lock(const fb_build_task *task, const fb_bake_result *result) {
    char name[FB_PATH_SIZE];
    snprintf(name, sizeof name, "%s.lock", task->plan->name);
    for (size_t i = 0; i < result->count; i++)
        if (strcmp(result->files[i].name, name) == 0 && strcmp(result->files[i].sha256, task->lock_id) != 0)
            return &result->files[i];
    return NULL;
}

/* The warnings about the lock that the bake was given, or NULL if there are none. */
static json_t *get_lock_warnings(const json_t *manifest) {
    json_t *all = json_object_get(manifest, "warnings"), *found = NULL, *warning = NULL;
    size_t index = 0;
    json_array_foreach(all, index, warning) {
        const char *code = json_string_value(json_object_get(warning, "code"));
        if (!code || strncmp(code, "lock_", strlen("lock_")) != 0) continue;
        if (!found) found = json_array();
        json_array_append(found, warning);
    }
    return found;
}

/* Gives the manifest the task's key and parameters, and writes it as the library does. */
static fb_code rewrite_manifest(fb_build_task *task, bake_output *baked, fb_error *err) {
    bool ok = json_object_set_new(task->manifest, "key", json_string(task->key)) == 0 &&
              json_object_set_new(task->manifest, "params", json_loads(task->canonical, 0, NULL)) == 0;
    char *text = ok ? json_dumps(task->manifest, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) : NULL;
    if (!text) return fb_cli_fail_memory(err);
    baked->rewritten_manifest = text;
    baked->manifest.data = (const uint8_t *)text;
    baked->manifest.size = strlen(text) + 1;
    text[baked->manifest.size - 1] = '\n';
    return FB_OK;
}

/* A clean checkout bakes with the lock that this build writes, and must get the same bytes. That bake would differ only
 * in the manifest, so the manifest is rewritten instead, unless there are lock warnings that it might not repeat. */
static fb_code adopt_new_lock(fb_build_task *task, unsigned threads, const fb_file *lock, bake_output *baked,
                              fb_error *err) {
    fb_code code = fb_build_task_set_lock(task, (const char *)lock->data, lock->size, err);
    if (code != FB_OK) return code;
    task->lock_warnings = get_lock_warnings(task->manifest);
    return task->lock_warnings ? bake_atlas(task, threads, baked, err) : rewrite_manifest(task, baked, err);
}

static fb_code replace_lock(const fb_build_task *task, bool *changed, fb_error *err) {
    const char *path = task->plan->lock_path, *slash = strrchr(path, '/');
    char directory[FB_PATH_SIZE];
    snprintf(directory, sizeof directory, "%.*s", (int)(slash - path), path);
    const fb_file file = {.name = slash + 1, .data = (const uint8_t *)task->lock, .size = task->lock_size};
    const fb_replacement replacement = {
        .directory = directory, .files = &file, .count = 1, .dry_run = task->build->check, .force = true};
    return fb_replace_files(&replacement, changed, err);
}

/* The lock is written first, so that after an interrupted build the next one produces the same atlas. A dry run
 * precedes it, so that the lock is unchanged if the atlas may not replace a file. */
static fb_code replace_outputs(fb_build_task *task, const bake_output *baked, bool has_new_lock, fb_error *err) {
    const fb_replacement replacement = {.directory = task->plan->directory,
                                        .files = baked->result.files,
                                        .count = baked->result.count,
                                        .manifest = &baked->manifest,
                                        .dry_run = task->build->check,
                                        .force = task->build->force};
    fb_replacement dry_run = replacement;
    dry_run.dry_run = true;
    bool lock_changed = false, atlas_changed = false;
    fb_multi_progress_pause(&task->build->progress_bar);
    fb_code code = fb_build_task_claim_files(task, err);
    fb_multi_progress_resume(&task->build->progress_bar, NULL);
    if (code == FB_OK && has_new_lock) code = fb_replace_files(&dry_run, NULL, err);
    if (code == FB_OK && has_new_lock) code = replace_lock(task, &lock_changed, err);
    if (code == FB_OK) code = fb_replace_files(&replacement, &atlas_changed, err);
    if (code != FB_OK) return code;
    if (!task->build->check) fb_stamp_write(task, &baked->manifest);
    task->outcome = lock_changed || atlas_changed ? FB_TASK_CHANGED : FB_TASK_UP_TO_DATE;
    return FB_OK;
}

void fb_build_task_bake(fb_build_task *task, unsigned threads) {
    bake_output baked = {0};
    fb_error err;
    task->progress = (fb_progress_entry){.parent = &task->build->progress_bar, .name = task->plan->label};
    fb_code code = fb_build_task_make_params(task, &err);
    if (code == FB_OK) code = bake_atlas(task, threads, &baked, &err);
    const fb_file *new_lock = code == FB_OK ? find_new_lock(task, &baked.result) : NULL;
    bool has_new_lock = new_lock != NULL;
    if (has_new_lock) code = adopt_new_lock(task, threads, new_lock, &baked, &err);
    if (code == FB_OK) code = replace_outputs(task, &baked, has_new_lock, &err);
    release_output(&baked);
    fb_multi_progress_pause(&task->build->progress_bar);
    fb_build_task_report(task, code == FB_OK ? NULL : &err);
    fb_multi_progress_resume(&task->build->progress_bar, &task->progress);
}
