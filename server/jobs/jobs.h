/* The bake queue, its worker threads, and the requests that wait for jobs. All functions are thread-safe; those marked
 * "Writes" may block on the disk. */
#ifndef FBD_JOBS_JOBS_H
#define FBD_JOBS_JOBS_H

#include "jobs/cluster.h"

typedef struct fbd_jobs fbd_jobs;
typedef struct fbd_job fbd_job;

/* Queues the jobs that were persisted before the last stop, and starts the worker threads. Borrows its arguments;
 * cluster may be NULL. */
bool fbd_jobs_create(const fbd_config *config, fbd_store *store, fbd_launcher *launcher, fbd_cluster *cluster,
                     fbd_jobs **out, fbd_problem *problem);
/* Rejects new jobs, gives running ones a few seconds, kills the rest and wakes every waiter. Persisted jobs stay in the
 * store. */
void fbd_jobs_stop(fbd_jobs *jobs);
/* Every waiter must be detached. Accepts NULL. */
void fbd_jobs_destroy(fbd_jobs *jobs);

/* One request's reference to a job. Zero-initialise it, attach it by submitting or watching, wait, and detach it. */
typedef struct fbd_waiter {
    double deadline;          /* Monotonic time. */
    void (*wake)(void *user); /* Called with the queue locked, so it must only schedule work on another thread. */
    void *user;
    fbd_job *job;                 /* NULL unless attached. */
    bool needs_result;            /* The request needs the atlas, so only a forced cancellation ends the job. */
    unsigned store_failure_count; /* The job's count when the waiter attached. */
    TAILQ_ENTRY(fbd_waiter) link;
} fbd_waiter;

typedef enum fbd_submit_result {
    FBD_SUBMIT_CACHED,   /* The atlas is already stored, and the waiter is not attached. */
    FBD_SUBMIT_STARTED,  /* A new job took ownership of spec, which is left zeroed. */
    FBD_SUBMIT_COALESCED /* An identical job was already active. */
} fbd_submit_result;

/* The uploads of spec must be described. Writes. */
bool fbd_jobs_submit(fbd_jobs *jobs, fbd_bake_spec *spec, fbd_waiter *waiter, fbd_submit_result *submit_result,
                     fbd_problem *problem);
/* Attaches the waiter if that job is active. */
bool fbd_jobs_watch(fbd_jobs *jobs, const char *key, fbd_waiter *waiter, fbd_problem *problem);
/* Wakes the waiter exactly once: when its job ends, its deadline passes or the queue stops. */
void fbd_jobs_start_wait(fbd_jobs *jobs, fbd_waiter *waiter);
/* Sets the waiter's deadline to now. Returns false if it is not waiting. The job continues. */
bool fbd_jobs_expire_wait(fbd_jobs *jobs, const fbd_waiter *waiter);
/* Stores the waiter's job, if it is active, so that it resumes after a restart. Writes. */
bool fbd_jobs_persist(fbd_jobs *jobs, const fbd_waiter *waiter, fbd_problem *problem);
/* The missing code points for which the waiter's job failed, if any. Valid until the waiter is detached. */
const uint32_t *fbd_jobs_get_missing_codepoints(fbd_jobs *jobs, const fbd_waiter *waiter, size_t *count);
/* Detaches an attached waiter, and sets *status. Returns false if the queue stopped before the job ended. */
bool fbd_jobs_detach_waiter(fbd_jobs *jobs, fbd_waiter *waiter, fbd_job_status *status);

/* The status of a queued or running job. Returns false for any other, which is only in the store. */
bool fbd_jobs_get_active_status(fbd_jobs *jobs, const char *key, fbd_job_status *status);

/* Without force, fails with FBD_CONFLICT if a waiter needs the job's result. Writes. */
bool fbd_jobs_cancel(fbd_jobs *jobs, const char *key, bool force, fbd_job_status *status, fbd_problem *problem);
/* Records a job as cancelled after another node acknowledged this node's cancel request. Writes. */
bool fbd_jobs_record_remote_cancel(fbd_jobs *jobs, const fbd_bake_spec *spec, fbd_job_status *status,
                                   fbd_problem *problem);
/* Fails with FBD_CONFLICT if an active job needs the input. */
bool fbd_jobs_check_input_unused(fbd_jobs *jobs, const char *id, fbd_problem *problem);
/* Deletes an input unless an active job needs it. Writes. */
bool fbd_jobs_delete_input(fbd_jobs *jobs, fb_input_kind kind, const char *id, fbd_problem *problem);

typedef struct fbd_queue_stats {
    uint64_t queued, running, waiting; /* Current counts. */
    uint64_t done, failed, cancelled;  /* Since the start. */
} fbd_queue_stats;

fbd_queue_stats fbd_jobs_get_stats(fbd_jobs *jobs);

#endif
