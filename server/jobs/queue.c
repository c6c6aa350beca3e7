/* Adding, persisting and finishing jobs. */
#include "jobs/queue.h"

#include "common/clock.h"
#include "common/log.h"
#include "common/metrics.h"
#include "jobs/bake_spec.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RETRY_SECONDS = 30 };

/* Limits on all active jobs together: parameters in memory, and inputs in temporary files. */
static const uint64_t max_active_params_bytes = 256 << 20, max_active_upload_bytes = 4ull << 30;

static size_t sum_upload_bytes(const fbd_bake_spec *spec) {
    size_t bytes = 0;
    for (const fbd_upload *upload = spec->uploads; upload; upload = upload->next) bytes += upload->bytes.size;
    return bytes;
}

fbd_job *fbd_queue_add_job(fbd_jobs *jobs, fbd_bake_spec *spec) {
    fbd_job *job = malloc(sizeof *job);
    if (!job) return NULL;
    *job = (fbd_job){.jobs = jobs,
                     .spec = *spec,
                     .status.state = FBD_QUEUED,
                     .reference_count = 1,
                     .queued_at = fbd_get_monotonic_time()};
    jobs->active_params_bytes += strlen(spec->params);
    jobs->active_upload_bytes += sum_upload_bytes(spec);
    memcpy(job->status.key, spec->key, FB_HASH_SIZE);
    memcpy(job->status.atlas_key, spec->key, FB_HASH_SIZE);
    *spec = (fbd_bake_spec){0};
    TAILQ_INSERT_TAIL(&jobs->active_jobs, job, link);
    jobs->stats.queued++;
    pthread_cond_signal(&jobs->work_available);
    return job;
}

static uint64_t *get_state_counter(fbd_queue_stats *stats, fbd_job_state state) {
    uint64_t *by_state[] = {&stats->queued, &stats->running, &stats->done, &stats->failed, &stats->cancelled};
    return by_state[state];
}

/* Requires jobs->mutex. */
static void change_state(fbd_job *job, const fbd_job_status *status) {
    fbd_jobs *jobs = job->jobs;
    --*get_state_counter(&jobs->stats, job->status.state);
    ++*get_state_counter(&jobs->stats, status->state);
    job->status = *status;
    fbd_queue_wake_waiters(jobs);
    pthread_cond_signal(&jobs->work_available); /* A large job may have been waiting for this one. */
    pthread_cond_signal(&jobs->job_ended);
}

void fbd_queue_finish_job(fbd_job *job, const fbd_job_status *status) {
    fbd_jobs *jobs = job->jobs;
    pthread_mutex_lock(&jobs->mutex);
    double now = fbd_get_monotonic_time(), started_at = job->status.state == FBD_RUNNING ? job->started_at : now;
    fbd_log_job(status->atlas_key, fbd_get_job_state_name(status->state), status->error.code, status->error.detail,
                started_at - job->queued_at, now - started_at);
    TAILQ_REMOVE(&jobs->active_jobs, job, link);
    jobs->active_params_bytes -= strlen(job->spec.params);
    jobs->active_upload_bytes -= sum_upload_bytes(&job->spec);
    job->reference_count--;
    change_state(job, status);
    pthread_mutex_unlock(&jobs->mutex);
}

void fbd_queue_schedule_retry(fbd_job *job, const fbd_problem *cause) {
    fbd_log("job %s will run again, because its result could not be stored: %s", job->spec.key, cause->detail);
    pthread_mutex_lock(&job->jobs->mutex);
    job->retry_at = fbd_get_monotonic_time() + fmin(exp2(job->store_failure_count++), MAX_RETRY_SECONDS);
    job->store_error = *cause;
    fbd_job_status status = job->status;
    status.state = FBD_QUEUED;
    status.progress = (fb_worker_progress){0};
    change_state(job, &status);
    pthread_mutex_unlock(&job->jobs->mutex);
}

static bool is_full(const fbd_jobs *jobs) {
    return jobs->stats.queued >= jobs->config->max_queue || jobs->active_params_bytes >= max_active_params_bytes ||
           jobs->active_upload_bytes >= max_active_upload_bytes;
}

/* Attaches the waiter to an identical job if there is one, and otherwise checks that the queue has capacity. */
static bool join_or_check_capacity(fbd_jobs *jobs, const char *key, fbd_waiter *waiter, fbd_problem *problem) {
    pthread_mutex_lock(&jobs->mutex);
    bool ok = jobs->draining ? fbd_fail_stopping(problem) : fbd_queue_check_waiter_limit(jobs, problem);
    fbd_job *job = ok ? fbd_queue_find_job(jobs, key) : NULL;
    if (job) {
        fbd_queue_attach_waiter(job, waiter, true);
        job->retry_at = 0;
        pthread_cond_signal(&jobs->work_available);
    } else if (ok && is_full(jobs)) {
        ok = fbd_fail(problem, FBD_BUSY, "queue_full", "", "the queue is full, with %llu jobs; try again shortly",
                      (unsigned long long)jobs->stats.queued);
    }
    pthread_mutex_unlock(&jobs->mutex);
    return ok;
}

