/* The state of one bake request to the service. */
#ifndef FB_CLI_REMOTE_REMOTE_JOB_H
#define FB_CLI_REMOTE_REMOTE_JOB_H

#include "build/backend.h"
#include "http.h"

enum { FB_URL_PATH_SIZE = 1024 };

typedef struct fb_remote_job {
    fb_http *http;
    const fb_bake_request *bake_request;
    char key[FB_HASH_SIZE];
    double done; /* The job's progress. */
} fb_remote_job;

static inline fb_http_request fb_create_job_request(const fb_remote_job *job, const char *method, const char *path) {
    return (fb_http_request){method,   path, NULL, 0, job->bake_request->progress, job->bake_request->progress_user,
                             job->done};
}

/* Converts an HTTP error response to *err. problem may be NULL. */
fb_code fb_convert_http_error(long status, const json_t *problem, fb_error *err);

/* Downloads and verifies the files that the manifest lists. Takes ownership of manifest.body, even on failure. */
fb_code fb_download_atlas(const fb_remote_job *job, fb_http_reply manifest, fb_bake_result *result, fb_error *err);

#endif
