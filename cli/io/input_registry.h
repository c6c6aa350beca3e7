/* The files that this process has read as inputs, by device and inode, so that no output replaces one through any path,
 * symbolic link or hard link. Any thread may call these functions, and nothing is printed. */
#ifndef FB_CLI_IO_INPUT_REGISTRY_H
#define FB_CLI_IO_INPUT_REGISTRY_H

#include "fontbake.h"

/* A file that is registered in both roles is read-only. */
typedef enum fb_input_role {
    FB_ROLE_NONE,     /* Not an input. */
    FB_ROLE_LOCK,     /* A lock, which the bake's new lock may replace. */
    FB_ROLE_READ_ONLY /* Any other input. */
} fb_input_role;

/* A NULL path is the standard input. On failure, sets errno. */
bool fb_register_input(const char *path, fb_input_role role);

/* Empties the registry between two builds: an inode may have been reused. */
void fb_clear_input_registry(void);

/* Follows symbolic links. */
fb_input_role fb_get_input_role(const char *path);

/* Fails if output_path is a registered input. */
fb_code fb_check_not_input(const char *output_path, fb_error *err);

#endif
