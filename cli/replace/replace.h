/* Replacing an atlas in a directory atomically. Thread-safe; prints nothing. */
#ifndef FB_CLI_REPLACE_REPLACE_H
#define FB_CLI_REPLACE_REPLACE_H

#include "fontbake.h"

typedef enum fb_file_status {
    FB_FILE_UNCHANGED,    /* It already has this content, and is not touched. */
    FB_FILE_WRITTEN,      /* It is new or different. */
    FB_FILE_REMOVED,      /* Only the previous bake has it. */
    FB_FILE_KEPT_MODIFIED /* Only the previous bake has it, but it was modified since, so it is kept. */
} fb_file_status;

typedef struct fb_replacement {
    const char *directory; /* Created if it does not exist. */
    const fb_file *files;  /* Only name, data and size are read. A name must not be a path. */
    size_t count;
    const fb_file *manifest; /* Written last. Its old version lists the previous bake's files. May be NULL. */
    bool dry_run;            /* Nothing is written, not even the directory. */
    bool force;              /* Also replaces files that the old manifest does not list, but never an input. */
    void (*on_file)(void *user, const char *name,
                    fb_file_status status); /* Called for each file after a success. May be NULL. */
    void *user;
} fb_replacement;

/* *changed, unless NULL, says whether any file was written or removed, or would be. */
fb_code fb_replace_files(const fb_replacement *replacement, bool *changed, fb_error *err);

/* The same, with the files and the manifest of an atlas. */
fb_code fb_replace_atlas(fb_replacement replacement, const fb_atlas *atlas, bool *changed, fb_error *err);

#endif
