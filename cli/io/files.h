/* Reading and writing whole files. */
#ifndef FB_CLI_IO_FILES_H
#define FB_CLI_IO_FILES_H

#include "fontbake_internal.h"
#include "input_registry.h"

/* A whole file in memory. */
typedef struct fb_input {
    char *data;
    size_t size;
    bool mapped;
} fb_input;

/* "-" is the standard input, read from its current offset. Both register the file as a read-only input; fb_input_load
 * prints nothing. */
bool fb_input_read(const char *path, fb_input *input);
fb_code fb_input_load(const char *path, fb_input *input, fb_error *err);
/* The same with another role. */
fb_code fb_input_load_as(const char *path, fb_input_role role, fb_input *input, fb_error *err);
/* Reads an entry of an open directory, unless it is not a regular file. flags are added to those of openat. Prints
 * nothing, and does not register the file. */
bool fb_read_regular_file(int directory, const char *name, int flags, fb_input *content);
void fb_input_release(fb_input *input);

/* Creates the directory and its parents. Prints nothing, and sets errno on failure. */
bool fb_create_directories(const char *path);

/* Replaces the file atomically: a failure leaves the previous content. */
bool fb_output_write(const char *path, const void *data, size_t size);

/* Writes to the standard output. */
bool fb_output_print(const char *text);

#endif
