/* Health checks, schemas and /v1/status. */
#include "common/assets.h"
#include "common/clock.h"
#include "http/request/authentication.h"
#include "http/routes/handlers.h"

#include <string.h>

bool fbd_get_health(fbd_request *request) { return fbd_reply_static(request, 200, "text/plain", "ok\n", 3); }

static bool send_node_readiness(fbd_request *request) {
    if (fbd_store_check_health(request->service->store, &request->problem)) return fbd_get_health(request);
    request->problem.kind = FBD_UNAVAILABLE; /* Load balancers expect 503; the problem's code gives the cause. */
    return false;
}

bool fbd_get_node_readiness(fbd_request *request) {
    return fbd_continue_on_pool(request, FBD_POOL_READ, send_node_readiness);
}

bool fbd_get_readiness(fbd_request *request) {
    if (request->service->cluster) {
        fbd_s3_stats bucket = fbd_cluster_get_stats(request->service->cluster).s3;
        if (!bucket.reachable) {
            request->problem = bucket.last_error;
            return false;
        }
    }
    return fbd_get_node_readiness(request);
}

/* /v1/NAME is schema/NAME. */
bool fbd_get_schema(fbd_request *request) {
    char path[64];
    snprintf(path, sizeof path, "schema%s", strrchr(request->route->path, '/'));
    const fbd_asset *asset = fbd_asset_find(path);
    if (!asset)
        return fbd_fail(&request->problem, FBD_INTERNAL, "internal", "", "the daemon was built without %s", path);
    return fbd_reply_static(request, 200, "application/json", asset->data, asset->size);
}

static json_t *queue_to_json(const fbd_service *service) {
    fbd_queue_stats stats = fbd_jobs_get_stats(service->jobs);
    return json_pack("{s:I,s:I,s:I,s:I,s:I,s:I,s:I,s:I}", "workers", (json_int_t)service->config->workers, "capacity",
                     (json_int_t)service->config->max_queue, "queued", (json_int_t)stats.queued, "running",
                     (json_int_t)stats.running, "waiting", (json_int_t)stats.waiting, "done", (json_int_t)stats.done,
                     "failed", (json_int_t)stats.failed, "cancelled", (json_int_t)stats.cancelled);
}

static json_t *cache_to_json(const fbd_service *service, const fbd_totals *totals) {
    return json_pack("{s:I,s:I,s:I,s:I,s:I,s:I,s:I,s:I,s:I,s:I}", "atlases", (json_int_t)totals->atlases, "evicted",
                     (json_int_t)totals->evicted_atlases, "bytes", (json_int_t)totals->atlas_bytes, "named_bytes",
                     (json_int_t)totals->named_bytes, "limit", (json_int_t)service->config->cache_size, "hits",
                     (json_int_t)atomic_load(&service->cache_hits), "misses",
                     (json_int_t)atomic_load(&service->cache_misses), "evictions", (json_int_t)totals->evictions,
                     "history_bytes", (json_int_t)totals->history_bytes, "history_limit",
                     (json_int_t)service->config->history_size);
}

static json_t *bucket_to_json(fbd_cluster *cluster) {
    static const char *const states[] = {
        [FBD_S3_REACHABLE] = "reachable", [FBD_S3_REJECTING] = "refusing", [FBD_S3_DOWN] = "down"};
    fbd_cluster_stats stats = fbd_cluster_get_stats(cluster);
    const fbd_s3_stats *s3 = &stats.s3;
    return json_pack("{s:b,s:s,s:s?,s:I,s:I,s:I,s:I,s:I,s:I}", "reachable", s3->reachable, "state", states[s3->state],
                     "reason", s3->reachable ? NULL : s3->last_error.detail, "requests", (json_int_t)s3->requests,
                     "failures", (json_int_t)s3->failures, "refusals", (json_int_t)s3->permanent_errors, "throttled",
                     (json_int_t)s3->throttles, "fetched", (json_int_t)stats.fetched_atlases, "damaged",
                     (json_int_t)stats.corrupt_count);
}

static bool send_status(fbd_request *request) {
    static const char *const levels[] = {
        [FBD_ACCESS_PUBLIC] = "public", [FBD_ACCESS_READ] = "read", [FBD_ACCESS_WRITE] = "write"};
    fbd_service *service = request->service;
    fbd_totals totals = {0};
    if (!fbd_store_get_totals(service->store, &totals, &request->problem)) return false;
    char fingerprint[FB_HASH_SIZE];
    fbd_launcher_get_fingerprint(service->launcher, fingerprint);
    json_t *fonts =
        json_pack("{s:I,s:I,s:I}", "count", (json_int_t)totals.fonts, "bytes", (json_int_t)totals.font_bytes,
                  "inspections", (json_int_t)fbd_launcher_get_inspection_count(service->launcher));
    json_t *inputs =
        json_pack("{s:I,s:I}", "count", (json_int_t)totals.inputs, "bytes", (json_int_t)totals.input_bytes);
    json_t *store =
        json_pack("{s:I,s:I}", "bytes", (json_int_t)totals.file_bytes, "damaged", (json_int_t)totals.corrupt_count);
    return fbd_reply_json(request, 200,
                          json_pack("{s:s,s:s,s:s,s:I,s:o,s:o,s:o,s:o,s:o,s:o*}", "version", FB_VERSION, "access",
                                    levels[fbd_get_access_level(request)], "engine", fingerprint, "uptime",
                                    (json_int_t)(fbd_get_monotonic_time() - service->started_at), "queue",
                                    queue_to_json(service), "cache", cache_to_json(service, &totals), "fonts", fonts,
                                    "inputs", inputs, "store", store, "bucket",
                                    service->cluster ? bucket_to_json(service->cluster) : NULL));
}

bool fbd_get_status(fbd_request *request) { return fbd_continue_on_pool(request, FBD_POOL_READ, send_status); }
