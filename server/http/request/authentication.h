/* Checks a request's bearer token. */
#ifndef FBD_HTTP_REQUEST_AUTHENTICATION_H
#define FBD_HTTP_REQUEST_AUTHENTICATION_H

#include "http/request/request.h"

/* FBD_ACCESS_PUBLIC if the token is missing or unknown, and FBD_ACCESS_WRITE if the service runs without --tokens. */
fbd_access_level fbd_get_access_level(const fbd_request *request);

/* Fails unless the token grants required_level. */
bool fbd_check_token(fbd_request *request, fbd_access_level required_level);

#endif
