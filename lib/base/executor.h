/* The threads and the progress callback that a stage of a bake is given. */
#ifndef FB_BASE_EXECUTOR_H
#define FB_BASE_EXECUTOR_H

#include "base/parallel.h"

typedef struct fb_executor {
    unsigned thread_count; /* 1 to FB_MAX_THREADS. */
    /* Called on the calling thread with the completed fraction of the stage. Returning false cancels it. */
    bool (*on_progress)(void *context, double fraction);
    void *context;
    bool is_progress_paused;
} fb_executor;

/* thread is below thread_count, and two tasks with the same thread never run at once. */
typedef fb_code fb_task_fn(void *context, unsigned thread, size_t index, fb_error *err);

/* A copy that can be cancelled but always reports the fraction 0, for loops that run an unknown number of times. */
static inline fb_executor fb_pause_progress(const fb_executor *executor) {
    return (fb_executor){executor->thread_count, executor->on_progress, executor->context, true};
}

/* False if the stage is cancelled. */
bool fb_report_progress(const fb_executor *executor, double fraction);

/* Runs the task for each index below count. The error is that of the lowest failing index. */
fb_code fb_run_parallel(const fb_executor *executor, size_t count, size_t batch_size, fb_task_fn *task, void *context,
                        fb_error *err);

#endif
