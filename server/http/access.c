#include "http/access.h"

#include "http/origins.h"
#include "http/request/authentication.h"
#include "http/routes/table.h"

#include <string.h>

static const fbd_route preflight = {"OPTIONS", "*", fbd_reply_preflight, FBD_ACCESS_PUBLIC, FBD_QUERY_ANY, {0}};

bool fbd_access_init(fbd_service *service, fbd_problem *problem) {
    const fbd_config *config = service->config;
    if (config->tokens && config->no_auth)
        return fbd_fail(problem, FBD_MALFORMED, "invalid", "",
                        "--tokens and --no-auth contradict each other; give one");
    if (config->public_read && !config->tokens)
        return fbd_fail(problem, FBD_MALFORMED, "invalid", "",
                        "--public-read needs --tokens; without them anyone may also write");
    return fbd_origins_check_config(config, problem) &&
           (!config->tokens || fbd_tokens_open(config->tokens, &service->tokens, problem));
}

bool fbd_authorize_request(fbd_request *request, const char *method, const char *path) {
    if (request->headers.origin && request->headers.preflight_method && strcmp(method, preflight.method) == 0)
        request->route = &preflight;
    /* An access error below replaces a 404 or 405, so that unauthorised clients cannot discover routes. */
    bool has_route = request->route || fbd_route_request(request, method, path);
    fbd_access_level required_level = has_route ? request->route->level : FBD_ACCESS_READ;
    if (!fbd_check_origin(request, required_level == FBD_ACCESS_PUBLIC)) return false;
    if (request->service->tokens) return fbd_check_token(request, required_level) && has_route;
    return (has_route && fbd_route_is_probe(request->route)) || (fbd_check_host(request) && has_route);
}
