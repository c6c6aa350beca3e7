/* The backend of `fontbake build --server`. Only this directory of cli/ uses the network. */
#ifndef FB_CLI_REMOTE_SERVICE_H
#define FB_CLI_REMOTE_SERVICE_H

#include "build/backend.h"

/* Reads the token from FONTBAKE_TOKEN. Prints a warning if the service's engine fingerprint differs from this
 * program's. */
fb_code fb_open_remote_backend(const char *url, fb_build_backend *backend, fb_error *err);

#endif
