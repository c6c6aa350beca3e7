#ifndef FB_BASE_PARALLEL_H
#define FB_BASE_PARALLEL_H

#include "fontbake.h"

enum { FB_MAX_THREADS = 64 };

/* A parallel loop, whose iterations are independent. */
typedef struct fb_loop {
    size_t count;
    size_t grain;     /* Iterations in a batch. A thread is started only for a full batch. */
    unsigned threads; /* 1 to FB_MAX_THREADS. */
    /* One iteration. worker is below `threads` and identifies the thread; worker 0 is the calling thread. */
    fb_code (*turn)(void *context, unsigned worker, size_t index, fb_error *err);
    /* Receives the fraction of iterations started, on the calling thread. Returning false cancels the loop. */
    bool (*watch)(void *context, double share);
    void *context;
} fb_loop;

/* Runs the iterations until one fails. The error is that of the lowest failing index, for any thread count. */
fb_code fb_loop_run(const fb_loop *loop, fb_error *err);

/* The cores that this process may run on, at most FB_MAX_THREADS. */
unsigned fb_get_core_count(void);

#endif
