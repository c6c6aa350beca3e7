/* If-Match for every route, checked by the dispatcher. */
#ifndef FBD_HTTP_REQUEST_PRECONDITIONS_H
#define FBD_HTTP_REQUEST_PRECONDITIONS_H

#include "http/request/request.h"

/* Call it before a request that modifies a resource starts. */
bool fbd_check_change_precondition(fbd_request *request);
/* Call it after each step. Compares If-Match with the ETag of a successful GET reply. */
bool fbd_check_reply_precondition(fbd_request *request);

#endif
