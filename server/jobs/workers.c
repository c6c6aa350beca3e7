/* The worker threads, and the queue's start and stop. */
#include "common/clock.h"
#include "jobs/bake_spec.h"
#include "jobs/queue.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { IDLE_SECONDS = 3600, GRACE_SECONDS = 3 };

/* Waits for a job that may run. NULL when the queue stops. */
static fbd_job *take_job(fbd_jobs *jobs, unsigned *threads) {
    pthread_mutex_lock(&jobs->mutex);
    fbd_job *job = NULL;
    while (!job && !jobs->draining) {
        double next_check_at = fbd_get_monotonic_time() + IDLE_SECONDS;
        job = fbd_queue_select_job(jobs, threads, &next_check_at);
        if (!job) fbd_wait_until(&jobs->work_available, &jobs->mutex, next_check_at);
    }
    if (job) {
        job->status.state = FBD_RUNNING;
        job->started_at = fbd_get_monotonic_time();
        job->reference_count++;
        jobs->stats.running++;
        if (--jobs->stats.queued > 0) pthread_cond_signal(&jobs->work_available);
    }
    pthread_mutex_unlock(&jobs->mutex);
    return job;
}

static bool record_progress(void *user, const fb_worker_progress *progress) {
    fbd_job *job = user;
    pthread_mutex_lock(&job->jobs->mutex);
    bool should_continue = !job->jobs->stopping && !fbd_job_has_ended(job);
    if (should_continue && progress && progress->done >= job->status.progress.done) job->status.progress = *progress;
    pthread_mutex_unlock(&job->jobs->mutex);
    return should_continue;
}

/* Requires store_mutex. baked is NULL if the bake failed with status->error. */
static void end_job(fbd_job *job, fbd_job_status *status, const fb_worker_reply *baked) {
    fbd_store *store = job->jobs->store;
    pthread_mutex_lock(&job->jobs->mutex);
    bool cancelled = fbd_job_has_ended(job), interrupted = !baked && job->jobs->stopping;
    pthread_mutex_unlock(&job->jobs->mutex);
    if (cancelled || interrupted) return;
    status->state = FBD_DONE;
    status->progress.done = 1;
    if (baked &&
        FBD_RETRY_AFTER_REPAIR(fbd_store_end_job(store, status, &job->spec, baked, &status->error), &status->error)) {
        fbd_queue_finish_job(job, status);
        return;
    }
    status->state = FBD_FAILED;
    status->progress.done = 0;
    /* A persisted job is retried after a full disk. Any other is retried only if its failure cannot be stored. */
    fbd_problem store_problem;
    if ((job->is_persisted && status->error.kind == FBD_DISK_FULL) ||
        !fbd_store_end_job(store, status, NULL, NULL, &store_problem))
        fbd_queue_schedule_retry(job, &status->error);
    else
        fbd_queue_finish_job(job, status);
}

/* The store deletes an input that it finds corrupt, so other jobs find it missing. The bucket has another copy. */
static bool fetch_lost_inputs(fbd_job *job, const fbd_problem *failure) {
    fbd_problem ignored;
    return job->jobs->cluster && (fbd_is_corrupt_input(failure) || failure->kind == FBD_NOT_FOUND) &&
           fbd_cluster_fetch_inputs(job->jobs->cluster, &job->spec, &ignored);
}

static bool run_bake(fbd_job *job, unsigned threads, fbd_child *child, fbd_job_status *status) {
    for (size_t fetch_count = 0;; fetch_count++) {
        *child = (fbd_child){.threads = threads, .on_progress = record_progress, .user = job};
        if (fbd_launcher_run_bake(job->jobs->launcher, &job->spec, child, status->atlas_key, &status->error))
            return true;
        if (fetch_count == job->spec.input_count || !fetch_lost_inputs(job, &status->error)) return false;
        fbd_child_release(child);
        status->error = (fbd_problem){0};
    }
}

/* If the allocation fails, the waiters get only the error message. */
static void save_missing_codepoints(fbd_job *job, const fb_worker_reply *reply) {
    size_t size = reply->missing_count * sizeof *job->missing;
    pthread_mutex_lock(&job->jobs->mutex);
    if (size > 0 && !job->missing && !fbd_job_has_ended(job)) {
        job->missing = malloc(size);
        job->missing_count = job->missing ? reply->missing_count : 0;
        if (job->missing) memcpy(job->missing, reply->missing, size);
    }
    pthread_mutex_unlock(&job->jobs->mutex);
}

