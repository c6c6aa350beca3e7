#include "store/s3/credentials.h"

#include "common/clock.h"
#include "store/s3/xml.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RESPONSE_BYTES = 32 << 10, REFRESH_MARGIN_SECONDS = 300, REFRESH_RETRY_SECONDS = 10 };

static const double min_request_interval_seconds = 0.5;

typedef struct provider_response {
    CURLcode curl_result;
    long status;
    size_t size;
    char body[MAX_RESPONSE_BYTES + 1];
} provider_response;

static size_t append_to_body(char *data, size_t unit, size_t count, void *user) {
    provider_response *response = user;
    size_t size = unit * count;
    if (size > MAX_RESPONSE_BYTES - response->size) return 0;
    memcpy(response->body + response->size, data, size);
    response->size += size;
    return size;
}

/* The token authenticates this STS action, so the request is not signed. */
static bool set_web_identity_form(CURL *handle, const fbd_aws_config *config, const char *token) {
    char *role = curl_easy_escape(NULL, config->role_arn, 0),
         *session = curl_easy_escape(NULL, config->session_name, 0), *escaped_token = curl_easy_escape(NULL, token, 0),
         *form = NULL;
    if (!role || !session || !escaped_token ||
        asprintf(
            &form,
            "Action=AssumeRoleWithWebIdentity&Version=2011-06-15&RoleArn=%s&RoleSessionName=%s&WebIdentityToken=%s",
            role, session, escaped_token) < 0)
        form = NULL;
    bool ok = form && curl_easy_setopt(handle, CURLOPT_COPYPOSTFIELDS, form) == CURLE_OK;
    free(form);
    curl_free(escaped_token);
    curl_free(session);
    curl_free(role);
    return ok;
}

static void send_provider_request(fbd_s3_endpoint *endpoint, const char *token, provider_response *response) {
    const fbd_aws_config *config = &endpoint->aws;
    bool is_container = config->source == FBD_CREDENTIALS_CONTAINER;
    CURL *handle = curl_easy_init();
    struct curl_slist *headers = NULL;
    response->curl_result = CURLE_OUT_OF_MEMORY;
    if (handle && (is_container ? !*token || fbd_s3_add_header(&headers, "Authorization", token)
                                : set_web_identity_form(handle, config, token))) {
        fbd_s3_set_transfer_options(handle, endpoint);
        if (is_container) curl_easy_setopt(handle, CURLOPT_NOPROXY, "*"); /* A proxy must not see the plain text. */
        curl_easy_setopt(handle, CURLOPT_TIMEOUT, endpoint->timeout_seconds);
        curl_easy_setopt(handle, CURLOPT_URL, config->provider_url);
        curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
        curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, append_to_body);
        curl_easy_setopt(handle, CURLOPT_WRITEDATA, response);
        response->curl_result = curl_easy_perform(handle);
        curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &response->status);
    }
    curl_easy_cleanup(handle);
    curl_slist_free_all(headers);
}

/* Clients read these messages, so they quote nothing of the response but its status and error code. */
static bool fetch_credentials(fbd_s3_endpoint *endpoint, fbd_credentials *credentials, fbd_problem *problem) {
    const char *provider =
        endpoint->aws.source == FBD_CREDENTIALS_CONTAINER ? "the container credential endpoint" : "STS";
    char token[FBD_AWS_TOKEN_SIZE], code[FBD_XML_WORD_SIZE];
    provider_response response = {0};
    if (!fbd_aws_read_token(&endpoint->aws, token, problem)) return false;
    send_provider_request(endpoint, token, &response);
    if (response.curl_result != CURLE_OK)
        return fbd_fail(problem, FBD_UNAVAILABLE,
                        fbd_s3_is_certificate_error(response.curl_result) ? "bucket_refused" : "bucket_unavailable", "",
                        "cannot get the bucket's credentials from %s: %s", provider,
                        curl_easy_strerror(response.curl_result));
    if (response.status != 200) {
        fbd_xml_copy_word(response.body, "<Code>", code);
        bool is_transient = response.status >= 500 || response.status == 429 || strcmp(code, "Throttling") == 0 ||
                            strcmp(code, "IDPCommunicationError") == 0;
        return fbd_fail(problem, FBD_UNAVAILABLE, is_transient ? "bucket_unavailable" : "bucket_refused", "",
                        "cannot get the bucket's credentials: %s returned %ld%s%s", provider, response.status,
                        *code ? " " : "", code);
    }
    if (!fbd_aws_parse_credentials(endpoint->aws.source, response.body, credentials))
        return fbd_fail(problem, FBD_UNAVAILABLE, "bucket_refused", "", "%s returned malformed credentials", provider);
    return !credentials->expiration || credentials->expiration > time(NULL) ||
           fbd_fail(problem, FBD_UNAVAILABLE, "bucket_unavailable", "",
                    "%s returned expired credentials; check the node's clock", provider);
}

