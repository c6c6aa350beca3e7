/* Verifies the node's permissions and the bucket's conditional writes, at start-up and after each failure. */
#include "store/s3/client.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The check's object exists and does not have that ETag, so the PUT must get 412. */
static bool check_condition(fbd_s3 *s3, const char *header, const fbd_s3_etag *etag, fbd_problem *problem) {
    fbd_s3_request request = {.method = "PUT", .target = s3->check_object, .data = "", .expected_etag = etag};
    if (!fbd_s3_perform_request(s3, &request, problem) && problem->kind != FBD_NOT_FOUND) return request.status == 412;
    fbd_problem_set(problem, FBD_UNAVAILABLE, "bucket_refused", "",
                    "the shared bucket does not support conditional writes: a PUT with an unmet %s returned %ld, "
                    "expected 412",
                    header, request.status);
    atomic_store(&s3->has_conditional_writes, false);
    pthread_mutex_lock(&s3->mutex);
    bool is_new = strcmp(s3->stats.last_error.detail, problem->detail) != 0;
    fbd_s3_mark_unhealthy(s3, FBD_S3_REJECTING, problem);
    pthread_mutex_unlock(&s3->mutex);
    if (is_new) fbd_log("%s", problem->detail);
    return false;
}

static bool check_conditional_writes(fbd_s3 *s3, fbd_problem *problem) {
    static const fbd_s3_etag no_object = {""}, other_version = {"\"00000000000000000000000000000000\""};
    if (!check_condition(s3, "If-None-Match", &no_object, problem) ||
        !check_condition(s3, "If-Match", &other_version, problem))
        return false;
    atomic_store(&s3->has_conditional_writes, true);
    return true;
}

/* Without s3:ListBucket, S3 returns 403 for missing objects. The first DELETE keeps credentials without
 * s3:DeleteObject from leaving the object behind. */
static bool try_operations(fbd_s3 *s3, fbd_s3_request *list_request, fbd_problem *problem) {
    if (!fbd_s3_list_page(s3, s3->check_prefix, "", list_request, problem) ||
        !fbd_s3_delete_object(s3, s3->check_object, problem) ||
        !fbd_s3_put_object(s3, s3->check_object, "", 0, problem))
        return false;
    fbd_problem ignored;
    bool ok = check_conditional_writes(s3, problem);
    return fbd_s3_delete_object(s3, s3->check_object, ok ? problem : &ignored) && ok;
}

/* False for a permanent error or an invalid certificate. */
static bool run_check(fbd_s3 *s3, fbd_problem *problem) {
    uint64_t error_count = atomic_load(&s3->error_count);
    fbd_spool xml = {0};
    fbd_s3_request list_request = {.body = &xml};
    bool ok = try_operations(s3, &list_request, problem);
    fbd_spool_release(&xml);
    pthread_mutex_lock(&s3->mutex);
    s3->needs_check = !ok || atomic_load(&s3->error_count) != error_count; /* Another request may have failed. */
    if (!s3->needs_check) fbd_s3_mark_healthy(s3);
    pthread_mutex_unlock(&s3->mutex);
    return ok || (strcmp(problem->code, "bucket_refused") != 0 &&
                  fbd_s3_classify_response(&list_request) != FBD_S3_CERTIFICATE_ERROR);
}

/* False after fbd_s3_stop. */
static bool wait_until_check_is_due(fbd_s3 *s3) {
    pthread_mutex_lock(&s3->mutex);
    while (!s3->needs_check && !fbd_s3_is_stopping(s3)) pthread_cond_wait(&s3->state_changed, &s3->mutex);
    pthread_mutex_unlock(&s3->mutex);
    fbd_s3_sleep(s3, FBD_S3_PROBE_INTERVAL_SECONDS);
    return !fbd_s3_is_stopping(s3);
}

static void *run_check_thread(void *s3) {
    fbd_problem ignored;
    while (wait_until_check_is_due(s3)) (void)run_check(s3, &ignored);
    return NULL;
}

bool fbd_s3_check_access(fbd_s3 *s3, const char *prefix, fbd_problem *problem) {
    s3->check_prefix = prefix;
    /* Unique to this process, since another node's DELETE would make a condition hold. */
    snprintf(s3->check_object, sizeof s3->check_object, "%saccess-check.%08x%08x", prefix, arc4random(), arc4random());
    if (!run_check(s3, problem)) return false;
    errno = pthread_create(&s3->check_thread, NULL, run_check_thread, s3);
    s3->has_check_thread = errno == 0;
    return s3->has_check_thread || fbd_fail_errno(problem, "start a thread");
}
