/* The state of the S3 client. Internal to this directory. */
#ifndef FBD_STORE_S3_CLIENT_H
#define FBD_STORE_S3_CLIENT_H

#include "store/s3/request.h"

enum { FBD_S3_MAX_IDLE_HANDLES = 32, FBD_S3_PROBE_INTERVAL_SECONDS = 1 };

struct fbd_s3 {
    fbd_s3_endpoint endpoint;
    fbd_credential_cache credentials;
    const char *check_prefix;
    char check_object[128];
    pthread_t check_thread;
    bool has_check_thread;
    atomic_bool has_conditional_writes; /* Whether the access check has verified them. */
    atomic_uint_fast64_t error_count;   /* Calls of fbd_s3_mark_unhealthy. */

    pthread_mutex_t mutex; /* Guards the members below. */
    pthread_cond_t state_changed;
    CURL *idle_handles[FBD_S3_MAX_IDLE_HANDLES];
    size_t idle_handle_count;
    fbd_s3_stats stats;
    bool needs_check;
    /* A circuit breaker. It opens when a request gets no response. Requests then fail immediately, except for one
     * probe at a time, from next_probe_at on. */
    bool is_circuit_open, is_probing;
    double next_probe_at;
};

static inline bool fbd_s3_is_stopping(fbd_s3 *s3) { return atomic_load(&s3->endpoint.is_stopping); }

/* Sends the request, with retries, and updates the bucket's state. The request must be idempotent. */
bool fbd_s3_perform_request(fbd_s3 *s3, fbd_s3_request *request, fbd_problem *problem);
/* Both need s3->mutex. The first schedules an access check. */
void fbd_s3_mark_unhealthy(fbd_s3 *s3, fbd_s3_state state, const fbd_problem *cause);
void fbd_s3_mark_healthy(fbd_s3 *s3);
/* Reads one page of a listing into request->body. token is "" for the first page. */
bool fbd_s3_list_page(fbd_s3 *s3, const char *prefix, const char *token, fbd_s3_request *request, fbd_problem *problem);

#endif
