/* Baking in this process. */
#include "backend.h"
#include "io/log.h"

#include <stdlib.h>

static void release_result(fb_bake_result *result) {
    free((void *)result->files);
    fb_atlas_destroy(result->owner);
}

static fb_code create_result(fb_atlas *atlas, fb_bake_result *result, fb_error *err) {
    size_t count = fb_atlas_file_count(atlas);
    fb_file *files = calloc(count + 1, sizeof *files);
    if (!files) {
        fb_atlas_destroy(atlas);
        return fb_cli_fail_memory(err);
    }
    for (size_t i = 0; i < count; i++) files[i] = *fb_atlas_file(atlas, i);
    *result = (fb_bake_result){files, count, fb_atlas_manifest(atlas), release_result, atlas};
    return FB_OK;
}

static fb_code bake_locally(void *state, const fb_bake_request *bake_request, fb_bake_result *result, fb_error *err) {
    fb_runner *runner = NULL;
    fb_atlas *atlas = NULL;
    fb_code code = fb_runner_create(&runner, err);
    if (code != FB_OK) return code;
    fb_runner_set_threads(runner, bake_request->threads);
    fb_runner_set_progress(runner, bake_request->progress, bake_request->progress_user);
    fb_runner_set_missing(runner, fb_store_missing, bake_request->missing);
    code = fb_bake_inputs(bake_request->params, bake_request->inputs, bake_request->input_count, runner, &atlas, err);
    fb_runner_destroy(runner);
    return code == FB_OK ? create_result(atlas, result, err) : code;
}

fb_code fb_open_local_backend(fb_build_backend *backend, fb_error *err) {
    *backend = (fb_build_backend){.bake = bake_locally};
    return fb_engine_fingerprint(backend->fingerprint, err);
}
