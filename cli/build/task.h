/* The task for one atlas: it reads the inputs, checks the existing files, and bakes and replaces them if they are out
 * of date. */
#ifndef FB_CLI_BUILD_TASK_H
#define FB_CLI_BUILD_TASK_H

#include "backend.h"
#include "io/file_cache.h"
#include "progress/multi_progress.h"
#include "project/project.h"

typedef struct fb_text_cache {
    fb_texts texts;                 /* A NULL item is a file that could not be read. */
    json_t *indexes;                /* Into texts, by path and options. */
    struct fb_cached_table *tables; /* A linked list, with one for each file that is read by column. */
} fb_text_cache;

/* State shared by all tasks. */
typedef struct fb_build {
    fb_project project;
    const fb_source *source;     /* The project's. */
    struct fb_build_task *tasks; /* One for each selected atlas. */
    size_t task_count;
    bool check, repack, force;
    fb_build_backend backend;
    fb_file_cache *files;
    fb_text_cache text_cache;
    fb_multi_progress progress_bar;
    json_t *output_owners; /* Maps each lower-case output path to its atlas. Accessed only while the progress bar is
                              paused. */
} fb_build;

typedef enum fb_outcome { FB_TASK_FAILED, FB_TASK_UP_TO_DATE, FB_TASK_CHANGED } fb_outcome;

typedef struct fb_build_task {
    fb_build *build;
    const fb_plan *plan;
    fb_texts texts; /* The list is the task's, and the translations are the cache's. */
    json_t *json;   /* The parameters, with ids for paths and with no lock. */
    char *lock;     /* The lock's text, or NULL. */
    size_t lock_size;
    char lock_id[FB_HASH_SIZE];
    fb_params *params; /* With the texts and the lock, as are the next two. NULL unless the task is being worked on. */
    char *canonical;
    char key[FB_HASH_SIZE];
    json_t *manifest;      /* Once the atlas is baked, or found up to date. */
    json_t *lock_warnings; /* About the lock that was replaced, so not in the manifest. May be NULL. */
    fb_codepoint_list missing;
    fb_progress_entry progress;
    fb_outcome outcome;
    long long file_bytes, texture_bytes; /* From the manifest, once the task is reported. */
} fb_build_task;

/* ---- build.c ---- */

/* Reads the project file, which is fontbake.json if path is NULL, and creates a task for each atlas that matches one of
 * the --only patterns, or for every atlas if there is none. *build must be zeroed but for its options. Close it even if
 * this fails. */
bool fb_build_open(fb_build *build, const char *path, const char *const *patterns, size_t pattern_count);
void fb_build_close(fb_build *build);

/* ---- task_inputs.c ---- */

/* Reads the texts, fonts and images, and sets `texts` and `json`. Only one task at a time may do so. */
bool fb_build_task_read_inputs(fb_build_task *task);
/* Parses `json` with the texts. */
fb_code fb_build_task_parse_params(const fb_build_task *task, fb_params **params, fb_error *err);
/* Reads the inputs and the lock, and computes the parameters and the key. Only one task at a time may do so. */
bool fb_build_task_prepare(fb_build_task *task);
/* Replaces the task's lock with a copy of text, and recomputes the parameters and the key. Empty text means no lock. */
fb_code fb_build_task_set_lock(fb_build_task *task, const char *text, size_t size, fb_error *err);
/* Parsed parameters are large, so a task that is queued or finished holds none. These free and recreate them. */
void fb_build_task_release_params(fb_build_task *task);
fb_code fb_build_task_make_params(fb_build_task *task, fb_error *err);
/* Frees all but the outcome and the sizes. */
void fb_build_task_release(fb_build_task *task);

/* ---- task_texts.c ---- */

bool fb_build_task_read_texts(fb_build_task *task);
/* Call it once every task has read its texts. */
void fb_text_cache_release_tables(fb_text_cache *cache);
void fb_text_cache_release(fb_text_cache *cache);

/* ---- stamp.c ---- */

/* The manifest, if the task's directory holds exactly what a bake with its key wrote; otherwise NULL. Prints nothing.
 */
json_t *fb_stamp_check(const fb_build_task *task);
/* Write errors are ignored: a missing stamp only causes another bake. */
void fb_stamp_write(const fb_build_task *task, const fb_file *manifest);

/* ---- task_bake.c ---- */

/* Bakes, replaces the files and prints the result. Tasks may run this concurrently. */
void fb_build_task_bake(fb_build_task *task, unsigned threads);

/* ---- task_report.c. Call these while the progress bar is paused, or before it starts. ---- */

/* Registers the manifest's files as this task's outputs. Fails if another task has registered one. */
fb_code fb_build_task_claim_files(fb_build_task *task, fb_error *err);
/* Prints the task's warnings or err, which may be NULL, and then its line. */
void fb_build_task_report(fb_build_task *task, const fb_error *err);

#endif
