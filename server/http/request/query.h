/* Parses the query string. */
#ifndef FBD_HTTP_REQUEST_QUERY_H
#define FBD_HTTP_REQUEST_QUERY_H

#include "common/problem.h"

#include <microhttpd.h>

/* The arguments that a route accepts. Any other is rejected, unless the route has FBD_QUERY_ANY. */
enum {
    FBD_QUERY_WAIT = 1 << 0,
    FBD_QUERY_ARCHIVE = 1 << 1,
    FBD_QUERY_LIMIT = 1 << 2,
    FBD_QUERY_CURSOR = 1 << 3,
    FBD_QUERY_TEXT = 1 << 4,
    FBD_QUERY_SIZE = 1 << 5,
    FBD_QUERY_WIDTH = 1 << 6,
    FBD_QUERY_STRING = 1 << 7,
    FBD_QUERY_NAME_CURSOR = 1 << 8,
    FBD_QUERY_FORCE = 1 << 9,
    FBD_QUERY_SEARCH = 1 << 10,
    FBD_QUERY_STATE = 1 << 11,
    FBD_QUERY_BRIEF = 1 << 12,
    FBD_QUERY_FILE_NAME = 1 << 13,
    FBD_QUERY_KIND = 1 << 14,
    FBD_QUERY_NAMES = 1 << 15,
    FBD_QUERY_FONT = 1 << 16,
    FBD_QUERY_ANY = 1 << 17 /* For files, because loaders add their own arguments to the URL. */
};

enum { FBD_MAX_WAIT_SECONDS = 600 };

typedef struct fbd_query {
    unsigned given; /* Bit set of the arguments that are present. */
    double wait;    /* Seconds. */
    const struct fbd_archive_format *archive;
    uint64_t limit, cursor;
    const char *text;   /* ?text, ?string, ?names, ?font or a name list's ?cursor. Valid for the request's lifetime. */
    double size, width; /* Pixels; 0 if not given. */
    bool force;
    fb_input_kind kind;

    const char *search, *file_name; /* NULL if not given. Valid for the request's lifetime. */
    unsigned states;                /* Bit set of the job states in ?state. */
    bool brief;
} fbd_query;

bool fbd_query_read(struct MHD_Connection *connection, unsigned allowed, fbd_query *query, fbd_problem *problem);

#endif
