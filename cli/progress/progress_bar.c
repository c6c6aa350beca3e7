#include "progress_bar.h"

#include "platform.h"

#include <stdio.h>
#include <string.h>

#define CLEAR_LINE "\r\033[K"

bool fb_can_show_progress(void) { return fb_platform_get_terminal_columns() > 0; }

/* The line is truncated to the terminal width, because a wrapped line cannot be cleared. Its byte count bounds its
 * column count. */
int fb_draw_progress_line(double done, const char *label) {
    static const char full[] = "##############################";
    enum { WIDTH = sizeof full - 1 };
    size_t columns = fb_platform_get_terminal_columns();
    int percent = (int)(done * 100);
    char line[256] = "";
    snprintf(line, columns < sizeof line ? columns : sizeof line, "[%-*.*s] %3d%% %s", WIDTH, (int)(done * WIDTH), full,
             percent, label);
    fb_utf8_make_printable(line);
    fprintf(stderr, CLEAR_LINE "%s", line);
    return percent;
}

void fb_clear_progress_line(void) { fputs(CLEAR_LINE, stderr); }

fb_progress_bar fb_progress_bar_start(const char *stage, bool timings) {
    return (fb_progress_bar){
        .is_visible = !timings && fb_can_show_progress(), .timings = timings, .stage = stage, .shown_percent = -1};
}

static void end_stage(fb_progress_bar *self) {
    if (!self->timings) return;
    double now_ms = fb_platform_get_cpu_ms();
    fprintf(stderr, "%s %.2f\n", self->stage, now_ms - self->stage_started_ms);
    self->stage_started_ms = now_ms;
}

bool fb_progress_bar_update(void *user, const char *stage, double done) {
    fb_progress_bar *self = user;
    if (strcmp(stage, self->stage) != 0) end_stage(self);
    self->stage = stage;
    if (self->is_visible && (int)(done * 100) != self->shown_percent)
        self->shown_percent = fb_draw_progress_line(done, stage);
    return true;
}

void fb_progress_bar_finish(fb_progress_bar *self) {
    end_stage(self);
    if (self->shown_percent >= 0) fb_clear_progress_line();
}
