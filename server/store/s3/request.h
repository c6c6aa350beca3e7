/* One signed HTTP request to the bucket, and the classification of its response. Internal to this directory. */
#ifndef FBD_STORE_S3_REQUEST_H
#define FBD_STORE_S3_REQUEST_H

#include "store/s3/credentials.h"
#include "store/s3/s3.h"

/* The caller sets the first group of members, and fbd_s3_send_request the second. */
typedef struct fbd_s3_request {
    const char *method;
    const char *target; /* An object name, or a query string. */
    const void *data;   /* The body of a PUT. */
    size_t size;
    bool first_byte_only;
    const fbd_s3_etag *expected_etag; /* NULL for an unconditional request. */
    fbd_spool *body;                  /* Receives a successful response's body; NULL discards it. */
    size_t max_size;

    CURL *handle;
    CURLcode curl_result;
    long status;
    bool is_oversized;
    bool uses_role; /* Whether the credentials came from a provider. */
    fbd_s3_etag etag;
    char region[64];        /* From x-amz-bucket-region. */
    curl_off_t retry_after; /* Seconds; 0 if not given. */
    char error_xml[1024];   /* The start of an error response's body. */
    size_t error_size;
    fbd_problem local_error;      /* On this machine, such as a full disk. */
    fbd_problem credential_error; /* The request was not sent. */
} fbd_s3_request;

/* The handle keeps its connection for the next request. */
void fbd_s3_send_request(fbd_s3_endpoint *endpoint, fbd_credential_cache *cache, CURL *handle, fbd_s3_request *request);

typedef enum fbd_s3_outcome {
    FBD_S3_SUCCESS,
    FBD_S3_NO_SUCH_KEY,
    FBD_S3_PRECONDITION_FAILED,
    FBD_S3_WRITE_CONFLICT, /* Another conditional write was in progress. */
    FBD_S3_LOCAL_ERROR,    /* The outcomes after this one count as failures of the bucket. */
    FBD_S3_THROTTLED,
    FBD_S3_TRANSIENT_ERROR,
    FBD_S3_NO_RESPONSE,
    FBD_S3_CERTIFICATE_ERROR,
    FBD_S3_PERMANENT_ERROR
} fbd_s3_outcome;

fbd_s3_outcome fbd_s3_classify_response(const fbd_s3_request *request);
bool fbd_s3_has_error_code(const fbd_s3_request *request, const char *code);
/* For any outcome but success. Clients read the message, so it names neither the bucket nor its host. */
void fbd_s3_describe_error(const fbd_s3_request *request, fbd_problem *problem);
#define fbd_s3_fail_modified(problem, name)                                                                            \
    fbd_fail((problem), FBD_PRECONDITION_FAILED, "precondition_failed", "",                                            \
             "%s in the shared bucket was modified by another request", (name))

#endif
