/* The HTTP server. */
#ifndef FBD_HTTP_HTTP_H
#define FBD_HTTP_HTTP_H

#include "http/service/service.h"

typedef struct fbd_listener {
    int fd;
    bool on_loopback;
    char url[96]; /* With the port that was actually bound. */
} fbd_listener;

/* Binds --listen. An address other than loopback needs --tokens or --no-auth. The caller closes fd after fbd_http_stop.
 */
bool fbd_open_listener(const fbd_config *config, fbd_listener *listener, fbd_problem *problem);

typedef struct fbd_http fbd_http;

bool fbd_http_start(fbd_service *service, const fbd_listener *listener, fbd_http **out, fbd_problem *problem);
/* Stops listening, stops the queue, waits for the requests in progress, and frees http. Accepts NULL. */
void fbd_http_stop(fbd_http *http);

#endif
