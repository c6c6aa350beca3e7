#include "common/pool.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

struct fbd_pool {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    STAILQ_HEAD(, fbd_task) tasks;
    bool stopping;
    size_t thread_count;
    pthread_t threads[];
};

/* NULL when the pool stops. */
static fbd_task *take_task(fbd_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    while (STAILQ_EMPTY(&pool->tasks) && !pool->stopping) pthread_cond_wait(&pool->changed, &pool->mutex);
    fbd_task *task = STAILQ_FIRST(&pool->tasks);
    if (task) STAILQ_REMOVE_HEAD(&pool->tasks, link);
    pthread_mutex_unlock(&pool->mutex);
    return task;
}

static void *run_tasks(void *pool) {
    for (fbd_task *task; (task = take_task(pool));) task->run(task->user);
    return NULL;
}

bool fbd_pool_create(size_t thread_count, fbd_pool **out, fbd_problem *problem) {
    fbd_pool *pool = calloc(1, sizeof *pool + thread_count * sizeof *pool->threads);
    if (!pool) return fbd_fail_memory(problem);
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->changed, NULL);
    STAILQ_INIT(&pool->tasks);
    for (; pool->thread_count < thread_count; pool->thread_count++) {
        errno = pthread_create(&pool->threads[pool->thread_count], NULL, run_tasks, pool);
        if (errno == 0) continue;
        fbd_problem_from_errno(problem, "start a thread");
        fbd_pool_destroy(pool);
        return false;
    }
    *out = pool;
    return true;
}

void fbd_pool_submit(fbd_pool *pool, fbd_task *task) {
    pthread_mutex_lock(&pool->mutex);
    STAILQ_INSERT_TAIL(&pool->tasks, task, link);
    pthread_cond_signal(&pool->changed);
    pthread_mutex_unlock(&pool->mutex);
}

void fbd_pool_destroy(fbd_pool *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->mutex);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->mutex);
    for (size_t i = 0; i < pool->thread_count; i++) pthread_join(pool->threads[i], NULL);
    free(pool);
}
