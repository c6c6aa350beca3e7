#include "common/spool.h"

#include "common/write.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum { DEFAULT_HEAP_LIMIT = 64 << 10 };

static const char *directory = ".";

void fbd_spool_set_directory(const char *path) { directory = path; }

static int create_file(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/spool-XXXXXX", directory);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0) unlink(path);
    return fd;
}

/* Takes ownership of fd, which may be -1, and copies the spool's bytes to it. On failure, sets errno and leaves the
 * spool unchanged. */
static bool move_to_file(fbd_spool *spool, int fd) {
    if (fd < 0) return false;
    bool ok = spool->in_file || fb_write_all(fd, spool->heap, spool->size);
    for (off_t done = 0; ok && spool->in_file && (size_t)done < spool->size;)
        ok = sendfile(fd, spool->fd, &done, spool->size - (size_t)done) > 0;
    if (!ok || spool->in_file) close(ok ? spool->fd : fd);
    if (!ok) return false;
    free(spool->heap);
    spool->heap = NULL;
    spool->in_file = true;
    spool->fd = fd;
    return true;
}

static bool append_to_file(fbd_spool *spool, const void *data, size_t size, fbd_problem *problem) {
    if ((spool->in_file || move_to_file(spool, create_file())) && fb_write_all(spool->fd, data, size)) return true;
    if (spool->heap_limit && !spool->file_is_memory && (errno == ENOSPC || errno == EDQUOT)) {
        spool->file_is_memory = true;
        if (move_to_file(spool, memfd_create("fontbake", MFD_CLOEXEC)) && fb_write_all(spool->fd, data, size))
            return true;
    }
    return fbd_fail_errno(problem, "write a temporary file");
}

static bool append_to_heap(fbd_spool *spool, const void *data, size_t size, fbd_problem *problem) {
    if (spool->size + size > spool->capacity) {
        size_t capacity = 2 * spool->size + size;
        uint8_t *heap = realloc(spool->heap, capacity);
        if (!heap) return fbd_fail_memory(problem);
        spool->heap = heap;
        spool->capacity = capacity;
    }
    memcpy(spool->heap + spool->size, data, size);
    return true;
}

bool fbd_spool_write(void *user, const void *data, size_t size, fbd_problem *problem) {
    fbd_spool *spool = user;
    if (size == 0) return true;
    bool on_heap =
        !spool->in_file && spool->size + size <= (spool->heap_limit ? spool->heap_limit : DEFAULT_HEAP_LIMIT);
    if (!(on_heap ? append_to_heap : append_to_file)(spool, data, size, problem)) return false;
    spool->size += size;
    return true;
}

bool fbd_spool_overwrite(fbd_spool *spool, size_t offset, const void *data, size_t size, fbd_problem *problem) {
    if (spool->in_file)
        return pwrite(spool->fd, data, size, (off_t)offset) == (ssize_t)size ||
               fbd_fail_errno(problem, "write a temporary file");
    memcpy(spool->heap + offset, data, size);
    return true;
}

bool fbd_spool_move_to_memory_file(fbd_spool *spool) {
    if (spool->in_file || !move_to_file(spool, memfd_create("fontbake", MFD_CLOEXEC))) return false;
    spool->file_is_memory = true;
    return true;
}

bool fbd_spool_finish(fbd_spool *spool, fbd_problem *problem) {
    if (spool->data) return true;
    if (!spool->in_file) {
        spool->data = spool->heap ? spool->heap : (const uint8_t *)"";
        return true;
    }
    void *mapping = mmap(NULL, spool->size, PROT_READ, MAP_SHARED, spool->fd, 0);
    if (mapping == MAP_FAILED) return fbd_fail_errno(problem, "map a temporary file");
    spool->data = mapping;
    return true;
}

void fbd_spool_release(fbd_spool *spool) {
    if (spool->in_file && spool->data) munmap((void *)spool->data, spool->size);
    if (spool->in_file) close(spool->fd);
    free(spool->heap);
    *spool = (fbd_spool){0};
}

fbd_spool fbd_spool_take(fbd_spool *spool) {
    fbd_spool taken = *spool;
    *spool = (fbd_spool){0};
    return taken;
}
