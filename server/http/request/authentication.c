#include "http/request/authentication.h"

#include <string.h>

/* Returns NULL if the request has no bearer token. */
static const char *get_bearer_token(const fbd_request *request) {
    static const char scheme[] = "Bearer ";
    const char *header = request->headers.authorization;
    return header && strncasecmp(header, scheme, strlen(scheme)) == 0 ? header + strlen(scheme) : NULL;
}

fbd_access_level fbd_get_access_level(const fbd_request *request) {
    if (!request->service->tokens) return FBD_ACCESS_WRITE;
    const char *token = get_bearer_token(request);
    if (!token) return FBD_ACCESS_PUBLIC;
    token += strspn(token, " \t");
    size_t length = strlen(token);
    while (length > 0 && strchr(" \t", token[length - 1])) length--;
    return fbd_tokens_get_access_level(request->service->tokens, token, length);
}

bool fbd_check_token(fbd_request *request, fbd_access_level required_level) {
    if (required_level == FBD_ACCESS_PUBLIC ||
        (required_level == FBD_ACCESS_READ && !fbd_reads_need_token(request->service)))
        return true;
    if (!get_bearer_token(request))
        return fbd_fail(&request->problem, FBD_UNAUTHENTICATED, "no_token", "",
                        "this route requires a token; send the header \"Authorization: Bearer TOKEN\"");
    fbd_access_level level = fbd_get_access_level(request);
    if (level == FBD_ACCESS_PUBLIC)
        return fbd_fail(&request->problem, FBD_UNAUTHENTICATED, "bad_token", "", "the token is not known");
    return level >= required_level || fbd_fail(&request->problem, FBD_FORBIDDEN, "read_only", "",
                                               "the token may only read; this route requires a write token");
}
