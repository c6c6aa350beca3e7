/* The progress bar, and the list of stage times. */
#ifndef FB_CLI_PROGRESS_PROGRESS_BAR_H
#define FB_CLI_PROGRESS_PROGRESS_BAR_H

#include "fontbake_internal.h"

/* Terminal output, on stderr. fb_draw_progress_line returns the percentage that it displayed. */
bool fb_can_show_progress(void);
int fb_draw_progress_line(double done, const char *label);
void fb_clear_progress_line(void);

/* Shows a bake's progress as a bar if stderr is a terminal, and can list each stage's CPU time. */
typedef struct fb_progress_bar {
    bool is_visible, timings;
    const char *stage;
    double stage_started_ms;
    int shown_percent;
} fb_progress_bar;

fb_progress_bar fb_progress_bar_start(const char *stage, bool timings);
fb_progress_fn fb_progress_bar_update;
/* Ends the last stage and clears the bar. */
void fb_progress_bar_finish(fb_progress_bar *self);

#endif
