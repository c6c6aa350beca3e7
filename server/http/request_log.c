#include "http/request_log.h"

#include "common/clock.h"
#include "http/request/counters.h"
#include "http/routes/table.h"

#include <string.h>

enum { STATUS_CLIENT_CLOSED = 499 /* As nginx logs it. */ };

static const char *get_cache_result(const fbd_request *request) {
    const char *header =
        request->reply.response ? MHD_get_response_header(request->reply.response, "Cache-Status") : NULL;
    return !header ? NULL : strstr(header, "hit") ? "hit" : strstr(header, "collapsed") ? "collapsed" : "miss";
}

/* Logs no query and no header. Of a client error it logs only the code, because the detail may quote them. */
void fbd_log_request(const fbd_request *request, const fbd_request_record *record, bool delivered) {
    const char *error = atomic_load(&record->client->error);
    if (!error && !delivered) error = "client_gone";
    unsigned status = request->reply.status && !(error && request->reply.status == 503) ? request->reply.status
                                                                                        : STATUS_CLIENT_CLOSED;
    double seconds = fbd_get_monotonic_time() - record->started_at;
    fbd_count_request(fbd_route_get_index(request->route), request->route, status, seconds);

    bool has_body = status != STATUS_CLIENT_CLOSED && status != 304 && strcmp(record->method, "HEAD") != 0;
    fbd_log_line line;
    fbd_log_begin(&line, "request");
    fbd_log_add_text(&line, "method", record->method);
    fbd_log_add_text(&line, "path", record->path);
    fbd_log_add_count(&line, "status", status);
    fbd_log_add_count(&line, "bytes", has_body ? request->reply.size : 0);
    if (record->received) fbd_log_add_count(&line, "received", record->received);
    fbd_log_add_seconds(&line, "seconds", seconds);
    fbd_log_add_text(&line, "client", record->client->address);
    if (strcmp(record->method, "POST") == 0) fbd_log_add_text(&line, "key", request->hash);
    fbd_log_add_text(&line, "cache", get_cache_result(request));
    fbd_log_add_text(&line, "error", error ? error : status >= 400 ? request->problem.code : NULL);
    if (status == 500 || status == 507) fbd_log_add_text(&line, "detail", request->problem.detail);
    fbd_log_end(&line);
}
