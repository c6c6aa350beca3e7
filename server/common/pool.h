/* A thread pool that runs tasks in FIFO order. */
#ifndef FBD_COMMON_POOL_H
#define FBD_COMMON_POOL_H

#include "common/problem.h"

#include <sys/queue.h>

typedef struct fbd_pool fbd_pool;

/* Embedded in its owner, so that submitting cannot fail. The pool does not access it after calling run. */
typedef struct fbd_task {
    void (*run)(void *user);
    void *user;
    STAILQ_ENTRY(fbd_task) link;
} fbd_task;

bool fbd_pool_create(size_t thread_count, fbd_pool **out, fbd_problem *problem);
void fbd_pool_submit(fbd_pool *pool, fbd_task *task);
/* Runs the remaining tasks first. Accepts NULL. */
void fbd_pool_destroy(fbd_pool *pool);

#endif
