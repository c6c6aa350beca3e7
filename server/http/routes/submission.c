#include "http/routes/submission.h"

#include "jobs/bake_spec.h"

static void release_submission(fbd_request *request, void *state) {
    fbd_submission *submission = state;
    fbd_bake_spec_release(&submission->spec);
    fbd_texts_release(&submission->texts);
    json_decref(submission->text_warnings);
    if (submission->manifest) fbd_entry_release(submission->manifest);
    fbd_store_unpin_atlas(request->service->store, &submission->pin);
}

fbd_submission *fbd_get_submission(fbd_request *request) {
    static const fbd_state_type type = {sizeof(fbd_submission), release_submission};
    return fbd_request_get_state(request, &type);
}

void fbd_pin_atlas(fbd_request *request) {
    fbd_store_pin_atlas(request->service->store, &fbd_get_submission(request)->pin, request->hash);
}

bool fbd_submit_job(fbd_request *request) {
    fbd_service *service = request->service;
    fbd_submission *submission = fbd_get_submission(request);
    if (!fbd_jobs_submit(service->jobs, &submission->spec, &request->waiter, &submission->submit_result,
                         &request->problem))
        return false;
    /* A coalesced request does not need its own uploads while it waits. */
    fbd_bake_spec_release(&submission->spec);
    if (submission->submit_result == FBD_SUBMIT_COALESCED && !fbd_texts_are_given(&submission->texts))
        fbd_budget_release(&service->budget, &request->reservation);
    return true;
}

bool fbd_wait_for_atlas(fbd_request *request, fbd_pool_id pool_id, fbd_step_fn *next) {
    double seconds = request->query.given & FBD_QUERY_WAIT ? request->query.wait : FBD_MAX_WAIT_SECONDS;
    return fbd_continue_after_job(request, seconds, pool_id, next);
}

bool fbd_fail_incomplete_job(const fbd_job_status *job, bool is_active, fbd_problem *problem) {
    if (job->error.kind) {
        *problem = job->error;
        return false;
    }
    if (!is_active) return fbd_fail_stopping(problem);
    return fbd_fail(problem, FBD_UNAVAILABLE, "not_ready", "",
                    "the atlas is not ready yet; job %s is still in progress, so try again", job->key);
}
