#include "base/executor.h"

typedef struct parallel_run {
    const fb_executor *executor;
    fb_task_fn *task;
    void *context;
} parallel_run;

bool fb_report_progress(const fb_executor *executor, double fraction) {
    return executor->on_progress(executor->context, executor->is_progress_paused ? 0 : fraction);
}

static fb_code run_task(void *context, unsigned thread, size_t index, fb_error *err) {
    const parallel_run *run = context;
    return run->task(run->context, thread, index, err);
}

static bool forward_progress(void *context, double fraction) {
    return fb_report_progress(((const parallel_run *)context)->executor, fraction);
}

fb_code fb_run_parallel(const fb_executor *executor, size_t count, size_t batch_size, fb_task_fn *task, void *context,
                        fb_error *err) {
    parallel_run run = {executor, task, context};
    return fb_loop_run(&(fb_loop){count, batch_size, executor->thread_count, run_task, forward_progress, &run}, err);
}