static void run_job(fbd_job *job, unsigned threads) {
    fbd_job_status status = {0};
    memcpy(status.key, job->spec.key, FB_HASH_SIZE);
    memcpy(status.atlas_key, job->spec.key, FB_HASH_SIZE);
    fbd_child child;
    bool baked = run_bake(job, threads, &child, &status);
    save_missing_codepoints(job, &child.reply);
    /* Publish before any client gets the result, because its next request may go to another node. */
    if (baked && job->jobs->cluster)
        fbd_cluster_publish_atlas(job->jobs->cluster, &job->spec, status.atlas_key, &child);
    pthread_mutex_lock(&job->jobs->store_mutex);
    end_job(job, &status, baked ? &child.reply : NULL);
    pthread_mutex_unlock(&job->jobs->store_mutex);
    fbd_child_release(&child);
}

static void *run_worker_thread(void *jobs) {
    unsigned threads = 0;
    for (fbd_job *job; (job = take_job(jobs, &threads));) {
        run_job(job, threads);
        fbd_job_release(job);
    }
    return NULL;
}

/* Runs before any thread starts. The job keeps the key that its client was given, whatever the fingerprint is now. */
static bool resume_job(void *user, const char *key, const char *json, fbd_problem *problem) {
    fbd_jobs *jobs = user;
    fbd_bake_spec spec = {0};
    bool ok = fbd_bake_spec_parse(&spec, key, json, problem);
    if (ok) fbd_bake_spec_estimate_cost(&spec, jobs->store);
    fbd_job *job = ok ? fbd_queue_add_job(jobs, &spec) : NULL;
    if (job) job->is_persisted = true;
    fbd_bake_spec_release(&spec);
    return ok && (job || fbd_fail_memory(problem));
}

static bool start_threads(fbd_jobs *jobs, fbd_problem *problem) {
    static void *(*const helpers[])(void *) = {fbd_queue_run_timer, fbd_queue_poll_cancel_requests};
    size_t helper_count = sizeof helpers / sizeof *helpers, count = helper_count + jobs->config->workers;
    jobs->threads = calloc(count, sizeof *jobs->threads);
    if (!jobs->threads) return fbd_fail_memory(problem);
    for (size_t i = 0; i < count; i++) {
        errno = pthread_create(&jobs->threads[i], NULL, i < helper_count ? helpers[i] : run_worker_thread, jobs);
        if (errno) return fbd_fail_errno(problem, "start a thread");
        jobs->thread_count++;
    }
    return true;
}

bool fbd_jobs_create(const fbd_config *config, fbd_store *store, fbd_launcher *launcher, fbd_cluster *cluster,
                     fbd_jobs **out, fbd_problem *problem) {
    fbd_jobs *jobs = malloc(sizeof *jobs);
    if (!jobs) return fbd_fail_memory(problem);
    *jobs = (fbd_jobs){.config = config, .store = store, .launcher = launcher, .cluster = cluster};
    pthread_mutex_init(&jobs->store_mutex, NULL);
    pthread_mutex_init(&jobs->mutex, NULL);
    pthread_cond_init(&jobs->work_available, NULL);
    pthread_cond_init(&jobs->waiter_added, NULL);
    pthread_cond_init(&jobs->job_ended, NULL);
    pthread_cond_init(&jobs->stop_requested, NULL);
    TAILQ_INIT(&jobs->active_jobs);
    TAILQ_INIT(&jobs->waiters);
    if (!fbd_store_resume_jobs(store, resume_job, jobs, problem) || !start_threads(jobs, problem)) {
        fbd_jobs_destroy(jobs);
        return false;
    }
    *out = jobs;
    return true;
}

void fbd_jobs_stop(fbd_jobs *jobs) {
    pthread_mutex_lock(&jobs->mutex);
    jobs->draining = true;
    fbd_queue_wake_waiters(jobs);
    pthread_cond_broadcast(&jobs->work_available);
    pthread_cond_signal(&jobs->stop_requested);
    for (double deadline = fbd_get_monotonic_time() + GRACE_SECONDS;
         !jobs->stopping && jobs->stats.running > 0 && fbd_get_monotonic_time() < deadline;)
        fbd_wait_until(&jobs->job_ended, &jobs->mutex, deadline);
    jobs->stopping = true;
    fbd_queue_wake_waiters(jobs);
    pthread_cond_signal(&jobs->waiter_added);
    pthread_mutex_unlock(&jobs->mutex);
}

void fbd_jobs_destroy(fbd_jobs *jobs) {
    if (!jobs) return;
    fbd_jobs_stop(jobs);
    for (size_t i = 0; i < jobs->thread_count; i++) pthread_join(jobs->threads[i], NULL);
    for (fbd_job *job = TAILQ_FIRST(&jobs->active_jobs), *next; job; job = next) {
        next = TAILQ_NEXT(job, link);
        fbd_job_release(job);
    }
    free(jobs->threads);
    free(jobs);
}
