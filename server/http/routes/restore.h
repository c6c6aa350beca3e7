/* Restores an atlas that is evicted, corrupt or stored only on other nodes. */
#ifndef FBD_HTTP_ROUTES_RESTORE_H
#define FBD_HTTP_ROUTES_RESTORE_H

#include "http/request/request.h"

/* Ends a step that failed to read the atlas request->hash. If the atlas is evicted or corrupt, or may be in the bucket,
 * it is fetched or baked again, and the request continues with read_step. For any other problem, returns false. */
bool fbd_restore_atlas(fbd_request *request, fbd_step_fn *read_step);

#endif
