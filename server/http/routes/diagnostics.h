/* The per-request diagnostics in a reply to POST /v1/atlases: the text files' warnings, and the source locations of
 * missing characters and diagnostic items. They are not stored with the atlas, which requests with other files share.
 */
#ifndef FBD_HTTP_ROUTES_DIAGNOSTICS_H
#define FBD_HTTP_ROUTES_DIAGNOSTICS_H

#include "http/request/request.h"

/* Replies with manifest, which it borrows, and the diagnostics as additional members. If the request has text parts,
 * blocks while a worker process finds the locations. */
bool fbd_reply_manifest_with_diagnostics(fbd_request *request, unsigned status, const fbd_entry *manifest);
/* The same for request->problem. Takes ownership of missing, an array of code points. */
bool fbd_reply_problem_with_diagnostics(fbd_request *request, json_t *missing);

/* Adds "text_warnings" to the object if there are any, and returns it. */
json_t *fbd_add_text_warnings(fbd_request *request, json_t *object);

/* For a reply that is not JSON: adds a header with the first warnings. */
bool fbd_reply_add_text_warnings_header(fbd_request *request);

#endif
