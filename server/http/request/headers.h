/* The headers that access control and message framing need, read in one pass. */
#ifndef FBD_HTTP_REQUEST_HEADERS_H
#define FBD_HTTP_REQUEST_HEADERS_H

#include "common/problem.h"

#include <microhttpd.h>

/* Each is NULL if absent, and is valid for the request's lifetime. */
typedef struct fbd_headers {
    const char *host, *authorization, *content_length, *transfer_encoding, *expect;
    const char *origin, *referer, *fetch_site, *fetch_user, *preflight_method;
    char authority[264]; /* The DNS name and port of a target in absolute form. */
} fbd_headers;

/* Fails if a reverse proxy could have parsed the headers differently. The connection must then be closed. */
bool fbd_headers_read(struct MHD_Connection *connection, fbd_headers *headers, fbd_problem *problem);

/* The path of a request's target, which may be in absolute form: http://HOST/PATH. */
const char *fbd_get_target_path(const char *target);
/* The host of an absolute-form target overrides the Host header (RFC 9112, section 3.2.2). */
bool fbd_headers_apply_target_host(fbd_headers *headers, const char *target, fbd_problem *problem);

#endif
