/* Reading translation files, and locating the characters that no font has. Thread-safe. */
#ifndef FB_CLI_IO_TEXTS_H
#define FB_CLI_IO_TEXTS_H

#include "fontbake_internal.h"
#include "json.h"

/* All but the path may be NULL. */
typedef struct fb_text_file {
    const char *path, *column, *width_column, *encoding;
    const char *shape; /* "true" or "false". With NULL the file is shaped if it needs it. */
    const char
        *how_to_shape; /* The suggestion for a file that needs shaping, in the syntax of the flag or project file. */
    fb_translation_cache *cache; /* Shared by the reads of this path. */
} fb_text_file;

/* The option `shape` for a JSON boolean, or NULL for any other value. */
const char *fb_get_shape_option(const json_t *value);

/* Reads one file, and prints its warnings. NULL if it fails. */
fb_translation *fb_text_file_read(const fb_text_file *file);

/* The files of one bake. Zero-initialise it, or borrow translations in it and do not release it. */
typedef struct fb_texts {
    fb_translation **items;
    size_t count;
} fb_texts;

/* Reads the files. Release the set even if this fails. */
bool fb_texts_read(const fb_text_file *files, size_t count, fb_texts *texts);
void fb_texts_release(fb_texts *texts);

/* Parses parameters, with the files' characters and strings. Prints nothing. */
fb_code fb_texts_parse_params(const fb_texts *texts, const char *json, fb_params **params, fb_error *err);

/* Code points in ascending order. Zero-initialise it, and free its items. */
typedef struct fb_codepoint_list {
    uint32_t *items;
    size_t count;
} fb_codepoint_list;

/* For fb_runner_set_missing, with an fb_codepoint_list as its user. */
fb_missing_fn fb_store_missing;

/* Prints the source location of each missing character that occurs in a file. If `failed`, there is no manifest that
 * lists the other missing characters, so they are printed too. Call it after printing the warnings or the error. */
void fb_texts_report_missing(const fb_texts *texts, const fb_codepoint_list *missing, bool failed);

#endif
