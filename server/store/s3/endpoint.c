#include "store/s3/endpoint.h"

#include <stdlib.h>
#include <string.h>

/* No message quotes the URL, which may hold a password by mistake. */
static bool validate_url(const char *text, fbd_problem *problem) {
    CURLU *url = curl_url();
    char *user = NULL;
    bool is_http = strncasecmp(text, "http://", 7) == 0 || strncasecmp(text, "https://", 8) == 0;
    bool is_valid = is_http && !strpbrk(text, "?#") && url && curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK;
    bool has_user = is_valid && curl_url_get(url, CURLUPART_USER, &user, 0) == CURLUE_OK;
    curl_free(user);
    curl_url_cleanup(url);
    if (!is_valid)
        return fbd_fail(problem, FBD_MALFORMED, "invalid", "",
                        "--s3-url takes the bucket's HTTP address, such as https://BUCKET.s3.REGION.amazonaws.com or "
                        "http://HOST:9000/BUCKET");
    return !has_user || fbd_fail(problem, FBD_MALFORMED, "invalid", "",
                                 "--s3-url must not hold credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
}

bool fbd_s3_init_endpoint(fbd_s3_endpoint *endpoint, const char *url, long timeout_seconds, fbd_problem *problem) {
    if (!validate_url(url, problem) || !fbd_aws_read_config(&endpoint->aws, problem)) return false;
    size_t length = strlen(url);
    while (url[length - 1] == '/') length--;
    endpoint->url = strndup(url, length);
    endpoint->timeout_seconds = timeout_seconds;
    return endpoint->url || fbd_fail_memory(problem);
}

/* NOLINTNEXTLINE(bugprone-easily-swappable-parameters): libcurl's signature. */
static int should_abort(void *user, curl_off_t get_size, curl_off_t received, curl_off_t put_size, curl_off_t sent) {
    (void)get_size, (void)received, (void)put_size, (void)sent;
    return atomic_load(&((fbd_s3_endpoint *)user)->is_stopping);
}

/* Redirects are not followed: a signature or a token is meant for one host. */
void fbd_s3_set_transfer_options(CURL *handle, fbd_s3_endpoint *endpoint) {
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "fontbake/" FB_VERSION);
    if (endpoint->aws.ca_bundle) curl_easy_setopt(handle, CURLOPT_CAINFO, endpoint->aws.ca_bundle);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, endpoint->timeout_seconds);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, endpoint->timeout_seconds);
    curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, should_abort);
    curl_easy_setopt(handle, CURLOPT_XFERINFODATA, endpoint);
}

bool fbd_s3_add_header(struct curl_slist **headers, const char *name, const char *value) {
    char *line = NULL;
    if (asprintf(&line, "%s: %s", name, value) < 0) return false;
    struct curl_slist *extended = curl_slist_append(*headers, line);
    free(line);
    if (extended) *headers = extended;
    return extended != NULL;
}
