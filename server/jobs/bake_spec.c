#include "jobs/bake_spec.h"

#include <stdlib.h>
#include <string.h>

bool fbd_bake_spec_add_upload(fbd_bake_spec *spec, fb_input_kind kind, fbd_spool *bytes, const char *file_name,
                              fbd_problem *problem) {
    if (!fbd_spool_finish(bytes, problem)) return false;
    fbd_upload *upload = calloc(1, sizeof *upload);
    if (!upload) return fbd_fail_memory(problem);
    upload->kind = kind;
    snprintf(upload->file_name, sizeof upload->file_name, "%s", file_name);
    upload->bytes = fbd_spool_take(bytes);
    fb_hash(upload->bytes.data, upload->bytes.size, upload->id);
    upload->next = spec->uploads;
    spec->uploads = upload;
    return true;
}

bool fbd_bake_spec_set_params(fbd_bake_spec *spec, const fb_params *params, const char *fingerprint,
                              fbd_problem *problem) {
    fb_error err = {0};
    if (fb_params_canonical(params, &spec->params, &err) != FB_OK) return fbd_fail_error(problem, &err);
    if (fb_params_inputs(params, &spec->inputs, &spec->input_count, &err) != FB_OK)
        return fbd_fail_error(problem, &err);
    snprintf(spec->fingerprint, sizeof spec->fingerprint, "%s", fingerprint);
    fb_bake_key(spec->params, fingerprint, spec->key);
    return true;
}

bool fbd_bake_spec_parse(fbd_bake_spec *spec, const char *key, const char *json, fbd_problem *problem) {
    fb_params *params = NULL;
    fb_error err = {0};
    if (fb_params_parse(json, strlen(json), &params, &err) != FB_OK) return fbd_fail_error(problem, &err);
    bool ok = fbd_bake_spec_set_params(spec, params, "", problem);
    memcpy(spec->key, key, FB_HASH_SIZE);
    fb_params_destroy(params);
    return ok;
}

static fb_code append_input(void *user, const char *text, fb_input_ref *input_ref, fb_error *err) {
    (void)text;
    (void)err;
    fbd_bake_spec *spec = user;
    if (!input_ref->id[0]) return FB_INVALID;
    fb_input_ref *grown = reallocarray(spec->inputs, spec->input_count + 1, sizeof *grown);
    if (!grown) return FB_NO_MEMORY;
    spec->inputs = grown;
    spec->inputs[spec->input_count++] = *input_ref;
    return FB_OK;
}

bool fbd_bake_spec_parse_unvalidated(fbd_bake_spec *spec, const char *key, const char *json, fbd_problem *problem) {
    memcpy(spec->key, key, FB_HASH_SIZE);
    char *resolved = NULL;
    fb_code code = fb_params_resolve_inputs(json, strlen(json), append_input, spec, &resolved, NULL);
    fb_free(resolved);
    spec->params = strdup(json);
    if (code == FB_NO_MEMORY || !spec->params) return fbd_fail_memory(problem);
    return (code == FB_OK && spec->input_count > 0) ||
           fbd_fail(problem, FBD_INTERNAL, "internal", "", "the stored parameters do not name their fonts");
}

/* Counts the first face's glyphs. Returns 0 for an unknown font, which is rejected later. */
static size_t count_glyphs(const fbd_bake_spec *spec, fbd_store *store, const fb_input_ref *font) {
    const fbd_upload *upload = fbd_bake_spec_find_upload(spec, font);
    char *stored = NULL;
    fbd_problem ignored;
    if (!upload && !fbd_store_find_input(store, font->kind, font->id, &stored, &ignored)) return 0;
    json_t *description = json_loads(upload ? upload->description : stored, 0, NULL);
    json_int_t count = 0;
    json_unpack(description, "{s:[{s:I}]}", "faces", "glyph_count", &count);
    json_decref(description);
    free(stored);
    return (size_t)count;
}

void fbd_bake_spec_estimate_cost(fbd_bake_spec *spec, fbd_store *store) {
    size_t glyph_count = 0;
    for (size_t i = 0; i < spec->input_count; i++)
        if (spec->inputs[i].kind == FB_INPUT_FONT) glyph_count += count_glyphs(spec, store, &spec->inputs[i]);
    fb_params *params = NULL;
    if (fb_params_parse(spec->params, strlen(spec->params), &params, NULL) == FB_OK)
        spec->effort = fb_params_effort(params, glyph_count);
    fb_params_destroy(params);
}

void fbd_bake_spec_release(fbd_bake_spec *spec) {
    for (fbd_upload *upload = spec->uploads, *next; upload; upload = next) {
        next = upload->next;
        fbd_spool_release(&upload->bytes);
        free(upload->description);
        free(upload);
    }
    fb_free(spec->params);
    free(spec->inputs);
    *spec = (fbd_bake_spec){0};
}
