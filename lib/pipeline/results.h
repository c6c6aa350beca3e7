/* The public types of a bake's settings and its result. */
#ifndef FB_PIPELINE_RESULTS_H
#define FB_PIPELINE_RESULTS_H

#include "atlas_data/atlas_data.h"
#include "base/parallel.h"
#include "diagnostics/warnings.h"

struct fb_runner {
    unsigned threads;
    fb_progress_fn *progress;
    void *user;
    fb_missing_fn *missing;
    void *missing_user;
};

typedef FB_ARRAY(fb_file) fb_files; /* Each owns its name and data. */

struct fb_atlas {
    char key[FB_HASH_SIZE];
    fb_file manifest, layout;
    fb_files files;
    fb_warnings warnings;
    fb_atlas_data data; /* After the bake, without texels. */
    /* One for each font. During the bake a shallow copy of the caller's; afterwards only the atlas options. */
    fb_params *params;
    /* The first font, in the public types. */
    fb_baked_size sizes[FB_MAX_SIZES];
    fb_baked_glyph *glyphs; /* By strike, then record. */
};

/* Fills `sizes` and `glyphs`. */
fb_code fb_create_public_results(fb_atlas *atlas, fb_error *err);

#endif
