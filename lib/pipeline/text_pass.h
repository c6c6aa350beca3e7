/* Measuring texts without packing or drawing. bake.c implements it. */
#ifndef FB_PIPELINE_TEXT_PASS_H
#define FB_PIPELINE_TEXT_PASS_H

#include "boxes/fit.h"
#include "glyphs/inputs.h"

typedef struct fb_text_pass {
    fb_inputs inputs;
    const fb_runner *runner; /* May be NULL. It can cancel a pass, whose progress is always 0. */
} fb_text_pass;

/* The context is an fb_text_pass. It measures the first font style, and ignores missing characters. */
fb_text_pass_fn fb_run_text_pass;

#endif
