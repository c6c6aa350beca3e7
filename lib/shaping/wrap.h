/* Connects the shaper to the line breaker. Each line is reordered and shaped alone. */
#ifndef FB_SHAPING_WRAP_H
#define FB_SHAPING_WRAP_H

#include "diagnostics/diagnostic.h"
#include "shaping/line.h"

/* The shaper's callbacks for the wrapper. Lengths are pixels. */
typedef struct fb_shaper_callbacks {
    /* Shapes the paragraph's `runs`, which are in logical order, and appends them as a line. False when memory runs
     * out. */
    bool (*add_line)(void *shaper, double *width);
    /* Undoes the last add_line. */
    void (*remove_last_line)(void *shaper);
    void *shaper;
} fb_shaper_callbacks;

typedef struct fb_wide_word {
    const fb_string *string;
    double width; /* In the unit of `wrap`, rounded up. */
} fb_wide_word;

/* Zero-initialise it. Its arrays are reused for each paragraph, and wide_words accumulates. */
typedef struct fb_wrapper {
    const fb_string *string; /* The current one. */
    double wrap;             /* Its `wrap`, or 0 for none. */
    double scale;            /* The shaper's pixels for each unit of `wrap`. */
    double widest_word;      /* Of the current string's words that were split, or 0. */
    bool is_measuring;
    double measured_width;
    FB_ARRAY(double) advances; /* For each character of the paragraph. A cluster's is at its first. */
    FB_ARRAY(fb_line_run) runs;
    FB_ARRAY(fb_wide_word) wide_words;
} fb_wrapper;

/* Adds the paragraph, whose runs are in logical order, as one or more lines. False when memory runs out. */
bool fb_wrapper_add_paragraph(fb_wrapper *self, fb_line *paragraph, const fb_shaper_callbacks *callbacks);

/* add_line calls this after each cluster, with the line's width so far. */
static inline void fb_wrapper_record_width(fb_wrapper *self, uint32_t cluster, double width) {
    if (!self->is_measuring) return;
    self->advances.items[cluster] += width - self->measured_width;
    self->measured_width = width;
}

/* Call it after the last string. Warns about the words that were split. */
fb_code fb_wrapper_report(const fb_wrapper *self, fb_warnings *warnings, fb_error *err);

void fb_wrapper_release(fb_wrapper *self);

#endif
