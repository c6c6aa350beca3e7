#include "http/routes/input_parts.h"

#include "http/request/json_limit.h"
#include "jobs/bake_spec.h"

#include <string.h>

static const struct input_part {
    fbd_part_kind part;
    fb_input_kind kind;
    fb_code (*add_to_params)(fb_params *params, const char *id,
                             fb_error *err); /* NULL if only the JSON can reference it. */
} input_parts[] = {
    {FBD_PART_FONT, FB_INPUT_FONT, fb_params_set_font},
    {FBD_PART_FALLBACK, FB_INPUT_FONT, fb_params_add_fallback},
    {FBD_PART_LOCK, FB_INPUT_LOCK, fb_params_set_lock},
    {FBD_PART_IMAGE, FB_INPUT_IMAGE, NULL},
    {FBD_PART_FAMILY, FB_INPUT_FONT, NULL},
};

/* Returns NULL for a part that is not an input. */
static const struct input_part *find_input_part(const fbd_part *part) {
    for (size_t i = 0; i < sizeof input_parts / sizeof *input_parts; i++)
        if (input_parts[i].part == part->kind) return &input_parts[i];
    return NULL;
}

static bool take_uploads(fbd_body *body, fbd_bake_spec *spec, fbd_problem *problem) {
    for (fbd_part *part = body->parts; part; part = part->next) {
        const struct input_part *row = find_input_part(part);
        if (!row) continue;
        if (!fbd_bake_spec_add_upload(spec, row->kind, &part->bytes, part->file_name, problem)) return false;
        memcpy(part->id, spec->uploads->id, FB_HASH_SIZE);
    }
    return true;
}

static fb_code fail_file_name(const fb_input_ref *input_ref, const char *message, fb_error *err) {
    *err = (fb_error){.code = FB_INVALID};
    snprintf(err->field, sizeof err->field, "%s", input_ref->pointer);
    snprintf(err->message, sizeof err->message, "%s", message);
    return FB_INVALID;
}

/* Text that matches no part's file name is left unchanged, and the parameter parser rejects it. */
static fb_code resolve_file_name(void *user, const char *text, fb_input_ref *input_ref, fb_error *err) {
    const fbd_bake_spec *spec = user;
    if (input_ref->id[0] || !*text) return FB_OK;
    for (const fbd_upload *upload = spec->uploads; upload; upload = upload->next) {
        if (upload->kind != input_ref->kind || strcmp(upload->file_name, text) != 0) continue;
        if (input_ref->id[0] && strcmp(input_ref->id, upload->id) != 0)
            return fail_file_name(input_ref, "two different parts have this file name; rename one, or give its id",
                                  err);
        memcpy(input_ref->id, upload->id, FB_HASH_SIZE);
    }
    if (input_ref->id[0]) return FB_OK;
    if (input_ref->kind == FB_INPUT_FONT && strncmp(input_ref->pointer, "/family/", strlen("/family/")) == 0)
        return fail_file_name(input_ref, "no part \"family\" has this file name; send one, or give a stored font's id",
                              err);
    if (input_ref->kind != FB_INPUT_IMAGE) return FB_OK;
    return fail_file_name(input_ref, "no part \"image\" has this file name; send one, or give a stored image's id",
                          err);
}

static bool resolve_names(fbd_spool *json, fbd_bake_spec *spec, fbd_problem *problem) {
    char *resolved = NULL;
    fb_error err = {0};
    if (fb_params_resolve_inputs((const char *)json->data, json->size, resolve_file_name, spec, &resolved, &err) !=
        FB_OK)
        return fbd_fail_error(problem, &err);
    fbd_spool_release(json);
    bool ok = fbd_spool_write(json, resolved, strlen(resolved), problem) && fbd_spool_finish(json, problem);
    fb_free(resolved);
    return ok;
}

bool fbd_input_parts_move_to_spec(fbd_body *body, fbd_bake_spec *spec, fbd_problem *problem) {
    fbd_spool *json = fbd_body_find_part(body, FBD_PART_PARAMS);
    return take_uploads(body, spec, problem) && (!json || (fbd_check_json_tree_size(json, problem) &&
                                                           (!spec->uploads || resolve_names(json, spec, problem))));
}

const char *fbd_input_parts_get_font_id(const fbd_body *body) {
    for (const fbd_part *part = body->parts; part; part = part->next)
        if (part->kind == FBD_PART_FONT) return part->id;
    return "";
}

static bool is_referenced(const fbd_part *part, const fb_input_ref *input_refs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (input_refs[i].kind == find_input_part(part)->kind && strcmp(input_refs[i].id, part->id) == 0) return true;
    return false;
}

/* An unreferenced image or member's font would be silently left out of the atlas. */
static bool check_parts_are_referenced(const fbd_body *body, const fb_params *params, fbd_problem *problem) {
    if (!fbd_body_find_part(body, FBD_PART_IMAGE) && !fbd_body_find_part(body, FBD_PART_FAMILY)) return true;
    fb_input_ref *input_refs = NULL;
    size_t count = 0;
    fb_error err = {0};
    if (fb_params_inputs(params, &input_refs, &count, &err) != FB_OK) return fbd_fail_error(problem, &err);
    const fbd_part *part = body->parts;
    while (part &&
           ((part->kind != FBD_PART_IMAGE && part->kind != FBD_PART_FAMILY) || is_referenced(part, input_refs, count)))
        part = part->next;
    fb_free(input_refs);
    if (!part) return true;
    bool is_image = part->kind == FBD_PART_IMAGE;
    const char *field = is_image ? "/icons" : "/family";
    return fbd_fail(problem, FBD_UNPROCESSABLE, fb_code_name(FB_INVALID), field,
                    "no parameter names the %s %s; add it to \"%s\", or leave its part out",
                    is_image ? "image" : "font", part->file_name[0] ? part->file_name : part->id, field + 1);
}

bool fbd_input_parts_add_to_params(const fbd_body *body, fb_params *params, fbd_problem *problem) {
    fb_error err = {0};
    fb_code code = FB_OK;
    for (const fbd_part *part = body->parts; code == FB_OK && part; part = part->next) {
        const struct input_part *row = find_input_part(part);
        if (row && row->add_to_params) code = row->add_to_params(params, part->id, &err);
    }
    if (code != FB_OK) return fbd_fail_error(problem, &err);
    if (!check_parts_are_referenced(body, params, problem)) return false;
    return fb_params_font_count(params) > 0 ||
           fbd_fail(problem, FBD_UNPROCESSABLE, fb_code_name(FB_INVALID), "/font",
                    "no font: send its file as the multipart part \"font\", or name a stored one by its id");
}
