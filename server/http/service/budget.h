/* Limits the total size of request bodies and replies in flight. A single request always fits. Bodies of up to 64 KiB
 * are not counted, because the connection limit bounds those. All functions are thread-safe. */
#ifndef FBD_HTTP_SERVICE_BUDGET_H
#define FBD_HTTP_SERVICE_BUDGET_H

#include "common/problem.h"

#include <pthread.h>
#include <sys/queue.h>

/* One request's reservation. Zero-initialise it. */
typedef struct fbd_reservation {
    uint64_t upload_bytes, upload_files, reply_bytes;
    const void *reply; /* The reply's data. Replies that share a buffer are counted once. */
    LIST_ENTRY(fbd_reservation) link;
} fbd_reservation;

typedef struct fbd_budget {
    uint64_t max_bytes, max_files;
    pthread_mutex_t mutex; /* Guards the rest. */
    uint64_t upload_bytes, upload_files, reply_bytes;
    LIST_HEAD(, fbd_reservation) replies;
} fbd_budget;

void fbd_budget_init(fbd_budget *budget, uint64_t max_bytes, uint64_t max_files);

/* These three fail with FBD_BUSY. The first reserves nothing, or clients could exhaust the budget with Content-Length
 * headers alone. */
bool fbd_budget_check_upload(fbd_budget *budget, uint64_t declared_bytes, fbd_problem *problem);
/* bytes and files are the request's totals so far. */
bool fbd_budget_reserve_upload(fbd_budget *budget, fbd_reservation *reservation, uint64_t bytes, uint64_t files,
                               fbd_problem *problem);
bool fbd_budget_reserve_reply(fbd_budget *budget, fbd_reservation *reservation, const void *data, uint64_t size,
                              bool on_disk, fbd_problem *problem);
void fbd_budget_release(fbd_budget *budget, fbd_reservation *reservation);

void fbd_budget_get_usage(fbd_budget *budget, uint64_t *upload_bytes, uint64_t *reply_bytes);

#endif
