/* The queue's state, private to this directory. */
#ifndef FBD_JOBS_QUEUE_H
#define FBD_JOBS_QUEUE_H

#include "jobs/jobs.h"

#include <pthread.h>

struct fbd_job {
    fbd_jobs *jobs;
    fbd_bake_spec spec;           /* Immutable, except for must_match, which store_mutex guards. */
    bool is_persisted;            /* Guarded by store_mutex. */
    fbd_job_status status;        /* jobs->mutex guards this and the rest. */
    size_t reference_count;       /* One each for the queue, the worker and the waiters. */
    size_t dependent_count;       /* Waiters that need the result. */
    double queued_at, started_at; /* Monotonic times, as is retry_at. */
    double retry_at;              /* The earliest start time. */
    unsigned store_failure_count; /* How often storing its result failed. */
    fbd_problem store_error;      /* The last such failure. */
    uint32_t *missing;            /* The missing code points for which it failed. Immutable once it has ended. */
    size_t missing_count;
    TAILQ_ENTRY(fbd_job) link;
};

struct fbd_jobs {
    const fbd_config *config;
    fbd_store *store;
    fbd_launcher *launcher;
    fbd_cluster *cluster; /* NULL without a bucket. */
    pthread_t *threads;
    size_t thread_count;

    /* Held while a job is added, persisted or finished, so that the store and the queue agree: a key is either active
     * or stored, and is never baked twice. Lock it before mutex. It is held across disk writes. */
    pthread_mutex_t store_mutex;

    /* Guards the rest. HTTP threads lock it, so hold it only briefly. */
    pthread_mutex_t mutex;
    pthread_cond_t work_available, waiter_added, job_ended, stop_requested;
    TAILQ_HEAD(, fbd_job) active_jobs; /* Oldest first. */
    TAILQ_HEAD(, fbd_waiter) waiters;
    fbd_queue_stats stats;
    size_t active_params_bytes, active_upload_bytes; /* Totals of the active jobs. */
    bool draining;                                   /* No job is accepted or started. */
    bool stopping;                                   /* Running jobs are also killed. */
};

static inline bool fbd_job_has_ended(const fbd_job *job) { return job->status.state > FBD_RUNNING; }

/* These require jobs->mutex. */
fbd_job *fbd_queue_find_job(fbd_jobs *jobs, const char *key);
/* Takes ownership of spec. NULL if out of memory. */
fbd_job *fbd_queue_add_job(fbd_jobs *jobs, fbd_bake_spec *spec);
bool fbd_queue_check_waiter_limit(const fbd_jobs *jobs, fbd_problem *problem);
void fbd_queue_attach_waiter(fbd_job *job, fbd_waiter *waiter, bool needs_result);
/* Wakes the waiters that are due, and returns the earliest deadline of the others. */
double fbd_queue_wake_waiters(fbd_jobs *jobs);

/* Returns the queued job that should run next, and sets its thread count. If none may run now, returns NULL and lowers
 * *next_check_at to the earliest retry time. */
fbd_job *fbd_queue_select_job(fbd_jobs *jobs, unsigned *threads, double *next_check_at);

/* Publishes an active job's final status. The caller holds store_mutex and a reference, but not jobs->mutex. */
void fbd_queue_finish_job(fbd_job *job, const fbd_job_status *status);
/* With the same locks. Requeues a running job with a delay, and reports cause to the waiters that need its result. */
void fbd_queue_schedule_retry(fbd_job *job, const fbd_problem *cause);
/* Drops a reference. Must not hold the mutex. */
void fbd_job_release(fbd_job *job);

/* The thread that wakes waiters at their deadlines. */
void *fbd_queue_run_timer(void *jobs);
/* The thread that executes other nodes' cancel requests. It exits at once without a bucket. */
void *fbd_queue_poll_cancel_requests(void *jobs);

#endif
