/* Objects in an S3-compatible bucket. Any thread may call any function, and all that take a name block on the network.
 * Names hold only characters that need no escaping in URLs or XML. A missing object fails with FBD_NOT_FOUND. A failure
 * of the bucket is FBD_UNAVAILABLE: "bucket_refused" for a permanent error, else "bucket_unavailable". */
#ifndef FBD_STORE_S3_S3_H
#define FBD_STORE_S3_S3_H

#include "common/spool.h"

typedef struct fbd_s3 fbd_s3;

/* Call it before any thread starts that reads the environment. A transfer fails after timeout_seconds without progress.
 */
bool fbd_s3_open(const char *url, long timeout_seconds, fbd_s3 **out, fbd_problem *problem);
/* Aborts running requests within a second, and fails all later ones. */
void fbd_s3_stop(fbd_s3 *s3);
/* Returns early after fbd_s3_stop. */
void fbd_s3_sleep(fbd_s3 *s3, double seconds);
/* Accepts NULL. */
void fbd_s3_close(fbd_s3 *s3);

/* Lists an otherwise unused prefix, writes and deletes an object under it, and verifies conditional writes. Fails only
 * for a permanent error; an outage is logged. After any later failure a thread repeats the check until it passes, so
 * that the state recovers without requests. Call it once; prefix must outlive s3. */
bool fbd_s3_check_access(fbd_s3 *s3, const char *prefix, fbd_problem *problem);

/* Fills and finishes *body, which the caller releases. An object above max_size bytes comes back empty. */
bool fbd_s3_get_object(fbd_s3 *s3, const char *name, size_t max_size, fbd_spool *body, fbd_problem *problem);
bool fbd_s3_has_object(fbd_s3 *s3, const char *name, bool *exists, fbd_problem *problem);
bool fbd_s3_put_object(fbd_s3 *s3, const char *name, const void *data, size_t size, fbd_problem *problem);
/* Succeeds for a missing object too. */
bool fbd_s3_delete_object(fbd_s3 *s3, const char *name, fbd_problem *problem);

/* An object's version, as the bucket writes it in a header: with its quotes. Empty stands for a missing object. */
typedef struct fbd_s3_etag {
    char text[128];
} fbd_s3_etag;

/* As fbd_s3_get_object. *etag is empty if that fails. */
bool fbd_s3_get_with_etag(fbd_s3 *s3, const char *name, size_t max_size, fbd_spool *body, fbd_s3_etag *etag,
                          fbd_problem *problem);
/* Writes only if the object still has expected_etag, and otherwise fails with FBD_PRECONDITION_FAILED. An object that
 * already holds the same bytes counts as written, since that is what an attempt whose reply was lost leaves.
 * There is no such delete, because MinIO ignores If-Match on one. */
bool fbd_s3_put_if_match(fbd_s3 *s3, const char *name, const void *data, size_t size, const fbd_s3_etag *expected_etag,
                         fbd_problem *problem);

typedef struct fbd_s3_item {
    const char *name; /* Without the prefix. */
    fbd_s3_etag etag;
    uint64_t size; /* Bytes. */
} fbd_s3_item;

typedef bool fbd_s3_item_fn(void *user, const fbd_s3_item *item, fbd_problem *problem);
/* Visits the objects whose names start with prefix, in byte order, until visit returns false. It may
 * delete its object. Names with other characters than letters, digits and "-._~/" are skipped. */
bool fbd_s3_list_objects(fbd_s3 *s3, const char *prefix, fbd_s3_item_fn *visit, void *user, fbd_problem *problem);

typedef bool fbd_hash_fn(void *user, const char *hash, fbd_problem *problem);
/* Visits each object whose name is prefix and then a hash. visit may delete it. */
bool fbd_s3_list_hashes(fbd_s3 *s3, const char *prefix, fbd_hash_fn *visit, void *user, fbd_problem *problem);

typedef enum fbd_s3_state {
    FBD_S3_REACHABLE,
    FBD_S3_REJECTING, /* A request got a permanent error, and the access check has not passed since. */
    FBD_S3_DOWN       /* The last request got no response, or only server errors. */
} fbd_s3_state;

typedef struct fbd_s3_stats {
    fbd_s3_state state;
    bool reachable;                       /* Whether the state is FBD_S3_REACHABLE. */
    fbd_problem last_error;               /* Why it is not, for clients; otherwise zeroed. */
    uint64_t requests, failures;          /* Since the start; each attempt counts. */
    uint64_t permanent_errors, throttles; /* Subsets of the failures. */
} fbd_s3_stats;

/* Never blocks on the network. */
fbd_s3_stats fbd_s3_get_stats(fbd_s3 *s3);

#endif
