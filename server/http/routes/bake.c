/* POST /v1/atlases. The steps, defined in reverse order: compute the key, look up the atlas, describe the uploads,
 * publish the job to the bucket if there is one, submit the job, and reply when it ends or the wait expires. */
#include "http/routes/archive_reply.h"
#include "http/routes/diagnostics.h"
#include "http/routes/handlers.h"
#include "http/routes/input_parts.h"
#include "http/routes/restore.h"
#include "http/routes/submission.h"
#include "jobs/bake_spec.h"

#include <malloc.h>
#include <string.h>

/* A body up to this size takes microseconds to parse, so the HTTP thread does that itself. */
enum { MAX_INLINE_BODY_BYTES = 4096 };
enum { MIN_TRIMMED_JSON_BYTES = 1 << 20 };

/* RFC 9211. */
static const char *const cache_statuses[] = {
    [FBD_SUBMIT_CACHED] = "fontbake; hit",
    [FBD_SUBMIT_STARTED] = "fontbake; fwd=miss; stored",
    [FBD_SUBMIT_COALESCED] = "fontbake; fwd=miss; collapsed",
};

static fbd_bake_spec *get_spec(fbd_request *request) { return &fbd_get_submission(request)->spec; }
static fbd_submit_result get_submit_result(fbd_request *request) { return fbd_get_submission(request)->submit_result; }
static bool has_texts(fbd_request *request) { return fbd_texts_are_given(&fbd_get_submission(request)->texts); }
static unsigned get_http_status(fbd_request *request) {
    return get_submit_result(request) == FBD_SUBMIT_CACHED ? 200 : 201;
}

static bool add_atlas_headers(fbd_request *request) {
    if (get_submit_result(request) == FBD_SUBMIT_CACHED) atomic_fetch_add(&request->service->cache_hits, 1);
    return fbd_reply_add_location(request, "atlases", request->hash) &&
           fbd_reply_add_header(request, "Cache-Status", cache_statuses[get_submit_result(request)]);
}

static bool reply_with_diagnostics(fbd_request *request) {
    return fbd_reply_manifest_with_diagnostics(request, get_http_status(request),
                                               fbd_get_submission(request)->manifest) &&
           add_atlas_headers(request);
}

/* Takes ownership of manifest. */
static bool reply_manifest(fbd_request *request, fbd_entry *manifest) {
    if (!has_texts(request))
        return fbd_reply_entry(request, get_http_status(request), manifest) && add_atlas_headers(request);
    fbd_get_submission(request)->manifest = manifest;
    return fbd_continue_on_pool(request, FBD_POOL_WRITE, reply_with_diagnostics);
}

static bool reply_atlas(fbd_request *request) {
    if (request->query.archive)
        return fbd_reply_archive(request, get_http_status(request)) && add_atlas_headers(request) &&
               fbd_reply_add_text_warnings_header(request);
    fbd_entry *manifest = NULL;
    return fbd_store_load_file(request->service->store, request->hash, "", &manifest, &request->problem) &&
           reply_manifest(request, manifest);
}

static bool send_atlas(fbd_request *request) {
    if (fbd_archive_is_pending(request)) return fbd_wait_for_archive(request, send_atlas);
    return reply_atlas(request) || fbd_restore_atlas(request, send_atlas);
}

static bool may_reply_202(const fbd_request *request) {
    return request->query.given & FBD_QUERY_WAIT && !request->query.archive;
}

