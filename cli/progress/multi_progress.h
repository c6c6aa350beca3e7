/* One progress bar for several concurrent bakes, shown if stderr is a terminal. Thread-safe. */
#ifndef FB_CLI_PROGRESS_MULTI_PROGRESS_H
#define FB_CLI_PROGRESS_MULTI_PROGRESS_H

#include "fontbake.h"

#include <pthread.h>

typedef struct fb_multi_progress {
    pthread_mutex_t mutex;
    bool on_terminal;
    size_t total, finished;
    double done; /* The sum of the bakes' progress, each from 0 to 1. */
    int shown_percent;
} fb_multi_progress;

/* One bake's progress. Set parent and name, and pass it to fb_runner_set_progress with fb_multi_progress_update. */
typedef struct fb_progress_entry {
    fb_multi_progress *parent;
    const char *name;
    double done;
} fb_progress_entry;

void fb_multi_progress_start(fb_multi_progress *parent, size_t total);
fb_progress_fn fb_multi_progress_update;

/* Pause clears the bar and locks the terminal, so that the calling thread can print; resume unlocks it. finished is an
 * entry to count as complete, or NULL. */
void fb_multi_progress_pause(fb_multi_progress *parent);
void fb_multi_progress_resume(fb_multi_progress *parent, fb_progress_entry *finished);

/* Clears the bar. */
void fb_multi_progress_finish(fb_multi_progress *parent);

#endif
