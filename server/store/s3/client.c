/* Retries, the connection pool, and the bucket's health. */
#include "store/s3/client.h"

#include "common/clock.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_ATTEMPTS = 3 };

static const double first_backoff_seconds = 0.1, max_backoff_seconds = 4;

bool fbd_s3_open(const char *url, long timeout_seconds, fbd_s3 **out, fbd_problem *problem) {
    fbd_s3 *s3 = calloc(1, sizeof *s3);
    if (!s3 || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(s3);
        return fbd_fail_memory(problem);
    }
    pthread_mutex_init(&s3->mutex, NULL);
    pthread_mutex_init(&s3->credentials.mutex, NULL);
    pthread_mutex_init(&s3->credentials.refresh_mutex, NULL);
    pthread_cond_init(&s3->state_changed, NULL);
    if (!fbd_s3_init_endpoint(&s3->endpoint, url, timeout_seconds, problem)) {
        fbd_s3_close(s3);
        return false;
    }
    *out = s3;
    return true;
}

void fbd_s3_stop(fbd_s3 *s3) {
    pthread_mutex_lock(&s3->mutex);
    atomic_store(&s3->endpoint.is_stopping, true);
    pthread_cond_broadcast(&s3->state_changed);
    pthread_mutex_unlock(&s3->mutex);
}

void fbd_s3_close(fbd_s3 *s3) {
    if (!s3) return;
    fbd_s3_stop(s3);
    if (s3->has_check_thread) pthread_join(s3->check_thread, NULL);
    for (size_t i = 0; i < s3->idle_handle_count; i++) curl_easy_cleanup(s3->idle_handles[i]);
    free(s3->endpoint.url);
    curl_global_cleanup();
    free(s3);
}

fbd_s3_stats fbd_s3_get_stats(fbd_s3 *s3) {
    pthread_mutex_lock(&s3->mutex);
    fbd_s3_stats stats = s3->stats;
    pthread_mutex_unlock(&s3->mutex);
    stats.reachable = stats.state == FBD_S3_REACHABLE;
    return stats;
}

/* False if the circuit breaker rejects the request. */
static bool begin_attempt(fbd_s3 *s3, CURL **handle, bool *is_probe) {
    pthread_mutex_lock(&s3->mutex);
    *is_probe = s3->is_circuit_open && !s3->is_probing && fbd_get_monotonic_time() >= s3->next_probe_at;
    s3->is_probing |= *is_probe;
    bool is_allowed = !s3->is_circuit_open || *is_probe;
    *handle = is_allowed && s3->idle_handle_count > 0 ? s3->idle_handles[--s3->idle_handle_count] : NULL;
    pthread_mutex_unlock(&s3->mutex);
    if (is_allowed && !*handle) *handle = curl_easy_init();
    return is_allowed;
}

void fbd_s3_mark_healthy(fbd_s3 *s3) {
    if (s3->stats.state != FBD_S3_REACHABLE)
        fbd_log("the bucket %s again", s3->stats.state == FBD_S3_DOWN ? "answers" : "accepts this node");
    s3->stats.state = FBD_S3_REACHABLE;
    s3->stats.last_error = (fbd_problem){0};
}

void fbd_s3_mark_unhealthy(fbd_s3 *s3, fbd_s3_state state, const fbd_problem *cause) {
    s3->stats.state = state;
    s3->stats.last_error = *cause;
    atomic_fetch_add(&s3->error_count, 1);
    s3->needs_check = true;
    pthread_cond_broadcast(&s3->state_changed);
}

/* Needs the mutex. A success does not clear a permanent error, since credentials that may read may be unable to write.
 * Throttling leaves the bucket healthy: it affects all nodes at once, and the load balancer would drop them all. */
static void update_health(fbd_s3 *s3, const fbd_s3_request *request, fbd_s3_outcome outcome) {
    if (outcome == FBD_S3_LOCAL_ERROR || fbd_s3_is_stopping(s3)) return;
    s3->is_circuit_open = outcome == FBD_S3_NO_RESPONSE || outcome == FBD_S3_CERTIFICATE_ERROR;
    if (s3->is_circuit_open) s3->next_probe_at = fbd_get_monotonic_time() + FBD_S3_PROBE_INTERVAL_SECONDS;
    if (outcome > FBD_S3_THROTTLED) {
        fbd_problem cause;
        fbd_s3_describe_error(request, &cause);
        fbd_s3_mark_unhealthy(s3, outcome == FBD_S3_PERMANENT_ERROR ? FBD_S3_REJECTING : FBD_S3_DOWN, &cause);
    } else if (s3->stats.state == FBD_S3_DOWN) {
        fbd_s3_mark_healthy(s3);
    }
}

