/* A byte buffer of unknown length: on the heap while it is small, then in an unlinked file. */
#ifndef FBD_COMMON_SPOOL_H
#define FBD_COMMON_SPOOL_H

#include "common/problem.h"

/* Receives bytes in chunks. */
typedef bool fbd_sink_fn(void *user, const void *data, size_t size, fbd_problem *problem);

/* Zero-initialise it, write, finish, read data, release. */
typedef struct fbd_spool {
    /* Bytes; 0 means 64 KiB. If it is set, as for replies, the spool falls back to memory when the disk is full. */
    size_t heap_limit;
    size_t size;
    const uint8_t *data; /* Set by fbd_spool_finish. */
    uint8_t *heap;
    size_t capacity;
    bool in_file, file_is_memory;
    int fd;
} fbd_spool;

static inline bool fbd_spool_is_on_disk(const fbd_spool *spool) { return spool->in_file && !spool->file_is_memory; }

/* Sets the directory of the temporary files. Call it once, before any thread starts; path is borrowed. */
void fbd_spool_set_directory(const char *path);

/* An fbd_sink_fn whose user is the spool. */
bool fbd_spool_write(void *spool, const void *data, size_t size, fbd_problem *problem);
/* Replaces bytes that were written, before the spool is finished. */
bool fbd_spool_overwrite(fbd_spool *spool, size_t offset, const void *data, size_t size, fbd_problem *problem);
/* Moves heap bytes to a memfd, before the spool is finished. On failure the spool is unchanged. */
bool fbd_spool_move_to_memory_file(fbd_spool *spool);
bool fbd_spool_finish(fbd_spool *spool, fbd_problem *problem);
void fbd_spool_release(fbd_spool *spool);

/* Moves the contents out, and leaves spool empty. */
fbd_spool fbd_spool_take(fbd_spool *spool);

#endif
