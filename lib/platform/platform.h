/* All that differs between the systems that fontbake runs on. linux.c and node.c each define it, and PLATFORM in
 * mk/build.mk picks one. The rest of lib/ and cli/ uses only C11 and the part of POSIX that both of them have. */
#ifndef FB_PLATFORM_PLATFORM_H
#define FB_PLATFORM_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Threads */

/* The cores that this process may run on; at least 1. */
unsigned fb_platform_get_core_count(void);

/* Calls work on up to count threads, and joins them. Number 0 is the calling thread. A thread that fails to start is
 * skipped, so work must take its items from a shared queue. */
void fb_platform_run_threads(unsigned count, void work(void *shared, unsigned number), void *shared);

/* The CPU time of all the process's threads so far. */
double fb_platform_get_cpu_ms(void);

/* Memory */

/* Says that all of this memory is about to be written. It is only a hint. */
void fb_platform_advise_write(void *memory, size_t size);

/* Hashing */

enum { FB_DIGEST_BYTES = 32 };

typedef struct fb_bytes {
    const void *data;
    size_t size;
} fb_bytes;

/* The SHA-256 of the parts, one after another. */
void fb_platform_sha256(const fb_bytes *parts, size_t count, uint8_t digest[FB_DIGEST_BYTES]);

/* Unicode data */

/* ICU's data package, which stays in memory for the life of the process; or NULL where it is linked in. */
const void *fb_platform_load_icu_data(void);

/* Files. A function that fails sets errno. */

typedef struct fb_file_identity {
    uint64_t device, inode;
} fb_file_identity;

/* Equal for two paths only if they name one file. A NULL path is the standard input. */
bool fb_platform_get_file_identity(const char *path, fb_file_identity *identity);

/* The absolute path of a file, with its links followed, or NULL. Release it with free. */
char *fb_platform_get_real_path(const char *path);

/* Whether paths may contain backslash separators and start with a drive letter. */
bool fb_platform_has_windows_paths(void);

/* Waits for the lock of an open directory, where the system has locks. Unlock it before closing it. */
void fb_platform_lock_directory(int directory, bool is_shared);
void fb_platform_unlock_directory(int directory);

/* The process */

int fb_platform_get_process_id(void);

/* The terminal width of standard error, or 0 if it is not a terminal. */
unsigned fb_platform_get_terminal_columns(void);

/* Defers termination signals, such as SIGINT, while any thread is between these two calls. It also ignores SIGXFSZ, so
 * that a write beyond the file size limit fails instead of terminating the process. */
void fb_platform_hold_signals(void);
void fb_platform_release_signals(void);

#endif
