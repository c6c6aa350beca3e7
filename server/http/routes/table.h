/* The table of routes. */
#ifndef FBD_HTTP_ROUTES_TABLE_H
#define FBD_HTTP_ROUTES_TABLE_H

#include "http/request/request.h"

/* Sets the request's route, hash and file. Fails with FBD_NOT_FOUND or FBD_METHOD_NOT_ALLOWED. */
bool fbd_route_request(fbd_request *request, const char *method, const char *path);

/* Whether the route is a health check, for which a load balancer may send any Host. */
bool fbd_route_is_probe(const fbd_route *route);

/* The route's index in the table, or FBD_MAX_ROUTES for NULL and for a route that is not in it. */
size_t fbd_route_get_index(const fbd_route *route);

#endif
