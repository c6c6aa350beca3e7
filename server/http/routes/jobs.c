#include "http/request/problem_details.h"
#include "http/routes/handlers.h"
#include "jobs/bake_spec.h"
#include "store/s3/cancel_requests.h"

#include <stdlib.h>
#include <string.h>

/* A job that another node accepted. */
typedef struct remote_job {
    fbd_key_source origin; /* origin.params is NULL until it is read from the bucket. */
    fbd_bake_spec spec;
    fbd_job_status local_result; /* The result of the forced cancellation on this node. */
} remote_job;

static void release_remote_job(fbd_request *request, void *state) {
    (void)request;
    remote_job *job = state;
    free(job->origin.params);
    fbd_bake_spec_release(&job->spec);
}

static remote_job *get_remote_job(fbd_request *request) {
    static const fbd_state_type type = {sizeof(remote_job), release_remote_job};
    return fbd_request_get_state(request, &type);
}

json_t *fbd_job_to_json(const fbd_job_status *status) {
    const char *stage = status->progress.stage;
    return json_pack("{s:s,s:s,s:f,s:s?,s:o}", "key", status->atlas_key, "state", fbd_get_job_state_name(status->state),
                     "progress", (double)status->progress.done, "stage", *stage ? stage : NULL, "error",
                     status->error.kind ? fbd_problem_to_json(&status->error) : json_null());
}

static bool send_after_waiting(fbd_request *request) {
    fbd_job_status status;
    if (!fbd_jobs_detach_waiter(request->service->jobs, &request->waiter, &status))
        return fbd_fail_stopping(&request->problem);
    return fbd_reply_json(request, 200, fbd_job_to_json(&status));
}

static bool send_done(fbd_request *request) {
    fbd_job_status status = {.state = FBD_DONE, .progress.done = 1};
    memcpy(status.atlas_key, request->hash, FB_HASH_SIZE);
    return fbd_reply_json(request, 200, fbd_job_to_json(&status));
}

static fbd_step_fn find_job;

/* The request detaches at once and then only watches the job, so that the job can still be cancelled. */
static bool adopt_job(fbd_request *request) {
    fbd_jobs *jobs = request->service->jobs;
    fbd_submit_result submit_result;
    if (!fbd_jobs_submit(jobs, &get_remote_job(request)->spec, &request->waiter, &submit_result, &request->problem))
        return false;
    if (submit_result == FBD_SUBMIT_CACHED) return send_done(request);
    fbd_job_status status;
    if (!fbd_jobs_detach_waiter(jobs, &request->waiter, &status)) return fbd_fail_stopping(&request->problem);
    return find_job(request);
}

/* Fails with FBD_NOT_FOUND unless another node accepted the job. */
static bool find_remote_job(fbd_request *request, bool *is_done) {
    fbd_cluster *cluster = request->service->cluster;
    fbd_problem *problem = &request->problem;
    remote_job *job = get_remote_job(request);
    if (!job) return false;
    if (fbd_cluster_find_origin(cluster, request->hash, &job->origin, problem))
        return fbd_cluster_has_atlas(cluster, request->hash, is_done, problem);
    if (problem->kind != FBD_NOT_FOUND) return false;
    return fbd_fail(problem, FBD_NOT_FOUND, "not_found", "", "no job has the key %s", request->hash);
}

/* The node that accepted an unfinished job may have stopped, so this node runs the job too. */
static bool report_remote_job(fbd_request *request) {
    bool is_done = false;
    if (!find_remote_job(request, &is_done)) return false;
    if (is_done) return send_done(request);
    remote_job *job = get_remote_job(request);
    if (!fbd_bake_spec_parse(&job->spec, request->hash, job->origin.params, &request->problem))
        return request->problem.kind == FBD_UNPROCESSABLE &&
               fbd_fail(&request->problem, FBD_UNAVAILABLE, "not_ready", "",
                        "job %s is unfinished, and has parameters that this node's version does not support; try again",
                        request->hash);
    return fbd_cluster_fetch_inputs(request->service->cluster, &job->spec, &request->problem) &&
           fbd_continue_on_pool(request, FBD_POOL_WRITE, adopt_job);
}

/* The job failed or was cancelled here, but another node may have done it since. */
static bool report_unsuccessful_job(fbd_request *request) {
    bool is_done = false;
    fbd_problem ignored;
    (void)fbd_cluster_has_atlas(request->service->cluster, request->hash, &is_done, &ignored);
    if (is_done) return send_done(request);
    fbd_job_status status;
    return fbd_store_find_job(request->service->store, request->hash, &status, &request->problem) &&
           fbd_reply_json(request, 200, fbd_job_to_json(&status));
}

