#include "http.h"

#include "io/log.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAX_ATTEMPTS = 8,
    MAX_RETRY_DELAY_S = 120,
    CONNECT_TIMEOUT_S = 20,
    IDLE_TIMEOUT_S = 660 /* The service waits up to 600. */
};
enum { INITIAL_RETRY_DELAY_MS = 50, SLEEP_INTERVAL_MS = 50, MAX_REPLY_BYTES = 0x7fffffff };

/* clang-format off */
#define CURL_FUNCTIONS(X) X(global_init) X(global_cleanup) X(easy_init) X(easy_setopt) X(easy_perform) \
    X(easy_getinfo) X(easy_cleanup) X(easy_strerror) X(slist_append) X(slist_free_all)
/* clang-format on */

struct fb_http {
#define DECLARE(name) __typeof__(curl_##name) *(name);
    CURL_FUNCTIONS(DECLARE)
    char *url;
    struct curl_slist *headers;
};

typedef struct transfer {
    const fb_http_request *request;
    FILE *body;
    size_t received;
} transfer;

/* The library is never unloaded, because its dependencies register exit handlers. */
static bool load_curl(fb_http *http) {
    void *library = dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
    bool ok = library != NULL;
#define FIND(name) ok = ok && (*(void **)&http->name = dlsym(library, "curl_" #name)) != NULL;
    CURL_FUNCTIONS(FIND)
    return ok && http->global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

/* Trims white space around the token, which secret files often contain. */
static fb_code add_token(fb_http *http, const char *token, fb_error *err) {
    token += strspn(token, " \t\r\n");
    size_t length = 0;
    while (token[length] > ' ' && token[length] < 0x7f) length++;
    if (token[length + strspn(token + length, " \t\r\n")])
        return fb_cli_fail(err, FB_INVALID, "FONTBAKE_TOKEN must be one word of printable ASCII");
    char *header = NULL;
    if (length == 0) return FB_OK;
    if (asprintf(&header, "Authorization: Bearer %.*s", (int)length, token) < 0) return fb_cli_fail_memory(err);
    http->headers = http->slist_append(NULL, header);
    free(header);
    return http->headers ? FB_OK : fb_cli_fail_memory(err);
}

fb_code fb_http_open(const char *url, const char *token, fb_http **out, fb_error *err) {
    if ((strncasecmp(url, "http://", 7) != 0 && strncasecmp(url, "https://", 8) != 0) || strpbrk(url, "?#@ "))
        return fb_cli_fail(err, FB_INVALID,
                           "--server takes a URL such as http://localhost:8080, with no query and no password; put a "
                           "token in FONTBAKE_TOKEN");
    fb_http *http = calloc(1, sizeof *http);
    if (!http) return fb_cli_fail_memory(err);
    if (!load_curl(http)) {
        const char *cause = dlerror();
        free(http);
        return fb_cli_fail(err, FB_INTERNAL, "--server needs libcurl: %s", cause ? cause : "it cannot start");
    }
    size_t length = strlen(url);
    while (url[length - 1] == '/') length--;
    http->url = strndup(url, length);
    fb_code code = http->url ? add_token(http, token ? token : "", err) : fb_cli_fail_memory(err);
    if (code == FB_OK)
        *out = http;
    else
        fb_http_close(http);
    return code;
}

void fb_http_close(fb_http *http) {
    http->slist_free_all(http->headers);
    http->global_cleanup();
    free(http->url);
    free(http);
}

static bool should_continue(const fb_http_request *request) {
    return !request->progress || request->progress(request->progress_user, "service", request->done);
}

static size_t receive_body(char *data, size_t size, size_t count, void *user) {
    transfer *self = user;
    self->received += count;
    return self->received > MAX_REPLY_BYTES ? 0 : fwrite(data, size, count, self->body);
}

static int on_transfer_progress(void *user, curl_off_t to_get, curl_off_t got, curl_off_t to_send, curl_off_t sent) {
    return !should_continue(((transfer *)user)->request);
}

static void configure_transfer(const fb_http *http, CURL *curl, const char *url, transfer *self) {
    const fb_http_request *request = self->request;
    http->easy_setopt(curl, CURLOPT_URL, url);
    http->easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    http->easy_setopt(curl, CURLOPT_HTTPHEADER, http->headers);
    http->easy_setopt(curl, CURLOPT_USERAGENT, "fontbake/" FB_VERSION);
    http->easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    http->easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    http->easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    http->easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)IDLE_TIMEOUT_S);
    http->easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive_body);
    http->easy_setopt(curl, CURLOPT_WRITEDATA, self);
    http->easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    http->easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_transfer_progress);
    http->easy_setopt(curl, CURLOPT_XFERINFODATA, self);
    if (!request->body) return;
    http->easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    http->easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->size);
}

