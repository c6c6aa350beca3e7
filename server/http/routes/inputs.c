/* /v1/inputs/{id}, for a file of any kind, and /v1/fonts, which describes the fonts among them. */
#include "http/routes/handlers.h"
#include "jobs/bake_spec.h"

#include <stdlib.h>
#include <string.h>

typedef struct upload_state {
    fbd_bake_spec spec; /* Owns the upload. */
    bool (*reply)(fbd_request *request, unsigned status);
    const char *collection;
} upload_state;

static void release_upload_state(fbd_request *request, void *state) {
    (void)request;
    fbd_bake_spec_release(&((upload_state *)state)->spec);
}

static upload_state *get_upload_state(fbd_request *request) {
    static const fbd_state_type type = {sizeof(upload_state), release_upload_state};
    return fbd_request_get_state(request, &type);
}

static bool reply_font(fbd_request *request, unsigned status) {
    char *json = NULL;
    bool ok = fbd_store_get_font_json(request->service->store, request->hash, &json, &request->problem) &&
              fbd_reply_json_text(request, status, json);
    free(json);
    return ok;
}

static bool reply_input(fbd_request *request, unsigned status) {
    fbd_input_info info;
    return fbd_store_get_input_info(request->service->store, request->hash, &info, &request->problem) &&
           fbd_reply_json(request, status,
                          json_pack("{s:s,s:s,s:I}", "id", request->hash, "kind", fb_input_kind_name(info.kind), "size",
                                    (json_int_t)info.size));
}

/* ---- Storing ---- */

static bool store_upload(fbd_request *request) {
    fbd_service *service = request->service;
    const upload_state *self = get_upload_state(request);
    const fbd_upload *upload = self->spec.uploads;
    bool added = false;
    return (service->cluster ? fbd_cluster_add_input(service->cluster, upload, &added, &request->problem)
                             : fbd_store_add_input(service->store, upload, &added, &request->problem)) &&
           self->reply(request, added ? 201 : 200) && fbd_reply_add_location(request, self->collection, upload->id);
}

/* If the path has an id, it must equal the upload's hash. */
static bool check_id(fbd_request *request, const fbd_upload *upload) {
    if (request->hash[0] && strcmp(request->hash, upload->id) != 0)
        return fbd_fail(&request->problem, FBD_UNPROCESSABLE, fb_code_name(FB_INVALID), "",
                        "the SHA-256 of the file is %s, which is not the id in the path", upload->id);
    memcpy(request->hash, upload->id, FB_HASH_SIZE);
    return true;
}

static bool receive_upload(fbd_request *request, fb_input_kind kind, fbd_part_kind part) {
    fbd_problem *problem = &request->problem;
    fbd_spool *bytes = fbd_body_find_part(&request->body, part);
    const char *part_name = part == FBD_PART_FONT ? "font" : "input";
    if (!bytes)
        return fbd_fail(problem, FBD_UNPROCESSABLE, fb_code_name(FB_INVALID), part == FBD_PART_FONT ? "/font" : "",
                        "the multipart body has no part named \"%s\"", part_name);
    fbd_bake_spec *spec = &get_upload_state(request)->spec;
    const char *file_name = request->query.file_name;
    if (!file_name || !*file_name) file_name = fbd_body_get_file_name(&request->body, part);
    return fbd_bake_spec_add_upload(spec, kind, bytes, file_name, problem) && check_id(request, spec->uploads) &&
           fbd_launcher_describe_upload(request->service->launcher, spec->uploads, problem) &&
           (request->service->cluster ? fbd_continue_on_pool(request, FBD_POOL_BUCKET, store_upload)
                                      : store_upload(request));
}

static bool receive_font(fbd_request *request) { return receive_upload(request, FB_INPUT_FONT, FBD_PART_FONT); }

static bool receive_input(fbd_request *request) { return receive_upload(request, request->query.kind, FBD_PART_INPUT); }

static bool begin_upload(fbd_request *request, upload_state start, fbd_step_fn *receive) {
    upload_state *self = get_upload_state(request);
    if (self) *self = start;
    return self && fbd_continue_on_pool(request, FBD_POOL_WRITE, receive);
}

bool fbd_post_font(fbd_request *request) {
    return begin_upload(request, (upload_state){.reply = reply_font, .collection = "fonts"}, receive_font);
}

