/* Path manipulation. Command-line paths use the system's syntax. Paths in a project or in parameters must be portable,
 * so a backslash in them is always a separator. */
#ifndef FB_CLI_IO_PATHS_H
#define FB_CLI_IO_PATHS_H

#include <stdbool.h>
#include <stddef.h>

/* Whether path starts with a drive letter such as C:, on any system. */
bool fb_path_has_drive(const char *path);

/* Returns the length of the root: /, and on Windows also C:/ or //server/share/. It is 0 for a relative path. */
size_t fb_path_get_root_length(const char *path);

/* Returns the length of the prefix before the last component. */
size_t fb_path_get_directory_length(const char *path);

/* Whether it names an entry of a directory: it has no separator, and is not empty, "." or "..". */
bool fb_path_is_file_name(const char *path);

/* These return a string to free, or NULL. */

/* Returns the parent directory, which is "." for a bare file name. */
char *fb_path_get_directory(const char *path);

/* Resolves a path from a project or from parameters against directory, which may be empty, and converts backslashes to
 * slashes. */
char *fb_path_resolve(const char *directory, const char *relative_path);

#endif
