#include "http/request/request.h"

#include "common/clock.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef struct fbd_state {
    const fbd_state_type *type;
    struct fbd_state *next;
    max_align_t contents[];
} fbd_state;

void *fbd_request_get_state(fbd_request *request, const fbd_state_type *type) {
    for (fbd_state *state = request->states; state; state = state->next)
        if (state->type == type) return state->contents;
    fbd_state *state = calloc(1, sizeof *state + type->size);
    if (!state) {
        (void)fbd_fail_memory(&request->problem);
        return NULL;
    }
    state->type = type;
    state->next = request->states;
    request->states = state;
    return state->contents;
}

void fbd_request_release_states(fbd_request *request) {
    while (request->states) {
        fbd_state *state = request->states;
        request->states = state->next;
        state->type->release(request, state->contents);
        free(state);
    }
}

bool fbd_continue_on_pool(fbd_request *request, fbd_pool_id pool_id, fbd_step_fn *next) {
    request->next = next;
    request->pool_id = pool_id;
    return true;
}

bool fbd_continue_after_job(fbd_request *request, double seconds, fbd_pool_id pool_id, fbd_step_fn *next) {
    request->waits_for_job = true;
    request->waiter.deadline = fbd_get_monotonic_time() + seconds;
    return fbd_continue_on_pool(request, pool_id, next);
}

bool fbd_suspend_request(fbd_request *request, void (*on_suspend)(fbd_request *request), fbd_pool_id pool_id,
                         fbd_step_fn *next) {
    request->on_suspend = on_suspend;
    return fbd_continue_on_pool(request, pool_id, next);
}

void fbd_resume_request(fbd_request *request) { request->waiter.wake(request->waiter.user); }

static const char *get_header(const fbd_request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

bool fbd_request_has_etag(const fbd_request *request, const char *etag) {
    const char *header = get_header(request, "If-None-Match");
    return header && (strcmp(header, "*") == 0 || strstr(header, etag));
}
