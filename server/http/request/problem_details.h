/* Converts a problem to an HTTP status and body. */
#ifndef FBD_HTTP_REQUEST_PROBLEM_DETAILS_H
#define FBD_HTTP_REQUEST_PROBLEM_DETAILS_H

#include "common/problem.h"

unsigned fbd_problem_get_http_status(const fbd_problem *problem);

/* An RFC 9457 problem details object. NULL if out of memory. */
json_t *fbd_problem_to_json(const fbd_problem *problem);

#endif
