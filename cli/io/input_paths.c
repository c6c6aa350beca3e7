#include "input_paths.h"

#include "log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct resolver {
    const char *directory;
    fb_file_cache *cache;
} resolver;

static fb_code resolve_input_path(void *user, const char *text, fb_input_ref *input_ref, fb_error *err) {
    if (input_ref->id[0]) return FB_OK;
    const resolver *self = user;
    const fb_cached_file *file = NULL;
    fb_code code = text[0] ? fb_file_cache_read(self->cache, self->directory, text, input_ref->kind, &file, err)
                           : fb_cli_fail(err, FB_INVALID, "expected a file's path or id, got an empty string");
    if (file)
        memcpy(input_ref->id, file->id, sizeof input_ref->id);
    else
        snprintf(err->field, sizeof err->field, "%s", input_ref->pointer);
    return code;
}

fb_code fb_resolve_paths_in_text(const char *json, size_t size, const char *directory, fb_file_cache *cache, char **out,
                                 fb_error *err) {
    return fb_params_resolve_inputs(json, size, resolve_input_path, &(resolver){directory, cache}, out, err);
}

fb_code fb_resolve_paths(json_t *params, const char *directory, fb_file_cache *cache, fb_error *err) {
    char *text = json_dumps(params, JSON_COMPACT), *resolved = NULL;
    if (!text) return fb_cli_fail_memory(err);
    fb_code code = fb_resolve_paths_in_text(text, strlen(text), directory, cache, &resolved, err);
    if (code == FB_OK && json_object_update_new(params, json_loads(resolved, JSON_ALLOW_NUL, NULL)) != 0)
        code = fb_cli_fail_memory(err);
    fb_free(resolved);
    free(text);
    return code;
}

static bool has_pointer_prefix(const char *field, const char *pointer) {
    size_t length = strlen(pointer);
    return strncmp(field, pointer, length) == 0 && (field[length] == '\0' || field[length] == '/');
}

/* "/fallback/0/face" is about the file at "/fallback/0/font". */
static bool is_error_about_input(const fb_error *err, fb_input_ref input_ref) {
    char *last = strrchr(input_ref.pointer, '/');
    if (strcmp(last, "/font") == 0) *last = '\0';
    return input_ref.pointer[0] && has_pointer_prefix(err->field, input_ref.pointer);
}

static void prefix_input_path(const fb_params *params, fb_file_cache *cache, fb_error *err) {
    fb_input_ref *input_refs = NULL;
    size_t count = 0;
    const fb_cached_file *file = NULL;
    fb_params_inputs(params, &input_refs, &count, NULL);
    for (size_t i = 0; !file && i < count; i++)
        if (is_error_about_input(err, input_refs[i])) file = fb_file_cache_find(cache, input_refs[i].id);
    fb_free(input_refs);
    if (!file) return;
    fb_error prefixed;
    fb_cli_fail(&prefixed, err->code, "%s: %.*s", file->path, (int)strcspn(err->message, "\n"), err->message);
    memcpy(err->message, prefixed.message, sizeof err->message);
}

fb_code fb_list_cached_inputs(const fb_params *params, fb_file_cache *cache, fb_input_data **inputs, size_t *count,
                              fb_error *err) {
    fb_input_ref *input_refs = NULL;
    size_t ref_count = 0;
    fb_code code = fb_params_inputs(params, &input_refs, &ref_count, err);
    if (code != FB_OK) return code;
    *inputs = calloc(ref_count + 1, sizeof **inputs);
    *count = 0;
    for (size_t i = 0; *inputs && i < ref_count; i++) {
        const fb_cached_file *file = fb_file_cache_find(cache, input_refs[i].id);
        if (file) (*inputs)[(*count)++] = (fb_input_data){file->id, file->data, file->size};
    }
    fb_free(input_refs);
    return *inputs ? FB_OK : fb_cli_fail_memory(err);
}

fb_code fb_bake_cached(const fb_params *params, fb_file_cache *cache, const fb_runner *runner, fb_atlas **atlas,
                       fb_error *err) {
    fb_input_data *inputs = NULL;
    size_t count = 0;
    fb_code code = fb_list_cached_inputs(params, cache, &inputs, &count, err);
    if (code == FB_OK) code = fb_bake_inputs(params, inputs, count, runner, atlas, err);
    if (code != FB_OK) prefix_input_path(params, cache, err);
    free(inputs);
    return code;
}
