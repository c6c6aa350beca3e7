/* Fetches a role's temporary credentials, caches them, and refreshes them before they expire. Thread-safe. */
#ifndef FBD_STORE_S3_CREDENTIALS_H
#define FBD_STORE_S3_CREDENTIALS_H

#include "store/s3/endpoint.h"

#include <pthread.h>

/* Initialise both mutexes, and zero the rest. */
typedef struct fbd_credential_cache {
    pthread_mutex_t refresh_mutex; /* Held during a request to the provider. */
    pthread_mutex_t mutex;         /* Guards the members below. */
    fbd_credentials credentials;
    bool is_stale;            /* The bucket reported them as expired. */
    time_t refresh_at;        /* Unix seconds. */
    double retry_at;          /* On fbd_get_monotonic_time's clock: the provider gets no request before then. */
    fbd_problem last_failure; /* Of the last request to the provider. */
} fbd_credential_cache;

/* May block on the provider. Fails only if there are no unexpired credentials: with "bucket_refused" for a permanent
 * error, and otherwise with "bucket_unavailable". */
bool fbd_get_credentials(fbd_credential_cache *cache, fbd_s3_endpoint *endpoint, fbd_credentials *credentials,
                         fbd_problem *problem);
/* Marks the cached credentials as expired, unless they have already replaced the rejected ones. */
void fbd_invalidate_credentials(fbd_credential_cache *cache, const fbd_credentials *rejected);

#endif
