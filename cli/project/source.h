/* The project file's text, and source locations in it. */
#ifndef FB_CLI_PROJECT_SOURCE_H
#define FB_CLI_PROJECT_SOURCE_H

#include "io/files.h"

#include <jansson.h>

enum { FB_POINTER_SIZE = 512, FB_PATH_SIZE = 4096 };

typedef struct fb_source {
    const char *path; /* Borrowed. */
    char *directory;  /* The prefix for relative paths: empty, or ending in a slash. */
    fb_input file;
    json_t *root;
} fb_source;

/* Release the source even if this fails. */
bool fb_source_read(const char *path, fb_source *source);
void fb_source_release(fb_source *source);

/* Resolves a path in the project file. Release it with free. Returns NULL if memory runs out. */
char *fb_source_resolve_path(const fb_source *source, const char *path);

/* Writes the JSON pointer to parent's member of that name. */
void fb_join_pointer(char out[FB_POINTER_SIZE], const char *parent, const char *name);

/* Returns how many leading segments of a JSON pointer exist in the file. */
size_t fb_source_get_depth(const fb_source *source, const char *pointer);

/* Finds the line and column of the longest prefix of pointer that exists in the file. */
void fb_source_locate(const fb_source *source, const char *pointer, size_t *line, size_t *column);

/* Prints an error at that FILE:LINE:COLUMN, and returns false. */
bool fb_source_error(const fb_source *source, const char *pointer, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