static bool is_bucket_failure(fbd_s3_outcome outcome) { return outcome > FBD_S3_LOCAL_ERROR; }

static void end_attempt(fbd_s3 *s3, const fbd_s3_request *request, bool is_probe, bool is_last) {
    fbd_s3_outcome outcome = fbd_s3_classify_response(request);
    pthread_mutex_lock(&s3->mutex);
    s3->stats.requests++;
    s3->stats.failures += is_bucket_failure(outcome);
    s3->stats.permanent_errors += outcome == FBD_S3_PERMANENT_ERROR;
    s3->stats.throttles += outcome == FBD_S3_THROTTLED;
    if (is_probe) s3->is_probing = false;
    if (is_last) update_health(s3, request, outcome);
    bool is_pooled = request->handle && s3->idle_handle_count < FBD_S3_MAX_IDLE_HANDLES;
    if (is_pooled) s3->idle_handles[s3->idle_handle_count++] = request->handle;
    pthread_mutex_unlock(&s3->mutex);
    if (!is_pooled) curl_easy_cleanup(request->handle);
}

/* Returns early after fbd_s3_stop. */
static void sleep_until(fbd_s3 *s3, double deadline) {
    pthread_mutex_lock(&s3->mutex);
    while (!fbd_s3_is_stopping(s3) && fbd_get_monotonic_time() < deadline)
        fbd_wait_until(&s3->state_changed, &s3->mutex, deadline);
    pthread_mutex_unlock(&s3->mutex);
}

void fbd_s3_sleep(fbd_s3 *s3, double seconds) { sleep_until(s3, fbd_get_monotonic_time() + seconds); }

typedef struct retry_state {
    int attempt_count, error_count; /* A throttled attempt does not count as an error, */
    double throttle_deadline;       /* and is retried until this time. */
    double next_attempt_at;
} retry_state;

/* False if the request must not be retried. The backoff is exponential, with jitter to spread the nodes' retries. */
static bool schedule_retry(retry_state *retry, const fbd_s3_request *request) {
    fbd_s3_outcome outcome = fbd_s3_classify_response(request);
    double now = fbd_get_monotonic_time(),
           backoff = fmin(first_backoff_seconds * exp2(retry->attempt_count++), max_backoff_seconds);
    retry->next_attempt_at = now + backoff * (500 + arc4random_uniform(500)) / 1000;
    if (outcome == FBD_S3_THROTTLED) {
        double retry_after = request->retry_after > 0 ? (double)request->retry_after : 0;
        retry->next_attempt_at = fmin(retry->next_attempt_at + retry_after, retry->throttle_deadline);
        return now + retry_after < retry->throttle_deadline;
    }
    bool is_retryable =
        outcome == FBD_S3_TRANSIENT_ERROR || outcome == FBD_S3_NO_RESPONSE || outcome == FBD_S3_WRITE_CONFLICT;
    return is_retryable && ++retry->error_count < MAX_ATTEMPTS;
}

static bool report_outcome(fbd_s3 *s3, const fbd_s3_request *request, fbd_problem *problem) {
    fbd_s3_outcome outcome = fbd_s3_classify_response(request);
    if (outcome == FBD_S3_SUCCESS) return true;
    if (is_bucket_failure(outcome) && fbd_s3_is_stopping(s3)) return fbd_fail_stopping(problem);
    fbd_s3_describe_error(request, problem);
    if (is_bucket_failure(outcome)) fbd_log("%s %s: %s", request->method, request->target, problem->detail);
    return false;
}

bool fbd_s3_perform_request(fbd_s3 *s3, fbd_s3_request *request, fbd_problem *problem) {
    retry_state retry = {.throttle_deadline = fbd_get_monotonic_time() + (double)s3->endpoint.timeout_seconds};
    for (;; sleep_until(s3, retry.next_attempt_at)) {
        CURL *handle;
        bool is_probe;
        if (fbd_s3_is_stopping(s3)) return fbd_fail_stopping(problem);
        if (!begin_attempt(s3, &handle, &is_probe))
            return fbd_fail(problem, FBD_UNAVAILABLE, "bucket_unavailable", "",
                            "the shared bucket cannot be reached; try again");
        fbd_s3_send_request(&s3->endpoint, &s3->credentials, handle, request);
        bool will_retry = !is_probe && schedule_retry(&retry, request);
        end_attempt(s3, request, is_probe, !will_retry);
        if (!will_retry) return report_outcome(s3, request, problem);
    }
}
