#include "run.h"

#include "io/log.h"
#include "platform.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct task_queue {
    fb_build_task **tasks;
    size_t count;
    atomic_size_t next;
    unsigned threads_per_bake;
} task_queue;

/* Reports the task unless it has to be baked. */
static bool needs_bake(fb_build_task *task) {
    fb_error err;
    fb_code code = FB_OK;
    if (fb_build_task_prepare(task)) {
        task->manifest = task->build->repack ? NULL : fb_stamp_check(task);
        if (!task->manifest) return true;
        code = fb_build_task_claim_files(task, &err);
        if (code == FB_OK) task->outcome = FB_TASK_UP_TO_DATE;
    }
    fb_build_task_report(task, code == FB_OK ? NULL : &err);
    return false;
}

static void run_worker(void *shared, unsigned number) {
    task_queue *pending = shared;
    for (size_t index; (index = pending->next++) < pending->count;) {
        fb_build_task_bake(pending->tasks[index], pending->threads_per_bake);
        fb_build_task_release(pending->tasks[index]);
    }
}

/* Parallel bakes are more efficient than threads within a bake, so a bake gets several threads only if there are fewer
 * bakes than threads. */
static void bake_all(fb_build *build, task_queue *pending, unsigned threads) {
    unsigned worker_count = pending->count < threads ? (unsigned)pending->count : threads;
    pending->threads_per_bake = (threads + worker_count - 1) / worker_count;
    fb_multi_progress_start(&build->progress_bar, pending->count);
    fb_platform_run_threads(worker_count, run_worker, pending);
    fb_multi_progress_finish(&build->progress_bar);
}

static void print_size(long long bytes) {
    if (bytes < 1 << 20)
        printf("%.1f KiB", (double)bytes / (1 << 10));
    else
        printf("%.1f MiB", (double)bytes / (1 << 20));
}

static void print_total(const fb_build_task *tasks, size_t count) {
    long long file_bytes = 0, texture_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        file_bytes += tasks[i].file_bytes;
        texture_bytes += tasks[i].texture_bytes;
    }
    fputs("total: ", stdout);
    print_size(file_bytes);
    fputs(" of files, ", stdout);
    print_size(texture_bytes);
    puts(" of texture memory");
    fflush(stdout);
}

static bool print_summary(const fb_build *build, const fb_build_task *tasks, size_t count) {
    size_t failed_count = 0, stale_count = 0;
    for (size_t i = 0; i < count; i++) {
        failed_count += tasks[i].outcome == FB_TASK_FAILED;
        stale_count += tasks[i].outcome == FB_TASK_CHANGED && build->check;
    }
    if (failed_count == 0) print_total(tasks, count);
    const char *noun = count == 1 ? "atlas" : "atlases";
    if (stale_count > 0)
        fb_cli_error("%zu of %zu %s would change; run fontbake build without --check", stale_count, count, noun);
    if (failed_count > 0) fb_cli_error("%zu of %zu %s failed", failed_count, count, noun);
    return stale_count + failed_count == 0;
}

bool fb_build_run(fb_build *build, unsigned threads) {
    fb_build_task *tasks = build->tasks;
    size_t count = build->task_count;
    task_queue pending = {.tasks = (fb_build_task **)calloc(count + 1, sizeof(void *))};
    if (!pending.tasks) return fb_cli_error("out of memory");
    /* Every task registers its inputs before any task writes, so that no atlas replaces an input of another. */
    for (size_t i = 0; i < count; i++) {
        if (needs_bake(&tasks[i])) {
            fb_build_task_release_params(&tasks[i]);
            pending.tasks[pending.count++] = &tasks[i];
        } else {
            fb_build_task_release(&tasks[i]);
        }
    }
    fb_text_cache_release_tables(&build->text_cache);
    if (pending.count > 0) bake_all(build, &pending, threads ? threads : fb_platform_get_core_count());
    free((void *)pending.tasks);
    return print_summary(build, tasks, count);
}
