/* The most recently used files, in memory. A reply holds a reference to its entry, so nothing is copied, and evicting
 * an entry does not affect a download. */
#ifndef FBD_STORE_CACHE_H
#define FBD_STORE_CACHE_H

#include "common/spool.h"
#include "worker/protocol.h"

#include <stdatomic.h>
#include <sys/queue.h>

/* Larger files are served from a temporary file, and kept only while a reply holds them. */
enum { FBD_MAX_CACHED_FILE_BYTES = 16 << 20 };

typedef struct fbd_entry {
    char key[FB_HASH_SIZE], name[FB_WORKER_NAME_SIZE], media_type[FB_WORKER_NAME_SIZE];
    char etag[FB_HASH_SIZE + 2];
    char download_name[FB_WORKER_NAME_SIZE + 8]; /* Of an archive. */
    int64_t atlas;                               /* Its atlas's seq. */
    fbd_spool bytes;
    bool is_sendable; /* Its bytes are in a memory file, which the kernel can send without copying. */
    atomic_size_t references;
    struct fbd_cache *owner_cache; /* For a large entry: the cache that indexes it without a reference. */
    bool is_listed;                /* Guarded by the cache. */
    LIST_ENTRY(fbd_entry) in_bucket;
    TAILQ_ENTRY(fbd_entry) by_use;
} fbd_entry;

/* An empty entry with one reference; NULL when memory runs out. */
fbd_entry *fbd_entry_create(const char *key, const char *name);
/* Finishes the bytes of an entry that is meant for the cache. */
bool fbd_entry_finish(fbd_entry *entry, fbd_problem *problem);
/* Adds a reference, and returns the entry. */
fbd_entry *fbd_entry_retain(fbd_entry *entry);
/* Takes an fbd_entry, or NULL. */
void fbd_entry_release(void *entry);

typedef struct fbd_cache fbd_cache;

fbd_cache *fbd_cache_create(void);
void fbd_cache_destroy(fbd_cache *cache);

/* A new reference, or NULL. */
fbd_entry *fbd_cache_find(fbd_cache *cache, const char *key, const char *name, bool counts_as_use);

/* Get the epoch before reading a file. fbd_cache_add ignores the entry if its key was invalidated since then. */
uint64_t fbd_cache_get_epoch(fbd_cache *cache, const char *key);
void fbd_cache_add(fbd_cache *cache, fbd_entry *entry, uint64_t epoch);

/* Removes the files of one atlas, or all files if key is NULL. */
void fbd_cache_invalidate(fbd_cache *cache, const char *key);

/* Uses of atlases are buffered here, and written to the database in batches. tick is a counter of all uses. */
typedef struct fbd_use {
    int64_t atlas, tick;
} fbd_use;

void fbd_cache_set_use_counter(fbd_cache *cache, int64_t last_tick);
/* Returns the use's tick. */
int64_t fbd_cache_record_use(fbd_cache *cache, int64_t atlas);
/* Removes the next buffered use, if there is one. *cursor starts at 0. */
bool fbd_cache_take_use(fbd_cache *cache, size_t *cursor, fbd_use *use);

#endif
