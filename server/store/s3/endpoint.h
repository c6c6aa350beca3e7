/* The bucket's address, and the settings that all HTTP requests to it and to the credential provider share. */
#ifndef FBD_STORE_S3_ENDPOINT_H
#define FBD_STORE_S3_ENDPOINT_H

#include "store/s3/aws_config.h"

#include <curl/curl.h>
#include <stdatomic.h>

typedef struct fbd_s3_endpoint {
    char *url; /* Without a trailing slash. The owner frees it. */
    fbd_aws_config aws;
    long timeout_seconds;
    atomic_bool is_stopping; /* Aborts transfers. */
} fbd_s3_endpoint;

/* Validates url, and reads the AWS_* variables. */
bool fbd_s3_init_endpoint(fbd_s3_endpoint *endpoint, const char *url, long timeout_seconds, fbd_problem *problem);
void fbd_s3_set_transfer_options(CURL *handle, fbd_s3_endpoint *endpoint);
/* Appends "name: value". False if memory runs out. */
bool fbd_s3_add_header(struct curl_slist **headers, const char *name, const char *value);

static inline bool fbd_s3_is_certificate_error(CURLcode result) {
    return result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE;
}

#endif
