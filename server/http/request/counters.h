/* Counters of completed requests, for /metrics. Both functions are thread-safe. */
#ifndef FBD_HTTP_REQUEST_COUNTERS_H
#define FBD_HTTP_REQUEST_COUNTERS_H

#include "http/request/request.h"

enum { FBD_MAX_ROUTES = 48 };

/* route_index is the index in the route table, or FBD_MAX_ROUTES for an unmatched request. */
void fbd_count_request(size_t route_index, const fbd_route *route, unsigned status, double seconds);

/* In Prometheus's text format. */
void fbd_print_request_counters(FILE *out);

#endif
