/* Reading, writing and deleting single objects. */
#include "store/s3/client.h"

#include <string.h>

static bool get_object(fbd_s3 *s3, fbd_s3_request *request, fbd_problem *problem) {
    request->method = "GET";
    if (!fbd_s3_perform_request(s3, request, problem)) return false;
    if (request->is_oversized) fbd_spool_release(request->body);
    return fbd_spool_finish(request->body, problem);
}

bool fbd_s3_get_object(fbd_s3 *s3, const char *name, size_t max_size, fbd_spool *body, fbd_problem *problem) {
    return get_object(s3, &(fbd_s3_request){.target = name, .body = body, .max_size = max_size}, problem);
}

bool fbd_s3_get_with_etag(fbd_s3 *s3, const char *name, size_t max_size, fbd_spool *body, fbd_s3_etag *etag,
                          fbd_problem *problem) {
    fbd_s3_request request = {.target = name, .body = body, .max_size = max_size};
    *etag = (fbd_s3_etag){0};
    if (!get_object(s3, &request, problem)) return false;
    *etag = request.etag;
    return *etag->text ||
           fbd_fail(problem, FBD_UNAVAILABLE, "bucket_refused", "", "the shared bucket returned no ETag for %s", name);
}

/* Uses GET, since the 404 of a HEAD has no body to distinguish a missing object from a missing bucket. */
bool fbd_s3_has_object(fbd_s3 *s3, const char *name, bool *exists, fbd_problem *problem) {
    fbd_s3_request request = {.method = "GET", .target = name, .first_byte_only = true};
    *exists = fbd_s3_perform_request(s3, &request, problem);
    return *exists || problem->kind == FBD_NOT_FOUND;
}

bool fbd_s3_put_object(fbd_s3 *s3, const char *name, const void *data, size_t size, fbd_problem *problem) {
    fbd_s3_request request = {.method = "PUT", .target = name, .data = data, .size = size};
    return fbd_s3_perform_request(s3, &request, problem);
}

bool fbd_s3_delete_object(fbd_s3 *s3, const char *name, fbd_problem *problem) {
    fbd_s3_request request = {.method = "DELETE", .target = name};
    return fbd_s3_perform_request(s3, &request, problem) || problem->kind == FBD_NOT_FOUND;
}

static bool check_content(fbd_s3 *s3, const char *name, const void *data, size_t size, fbd_problem *problem) {
    fbd_spool found = {0};
    fbd_s3_request request = {.target = name, .body = &found, .max_size = size};
    bool exists = get_object(s3, &request, problem);
    bool is_equal =
        exists && !request.is_oversized && found.size == size && (size == 0 || memcmp(found.data, data, size) == 0);
    fbd_spool_release(&found);
    if (!exists && problem->kind != FBD_NOT_FOUND) return false;
    return is_equal || fbd_s3_fail_modified(problem, name);
}

/* The bytes are compared even after a first attempt, because libcurl repeats a request by itself when a connection
 * that it reused closes. If-Match on a missing object gets 404. */
bool fbd_s3_put_if_match(fbd_s3 *s3, const char *name, const void *data, size_t size, const fbd_s3_etag *expected_etag,
                         fbd_problem *problem) {
    if (!atomic_load(&s3->has_conditional_writes))
        return fbd_fail(problem, FBD_UNAVAILABLE, "bucket_unavailable", "",
                        "the shared bucket has not passed the check of conditional writes; /readyz gives the cause");
    fbd_s3_request request = {
        .method = "PUT", .target = name, .data = data, .size = size, .expected_etag = expected_etag};
    if (fbd_s3_perform_request(s3, &request, problem)) return true;
    if (problem->kind == FBD_NOT_FOUND) return fbd_s3_fail_modified(problem, name);
    return problem->kind == FBD_PRECONDITION_FAILED && check_content(s3, name, data, size, problem);
}
