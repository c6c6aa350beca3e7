/* A cache of input files. Each file is read and hashed once, even under several paths. Thread-safe; prints nothing. */
#ifndef FB_CLI_IO_FILE_CACHE_H
#define FB_CLI_IO_FILE_CACHE_H

#include "fontbake.h"

typedef struct fb_file_cache fb_file_cache;

/* Valid until its cache is destroyed. */
typedef struct fb_cached_file {
    const char *path; /* The path by which it was first requested. */
    const void *data;
    size_t size;
    char id[FB_HASH_SIZE];
} fb_cached_file;

/* NULL if memory runs out. */
fb_file_cache *fb_file_cache_create(void);
void fb_file_cache_destroy(fb_file_cache *cache);

/* path comes from a project or from parameters, and is relative to directory. If directory is NULL, path comes from the
 * command line, and "-" is the standard input. A lock is normalized by fb_normalize_lock. */
fb_code fb_file_cache_read(fb_file_cache *cache, const char *directory, const char *path, fb_input_kind kind,
                           const fb_cached_file **file, fb_error *err);

/* A copy of a lock without the carriage returns and the byte-order mark that a checkout or an editor may have added,
 * which would change the key. Updates *size. Release the result, which may be NULL, with free. */
char *fb_normalize_lock(const char *text, size_t *size);

/* The file with that id, or NULL if none has been read. */
const fb_cached_file *fb_file_cache_find(fb_file_cache *cache, const char *id);

#endif
