#ifndef FBD_COMMON_CLOCK_H
#define FBD_COMMON_CLOCK_H

#include <pthread.h>
#include <time.h>

/* In seconds. */
static inline double fbd_get_monotonic_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Waits until condition is signalled or the monotonic time reaches deadline. */
static inline void fbd_wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, double deadline) {
    struct timespec until = {.tv_sec = (time_t)deadline};
    until.tv_nsec = (long)((deadline - (double)until.tv_sec) * 1e9);
    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until);
}

#endif