/* The next two need cache->mutex. */
static bool has_valid_credentials(const fbd_credential_cache *cache) {
    const fbd_credentials *credentials = &cache->credentials;
    return *credentials->key_id && (!credentials->expiration || time(NULL) < credentials->expiration);
}

static bool is_refresh_due(const fbd_credential_cache *cache) {
    return fbd_get_monotonic_time() >= cache->retry_at &&
           (!has_valid_credentials(cache) || cache->is_stale ||
            (cache->credentials.expiration && time(NULL) >= cache->refresh_at));
}

/* Needs both mutexes, and releases cache->mutex during the request. A failure keeps the old credentials. */
static void refresh_credentials(fbd_credential_cache *cache, fbd_s3_endpoint *endpoint) {
    fbd_credentials fetched;
    fbd_problem failure = {0};
    pthread_mutex_unlock(&cache->mutex);
    bool ok = fetch_credentials(endpoint, &fetched, &failure);
    pthread_mutex_lock(&cache->mutex);
    time_t now = time(NULL);
    cache->retry_at = fbd_get_monotonic_time() + min_request_interval_seconds;
    cache->is_stale = false;
    cache->last_failure = failure;
    if (ok) {
        time_t half_life = (fetched.expiration - now) / 2;
        cache->credentials = fetched;
        cache->refresh_at =
            fetched.expiration - (half_life < REFRESH_MARGIN_SECONDS ? half_life : REFRESH_MARGIN_SECONDS);
    } else {
        cache->refresh_at = now + REFRESH_RETRY_SECONDS;
        if (has_valid_credentials(cache)) fbd_log("%s; the current ones have not expired yet", failure.detail);
    }
}

bool fbd_get_credentials(fbd_credential_cache *cache, fbd_s3_endpoint *endpoint, fbd_credentials *credentials,
                         fbd_problem *problem) {
    if (endpoint->aws.source == FBD_CREDENTIALS_STATIC) {
        *credentials = endpoint->aws.static_credentials;
        return true;
    }
    pthread_mutex_lock(&cache->mutex);
    bool must_wait = !has_valid_credentials(cache) || cache->is_stale;
    pthread_mutex_unlock(&cache->mutex);
    /* While one thread refreshes valid credentials, the others keep using them. */
    bool may_refresh = (must_wait ? pthread_mutex_lock : pthread_mutex_trylock)(&cache->refresh_mutex) == 0;
    pthread_mutex_lock(&cache->mutex);
    if (may_refresh && is_refresh_due(cache)) refresh_credentials(cache, endpoint);
    /* Credentials that expired since the last successful refresh are left for the bucket to reject. */
    bool ok = has_valid_credentials(cache) || (*cache->credentials.key_id && !cache->last_failure.kind);
    if (ok)
        *credentials = cache->credentials;
    else
        *problem = cache->last_failure;
    pthread_mutex_unlock(&cache->mutex);
    if (may_refresh) pthread_mutex_unlock(&cache->refresh_mutex);
    return ok;
}

void fbd_invalidate_credentials(fbd_credential_cache *cache, const fbd_credentials *rejected) {
    pthread_mutex_lock(&cache->mutex);
    cache->is_stale |= strcmp(cache->credentials.session_token, rejected->session_token) == 0;
    pthread_mutex_unlock(&cache->mutex);
}
