/* Both platforms have POSIX threads. */
#include "platform/platform.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct worker_thread {
    pthread_t thread;
    void (*work)(void *shared, unsigned number);
    void *shared;
    unsigned number;
} worker_thread;

static void *run_thread(void *argument) {
    const worker_thread *self = argument;
    self->work(self->shared, self->number);
    return NULL;
}

void fb_platform_run_threads(unsigned count, void work(void *shared, unsigned number), void *shared) {
    worker_thread *threads = count > 1 ? calloc(count - 1, sizeof *threads) : NULL;
    unsigned started = 0;
    for (; threads && started + 1 < count; started++) {
        threads[started] = (worker_thread){.work = work, .shared = shared, .number = started + 1};
        if (pthread_create(&threads[started].thread, NULL, run_thread, &threads[started]) != 0) break;
    }
    work(shared, 0);
    while (started > 0) pthread_join(threads[--started].thread, NULL);
    free(threads);
}
