#include "common/problem.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void fbd_problem_set(fbd_problem *problem, fbd_problem_kind kind, const char *code, const char *field,
                     const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->detail, sizeof problem->detail, format, arguments);
    va_end(arguments);
    problem->kind = kind;
    problem->details[0] = '\0';
    snprintf(problem->code, sizeof problem->code, "%s", code);
    snprintf(problem->field, sizeof problem->field, "%s", field);
    /* These may quote arbitrary client bytes, and may have been truncated inside a character. */
    fb_utf8_make_printable(problem->detail);
    fb_utf8_make_printable(problem->field);
}

static fbd_problem_kind get_problem_kind(fb_code code) {
    switch (code) {
    case FB_UNREADABLE: return FBD_MALFORMED;
    case FB_TOO_LARGE: return FBD_TOO_LARGE;
    case FB_INTERNAL: return FBD_INTERNAL;
    default: return FBD_UNPROCESSABLE;
    }
}

void fbd_problem_from_error(fbd_problem *problem, const fb_error *err) {
    if (err->code == FB_NO_MEMORY) {
        (void)fbd_fail_memory(problem);
        return;
    }
    fbd_problem_set(problem, get_problem_kind(err->code), fb_code_name(err->code), err->field, "%.*s",
                    (int)strcspn(err->message, "\n"), err->message);
    snprintf(problem->details, sizeof problem->details, "%s", err->details);
}

json_t *fbd_problem_to_diagnostic(const fbd_problem *problem) {
    if (!problem->details[0]) return NULL;
    fb_error error = {.code = FB_INVALID}; /* The details have the diagnostic's own code. */
    snprintf(error.field, sizeof error.field, "%s", problem->field);
    snprintf(error.message, sizeof error.message, "%s", problem->detail);
    snprintf(error.details, sizeof error.details, "%s", problem->details);
    char *json = NULL;
    json_t *diagnostic = fb_error_describe(&error, &json, NULL) == FB_OK ? json_loads(json, 0, NULL) : NULL;
    fb_free(json);
    return diagnostic;
}

void fbd_problem_from_errno(fbd_problem *problem, const char *action) {
    bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    if (errno == ENOMEM)
        (void)fbd_fail_memory(problem);
    else
        fbd_problem_set(problem, full ? FBD_DISK_FULL : FBD_INTERNAL, full ? "disk_full" : "internal", "",
                        "could not %s: %s", action, strerror(errno));
}
