#include "flag_bake.h"

#include "build/task.h"
#include "flag_params.h"
#include "io/diagnostics.h"
#include "io/input_paths.h"
#include "io/log.h"
#include "progress/progress_bar.h"

#include <stdlib.h>

typedef fb_code set_input_fn(fb_params *params, const char *id, fb_error *err);

static fb_code add_input(const char *path, fb_input_kind kind, set_input_fn *set, fb_file_cache *cache,
                         fb_params *params, fb_error *err) {
    if (!path) return FB_OK;
    const fb_cached_file *file = NULL;
    fb_code code = fb_file_cache_read(cache, NULL, path, kind, &file, err);
    return code == FB_OK ? set(params, file->id, err) : code;
}

static fb_code add_inputs(const fb_bake_flags *flags, fb_file_cache *cache, fb_params *params, fb_error *err) {
    fb_code code = add_input(flags->font, FB_INPUT_FONT, fb_params_set_font, cache, params, err);
    for (size_t i = 0; code == FB_OK && i < flags->fallbacks.count; i++)
        code = add_input(flags->fallbacks.items[i], FB_INPUT_FONT, fb_params_add_fallback, cache, params, err);
    return code == FB_OK ? add_input(flags->lock, FB_INPUT_LOCK, fb_params_set_lock, cache, params, err) : code;
}

static bool bake_atlas(const fb_bake_flags *flags, fb_file_cache *cache, fb_params *params, const fb_texts *texts,
                       fb_atlas **atlas) {
    fb_codepoint_list missing = {0};
    fb_progress_bar progress = fb_progress_bar_start("start", flags->timings);
    fb_runner *runner = NULL;
    fb_error err;
    fb_progress_bar_update(&progress, "hash", 0);
    fb_code code = add_inputs(flags, cache, params, &err);
    if (code == FB_OK) code = fb_runner_create(&runner, &err);
    if (code == FB_OK) {
        fb_runner_set_threads(runner, flags->threads);
        fb_runner_set_progress(runner, fb_progress_bar_update, &progress);
        fb_runner_set_missing(runner, fb_store_missing, &missing);
        code = fb_bake_cached(params, cache, runner, atlas, &err);
    }
    fb_progress_bar_finish(&progress);
    fb_runner_destroy(runner);
    if (code == FB_OK) fb_print_warnings(fb_list_atlas_warnings(*atlas, texts));
    if (code == FB_OK) fb_print_atlas_auto_size(*atlas);
    bool ok = code == FB_OK || fb_print_error(&err, texts);
    if (ok || code == FB_MISSING) fb_texts_report_missing(texts, &missing, !ok);
    free(missing.items);
    return ok;
}

static int bake_with_texts(const fb_bake_flags *flags, const fb_texts *texts, fb_atlas **atlas) {
    fb_file_cache *cache = fb_file_cache_create();
    fb_params *params = NULL;
    fb_error err;
    fb_code code = cache ? fb_parse_flag_params(flags, texts, cache, &params, &err) : fb_cli_fail_memory(&err);
    int status = code == FB_OK || fb_print_error(&err, texts) ? 0 : FB_EXIT_FAILED;
    if (status == 0 && !flags->font && fb_params_font_count(params) == 0)
        status = fb_cli_usage_error("name a font file, as an argument or as \"font\" in --params");
    if (status == 0 && !bake_atlas(flags, cache, params, texts, atlas)) status = FB_EXIT_FAILED;
    fb_params_destroy(params);
    fb_file_cache_destroy(cache);
    return status;
}

static bool bake_project_atlas(const fb_bake_flags *flags, fb_atlas **atlas) {
    fb_build build = {.repack = true}; /* Glyph positions do not affect a preview, so the lock is not read. */
    bool ok = fb_build_open(&build, flags->font, &flags->only, 1);
    fb_build_task *task = build.tasks;
    if (ok && build.task_count > 1)
        ok = fb_cli_error("--only \"%s\" matches %zu atlases; name one, such as %s", flags->only, build.task_count,
                          task->plan->label);
    const fb_bake_flags run_flags = {.threads = flags->threads, .timings = flags->timings};
    ok = ok && fb_build_task_prepare(task) && bake_atlas(&run_flags, build.files, task->params, &task->texts, atlas);
    fb_build_close(&build);
    return ok;
}

int fb_bake_from_flags(const fb_bake_flags *flags, fb_atlas **atlas) {
    if (flags->only) return bake_project_atlas(flags, atlas) ? 0 : FB_EXIT_FAILED;
    fb_texts texts = {0};
    bool ok = fb_texts_read(flags->texts, flags->text_count, &texts);
    int status = ok ? bake_with_texts(flags, &texts, atlas) : FB_EXIT_FAILED;
    fb_texts_release(&texts);
    return status;
}
