/* Searching for the files that imported settings refer to. Prints nothing. Release each path with free. */
#ifndef FB_CLI_IO_FILE_SEARCH_H
#define FB_CLI_IO_FILE_SEARCH_H

#include <stdbool.h>

/* Finds path relative to directory, ignoring letter case. If it is not found, tries each shorter suffix of path, in
 * directory and in its parent. Returns NULL if none exists. */
char *fb_find_named_file(const char *directory, const char *path);

/* Returns the best matching font in directory, its subdirectories and the system font directories, or NULL. */
char *fb_find_family(const char *directory, const char *family, bool bold, bool italic);

#endif
