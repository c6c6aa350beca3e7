/* Draws a text from a stored atlas in a worker process. */
#ifndef FBD_JOBS_PREVIEW_H
#define FBD_JOBS_PREVIEW_H

#include "jobs/launcher.h"

/* Usage: set the first group of members, call fbd_preview_draw, read the rest, and release png. */
typedef struct fbd_preview {
    const char *key, *text;
    fb_preview_options options;

    fbd_spool png;
    double pen_x, pen_y; /* The start of the first baseline in the image. */
    char missing[400];   /* "U+4E2D, U+6587", perhaps with " and 7 more"; empty if the atlas has every character. */
} fbd_preview;

/* Blocks until it is drawn. */
bool fbd_preview_draw(fbd_launcher *launcher, fbd_store *store, fbd_preview *preview, fbd_problem *problem);

#endif
