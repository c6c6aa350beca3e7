/* The daemon's errors. A function that can fail returns false (or NULL) and sets a problem, which is sent to the
 * client. */
#ifndef FBD_COMMON_PROBLEM_H
#define FBD_COMMON_PROBLEM_H

#include "common/log.h"
#include "fontbake_internal.h"

#include <jansson.h>

/* The stored size of an upload's file name; short enough to fit in a detail together with the cause. */
enum { FBD_FILE_NAME_SIZE = 160 };

/* The error categories. http/request/problem_details.c maps each to an HTTP status. */
typedef enum fbd_problem_kind {
    FBD_NO_PROBLEM,
    FBD_MALFORMED,       /* A request or a setting cannot be parsed. */
    FBD_UNAUTHENTICATED, /* The token is missing or unknown. */
    FBD_FORBIDDEN,
    FBD_NOT_FOUND,
    FBD_METHOD_NOT_ALLOWED,
    FBD_CONFLICT,            /* The state of a job or a name forbids the change. */
    FBD_GONE,                /* An atlas is known, but its files are evicted or corrupt. */
    FBD_PRECONDITION_FAILED, /* If-Match is not met. */
    FBD_TOO_LARGE,
    FBD_UNPROCESSABLE, /* The same request would fail again. */
    FBD_BUSY,          /* A concurrency limit is reached. */
    FBD_UNAVAILABLE,   /* A temporary failure that the request did not cause. */
    FBD_DISK_FULL,
    FBD_INTERNAL /* Must be last. */
} fbd_problem_kind;

typedef struct fbd_problem {
    fbd_problem_kind kind;
    char code[32];                                /* A stable identifier for programs. */
    char field[128];                              /* A JSON pointer into the parameters, or empty. */
    char detail[512];                             /* One line. */
    char details[sizeof((fb_error *)0)->details]; /* An fb_error's, or empty. */
} fbd_problem;

void fbd_problem_set(fbd_problem *problem, fbd_problem_kind kind, const char *code, const char *field,
                     const char *format, ...) __attribute__((format(printf, 5, 6)));
void fbd_problem_from_error(fbd_problem *problem, const fb_error *err);
/* The problem as a record of docs/reference/diagnostics.md. NULL if it has no data beyond its message, or memory runs
 * out. */
json_t *fbd_problem_to_diagnostic(const fbd_problem *problem);
/* From errno. action completes "could not ...". */
void fbd_problem_from_errno(fbd_problem *problem, const char *action);

/* The same functions as expressions whose value is false. They are macros so that static analysers see that value. */
#define fbd_fail(...) (fbd_problem_set(__VA_ARGS__), false)
#define fbd_fail_error(problem, err) (fbd_problem_from_error((problem), (err)), false)
#define fbd_fail_errno(problem, action) (fbd_problem_from_errno((problem), (action)), false)
#define fbd_fail_memory(problem) fbd_fail((problem), FBD_UNAVAILABLE, "no_memory", "", "the service is out of memory")
#define fbd_fail_stopping(problem)                                                                                     \
    fbd_fail((problem), FBD_UNAVAILABLE, "stopping", "", "the service is stopping; try again")

#endif
