/* GET /metrics, in Prometheus's text format. */
#include "common/metrics.h"
#include "common/clock.h"
#include "http/request/counters.h"
#include "http/routes/handlers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* By Prometheus's convention, the counters are the names that end in _total. */
static void print_metric(FILE *out, const char *name, uint64_t value, const char *help) {
    fbd_metric_print_header(out, name, strstr(name, "_total") ? "counter" : "gauge", help);
    fprintf(out, "fontbake_%s %" PRIu64 "\n", name, value);
}

static void print_queue(FILE *out, const fbd_service *service) {
    fbd_queue_stats queue = fbd_jobs_get_stats(service->jobs);
    print_metric(out, "workers", service->config->workers, "Jobs that may run at once.");
    print_metric(out, "queue_capacity", service->config->max_queue, "Jobs that may wait for a worker.");
    print_metric(out, "jobs_queued", queue.queued, "Jobs that wait for a worker.");
    print_metric(out, "jobs_running", queue.running, "Jobs that are running.");
    print_metric(out, "requests_waiting", queue.waiting, "Requests that wait for a job.");
    fbd_metric_print_header(out, "jobs_total", "counter", "Jobs that have ended.");
    fprintf(out, "fontbake_jobs_total{state=\"done\"} %" PRIu64 "\n", queue.done);
    fprintf(out, "fontbake_jobs_total{state=\"failed\"} %" PRIu64 "\n", queue.failed);
    fprintf(out, "fontbake_jobs_total{state=\"cancelled\"} %" PRIu64 "\n", queue.cancelled);
    fbd_print_job_histograms(out);
}

static void print_store(FILE *out, const fbd_service *service, const fbd_totals *totals) {
    print_metric(out, "cache_hits_total", atomic_load(&service->cache_hits), "Bake requests answered from the cache.");
    print_metric(out, "cache_misses_total", atomic_load(&service->cache_misses),
                 "Bake requests that started or joined a job.");
    print_metric(out, "cache_evictions_total", (uint64_t)totals->evictions, "Atlases whose files were evicted.");
    print_metric(out, "cache_bytes", (uint64_t)totals->atlas_bytes, "The atlas files that are stored.");
    print_metric(out, "cache_limit_bytes", service->config->cache_size, "The limit that --cache-size sets.");
    print_metric(out, "history_bytes", (uint64_t)totals->history_bytes, "The size of the metadata of evicted atlases.");
    print_metric(out, "history_limit_bytes", service->config->history_size, "The limit that --history-size sets.");
    print_metric(out, "atlases", (uint64_t)totals->atlases, "Atlases that are known, the evicted ones included.");
    print_metric(out, "atlases_evicted", (uint64_t)totals->evicted_atlases,
                 "Atlases that are known, without their files.");
    print_metric(out, "fonts", (uint64_t)totals->fonts, "Fonts that are stored.");
    print_metric(out, "font_bytes", (uint64_t)totals->font_bytes, "The size of the stored fonts.");
    print_metric(out, "inputs", (uint64_t)totals->inputs, "Inputs of every kind that are stored, fonts too.");
    print_metric(out, "input_bytes", (uint64_t)totals->input_bytes, "The size of the stored inputs.");
    print_metric(out, "store_bytes", (uint64_t)totals->file_bytes, "The size of the database on disk.");
    print_metric(out, "store_damaged_total", (uint64_t)totals->corrupt_count,
                 "Inputs and atlases that were found corrupt.");
}

static void print_bucket(FILE *out, fbd_cluster *cluster) {
    fbd_cluster_stats bucket = fbd_cluster_get_stats(cluster);
    print_metric(out, "bucket_reachable", bucket.s3.reachable, "1 unless the bucket is down or rejects this node.");
    print_metric(out, "bucket_refusing", bucket.s3.state == FBD_S3_REJECTING, "1 while the bucket rejects this node.");
    print_metric(out, "bucket_requests_total", bucket.s3.requests, "Requests to the bucket, each attempt counted.");
    print_metric(out, "bucket_failures_total", bucket.s3.failures, "Bucket requests that failed or got no response.");
    print_metric(out, "bucket_refusals_total", bucket.s3.permanent_errors,
                 "Bucket requests that failed with a permanent error.");
    print_metric(out, "bucket_throttled_total", bucket.s3.throttles, "Bucket requests that were throttled.");
    print_metric(out, "bucket_fetched_total", bucket.fetched_atlases, "Atlases that came from the bucket.");
    print_metric(out, "bucket_damaged_total", bucket.corrupt_count, "Objects that did not match their hash.");
}

static void print_clients(FILE *out, fbd_service *service) {
    fbd_client_stats clients = fbd_clients_get_stats(service->clients);
    uint64_t upload_bytes, reply_bytes;
    fbd_budget_get_usage(&service->budget, &upload_bytes, &reply_bytes);
    print_metric(out, "connections", clients.open, "Connections that are open.");
    print_metric(out, "connections_limit", clients.limit, "Connections that may be open.");
    print_metric(out, "connections_cut_off_total", clients.timed_out_count,
                 "Connections closed for being idle or slow.");
    print_metric(out, "uploads_in_flight_bytes", upload_bytes, "What uploads count against --max-in-flight.");
    print_metric(out, "replies_in_flight_bytes", reply_bytes, "What replies count against --max-in-flight.");
    fbd_print_request_counters(out);
}

static bool send_metrics(fbd_request *request) {
    fbd_service *service = request->service;
    fbd_totals totals = {0};
    if (!fbd_store_get_totals(service->store, &totals, &request->problem)) return false;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) return fbd_fail_memory(&request->problem);
    fbd_metric_print_header(out, "build_info", "gauge", "Always 1.");
    fputs("fontbake_build_info{version=\"" FB_VERSION "\"} 1\n", out);
    print_metric(out, "uptime_seconds", (uint64_t)(fbd_get_monotonic_time() - service->started_at),
                 "Since the daemon started.");
    print_metric(out, "log_dropped_lines_total", fbd_log_get_dropped_count(),
                 "Log lines dropped because the buffer was full.");
    print_queue(out, service);
    print_store(out, service, &totals);
    if (service->cluster) print_bucket(out, service->cluster);
    print_clients(out, service);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return fbd_reply_text(request, 200, "text/plain; version=0.0.4; charset=utf-8", text);
    free(text);
    return fbd_fail_memory(&request->problem);
}

bool fbd_get_metrics(fbd_request *request) { return fbd_continue_on_pool(request, FBD_POOL_READ, send_metrics); }
