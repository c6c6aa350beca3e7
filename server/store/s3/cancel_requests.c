#include "store/s3/cancel_requests.h"

#include "worker/protocol.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PREFIX "v1/recalls/"

enum {
    NAME_SIZE = 192,
    LIFETIME_SECONDS = 3 * FBD_CANCEL_POLL_SECONDS,
    STALE_SECONDS = 60 /* Its node has crashed. Far above the lifetime, to allow for clock skew. */
};

/* A cancel request's object is empty until a node writes this to it. */
static const char acknowledgement[] = "cancelled\n";

/* The name holds the time, and a random number that distinguishes two requests for one job. */
bool fbd_request_cluster_cancel(fbd_s3 *s3, const char *key, bool *is_acknowledged, fbd_problem *problem) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, PREFIX "%s.%lld.%08x", key, (long long)time(NULL), arc4random());
    if (!fbd_s3_put_object(s3, name, "", 0, problem)) return false;
    fbd_s3_sleep(s3, LIFETIME_SECONDS);
    fbd_spool content = {0};
    bool was_read =
        fbd_s3_get_object(s3, name, sizeof acknowledgement, &content, problem) || problem->kind == FBD_NOT_FOUND;
    *is_acknowledged = content.size > 0;
    fbd_spool_release(&content);
    return fbd_s3_delete_object(s3, name, problem) && was_read;
}

typedef struct poll_context {
    fbd_s3 *s3;
    fbd_cancel_listener listener;
} poll_context;

/* Acknowledges first, since cancelling blocks on the disk, possibly beyond the request's lifetime. The write is
 * conditional, so that a late one does not recreate the object. */
static bool acknowledge_request(void *user, const fbd_s3_item *request, fbd_problem *problem) {
    const poll_context *self = user;
    char key[FB_HASH_SIZE], name[NAME_SIZE];
    snprintf(key, sizeof key, "%s", request->name);
    snprintf(name, sizeof name, PREFIX "%s", request->name);
    if (!fb_is_hash(key) || request->name[FB_HASH_SIZE - 1] != '.') return true;
    if (strtoll(request->name + FB_HASH_SIZE, NULL, 10) < time(NULL) - STALE_SECONDS)
        return fbd_s3_delete_object(self->s3, name, problem);
    if (!self->listener.has_job(self->listener.user, key)) return true;
    bool is_written =
        fbd_s3_put_if_match(self->s3, name, acknowledgement, strlen(acknowledgement), &request->etag, problem);
    self->listener.cancel(self->listener.user, key);
    return is_written || problem->kind == FBD_PRECONDITION_FAILED;
}

bool fbd_acknowledge_cancel_requests(fbd_s3 *s3, fbd_cancel_listener listener, fbd_problem *problem) {
    return fbd_s3_list_objects(s3, PREFIX, acknowledge_request, &(poll_context){s3, listener}, problem);
}
