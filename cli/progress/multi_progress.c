#include "multi_progress.h"

#include "progress_bar.h"

#include <stdio.h>

void fb_multi_progress_start(fb_multi_progress *parent, size_t total) {
    *parent = (fb_multi_progress){.on_terminal = fb_can_show_progress(), .total = total, .shown_percent = -1};
    pthread_mutex_init(&parent->mutex, NULL);
}

static void draw_bar(fb_multi_progress *parent, const char *name) {
    if (!parent->on_terminal || parent->finished >= parent->total) return;
    double done = parent->done / (double)parent->total;
    if ((int)(done * 100) == parent->shown_percent) return;
    char label[128];
    snprintf(label, sizeof label, "%zu/%zu %s", parent->finished, parent->total, name);
    parent->shown_percent = fb_draw_progress_line(done, label);
}

static void clear_bar(fb_multi_progress *parent) {
    if (parent->shown_percent >= 0) fb_clear_progress_line();
    parent->shown_percent = -1;
}

static void set_entry_progress(fb_progress_entry *entry, double done) {
    entry->parent->done += done - entry->done;
    entry->done = done;
}

bool fb_multi_progress_update(void *user, const char *stage, double done) {
    fb_progress_entry *entry = user;
    pthread_mutex_lock(&entry->parent->mutex);
    set_entry_progress(entry, done);
    draw_bar(entry->parent, entry->name);
    pthread_mutex_unlock(&entry->parent->mutex);
    return true;
}

void fb_multi_progress_pause(fb_multi_progress *parent) {
    pthread_mutex_lock(&parent->mutex);
    clear_bar(parent);
}

void fb_multi_progress_resume(fb_multi_progress *parent, fb_progress_entry *finished) {
    fflush(stdout);
    if (finished) {
        set_entry_progress(finished, 1);
        parent->finished++;
    }
    draw_bar(parent, "");
    pthread_mutex_unlock(&parent->mutex);
}

void fb_multi_progress_finish(fb_multi_progress *parent) {
    clear_bar(parent);
    pthread_mutex_destroy(&parent->mutex);
}
