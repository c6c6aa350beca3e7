/* The components and counters that all requests share. */
#ifndef FBD_HTTP_SERVICE_SERVICE_H
#define FBD_HTTP_SERVICE_SERVICE_H

#include "http/service/budget.h"
#include "http/service/clients.h"
#include "http/service/tokens.h"
#include "jobs/jobs.h"

typedef struct fbd_service {
    const fbd_config *config;
    fbd_store *store;
    fbd_launcher *launcher;
    fbd_cluster *cluster; /* NULL without --s3-url. */
    fbd_jobs *jobs;
    fbd_tokens *tokens; /* NULL without --tokens. */
    bool on_loopback;
    fbd_clients *clients;
    fbd_budget budget;
    double started_at;                             /* Monotonic time. */
    atomic_uint_fast64_t cache_hits, cache_misses; /* Of POST /v1/atlases. */
    atomic_uint preview_count;                     /* Previews that are queued or running. */
} fbd_service;

static inline bool fbd_reads_need_token(const fbd_service *service) {
    return service->tokens && !service->config->public_read;
}

#endif
