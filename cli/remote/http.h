/* Requests to one service. libcurl is loaded here, at run time, so that an offline bake neither needs nor waits for it.
 */
#ifndef FB_CLI_REMOTE_HTTP_H
#define FB_CLI_REMOTE_HTTP_H

#include "fontbake.h"

#include <jansson.h>

typedef struct fb_http fb_http;

typedef struct fb_http_request {
    const char *method, *path;
    const void *body; /* May be NULL. */
    size_t size;
    fb_progress_fn *progress; /* Called with `done` during the request; returning false cancels it. May be NULL. */
    void *progress_user;
    double done;
} fb_http_request;

typedef struct fb_http_reply {
    long status;
    char *body; /* Free it. */
    size_t size;
} fb_http_reply;

/* token may be NULL. Call it before other threads start. */
fb_code fb_http_open(const char *url, const char *token, fb_http **out, fb_error *err);
void fb_http_close(fb_http *http);

/* Retries after a connection error or a retryable status, so the request must be idempotent. Returns FB_OK for any HTTP
 * status. Redirects are not followed, so the token reaches no other host. Thread-safe. */
fb_code fb_http_send(fb_http *http, const fb_http_request *request, fb_http_reply *reply, fb_error *err);

/* The same for a reply in JSON. *json is NULL if the reply is something else. */
fb_code fb_http_send_for_json(fb_http *http, const fb_http_request *request, long *status, json_t **json,
                              fb_error *err);

#endif
