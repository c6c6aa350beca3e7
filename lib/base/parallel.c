#include "base/parallel.h"

#include "base/array.h"
#include "base/error.h"
#include "platform/platform.h"

#include <stdatomic.h>

typedef struct shared_state {
    const fb_loop *loop;
    atomic_size_t next;
    atomic_bool stopping;
} shared_state;

typedef struct worker {
    shared_state *shared;
    size_t failed_index;
    unsigned number;
    fb_code code;
    fb_error error;
} worker;

/* A started batch runs until its end or its own failure, so no index below a failed one is skipped. */
static fb_code run_batch(worker *self, size_t first, fb_error *err) {
    const fb_loop *loop = self->shared->loop;
    size_t end = FB_MIN(first + loop->grain, loop->count);
    for (self->failed_index = first; self->failed_index < end; self->failed_index++) {
        err->code = FB_OK;
        fb_code code = loop->turn(loop->context, self->number, self->failed_index, err);
        if (code == FB_OK) continue;
        return err->code == code ? code : fb_fail(err, code, "", "the bake failed: %s", fb_code_name(code));
    }
    if (self->number == 0 && loop->watch && !loop->watch(loop->context, (double)end / (double)loop->count))
        return fb_fail(err, FB_CANCELLED, "", "the bake was cancelled");
    return FB_OK;
}

static void run_worker(void *workers, unsigned number) {
    worker *self = (worker *)workers + number;
    shared_state *shared = self->shared;
    while (!atomic_load(&shared->stopping)) {
        size_t first = atomic_fetch_add(&shared->next, shared->loop->grain);
        if (first >= shared->loop->count) break;
        self->code = run_batch(self, first, &self->error);
        if (self->code != FB_OK) atomic_store(&shared->stopping, true);
    }
}

fb_code fb_loop_run(const fb_loop *loop, fb_error *err) {
    shared_state shared = {.loop = loop};
    worker workers[FB_MAX_THREADS];
    unsigned count = (unsigned)FB_MAX(FB_MIN(loop->threads, loop->count / loop->grain), 1);
    for (unsigned i = 0; i < count; i++) workers[i] = (worker){.shared = &shared, .number = i};
    fb_platform_run_threads(count, run_worker, workers);
    const worker *failed = NULL;
    for (unsigned i = 0; i < count; i++) {
        if (workers[i].code != FB_OK && (!failed || workers[i].failed_index < failed->failed_index))
            failed = &workers[i];
    }
    if (!failed) return FB_OK;
    if (err) *err = failed->error;
    return failed->code;
}

unsigned fb_get_core_count(void) {
    unsigned cores = fb_platform_get_core_count();
    return FB_MIN(cores, FB_MAX_THREADS);
}
