#include "common/metrics.h"

#include "common/log.h"

#include <inttypes.h>
#include <math.h>

/* Seconds. */
static const double upper_bounds[FBD_HISTOGRAM_BUCKET_COUNT] = {0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5,
                                                                1,     2.5,   5,    10,    30,   60,  120,  INFINITY};

static fbd_histogram bake_times, queue_times;

void fbd_histogram_add(fbd_histogram *histogram, double seconds) {
    size_t bucket = 0;
    while (seconds > upper_bounds[bucket]) bucket++;
    atomic_fetch_add(&histogram->buckets[bucket], 1);
    if (seconds > 0) atomic_fetch_add(&histogram->microseconds, (uint64_t)(seconds * 1e6));
}

void fbd_metric_print_header(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP fontbake_%s %s\n# TYPE fontbake_%s %s\n", name, help, name, type);
}

void fbd_histogram_print(FILE *out, const char *name, const char *help, const fbd_histogram *histogram) {
    fbd_metric_print_header(out, name, "histogram", help);
    uint64_t count = 0;
    for (size_t i = 0; i < FBD_HISTOGRAM_BUCKET_COUNT; i++) {
        count += atomic_load(&histogram->buckets[i]);
        char bound[16] = "+Inf";
        if (isfinite(upper_bounds[i])) snprintf(bound, sizeof bound, "%g", upper_bounds[i]);
        fprintf(out, "fontbake_%s_bucket{le=\"%s\"} %" PRIu64 "\n", name, bound, count);
    }
    fprintf(out, "fontbake_%s_sum %.6f\n", name, (double)atomic_load(&histogram->microseconds) / 1e6);
    fprintf(out, "fontbake_%s_count %" PRIu64 "\n", name, count);
}

void fbd_print_job_histograms(FILE *out) {
    fbd_histogram_print(out, "bake_duration_seconds", "How long jobs ran, however they ended.", &bake_times);
    fbd_histogram_print(out, "queue_duration_seconds", "How long ended jobs waited for a worker.", &queue_times);
}

void fbd_log_job(const char *key, const char *state, const char *error_code, const char *error_detail,
                 double queued_seconds, double run_seconds) {
    fbd_histogram_add(&queue_times, queued_seconds);
    if (run_seconds > 0) fbd_histogram_add(&bake_times, run_seconds);
    fbd_log_line line;
    fbd_log_begin(&line, "job");
    fbd_log_add_text(&line, "key", key);
    fbd_log_add_text(&line, "state", state);
    fbd_log_add_seconds(&line, "queued_seconds", queued_seconds);
    fbd_log_add_seconds(&line, "run_seconds", run_seconds);
    fbd_log_add_text(&line, "error", error_code);
    fbd_log_add_text(&line, "detail", error_detail);
    fbd_log_end(&line);
}
