#include "http/request/problem_details.h"
#include "http/request/request.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define JSON_TYPE "application/json"

bool fbd_reply_add_header(fbd_request *request, const char *name, const char *value) {
    return MHD_add_response_header(request->reply.response, name, value) == MHD_YES ||
           fbd_fail_memory(&request->problem);
}

bool fbd_reply_add_location(fbd_request *request, const char *collection, const char *hash) {
    char location[128];
    snprintf(location, sizeof location, "/v1/%s/%s", collection, hash);
    return fbd_reply_add_header(request, "Location", location);
}

static bool set_reply_metadata(fbd_request *request, unsigned status, const char *media_type, const void *data,
                               size_t size) {
    request->reply.status = status;
    request->reply.data = data;
    request->reply.size = size;
    if (!request->reply.response) return fbd_fail_memory(&request->problem);
    return !media_type || (fbd_reply_add_header(request, "Content-Type", media_type) &&
                           fbd_reply_add_header(request, "X-Content-Type-Options", "nosniff"));
}

/* release, unless NULL, is called with owner once data is no longer needed. */
static bool reply_buffer(fbd_request *request, unsigned status, const char *media_type, const void *data, size_t size,
                         void (*release)(void *), void *owner) {
    request->reply.response =
        MHD_create_response_from_buffer_with_free_callback_cls(size, (void *)data, release, owner);
    if (request->reply.response || !release) return set_reply_metadata(request, status, media_type, data, size);
    release(owner);
    return fbd_fail_memory(&request->problem);
}

/* text is NULL if memory ran out. */
bool fbd_reply_text(fbd_request *request, unsigned status, const char *media_type, char *text) {
    if (!text) return fbd_fail_memory(&request->problem);
    return reply_buffer(request, status, media_type, text, strlen(text), free, text);
}

static char *serialize_json(json_t *json) {
    char *text = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(6)), *line = NULL;
    if (text && asprintf(&line, "%s\n", text) < 0) line = NULL;
    free(text);
    json_decref(json);
    return line;
}

bool fbd_reply_static(fbd_request *request, unsigned status, const char *media_type, const void *data, size_t size) {
    return reply_buffer(request, status, media_type, data, size, NULL, NULL);
}

bool fbd_reply_no_content(fbd_request *request) { return fbd_reply_static(request, 204, NULL, "", 0); }

bool fbd_reply_json(fbd_request *request, unsigned status, json_t *json) {
    return fbd_reply_text(request, status, JSON_TYPE, serialize_json(json));
}

bool fbd_reply_json_text(fbd_request *request, unsigned status, const char *json) {
    return fbd_reply_text(request, status, JSON_TYPE, strdup(json));
}

/* A response that uses sendfile. It owns a duplicate of the descriptor. Returns NULL on failure. */
static struct MHD_Response *create_file_response(const fbd_spool *bytes) {
    int fd = fcntl(bytes->fd, F_DUPFD_CLOEXEC, 0);
    struct MHD_Response *response = fd < 0 ? NULL : MHD_create_response_from_fd64(bytes->size, fd);
    if (fd >= 0 && !response) close(fd);
    return response;
}

bool fbd_reply_entry(fbd_request *request, unsigned status, fbd_entry *entry) {
    request->reply.on_disk = fbd_spool_is_on_disk(&entry->bytes);
    if (entry->bytes.in_file && (request->reply.response = create_file_response(&entry->bytes))) {
        request->reply.sent_entry = entry;
        return set_reply_metadata(request, status, entry->media_type, entry->bytes.data, entry->bytes.size);
    }
    return reply_buffer(request, status, entry->media_type, entry->bytes.data, entry->bytes.size, fbd_entry_release,
                        entry);
}

bool fbd_reply_spool(fbd_request *request, unsigned status, const char *media_type, fbd_spool *spool) {
    if (!fbd_spool_finish(spool, &request->problem)) return false;
    fbd_entry *entry = fbd_entry_create("", "");
    if (!entry) return fbd_fail_memory(&request->problem);
    entry->bytes = fbd_spool_take(spool);
    request->reply.on_disk = fbd_spool_is_on_disk(&entry->bytes);
    return reply_buffer(request, status, media_type, entry->bytes.data, entry->bytes.size, fbd_entry_release, entry);
}

/* RFC 6750. */
static const char *get_auth_challenge(const fbd_problem *problem) {
    return strcmp(problem->code, "bad_token") == 0 ? "Bearer realm=\"fontbake\", error=\"invalid_token\""
                                                   : "Bearer realm=\"fontbake\"";
}

bool fbd_reply_problem(fbd_request *request) {
    if (request->reply.response) MHD_destroy_response(request->reply.response);
    request->reply.response = NULL;
    unsigned status = fbd_problem_get_http_status(&request->problem);
    return fbd_reply_text(request, status, "application/problem+json",
                          serialize_json(fbd_problem_to_json(&request->problem))) &&
           (status != 401 ||
            fbd_reply_add_header(request, "WWW-Authenticate", get_auth_challenge(&request->problem))) &&
           (status != 405 || fbd_reply_add_header(request, "Allow", request->reply.allow)) &&
           ((status != 429 && status != 503) || fbd_reply_add_header(request, "Retry-After", "1"));
}
