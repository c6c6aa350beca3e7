/* Waits for a change of a build's inputs, for `build --watch`. It polls, which works on every system and file system.
 * Only the main thread may call these functions. */
#ifndef FB_CLI_IO_WATCH_H
#define FB_CLI_IO_WATCH_H

#include <jansson.h>
#include <stdbool.h>

/* Starts recording with an empty list. */
bool fb_watch_reset(void);
bool fb_is_watching(void);

/* Record a file's current state, even if it does not exist, and the result of fb_find_files. They do nothing before
 * the first fb_watch_reset. Record a file before reading it, so that no change is missed. */
void fb_watch_file(const char *path);
void fb_watch_glob(const char *directory, const char *pattern, json_t *matches);

/* Returns once a recorded file or glob has changed, and then stayed unchanged for one polling interval. */
void fb_wait_for_change(void);

#endif