static CURLcode send_once(const fb_http *http, const char *url, const fb_http_request *request, fb_http_reply *reply,
                          curl_off_t *retry_after_s) {
    transfer self = {.request = request, .body = open_memstream(&reply->body, &reply->size)};
    CURL *curl = http->easy_init();
    CURLcode result = CURLE_OUT_OF_MEMORY;
    if (curl && self.body) {
        configure_transfer(http, curl, url, &self);
        result = http->easy_perform(curl);
        http->easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply->status);
        http->easy_getinfo(curl, CURLINFO_RETRY_AFTER, retry_after_s);
    }
    http->easy_cleanup(curl);
    return self.body && fclose(self.body) != 0 ? CURLE_OUT_OF_MEMORY : result;
}

/* A proxy returns 502 or 504 for a broken upstream connection. */
static bool may_retry(CURLcode result, long status) {
    if (result == CURLE_OK) return status == 429 || (status >= 502 && status <= 504);
    return result == CURLE_COULDNT_CONNECT || result == CURLE_OPERATION_TIMEDOUT || result == CURLE_GOT_NOTHING ||
           result == CURLE_SEND_ERROR || result == CURLE_RECV_ERROR || result == CURLE_PARTIAL_FILE ||
           result == CURLE_HTTP2 || result == CURLE_HTTP2_STREAM;
}

static bool sleep_unless_cancelled(const fb_http_request *request, long ms) {
    for (; ms > 0 && should_continue(request); ms -= SLEEP_INTERVAL_MS)
        nanosleep(&(struct timespec){0, SLEEP_INTERVAL_MS * 1000000L}, NULL);
    return ms <= 0;
}

fb_code fb_http_send(fb_http *http, const fb_http_request *request, fb_http_reply *reply, fb_error *err) {
    char *url = NULL;
    if (asprintf(&url, "%s%s", http->url, request->path) < 0) return fb_cli_fail_memory(err);
    CURLcode result = CURLE_OK;
    fb_http_reply last = {0};
    for (int attempt = 1; result != CURLE_ABORTED_BY_CALLBACK; attempt++) {
        curl_off_t after_s = 0;
        free(last.body);
        last = (fb_http_reply){0};
        result = send_once(http, url, request, &last, &after_s);
        if (attempt == MAX_ATTEMPTS || after_s > MAX_RETRY_DELAY_S || !may_retry(result, last.status)) break;
        if (!sleep_unless_cancelled(request,
                                    after_s > 0 ? (long)after_s * 1000 : (long)INITIAL_RETRY_DELAY_MS << attempt))
            result = CURLE_ABORTED_BY_CALLBACK;
    }
    free(url);
    if (result == CURLE_OK) {
        *reply = last;
        return FB_OK;
    }
    free(last.body);
    return fb_cli_fail(err, result == CURLE_ABORTED_BY_CALLBACK ? FB_CANCELLED : FB_INTERNAL, "no response from %s: %s",
                       http->url, http->easy_strerror(result));
}

fb_code fb_http_send_for_json(fb_http *http, const fb_http_request *request, long *status, json_t **json,
                              fb_error *err) {
    fb_http_reply reply = {0};
    fb_code code = fb_http_send(http, request, &reply, err);
    *status = reply.status;
    *json = code == FB_OK ? json_loadb(reply.body, reply.size, 0, NULL) : NULL;
    free(reply.body);
    return code;
}
