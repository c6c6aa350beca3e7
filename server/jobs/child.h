/* Runs one task in a fresh `fontbake worker` process. */
#ifndef FBD_JOBS_CHILD_H
#define FBD_JOBS_CHILD_H

#include "common/problem.h"
#include "worker/protocol.h"

/* Called with each progress record, and with NULL a few times a second. Return false to kill the child. */
typedef bool fbd_progress_fn(void *user, const fb_worker_progress *progress);

/* Usage: set the first group of members, add inputs, run, read reply, release. */
typedef struct fbd_child {
    const char *program, *task;
    unsigned threads; /* 0 for every core. */
    double timeout;   /* Seconds. */
    uint64_t memory;  /* Bytes, the inputs included. */
    fbd_progress_fn *on_progress;
    void *user;

    fb_worker_reply reply;

    const char *input_names[FB_WORKER_MAX_INPUTS];
    int input_fds[FB_WORKER_MAX_INPUTS];
    size_t input_count;
    uint64_t input_bytes;
    void *mapping;
    size_t mapping_size;
} fbd_child;

/* Starts an input, whose name is borrowed. */
bool fbd_child_add_input(fbd_child *child, const char *name, fbd_problem *problem);
/* An fbd_sink_fn whose user is the child: appends to its last input. */
bool fbd_child_write_input(void *child, const void *data, size_t size, fbd_problem *problem);
/* Adds a complete input. */
bool fbd_child_add_bytes(fbd_child *child, const char *name, const void *data, size_t size, fbd_problem *problem);

/* Fails if the task fails, or if the child crashes, is killed, exceeds a limit or sends a malformed reply. */
bool fbd_child_run(fbd_child *child, fbd_problem *problem);
/* Keeps the inputs, so that another task can be run on them. */
void fbd_child_release_reply(fbd_child *child);
void fbd_child_release(fbd_child *child);

#endif
