/* Cancelling jobs, for a client of this node or of another. */
#include "common/clock.h"
#include "jobs/queue.h"
#include "store/s3/cancel_requests.h"

#include <math.h>
#include <string.h>

static fbd_job_status make_cancelled_status(const char *key, bool is_forced) {
    fbd_job_status status = {.state = FBD_CANCELLED};
    memcpy(status.key, key, FB_HASH_SIZE);
    memcpy(status.atlas_key, key, FB_HASH_SIZE);
    fbd_problem_set(&status.error, FBD_CONFLICT, "cancelled", "", "the job was cancelled%s",
                    is_forced ? " with ?force=true" : "");
    return status;
}

/* Requires store_mutex. A running job's thread then kills its worker process. Waiters get status->error. */
static bool cancel_active_job(fbd_job *job, bool force, fbd_job_status *status, fbd_problem *problem) {
    pthread_mutex_lock(&job->jobs->mutex);
    bool has_dependents = job->dependent_count > 0;
    pthread_mutex_unlock(&job->jobs->mutex);
    if (has_dependents && !force)
        return fbd_fail(problem, FBD_CONFLICT, "job_in_use", "",
                        "another request is waiting for this job's atlas; add ?force=true to cancel it anyway");
    *status = make_cancelled_status(job->spec.key, force);
    if (!fbd_store_end_job(job->jobs->store, status, NULL, NULL, problem)) return false;
    fbd_queue_finish_job(job, status);
    return true;
}

/* Returns a new reference to the active job, or NULL if there is none or it was queued after queued_by. */
static fbd_job *acquire_job(fbd_jobs *jobs, const char *key, double queued_by) {
    pthread_mutex_lock(&jobs->mutex);
    fbd_job *job = fbd_queue_find_job(jobs, key);
    if (job && job->queued_at > queued_by) job = NULL;
    if (job) job->reference_count++;
    pthread_mutex_unlock(&jobs->mutex);
    return job;
}

bool fbd_jobs_cancel(fbd_jobs *jobs, const char *key, bool force, fbd_job_status *status, fbd_problem *problem) {
    pthread_mutex_lock(&jobs->store_mutex);
    fbd_job *job = acquire_job(jobs, key, INFINITY);
    bool ok =
        job ? cancel_active_job(job, force, status, problem) : fbd_store_find_job(jobs->store, key, status, problem);
    pthread_mutex_unlock(&jobs->store_mutex);
    if (job) fbd_job_release(job);
    if (ok && status->state != FBD_CANCELLED)
        return fbd_fail(problem, FBD_CONFLICT, "job_ended", "", "the job has ended: it is %s",
                        fbd_get_job_state_name(status->state));
    return ok;
}

bool fbd_jobs_record_remote_cancel(fbd_jobs *jobs, const fbd_bake_spec *spec, fbd_job_status *status,
                                   fbd_problem *problem) {
    pthread_mutex_lock(&jobs->store_mutex);
    fbd_job *job = acquire_job(jobs, spec->key, INFINITY);
    *status = make_cancelled_status(spec->key, true);
    bool ok = job ? cancel_active_job(job, true, status, problem)
                  : fbd_store_add_remote_job(jobs->store, spec, problem) &&
                        fbd_store_end_job(jobs->store, status, NULL, NULL, problem);
    pthread_mutex_unlock(&jobs->store_mutex);
    if (job) fbd_job_release(job);
    return ok;
}

typedef struct poll_context {
    fbd_jobs *jobs;
    double started_at; /* A job queued after this may be newer than the cancel request. */
} poll_context;

static bool has_requested_job(void *user, const char *key) {
    const poll_context *self = user;
    fbd_job *job = acquire_job(self->jobs, key, self->started_at);
    if (!job) return false;
    fbd_job_release(job);
    return true;
}

static void cancel_requested_job(void *user, const char *key) {
    const poll_context *self = user;
    fbd_job_status status;
    fbd_problem problem = {0};
    pthread_mutex_lock(&self->jobs->store_mutex);
    fbd_job *job = acquire_job(self->jobs, key, self->started_at);
    if (job) (void)cancel_active_job(job, true, &status, &problem);
    pthread_mutex_unlock(&self->jobs->store_mutex);
    if (job) fbd_job_release(job);
    if (problem.kind) fbd_log("job %s could not be cancelled for another node: %s", key, problem.detail);
}

/* Waits for the poll interval, and for as long as there is no active job. Returns false when the queue stops. */
static bool wait_for_next_poll(fbd_jobs *jobs) {
    pthread_mutex_lock(&jobs->mutex);
    do {
        fbd_wait_until(&jobs->stop_requested, &jobs->mutex,
                       jobs->draining ? 0 : fbd_get_monotonic_time() + FBD_CANCEL_POLL_SECONDS);
    } while (!jobs->draining && TAILQ_EMPTY(&jobs->active_jobs));
    bool is_active = !jobs->draining;
    pthread_mutex_unlock(&jobs->mutex);
    return is_active;
}

void *fbd_queue_poll_cancel_requests(void *user) {
    fbd_jobs *jobs = user;
    fbd_problem ignored;
    while (jobs->cluster && wait_for_next_poll(jobs)) {
        fbd_s3 *s3 = fbd_cluster_get_s3(jobs->cluster);
        fbd_cancel_listener listener = {has_requested_job, cancel_requested_job,
                                        &(poll_context){jobs, fbd_get_monotonic_time()}};
        if (fbd_s3_get_stats(s3).state != FBD_S3_DOWN) (void)fbd_acknowledge_cancel_requests(s3, listener, &ignored);
    }
    return NULL;
}
