/* Classifies S3's responses, and describes its errors. */
#include "store/s3/request.h"
#include "store/s3/xml.h"

#include <string.h>

bool fbd_s3_has_error_code(const fbd_s3_request *request, const char *code) {
    char word[FBD_XML_WORD_SIZE];
    return strcmp(fbd_xml_copy_word(request->error_xml, "<Code>", word), code) == 0;
}

/* 507 means that the bucket is full, which a retry does not change. A role's expired token is replaced. */
static bool is_transient_error(const fbd_s3_request *request) {
    return (request->status >= 500 && request->status != 501 && request->status != 507) || request->status == 408 ||
           fbd_s3_has_error_code(request, "RequestTimeout") || fbd_s3_has_error_code(request, "OperationAborted") ||
           fbd_s3_has_error_code(request, "XAmzContentSHA256Mismatch") ||
           (request->uses_role && fbd_s3_has_error_code(request, "ExpiredToken"));
}

fbd_s3_outcome fbd_s3_classify_response(const fbd_s3_request *request) {
    if (request->local_error.kind) return FBD_S3_LOCAL_ERROR;
    if (request->credential_error.kind)
        return strcmp(request->credential_error.code, "bucket_refused") == 0 ? FBD_S3_PERMANENT_ERROR
                                                                             : FBD_S3_NO_RESPONSE;
    if (fbd_s3_is_certificate_error(request->curl_result)) return FBD_S3_CERTIFICATE_ERROR;
    if (request->curl_result != CURLE_OK) return FBD_S3_NO_RESPONSE;
    /* A request for the first byte of an empty object gets 416. */
    if (request->status / 100 == 2 || (request->first_byte_only && request->status == 416)) return FBD_S3_SUCCESS;
    /* Any other 404, such as NoSuchBucket or a proxy's, does not show that the object is missing. */
    if (request->status == 404 && fbd_s3_has_error_code(request, "NoSuchKey")) return FBD_S3_NO_SUCH_KEY;
    if (request->expected_etag && request->status == 412) return FBD_S3_PRECONDITION_FAILED;
    if (request->expected_etag && request->status == 409) return FBD_S3_WRITE_CONFLICT;
    /* MinIO's codes are SlowDownRead and SlowDownWrite. */
    if (request->status == 429 || strstr(request->error_xml, "<Code>SlowDown")) return FBD_S3_THROTTLED;
    return is_transient_error(request) ? FBD_S3_TRANSIENT_ERROR : FBD_S3_PERMANENT_ERROR;
}

static const char *get_suggestion(const fbd_s3_request *request) {
    if (fbd_s3_has_error_code(request, "ExpiredToken")) return "; restart the node with a new AWS_SESSION_TOKEN";
    if (fbd_s3_has_error_code(request, "RequestTimeTooSkewed")) return "; set the node's clock";
    if (fbd_s3_has_error_code(request, "AccessDenied"))
        return "; the credentials need s3:GetObject, s3:PutObject, s3:DeleteObject and s3:ListBucket";
    return "";
}

/* Amazon also sends x-amz-bucket-region with errors that the region did not cause. */
static void describe_permanent_error(const fbd_s3_request *request, const char *code, fbd_problem *problem) {
    char region[FBD_XML_WORD_SIZE];
    bool may_be_wrong_region = request->status / 100 == 3 || request->status == 400;
    if (!*fbd_xml_copy_word(request->error_xml, "<Region>", region) && may_be_wrong_region)
        fbd_xml_copy_word(request->region, "", region);
    fbd_problem_set(problem, FBD_UNAVAILABLE, "bucket_refused", "", "the shared bucket rejected a %s with %ld %s%s%s%s",
                    request->method, request->status, code, *region ? "; its region is " : "", region,
                    get_suggestion(request));
}

void fbd_s3_describe_error(const fbd_s3_request *request, fbd_problem *problem) {
    if (request->credential_error.kind) {
        *problem = request->credential_error;
        return;
    }
    char code[FBD_XML_WORD_SIZE];
    fbd_xml_copy_word(request->error_xml, "<Code>", code);
    switch (fbd_s3_classify_response(request)) {
    case FBD_S3_SUCCESS: break;
    case FBD_S3_LOCAL_ERROR: *problem = request->local_error; break;
    case FBD_S3_PERMANENT_ERROR: describe_permanent_error(request, code, problem); break;
    case FBD_S3_NO_SUCH_KEY:
        fbd_problem_set(problem, FBD_NOT_FOUND, "not_found", "", "the shared bucket has no %s", request->target);
        break;
    case FBD_S3_PRECONDITION_FAILED:
    case FBD_S3_WRITE_CONFLICT: (void)fbd_s3_fail_modified(problem, request->target); break;
    case FBD_S3_THROTTLED:
    case FBD_S3_TRANSIENT_ERROR:
        fbd_problem_set(problem, FBD_UNAVAILABLE, "bucket_unavailable", "",
                        "the shared bucket answered a %s with %ld %s; try again", request->method, request->status,
                        code);
        break;
    case FBD_S3_NO_RESPONSE:
    case FBD_S3_CERTIFICATE_ERROR:
        fbd_problem_set(problem, FBD_UNAVAILABLE, "bucket_unavailable", "",
                        "the shared bucket cannot be reached (%s); try again",
                        curl_easy_strerror(request->curl_result));
    }
}