bool fbd_put_input(fbd_request *request) {
    if (!(request->query.given & FBD_QUERY_KIND))
        return fbd_fail(&request->problem, FBD_MALFORMED, "unreadable", "",
                        "specify the input's kind with ?kind=font, ?kind=lock or ?kind=image");
    return begin_upload(request, (upload_state){.reply = reply_input, .collection = "inputs"}, receive_input);
}

/* ---- Finding ---- */

static bool fetch_font(fbd_request *request) {
    return fbd_cluster_fetch_input(request->service->cluster, FB_INPUT_FONT, request->hash, &request->problem) &&
           reply_font(request, 200);
}

static bool find_font(fbd_request *request) {
    return reply_font(request, 200) || fbd_fall_back_to_bucket(request, fetch_font);
}

bool fbd_get_font(fbd_request *request) { return fbd_continue_on_pool(request, FBD_POOL_READ, find_font); }

static bool fetch_input_of_any_kind(fbd_request *request) {
    for (fb_input_kind kind = 0; fb_input_kind_name(kind); kind++) {
        if (fbd_cluster_fetch_input(request->service->cluster, kind, request->hash, &request->problem)) break;
        if (request->problem.kind != FBD_NOT_FOUND) return false;
    }
    return true;
}

static bool fetch_input(fbd_request *request) { return fetch_input_of_any_kind(request) && reply_input(request, 200); }

static bool find_input(fbd_request *request) {
    return reply_input(request, 200) || fbd_fall_back_to_bucket(request, fetch_input);
}

bool fbd_get_input(fbd_request *request) { return fbd_continue_on_pool(request, FBD_POOL_READ, find_input); }

/* Fonts are never sent back, since their licences may forbid redistribution. */
static bool reply_input_content(fbd_request *request) {
    fbd_problem *problem = &request->problem;
    fbd_input_info info;
    if (!fbd_store_get_input_info(request->service->store, request->hash, &info, problem)) return false;
    if (info.kind == FB_INPUT_FONT)
        return fbd_fail(problem, FBD_CONFLICT, "is_font", "",
                        "input %s is a font; only images and locks can be downloaded", request->hash);
    fb_input_ref input = {.kind = info.kind};
    memcpy(input.id, request->hash, FB_HASH_SIZE);
    fbd_spool content = {.heap_limit = 1 << 20};
    bool ok =
        fbd_store_read_input(request->service->store, &input, fbd_spool_write, &content, problem) &&
        fbd_reply_spool(request, 200, info.kind == FB_INPUT_IMAGE ? "image/png" : "application/octet-stream", &content);
    fbd_spool_release(&content);
    return ok;
}

static bool fetch_input_content(fbd_request *request) {
    return fetch_input_of_any_kind(request) && reply_input_content(request);
}

static bool find_input_content(fbd_request *request) {
    return reply_input_content(request) || fbd_fall_back_to_bucket(request, fetch_input_content);
}

bool fbd_get_input_content(fbd_request *request) {
    return fbd_continue_on_pool(request, FBD_POOL_READ, find_input_content);
}

/* ---- Deleting ---- */

static bool delete_input_of_kind(fbd_request *request, fb_input_kind kind) {
    fbd_service *service = request->service;
    fbd_problem *problem = &request->problem;
    bool was_in_bucket = false;
    if (service->cluster && (!fbd_jobs_check_input_unused(service->jobs, request->hash, problem) ||
                             !fbd_cluster_delete_input(service->cluster, kind, request->hash, &was_in_bucket, problem)))
        return false;
    return fbd_jobs_delete_input(service->jobs, kind, request->hash, problem) ||
           (was_in_bucket && problem->kind == FBD_NOT_FOUND);
}

static bool delete_font(fbd_request *request) {
    return delete_input_of_kind(request, FB_INPUT_FONT) && fbd_reply_no_content(request);
}

static bool delete_input(fbd_request *request) {
    bool found = false;
    for (fb_input_kind kind = 0; fb_input_kind_name(kind); kind++) {
        if (delete_input_of_kind(request, kind))
            found = true;
        else if (request->problem.kind != FBD_NOT_FOUND)
            return false;
    }
    return found ? fbd_reply_no_content(request)
                 : fbd_fail(&request->problem, FBD_NOT_FOUND, "not_found", "", "no input has the id %s", request->hash);
}

bool fbd_delete_font(fbd_request *request) {
    return fbd_continue_on_pool(request, fbd_get_delete_pool(request), delete_font);
}

bool fbd_delete_input(fbd_request *request) {
    return fbd_continue_on_pool(request, fbd_get_delete_pool(request), delete_input);
}
