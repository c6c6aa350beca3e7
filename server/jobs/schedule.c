/* Selects the next job. Large jobs never get the last worker, so a small job waits only for other small jobs. Cheaper
 * jobs overtake expensive ones, but only for a bounded time, so none starves. */
#include "common/clock.h"
#include "jobs/queue.h"

#include <math.h>

/* A job is large if its estimated cost is at least this, or once it has run ten times as long. */
static const double large_job_seconds = 0.2;
/* Later, cheaper jobs may overtake a job for this multiple of its estimated cost. */
static const double delay_per_cost = 10;

static bool is_large(const fbd_job *job, double now) {
    return job->spec.effort >= large_job_seconds ||
           (job->status.state == FBD_RUNNING && now - job->started_at >= 10 * large_job_seconds);
}

static double get_priority_time(const fbd_job *job) { return job->queued_at + delay_per_cost * job->spec.effort; }

fbd_job *fbd_queue_select_job(fbd_jobs *jobs, unsigned *threads, double *next_check_at) {
    double now = fbd_get_monotonic_time();
    uint64_t large_running_count = 0;
    fbd_job *first[2] = {NULL, NULL}; /* Indexed by is_large. */
    for (fbd_job *job = TAILQ_FIRST(&jobs->active_jobs); job; job = TAILQ_NEXT(job, link)) {
        bool large = is_large(job, now);
        if (job->status.state == FBD_RUNNING)
            large_running_count += large;
        else if (job->retry_at > now)
            *next_check_at = fmin(*next_check_at, job->retry_at);
        else if (!first[large] || get_priority_time(job) < get_priority_time(first[large]))
            first[large] = job;
    }
    bool large_may_run = first[true] && (large_running_count == 0 || large_running_count + 1 < jobs->config->workers);
    bool large = large_may_run && (!first[false] || get_priority_time(first[true]) < get_priority_time(first[false]));
    /* Small jobs finish soon, so a large job divides the cores only with other large jobs. */
    uint64_t concurrent_job_count = 1 + (large ? large_running_count : jobs->stats.running);
    *threads = (unsigned)((jobs->config->cores + concurrent_job_count - 1) / concurrent_job_count);
    return first[large];
}
