/* From an atlas's plan to its parameters and its key. */
#include "io/glob.h"
#include "io/input_paths.h"
#include "io/log.h"
#include "task.h"

#include <stdlib.h>
#include <string.h>

fb_code fb_build_task_parse_params(const fb_build_task *task, fb_params **params, fb_error *err) {
    char *text = json_dumps(task->json, JSON_COMPACT);
    fb_code code = text ? fb_texts_parse_params(&task->texts, text, params, err) : fb_cli_fail_memory(err);
    free(text);
    return code;
}

void fb_build_task_release_params(fb_build_task *task) {
    fb_params_destroy(task->params);
    fb_free(task->canonical);
    task->params = NULL;
    task->canonical = NULL;
}

fb_code fb_build_task_make_params(fb_build_task *task, fb_error *err) {
    fb_build_task_release_params(task);
    fb_code code = fb_build_task_parse_params(task, &task->params, err);
    if (code == FB_OK && task->lock_size > 0) code = fb_params_set_lock(task->params, task->lock_id, err);
    if (code == FB_OK) code = fb_params_canonical(task->params, &task->canonical, err);
    if (code == FB_OK) fb_bake_key(task->canonical, task->build->backend.fingerprint, task->key);
    return code;
}

fb_code fb_build_task_set_lock(fb_build_task *task, const char *text, size_t size, fb_error *err) {
    free(task->lock);
    task->lock_size = size;
    task->lock = fb_normalize_lock(text, &task->lock_size);
    if (!task->lock) return fb_cli_fail_memory(err);
    fb_hash(task->lock, task->lock_size, task->lock_id);
    return fb_build_task_make_params(task, err);
}

static fb_code read_lock_and_make_params(fb_build_task *task, fb_error *err) {
    bool is_stable = json_is_true(json_object_get(task->json, "stable"));
    if (!is_stable || task->build->repack || !fb_is_file(task->plan->lock_path))
        return fb_build_task_make_params(task, err);
    fb_input file = {0};
    fb_code code = fb_input_load_as(task->plan->lock_path, FB_ROLE_LOCK, &file, err);
    if (code == FB_OK) code = fb_build_task_set_lock(task, file.data, file.size, err);
    fb_input_release(&file);
    return code;
}

static fb_code read_inputs(fb_build_task *task, fb_error *err) {
    const char *directory = task->build->source->directory;
    task->json = json_deep_copy(task->plan->params);
    if (!task->json) return fb_cli_fail_memory(err);
    if (!json_object_get(task->json, "font"))
        return fb_cli_fail(err, FB_INVALID, "no \"font\" is given; name a file in the style or in \"defaults\"");
    return fb_resolve_paths(task->json, directory[0] ? directory : ".", task->build->files, err);
}

bool fb_build_task_read_inputs(fb_build_task *task) {
    fb_error err;
    bool has_texts = fb_build_task_read_texts(task);
    if (read_inputs(task, &err) == FB_OK) return has_texts;
    return fb_plan_error(task->build->source, task->plan, err.field, err.message);
}

bool fb_build_task_prepare(fb_build_task *task) {
    fb_error err;
    if (!fb_build_task_read_inputs(task)) return false;
    return read_lock_and_make_params(task, &err) == FB_OK ||
           fb_plan_error(task->build->source, task->plan, err.field, err.message);
}

void fb_build_task_release(fb_build_task *task) {
    fb_build_task_release_params(task);
    free((void *)task->texts.items);
    json_decref(task->json);
    free(task->lock);
    json_decref(task->manifest);
    json_decref(task->lock_warnings);
    free(task->missing.items);
    *task = (fb_build_task){.build = task->build,
                            .plan = task->plan,
                            .outcome = task->outcome,
                            .file_bytes = task->file_bytes,
                            .texture_bytes = task->texture_bytes};
}