static bool find_job(fbd_request *request) {
    if (!fbd_jobs_watch(request->service->jobs, request->hash, &request->waiter, &request->problem)) return false;
    if (request->waiter.job)
        return fbd_continue_after_job(request, request->query.wait, FBD_POOL_READ, send_after_waiting);
    fbd_job_status status;
    if (!fbd_store_find_job(request->service->store, request->hash, &status, &request->problem)) {
        const remote_job *job = get_remote_job(request);
        return job && !job->origin.params && fbd_fall_back_to_bucket(request, report_remote_job);
    }
    fbd_cluster *cluster = request->service->cluster;
    if (status.state > FBD_DONE && cluster && fbd_cluster_get_stats(cluster).s3.state != FBD_S3_DOWN)
        return fbd_continue_on_pool(request, FBD_POOL_BUCKET, report_unsuccessful_job);
    return fbd_reply_json(request, 200, fbd_job_to_json(&status));
}

bool fbd_get_job(fbd_request *request) {
    fbd_job_status status;
    if (request->query.wait == 0 && fbd_jobs_get_active_status(request->service->jobs, request->hash, &status))
        return fbd_reply_json(request, 200, fbd_job_to_json(&status));
    return fbd_continue_on_pool(request, FBD_POOL_READ, find_job);
}

static bool fail_job_done(fbd_request *request) {
    return fbd_fail(&request->problem, FBD_CONFLICT, "job_ended", "", "the job has ended: it is done");
}

static bool fail_remote_job(fbd_request *request) {
    bool is_done = false;
    if (!find_remote_job(request, &is_done)) return false;
    if (is_done) return fail_job_done(request);
    return fbd_fail(&request->problem, FBD_CONFLICT, "job_elsewhere", "",
                    "another node accepted this job; add ?force=true to cancel it on every node");
}

/* Without this record, the next status request would make this node adopt the job. */
static bool record_remote_cancel(fbd_request *request) {
    remote_job *job = get_remote_job(request);
    fbd_job_status status;
    return fbd_bake_spec_parse_unvalidated(&job->spec, request->hash, job->origin.params, &request->problem) &&
           fbd_jobs_record_remote_cancel(request->service->jobs, &job->spec, &status, &request->problem) &&
           fbd_reply_json(request, 200, fbd_job_to_json(&status));
}

static bool request_cluster_cancel(fbd_request *request, bool *is_acknowledged) {
    return fbd_request_cluster_cancel(fbd_cluster_get_s3(request->service->cluster), request->hash, is_acknowledged,
                                      &request->problem);
}

/* For a job that this node does not have, or that has ended here. */
static bool cancel_remote_job(fbd_request *request) {
    fbd_problem local_result = get_remote_job(request)->local_result.error;
    bool is_done = false, is_acknowledged = false;
    if (find_remote_job(request, &is_done)) {
        if (is_done) return fail_job_done(request);
        if (!request_cluster_cancel(request, &is_acknowledged)) return false;
        if (is_acknowledged) return fbd_continue_on_pool(request, FBD_POOL_WRITE, record_remote_cancel);
        if (local_result.kind == FBD_NOT_FOUND)
            return fbd_fail(&request->problem, FBD_CONFLICT, "job_ended", "",
                            "no node acknowledged the cancel request: it has ended, or its node has stopped");
    } else if (request->problem.kind != FBD_NOT_FOUND) {
        return false;
    }
    request->problem = local_result;
    return false;
}

/* For a job that is cancelled here. Any node that received a status request for it may be running it too. */
static bool cancel_on_other_nodes(fbd_request *request) {
    bool is_acknowledged = false;
    if (request_cluster_cancel(request, &is_acknowledged))
        return fbd_reply_json(request, 200, fbd_job_to_json(&get_remote_job(request)->local_result));
    fbd_problem cause = request->problem;
    return fbd_fail(&request->problem, cause.kind, cause.code, "",
                    "the job is cancelled on this node, but the other nodes could not be notified: %s", cause.detail);
}

static bool cancel_job(fbd_request *request) {
    fbd_job_status status;
    bool cancelled =
        fbd_jobs_cancel(request->service->jobs, request->hash, request->query.force, &status, &request->problem);
    if (!request->query.force || !request->service->cluster)
        return cancelled ? fbd_reply_json(request, 200, fbd_job_to_json(&status))
                         : fbd_fall_back_to_bucket(request, fail_remote_job);
    remote_job *job = get_remote_job(request);
    if (!job) return false;
    if (cancelled) {
        job->local_result = status;
        return fbd_continue_on_pool(request, FBD_POOL_BUCKET, cancel_on_other_nodes);
    }
    if (request->problem.kind != FBD_NOT_FOUND && request->problem.kind != FBD_CONFLICT) return false;
    job->local_result.error = request->problem;
    request->problem = (fbd_problem){0};
    return fbd_continue_on_pool(request, FBD_POOL_BUCKET, cancel_remote_job);
}

bool fbd_delete_job(fbd_request *request) { return fbd_continue_on_pool(request, FBD_POOL_WRITE, cancel_job); }
