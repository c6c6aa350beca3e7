/* Logs and counts completed requests. */
#ifndef FBD_HTTP_REQUEST_LOG_H
#define FBD_HTTP_REQUEST_LOG_H

#include "http/request/request.h"

/* What the dispatcher records when a request arrives. */
typedef struct fbd_request_record {
    fbd_client *client;
    char method[16], path[256]; /* Truncated if too long. */
    double started_at;
    uint64_t received; /* Body bytes, including discarded ones. */
} fbd_request_record;

/* Call it once, when the request ends. delivered is whether its whole reply was sent. */
void fbd_log_request(const fbd_request *request, const fbd_request_record *record, bool delivered);

#endif