static bool submit_locked(fbd_jobs *jobs, fbd_bake_spec *spec, fbd_waiter *waiter, fbd_submit_result *submit_result,
                          fbd_problem *problem) {
    *submit_result = FBD_SUBMIT_CACHED;
    if (fbd_store_check_atlas(jobs->store, spec->key, problem)) return true;
    if (!fbd_is_missing_atlas(problem) || !join_or_check_capacity(jobs, spec->key, waiter, problem)) return false;
    *submit_result = waiter->job ? FBD_SUBMIT_COALESCED : FBD_SUBMIT_STARTED;
    if (waiter->job) {
        if (!spec->must_match) waiter->job->spec.must_match = false;
        return true;
    }
    if (!fbd_store_add_job(jobs->store, spec, problem)) return false;
    pthread_mutex_lock(&jobs->mutex);
    fbd_job *job = fbd_queue_add_job(jobs, spec);
    if (job) fbd_queue_attach_waiter(job, waiter, true);
    pthread_mutex_unlock(&jobs->mutex);
    return job || fbd_fail_memory(problem);
}

bool fbd_jobs_submit(fbd_jobs *jobs, fbd_bake_spec *spec, fbd_waiter *waiter, fbd_submit_result *submit_result,
                     fbd_problem *problem) {
    fbd_bake_spec_estimate_cost(spec, jobs->store);
    pthread_mutex_lock(&jobs->store_mutex);
    bool ok = submit_locked(jobs, spec, waiter, submit_result, problem);
    pthread_mutex_unlock(&jobs->store_mutex);
    return ok;
}

bool fbd_jobs_persist(fbd_jobs *jobs, const fbd_waiter *waiter, fbd_problem *problem) {
    fbd_job *job = waiter->job;
    pthread_mutex_lock(&jobs->store_mutex);
    pthread_mutex_lock(&jobs->mutex);
    bool ok = job->is_persisted || fbd_job_has_ended(job);
    pthread_mutex_unlock(&jobs->mutex);
    if (!ok) ok = job->is_persisted = fbd_store_accept_job(jobs->store, &job->spec, problem);
    pthread_mutex_unlock(&jobs->store_mutex);
    return ok;
}

bool fbd_jobs_get_active_status(fbd_jobs *jobs, const char *key, fbd_job_status *status) {
    pthread_mutex_lock(&jobs->mutex);
    const fbd_job *job = fbd_queue_find_job(jobs, key);
    if (job) *status = job->status;
    pthread_mutex_unlock(&jobs->mutex);
    return job != NULL;
}

static bool check_input_unused(fbd_jobs *jobs, const char *id, fbd_problem *problem) {
    for (const fbd_job *job = TAILQ_FIRST(&jobs->active_jobs); job; job = TAILQ_NEXT(job, link)) {
        for (size_t i = 0; i < job->spec.input_count; i++) {
            if (strcmp(job->spec.inputs[i].id, id) != 0) continue;
            const char *kind = fb_input_kind_name(job->spec.inputs[i].kind);
            char code[sizeof problem->code];
            snprintf(code, sizeof code, "%s_in_use", kind);
            return fbd_fail(problem, FBD_CONFLICT, code, "", "job %s needs this %s; wait for it, or cancel it",
                            job->spec.key, kind);
        }
    }
    return true;
}

bool fbd_jobs_check_input_unused(fbd_jobs *jobs, const char *id, fbd_problem *problem) {
    pthread_mutex_lock(&jobs->mutex);
    bool ok = check_input_unused(jobs, id, problem);
    pthread_mutex_unlock(&jobs->mutex);
    return ok;
}

bool fbd_jobs_delete_input(fbd_jobs *jobs, fb_input_kind kind, const char *id, fbd_problem *problem) {
    pthread_mutex_lock(&jobs->store_mutex);
    bool ok = fbd_jobs_check_input_unused(jobs, id, problem) &&
              FBD_RETRY_AFTER_REPAIR(fbd_store_delete_input(jobs->store, kind, id, problem), problem);
    pthread_mutex_unlock(&jobs->store_mutex);
    return ok;
}

fbd_queue_stats fbd_jobs_get_stats(fbd_jobs *jobs) {
    pthread_mutex_lock(&jobs->mutex);
    fbd_queue_stats stats = jobs->stats;
    pthread_mutex_unlock(&jobs->mutex);
    return stats;
}
