/* The duration histograms of /metrics, and the log line of a finished job. All functions are thread-safe. */
#ifndef FBD_COMMON_METRICS_H
#define FBD_COMMON_METRICS_H

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

enum { FBD_HISTOGRAM_BUCKET_COUNT = 16 };

/* Zero-initialise it. */
typedef struct fbd_histogram {
    atomic_uint_fast64_t buckets[FBD_HISTOGRAM_BUCKET_COUNT], microseconds;
} fbd_histogram;

void fbd_histogram_add(fbd_histogram *histogram, double seconds);

/* These write Prometheus's text format, and put "fontbake_" before the name. */
void fbd_metric_print_header(FILE *out, const char *name, const char *type, const char *help);
void fbd_histogram_print(FILE *out, const char *name, const char *help, const fbd_histogram *histogram);
void fbd_print_job_histograms(FILE *out);

/* Call it once when a job ends. The error's code and detail are NULL or empty if there is none, and run_seconds is 0
 * for a job that never ran. */
void fbd_log_job(const char *key, const char *state, const char *error_code, const char *error_detail,
                 double queued_seconds, double run_seconds);

#endif
