/* Glob expansion. */
#ifndef FB_CLI_IO_GLOB_H
#define FB_CLI_IO_GLOB_H

#include <jansson.h>
#include <stdbool.h>

bool fb_is_file(const char *path);

/* Returns the paths that match pattern as a sorted array, or NULL. A relative pattern is resolved against directory,
 * which is not expanded. A component of two stars matches any number of directories. Wildcards skip names that start
 * with a dot, and two stars also skip symbolic links to directories. */
json_t *fb_find_files(const char *directory, const char *pattern);

#endif
