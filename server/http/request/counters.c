#include "http/request/counters.h"

#include "common/metrics.h"

#include <inttypes.h>

enum { FIRST_STATUS = 200, STATUS_COUNT = 400 };

/* Indexed by route, not by path, so that clients cannot create time series. The last row counts unmatched requests. */
static atomic_uint_fast64_t counts[FBD_MAX_ROUTES + 1][STATUS_COUNT];
static fbd_histogram durations;
static _Atomic(const fbd_route *) routes[FBD_MAX_ROUTES]; /* Each is set before its first count. */

void fbd_count_request(size_t route_index, const fbd_route *route, unsigned status, double seconds) {
    if (route_index < FBD_MAX_ROUTES && !atomic_load(&routes[route_index])) atomic_store(&routes[route_index], route);
    atomic_fetch_add(&counts[route_index][(status - FIRST_STATUS) % STATUS_COUNT], 1);
    fbd_histogram_add(&durations, seconds);
}

void fbd_print_request_counters(FILE *out) {
    fbd_metric_print_header(out, "requests_total", "counter", "Requests that have ended.");
    for (size_t route_index = 0; route_index <= FBD_MAX_ROUTES; route_index++) {
        for (unsigned i = 0; i < STATUS_COUNT; i++) {
            uint64_t count = atomic_load(&counts[route_index][i]);
            if (!count) continue;
            const fbd_route *route = route_index < FBD_MAX_ROUTES ? atomic_load(&routes[route_index]) : NULL;
            fprintf(out, "fontbake_requests_total{method=\"%s\",route=\"%s\",status=\"%u\"} %" PRIu64 "\n",
                    route ? route->method : "other", route ? route->path : "other", FIRST_STATUS + i, count);
        }
    }
    fbd_histogram_print(out, "request_duration_seconds", "From a request's headers to its end.", &durations);
}
