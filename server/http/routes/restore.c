/* The steps are defined in reverse order. */
#include "http/routes/restore.h"

#include "http/request/problem_details.h"
#include "http/routes/submission.h"
#include "jobs/bake_spec.h"

#include <stdlib.h>
#include <string.h>

/* The atlas is pinned, so one attempt suffices unless the disk corrupts it. */
enum { MAX_ATTEMPTS = 3 };

typedef struct restore_state {
    fbd_key_source origin;
    fbd_step_fn *read_step; /* The step that found the atlas evicted, and its thread pool. */
    fbd_pool_id read_pool_id;
    unsigned attempt_count;
} restore_state;

static void release_restore_state(fbd_request *request, void *state) {
    (void)request;
    free(((restore_state *)state)->origin.params);
}

static restore_state *get_restore_state(fbd_request *request) {
    static const fbd_state_type type = {sizeof(restore_state), release_restore_state};
    return fbd_request_get_state(request, &type);
}

/* A read or a name must get the atlas's original bytes. A POST accepts whatever the bake gives. */
static bool must_match(const fbd_request *request) { return strcmp(request->route->method, "POST") != 0; }

static bool reply_gone(fbd_request *request) {
    fbd_problem *problem = &request->problem;
    fbd_problem_set(problem, FBD_GONE, "gone", "",
                    "this atlas was evicted, and the service would now bake it differently; POST its params to "
                    "/v1/atlases to bake it again");
    json_t *json = fbd_problem_to_json(problem);
    json_object_set_new(json, "params", json_loads(get_restore_state(request)->origin.params, 0, NULL));
    char *text = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(json);
    return fbd_reply_text(request, 410, "application/problem+json", text);
}

static bool retry_read(fbd_request *request) {
    request->problem = (fbd_problem){0};
    const restore_state *self = get_restore_state(request);
    return fbd_continue_on_pool(request, self->read_pool_id, self->read_step);
}

static bool handle_job_result(fbd_request *request) {
    fbd_job_status job;
    bool is_active = fbd_jobs_detach_waiter(request->service->jobs, &request->waiter, &job);
    if (job.error.kind == FBD_GONE || strcmp(job.atlas_key, request->hash) != 0) return reply_gone(request);
    return job.state == FBD_DONE ? retry_read(request) : fbd_fail_incomplete_job(&job, is_active, &request->problem);
}

static bool submit_rebake(fbd_request *request) {
    fbd_service *service = request->service;
    fbd_problem *problem = &request->problem;
    fbd_key_source *origin = &get_restore_state(request)->origin;
    if (!origin->params && !fbd_store_find_key_source(service->store, request->hash, origin, problem)) return false;
    bool is_current = false;
    if (!fbd_launcher_has_fingerprint(service->launcher, origin->fingerprint, &is_current, problem)) return false;
    if (!is_current) return reply_gone(request);
    fbd_pin_atlas(request);
    fbd_submission *submission = fbd_get_submission(request);
    submission->spec.must_match = must_match(request);
    if (!fbd_bake_spec_parse(&submission->spec, request->hash, origin->params, problem) || !fbd_submit_job(request))
        return false;
    return submission->submit_result == FBD_SUBMIT_CACHED
               ? retry_read(request)
               : fbd_wait_for_atlas(request, FBD_POOL_READ, handle_job_result);
}

/* A bake spec stays in the bucket when its job fails or is cancelled, and a read must not run that job again. */
static bool has_unsuccessful_job(fbd_request *request) {
    fbd_store *store = request->service->store;
    fbd_job_status job;
    fbd_problem lookup_problem;
    return !fbd_store_check_atlas(store, request->hash, &lookup_problem) && lookup_problem.kind == FBD_NOT_FOUND &&
           fbd_store_find_job(store, request->hash, &job, &lookup_problem) && job.state > FBD_DONE;
}

static bool fetch_from_bucket(fbd_request *request) {
    fbd_cluster *cluster = request->service->cluster;
    fbd_problem *problem = &request->problem;
    fbd_key_source *origin = &get_restore_state(request)->origin;
    if (!origin->params && !fbd_cluster_find_origin(cluster, request->hash, origin, problem))
        return problem->kind == FBD_NOT_FOUND &&
               fbd_continue_on_pool(request, FBD_POOL_WRITE, submit_rebake); /* This node's store may have it. */
    fbd_pin_atlas(request);
    bool fetched = false;
    if (!fbd_cluster_fetch_atlas(cluster, request->hash, origin, must_match(request), &fetched, problem))
        return problem->kind == FBD_GONE && reply_gone(request);
    if (fetched) return retry_read(request);
    if (has_unsuccessful_job(request))
        return fbd_fail(problem, FBD_NOT_FOUND, "not_found", "", "no atlas has the key %s: its job did not finish",
                        request->hash);
    return fbd_continue_on_pool(request, FBD_POOL_WRITE, submit_rebake);
}

/* The atlas may be here without the requested file, or may have arrived since. Neither case needs the bucket. */
static bool recheck_store(fbd_request *request) {
    if (fbd_store_check_atlas(request->service->store, request->hash, &request->problem)) return retry_read(request);
    return fbd_is_missing_atlas(&request->problem) && fbd_continue_on_pool(request, FBD_POOL_BUCKET, fetch_from_bucket);
}

bool fbd_restore_atlas(fbd_request *request, fbd_step_fn *read_step) {
    restore_state *self = get_restore_state(request);
    if (!self || !fbd_get_submission(request)) return false;
    bool has_bucket = request->service->cluster != NULL;
    bool may_be_in_bucket = has_bucket && request->problem.kind == FBD_NOT_FOUND && self->attempt_count == 0;
    if (request->problem.kind != FBD_GONE && !may_be_in_bucket) return false;
    if (++self->attempt_count > MAX_ATTEMPTS)
        return fbd_fail(&request->problem, FBD_INTERNAL, "internal", "", "atlas %s is corrupt each time it is stored",
                        request->hash);
    self->read_step = read_step;
    self->read_pool_id = request->pool_id;
    if (may_be_in_bucket) return recheck_store(request);
    return has_bucket ? fbd_continue_on_pool(request, FBD_POOL_BUCKET, fetch_from_bucket)
                      : fbd_continue_on_pool(request, FBD_POOL_WRITE, submit_rebake);
}
