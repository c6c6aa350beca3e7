/* Requests that wait for a job. They occupy no thread: one timer thread handles all their deadlines. */
#include "common/clock.h"
#include "jobs/queue.h"

enum { MAX_WAITERS = 1024, IDLE_SECONDS = 3600 };

bool fbd_queue_check_waiter_limit(const fbd_jobs *jobs, fbd_problem *problem) {
    return jobs->stats.waiting < MAX_WAITERS || fbd_fail(problem, FBD_BUSY, "too_many_waiters", "",
                                                         "%d requests are waiting; try again shortly", MAX_WAITERS);
}

void fbd_queue_attach_waiter(fbd_job *job, fbd_waiter *waiter, bool needs_result) {
    waiter->job = job;
    waiter->needs_result = needs_result;
    waiter->store_failure_count = job->store_failure_count;
    job->reference_count++;
    job->dependent_count += needs_result;
    job->jobs->stats.waiting++;
}

static bool is_abandoned(const fbd_job *job) {
    return job->status.state == FBD_QUEUED ? job->jobs->draining : job->jobs->stopping && !fbd_job_has_ended(job);
}

static bool has_new_store_failure(const fbd_waiter *waiter) {
    return waiter->needs_result && waiter->store_failure_count != waiter->job->store_failure_count &&
           !fbd_job_has_ended(waiter->job);
}

static bool is_due(const fbd_waiter *waiter, double now) {
    return fbd_job_has_ended(waiter->job) || is_abandoned(waiter->job) || has_new_store_failure(waiter) ||
           waiter->deadline <= now;
}

double fbd_queue_wake_waiters(fbd_jobs *jobs) {
    double now = fbd_get_monotonic_time(), earliest = now + IDLE_SECONDS;
    for (fbd_waiter *waiter = TAILQ_FIRST(&jobs->waiters), *next; waiter; waiter = next) {
        next = TAILQ_NEXT(waiter, link);
        if (is_due(waiter, now)) {
            TAILQ_REMOVE(&jobs->waiters, waiter, link);
            waiter->wake(waiter->user);
        } else if (waiter->deadline < earliest) {
            earliest = waiter->deadline;
        }
    }
    return earliest;
}

void *fbd_queue_run_timer(void *user) {
    fbd_jobs *jobs = user;
    pthread_mutex_lock(&jobs->mutex);
    while (!jobs->stopping) fbd_wait_until(&jobs->waiter_added, &jobs->mutex, fbd_queue_wake_waiters(jobs));
    pthread_mutex_unlock(&jobs->mutex);
    return NULL;
}

bool fbd_jobs_watch(fbd_jobs *jobs, const char *key, fbd_waiter *waiter, fbd_problem *problem) {
    pthread_mutex_lock(&jobs->mutex);
    fbd_job *job = fbd_queue_find_job(jobs, key);
    bool ok = !job || fbd_queue_check_waiter_limit(jobs, problem);
    if (job && ok) fbd_queue_attach_waiter(job, waiter, false);
    pthread_mutex_unlock(&jobs->mutex);
    return ok;
}

void fbd_jobs_start_wait(fbd_jobs *jobs, fbd_waiter *waiter) {
    pthread_mutex_lock(&jobs->mutex);
    if (is_due(waiter, fbd_get_monotonic_time())) {
        waiter->wake(waiter->user);
    } else {
        TAILQ_INSERT_TAIL(&jobs->waiters, waiter, link);
        pthread_cond_signal(&jobs->waiter_added);
    }
    pthread_mutex_unlock(&jobs->mutex);
}

bool fbd_jobs_expire_wait(fbd_jobs *jobs, const fbd_waiter *waiter) {
    pthread_mutex_lock(&jobs->mutex);
    fbd_waiter *found = TAILQ_FIRST(&jobs->waiters);
    while (found && found != waiter) found = TAILQ_NEXT(found, link);
    if (found) {
        found->deadline = 0;
        pthread_cond_signal(&jobs->waiter_added);
    }
    pthread_mutex_unlock(&jobs->mutex);
    return found;
}

const uint32_t *fbd_jobs_get_missing_codepoints(fbd_jobs *jobs, const fbd_waiter *waiter, size_t *count) {
    pthread_mutex_lock(&jobs->mutex);
    bool failed = waiter->job->status.state == FBD_FAILED;
    pthread_mutex_unlock(&jobs->mutex);
    *count = failed ? waiter->job->missing_count : 0;
    return failed ? waiter->job->missing : NULL;
}

bool fbd_jobs_detach_waiter(fbd_jobs *jobs, fbd_waiter *waiter, fbd_job_status *status) {
    fbd_job *job = waiter->job;
    pthread_mutex_lock(&jobs->mutex);
    *status = job->status;
    if (has_new_store_failure(waiter)) status->error = job->store_error;
    bool abandoned = is_abandoned(job);
    job->dependent_count -= waiter->needs_result;
    jobs->stats.waiting--;
    pthread_mutex_unlock(&jobs->mutex);
    waiter->job = NULL;
    fbd_job_release(job);
    return !abandoned;
}
