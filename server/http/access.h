/* Access control, from a request's headers alone. */
#ifndef FBD_HTTP_ACCESS_H
#define FBD_HTTP_ACCESS_H

#include "http/request/request.h"

/* Validates the access flags and opens service->tokens, which the caller closes. */
bool fbd_access_init(fbd_service *service, fbd_problem *problem);

/* Finds the request's route. Fails if there is none, or if the client may not use it. */
bool fbd_authorize_request(fbd_request *request, const char *method, const char *path);

#endif
