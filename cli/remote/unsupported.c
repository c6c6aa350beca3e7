/* Replaces the other files of this directory where libcurl is unavailable, as in the npm package. */
#include "io/log.h"
#include "service.h"

fb_code fb_open_remote_backend(const char *url, fb_build_backend *backend, fb_error *err) {
    return fb_cli_fail(err, FB_INVALID,
                       "--server is not in the npm package; leave it out to bake here, or use the command for Linux");
}
