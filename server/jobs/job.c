/* Looking up and releasing jobs. */
#include "jobs/bake_spec.h"
#include "jobs/queue.h"

#include <stdlib.h>
#include <string.h>

fbd_job *fbd_queue_find_job(fbd_jobs *jobs, const char *key) {
    fbd_job *job = TAILQ_FIRST(&jobs->active_jobs);
    while (job && strcmp(job->spec.key, key) != 0) job = TAILQ_NEXT(job, link);
    return job;
}

void fbd_job_release(fbd_job *job) {
    pthread_mutex_lock(&job->jobs->mutex);
    bool last = --job->reference_count == 0;
    pthread_mutex_unlock(&job->jobs->mutex);
    if (!last) return;
    fbd_bake_spec_release(&job->spec);
    free(job->missing);
    free(job);
}
