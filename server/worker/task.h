/* One task of `fontbake worker`, and its reply functions. Each returns false if the reply could not be written. */
#ifndef FB_WORKER_TASK_H
#define FB_WORKER_TASK_H

#include "worker/protocol.h"

typedef struct worker_input {
    const char *name;
    const void *data;
    size_t size;
} worker_input;

typedef struct worker_task {
    const char *name;
    int threads;
    worker_input inputs[FB_WORKER_MAX_INPUTS];
    size_t input_count;
    char fingerprint[FB_HASH_SIZE];
} worker_task;

bool fb_task_send_error(const worker_task *task, const fb_error *err);
bool fb_task_send_files(const worker_task *task, const fb_worker_file *files, size_t count);

/* See protocol.h. */
bool fb_task_plan_preview(const worker_task *task);
bool fb_task_draw_preview(const worker_task *task);
bool fb_task_read_texts(const worker_task *task);
bool fb_task_locate_characters(const worker_task *task);
bool fb_task_locate_diagnostics(const worker_task *task);

#endif
