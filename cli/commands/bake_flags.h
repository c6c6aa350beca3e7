/* The command line of the commands that bake one atlas. */
#ifndef FB_CLI_COMMANDS_BAKE_FLAGS_H
#define FB_CLI_COMMANDS_BAKE_FLAGS_H

#include "io/texts.h"

typedef struct fb_argument_list {
    const char **items; /* Its capacity is argc. */
    size_t count;
} fb_argument_list;

/* A flag that was not given is NULL. */
typedef struct fb_bake_flags {
    fb_argument_list params, fallbacks;
    fb_text_file *texts; /* Its capacity is argc. */
    size_t text_count;
    const char *font; /* With `only`, the project file. */
    const char *lock, *out, *type, *size, *charset, *target;
    const char *text, *string, *width, *only; /* Only for preview. */
    unsigned threads;
    bool timings, force;
} fb_bake_flags;

/* Reads the command line, calls run, and returns the exit status. */
int fb_run_with_bake_flags(int argc, char **argv, bool is_preview, int (*run)(const fb_bake_flags *flags));

#endif
