#include "http/request/problem_details.h"

#include <microhttpd.h>

unsigned fbd_problem_get_http_status(const fbd_problem *problem) {
    switch (problem->kind) {
    case FBD_NO_PROBLEM: return 0;
    case FBD_MALFORMED: return 400;
    case FBD_UNAUTHENTICATED: return 401;
    case FBD_FORBIDDEN: return 403;
    case FBD_NOT_FOUND: return 404;
    case FBD_METHOD_NOT_ALLOWED: return 405;
    case FBD_CONFLICT: return 409;
    case FBD_GONE: return 410;
    case FBD_PRECONDITION_FAILED: return 412;
    case FBD_TOO_LARGE: return 413;
    case FBD_UNPROCESSABLE: return 422;
    case FBD_BUSY: return 429;
    case FBD_UNAVAILABLE: return 503;
    case FBD_DISK_FULL: return 507;
    case FBD_INTERNAL: break;
    }
    return 500;
}

json_t *fbd_problem_to_json(const fbd_problem *problem) {
    unsigned status = fbd_problem_get_http_status(problem);
    json_t *diagnostic = fbd_problem_to_diagnostic(problem);
    const char *message = json_string_value(json_object_get(diagnostic, "message"));
    return json_pack("{s:i,s:s,s:s,s:s,s:s,s:o*}", "status", (int)status, "title", MHD_get_reason_phrase_for(status),
                     "detail", message ? message : problem->detail, "code", problem->code, "field", problem->field,
                     "diagnostic", diagnostic);
}