static json_t *list_missing(fbd_request *request) {
    size_t count = 0;
    const uint32_t *codepoints = fbd_jobs_get_missing_codepoints(request->service->jobs, &request->waiter, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(list, json_integer(codepoints[i]));
    return list;
}

/* Runs on the write pool if the request has text parts. */
static bool send_bake_response(fbd_request *request) {
    fbd_jobs *jobs = request->service->jobs;
    fbd_problem *problem = &request->problem;
    bool is_persisted = may_reply_202(request) && fbd_jobs_persist(jobs, &request->waiter, problem);
    fbd_job_status job;
    json_t *missing = list_missing(request);
    bool is_active = fbd_jobs_detach_waiter(jobs, &request->waiter, &job);
    if (job.error.kind == FBD_UNPROCESSABLE) {
        *problem = job.error;
        return fbd_reply_problem_with_diagnostics(request, missing);
    }
    json_decref(missing);
    if (job.state == FBD_DONE) {
        memcpy(request->hash, job.atlas_key, FB_HASH_SIZE);
        return request->pool_id == FBD_POOL_READ ? send_atlas(request)
                                                 : fbd_continue_on_pool(request, FBD_POOL_READ, send_atlas);
    }
    if (job.error.kind || !may_reply_202(request)) return fbd_fail_incomplete_job(&job, is_active, problem);
    return is_persisted && fbd_reply_json(request, 202, fbd_add_text_warnings(request, fbd_job_to_json(&job))) &&
           fbd_reply_add_location(request, "jobs", job.key);
}

/* If the failed upload is a list item, such as a fallback font, adds its name and pointer to the problem. Returns
 * false. */
static bool set_error_source(fbd_request *request, const fbd_upload *upload) {
    const fbd_bake_spec *spec = get_spec(request);
    size_t input_index = 0;
    while (input_index < spec->input_count && strcmp(spec->inputs[input_index].id, upload->id) != 0) input_index++;
    if (input_index == spec->input_count || request->problem.kind != FBD_UNPROCESSABLE) return false;
    const char *pointer = spec->inputs[input_index].pointer, *index = strchr(pointer + 1, '/');
    if (!index) return false;
    fbd_problem cause = request->problem;
    char field[sizeof cause.field];
    snprintf(field, sizeof field, "%.*s", (int)(strchrnul(index + 1, '/') - pointer), pointer);
    return fbd_fail(&request->problem, cause.kind, cause.code, field, "%.*s %s: %s", (int)(index - pointer - 1),
                    pointer + 1, upload->file_name[0] ? upload->file_name : upload->id, cause.detail);
}

static bool submit_bake(fbd_request *request) {
    if (!fbd_submit_job(request)) return false;
    if (get_submit_result(request) == FBD_SUBMIT_CACHED)
        return fbd_continue_on_pool(request, FBD_POOL_READ, send_atlas);
    atomic_fetch_add(&request->service->cache_misses, 1);
    return fbd_wait_for_atlas(request, may_reply_202(request) || has_texts(request) ? FBD_POOL_WRITE : FBD_POOL_READ,
                              send_bake_response);
}

static bool publish_to_bucket(fbd_request *request) {
    return fbd_cluster_publish_job(request->service->cluster, get_spec(request), &request->problem) &&
           fbd_continue_on_pool(request, FBD_POOL_WRITE, submit_bake);
}

static bool describe_uploads(fbd_request *request) {
    fbd_service *service = request->service;
    for (fbd_upload *upload = get_spec(request)->uploads; upload; upload = upload->next)
        if (!fbd_launcher_describe_upload(service->launcher, upload, &request->problem))
            return set_error_source(request, upload);
    fbd_pin_atlas(request);
    return service->cluster ? fbd_continue_on_pool(request, FBD_POOL_BUCKET, publish_to_bucket) : submit_bake(request);
}

static bool find_in_store(fbd_request *request) {
    if (fbd_archive_is_pending(request)) return fbd_wait_for_archive(request, find_in_store);
    return reply_atlas(request) ||
           (fbd_is_missing_atlas(&request->problem) && fbd_continue_on_pool(request, FBD_POOL_WRITE, describe_uploads));
}

/* With text parts a worker process parses the parameters, because their rules and defaults depend on the strings that
 * the files add. */
static bool read_params(fbd_request *request, fb_params **params) {
    const fbd_spool *part = fbd_body_find_part(&request->body, FBD_PART_PARAMS);
    const char *json = part ? (const char *)part->data : "{}";
    size_t size = part ? part->size : strlen(json);
    fbd_submission *submission = fbd_get_submission(request);
    if (has_texts(request))
        return fbd_texts_add(request->service->launcher, &submission->texts, json, size,
                             fbd_input_parts_get_font_id(&request->body), params, &submission->text_warnings,
                             &request->problem);
    fb_error err = {0};
    return fb_params_parse(json, size, params, &err) == FB_OK || fbd_fail_error(&request->problem, &err);
}

static bool compute_key(fbd_request *request) {
    char fingerprint[FB_HASH_SIZE];
    fbd_launcher_get_fingerprint(request->service->launcher, fingerprint);
    fb_params *params = NULL;
    bool ok = fbd_input_parts_move_to_spec(&request->body, get_spec(request), &request->problem) &&
              read_params(request, &params) &&
              fbd_input_parts_add_to_params(&request->body, params, &request->problem) &&
              fbd_bake_spec_set_params(get_spec(request), params, fingerprint, &request->problem);
    fb_params_destroy(params);
    /* Otherwise each thread's malloc arena would keep the memory of the largest JSON tree that it has parsed. */
    if (request->body.text_and_params_size > MIN_TRIMMED_JSON_BYTES) malloc_trim(0);
    fbd_body_release(&request->body);
    if (!ok) return false;
    memcpy(request->hash, get_spec(request)->key, FB_HASH_SIZE);
    fbd_entry *manifest =
        request->query.archive ? NULL : fbd_store_get_file_if_cached(request->service->store, request->hash, "");
    if (!manifest) return fbd_continue_on_pool(request, FBD_POOL_READ, find_in_store);
    return reply_manifest(request, manifest);
}

bool fbd_post_atlas(fbd_request *request) {
    fbd_submission *submission = fbd_get_submission(request);
    if (!submission || !fbd_body_take_texts(&request->body, &submission->texts)) return false;
    if (request->body.size <= MAX_INLINE_BODY_BYTES && !has_texts(request)) return compute_key(request);
    return fbd_continue_on_pool(request, FBD_POOL_WRITE, compute_key);
}
