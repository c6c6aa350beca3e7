/* Replies to ?archive=. Concurrent requests share one build, which runs on the archive pool and is cached in memory.
 * Waiting requests occupy no thread, and the build is aborted when all their clients have disconnected. */
#ifndef FBD_HTTP_ROUTES_ARCHIVE_REPLY_H
#define FBD_HTTP_ROUTES_ARCHIVE_REPLY_H

#include "http/request/request.h"

/* Whether the request is for an archive of request->hash that must be built first. Reads the store. */
bool fbd_archive_is_pending(fbd_request *request);
/* Ends a step whose archive is pending. The request continues with next, on the read pool, when the build ends. */
bool fbd_wait_for_archive(fbd_request *request, fbd_step_fn *next);
/* The archive must not be pending. Fails with the problem of reading the atlas, if there was one. */
bool fbd_reply_archive(fbd_request *request, unsigned status);

#endif
