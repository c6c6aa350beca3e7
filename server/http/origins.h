/* Rejects cross-origin browser requests, except from the origins of --allow-origin. */
#ifndef FBD_HTTP_ORIGINS_H
#define FBD_HTTP_ORIGINS_H

#include "http/request/request.h"

/* Validates the values of --allow-origin and --allow-host. */
bool fbd_origins_check_config(const fbd_config *config, fbd_problem *problem);

/* Rejects an unknown Host header, which prevents DNS rebinding. */
bool fbd_check_host(fbd_request *request);
/* Rejects cross-origin requests, and sets request->reply.allowed_origin. If is_public, only requests with an Origin
 * header are checked. */
bool fbd_check_origin(fbd_request *request, bool is_public);

fbd_step_fn fbd_reply_preflight;
/* Requires that a reply is set. */
bool fbd_reply_add_cors_headers(fbd_request *request);

#endif
