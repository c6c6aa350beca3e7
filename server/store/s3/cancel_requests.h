/* Cluster-wide cancellation of a job. A cancel request is an object that exists in the bucket for a few seconds, and
 * nodes with unfinished jobs poll for such objects. It is deleted before the client gets its response, so it never
 * affects a later bake. Failures are those of s3.h. */
#ifndef FBD_STORE_S3_CANCEL_REQUESTS_H
#define FBD_STORE_S3_CANCEL_REQUESTS_H

#include "store/s3/s3.h"

enum { FBD_CANCEL_POLL_SECONDS = 1 };

/* Takes a few seconds. *is_acknowledged is whether any node had the job, and so cancels it. */
bool fbd_request_cluster_cancel(fbd_s3 *s3, const char *key, bool *is_acknowledged, fbd_problem *problem);

typedef struct fbd_cancel_listener {
    bool (*has_job)(void *user, const char *key); /* Must not block on the disk. */
    void (*cancel)(void *user, const char *key);
    void *user;
} fbd_cancel_listener;

/* Acknowledges each cancel request for a job that the listener has, and cancels the job. */
bool fbd_acknowledge_cancel_requests(fbd_s3 *s3, fbd_cancel_listener listener, fbd_problem *problem);

#endif
