/* The state of a request that submits a bake job, for a new atlas or to restore an evicted one. */
#ifndef FBD_HTTP_ROUTES_SUBMISSION_H
#define FBD_HTTP_ROUTES_SUBMISSION_H

#include "http/request/request.h"

typedef struct fbd_submission {
    fbd_bake_spec spec;
    fbd_submit_result submit_result; /* FBD_SUBMIT_CACHED until a job is started or joined. */
    fbd_pin pin;
    fbd_texts texts;       /* Kept until the reply, which gives the source locations of missing characters. */
    json_t *text_warnings; /* A list, or NULL. */
    fbd_entry *manifest;   /* Referenced while those locations are searched for. */
} fbd_submission;

/* As fbd_request_get_state. */
fbd_submission *fbd_get_submission(fbd_request *request);

/* Protects the atlas request->hash from eviction until the last step ends. */
void fbd_pin_atlas(fbd_request *request);

/* Submits spec to the queue. Unless submit_result is then FBD_SUBMIT_CACHED, the step must end with fbd_wait_for_atlas.
 */
bool fbd_submit_job(fbd_request *request);
/* Calls fbd_continue_after_job with the timeout of ?wait. */
bool fbd_wait_for_atlas(fbd_request *request, fbd_pool_id pool_id, fbd_step_fn *next);

/* Sets the problem for a job that is not done. is_active is the result of fbd_jobs_detach_waiter. Returns false. */
bool fbd_fail_incomplete_job(const fbd_job_status *job, bool is_active, fbd_problem *problem);

#endif
