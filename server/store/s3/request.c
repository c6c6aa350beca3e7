#include "store/s3/request.h"

#include <stdlib.h>
#include <string.h>

static size_t receive_body(char *data, size_t unit, size_t count, void *user) {
    fbd_s3_request *request = user;
    size_t size = unit * count;
    curl_easy_getinfo(request->handle, CURLINFO_RESPONSE_CODE, &request->status);
    if (request->status / 100 != 2) {
        size_t capacity = sizeof request->error_xml - 1 - request->error_size;
        size_t copied_size = size < capacity ? size : capacity;
        memcpy(request->error_xml + request->error_size, data, copied_size);
        request->error_size += copied_size;
        return size;
    }
    if (!request->body) return size;
    request->is_oversized = size > request->max_size - request->body->size;
    return !request->is_oversized && fbd_spool_write(request->body, data, size, &request->local_error) ? size : 0;
}

/* The payload's hash is signed, so the bucket rejects a body that was corrupted in transit. */
static bool build_headers(const fbd_s3_request *request, const char *session_token, struct curl_slist **headers) {
    const fbd_s3_etag *etag = request->expected_etag;
    char hash[FB_HASH_SIZE];
    fb_hash(request->data ? request->data : "", request->size, hash);
    return fbd_s3_add_header(headers, "x-amz-content-sha256", hash) &&
           (!*session_token || fbd_s3_add_header(headers, "x-amz-security-token", session_token)) &&
           (!etag || (*etag->text ? fbd_s3_add_header(headers, "If-Match", etag->text)
                                  : fbd_s3_add_header(headers, "If-None-Match", "*"))) &&
           (!request->data || fbd_s3_add_header(headers, "Content-Type", "application/octet-stream"));
}

static void set_signing_options(CURL *handle, const fbd_aws_config *config, const fbd_credentials *credentials) {
    char scope[sizeof config->region + 16];
    snprintf(scope, sizeof scope, "aws:amz:%s:s3", config->region);
    curl_easy_setopt(handle, CURLOPT_AWS_SIGV4, scope);
    curl_easy_setopt(handle, CURLOPT_USERNAME, credentials->key_id);
    curl_easy_setopt(handle, CURLOPT_PASSWORD, credentials->secret);
}

static void set_request_options(CURL *handle, fbd_s3_request *request) {
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, request);
    if (request->first_byte_only) curl_easy_setopt(handle, CURLOPT_RANGE, "0-0");
    if (!request->data) return;
    curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->size);
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request->data);
}

/* Sets text to "" if the header is missing or does not fit in size bytes. */
static void copy_header(CURL *handle, const char *name, char *text, size_t size) {
    struct curl_header *header = NULL;
    bool fits =
        curl_easy_header(handle, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK && strlen(header->value) < size;
    snprintf(text, size, "%s", fits ? header->value : "");
}

static void read_response_headers(CURL *handle, fbd_s3_request *request) {
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &request->status);
    curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &request->retry_after);
    copy_header(handle, "ETag", request->etag.text, sizeof request->etag.text);
    copy_header(handle, "x-amz-bucket-region", request->region, sizeof request->region);
}

void fbd_s3_send_request(fbd_s3_endpoint *endpoint, fbd_credential_cache *cache, CURL *handle,
                         fbd_s3_request *request) {
    request->handle = handle;
    request->error_size = 0;
    request->credential_error.kind = FBD_NO_PROBLEM;
    request->uses_role = endpoint->aws.source != FBD_CREDENTIALS_STATIC;
    if (request->body) fbd_spool_release(request->body);
    fbd_credentials credentials;
    if (!fbd_get_credentials(cache, endpoint, &credentials, &request->credential_error)) return;
    char *url = NULL;
    struct curl_slist *headers = NULL;
    if (asprintf(&url, "%s/%s", endpoint->url, request->target) < 0) url = NULL;
    if (handle && url && build_headers(request, credentials.session_token, &headers)) {
        fbd_s3_set_transfer_options(handle, endpoint);
        set_signing_options(handle, &endpoint->aws, &credentials);
        set_request_options(handle, request);
        curl_easy_setopt(handle, CURLOPT_URL, url);
        curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
        request->curl_result = curl_easy_perform(handle);
        if (request->is_oversized) request->curl_result = CURLE_OK;
        read_response_headers(handle, request);
        curl_easy_reset(handle);
    } else {
        (void)fbd_fail_memory(&request->local_error);
    }
    request->error_xml[request->error_size] = '\0';
    if (fbd_s3_has_error_code(request, "ExpiredToken")) fbd_invalidate_credentials(cache, &credentials);
    curl_slist_free_all(headers);
    free(url);
}
