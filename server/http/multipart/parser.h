/* A streaming parser of multipart/form-data (RFC 7578 and RFC 2046). Its memory is bounded, its time is linear, and its
 * output does not depend on how the body is split into chunks. */
#ifndef FBD_HTTP_MULTIPART_PARSER_H
#define FBD_HTTP_MULTIPART_PARSER_H

#include "common/problem.h"

/* RFC 2046 limits a boundary to 70 bytes, but some clients exceed that. The header limit applies to each part. */
enum { FBD_MAX_BOUNDARY_BYTES = 1024, FBD_MAX_PART_HEADER_BYTES = 64 << 10 };

/* Each string is empty if it was not sent, and is valid only during the callback. */
typedef struct fbd_part_headers {
    const char *name, *file_name, *charset;
} fbd_part_headers;

/* Each file of a nested multipart/mixed is reported as a part with the enclosing part's name. Content is already
 * decoded from its transfer encoding. A callback that returns false must have set the problem. */
typedef struct fbd_multipart_sink {
    bool (*begin)(void *user, const fbd_part_headers *headers);
    bool (*add)(void *user, const char *data, size_t size);
    bool (*end)(void *user);
    void *user;
} fbd_multipart_sink;

typedef struct fbd_multipart fbd_multipart;

/* All functions report errors to problem. After a failure, only fbd_multipart_destroy may be called. */
fbd_multipart *fbd_multipart_create(const char *content_type, fbd_multipart_sink sink, fbd_problem *problem);
bool fbd_multipart_append(fbd_multipart *parser, const char *data, size_t size);
bool fbd_multipart_end(fbd_multipart *parser);
void fbd_multipart_destroy(fbd_multipart *parser);

#endif
