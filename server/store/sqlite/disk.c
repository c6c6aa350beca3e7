/* The data directory and its free space. Even a delete must first append to the write-ahead log, so a reserve file
 * holds space that is released when the disk is full. */
#include "store/sqlite/db.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define RESERVE_NAME "fontbake.reserve"

enum { RESERVE_BYTES = 4 << 20, RESERVE_STEP_BYTES = 256 << 10, MIN_FREE_BYTES = 1 << 20, MAX_SHRINK_STEPS = 256 };

/* A failure is reported when the directory is opened. */
static void create_parent_directories(const char *directory) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", directory);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

bool fbd_store_lock_directory(fbd_store *store, const char *directory, fbd_problem *problem) {
    create_parent_directories(directory);
    if (mkdir(directory, 0700) == 0 || errno == EEXIST)
        store->lock_fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->lock_fd >= 0 && flock(store->lock_fd, LOCK_EX | LOCK_NB) == 0) return true;
    return fbd_fail(problem, FBD_INTERNAL, "internal", "", "cannot use the data directory %s: %s", directory,
                    errno == EWOULDBLOCK ? "another fontbaked is using it" : strerror(errno));
}

/* Allocates the space temporarily. Unlike statvfs, that also detects quotas and read-only file systems. */
bool fbd_store_has_free_space(const fbd_store *store, off_t bytes) {
    char path[sizeof store->path + 16];
    snprintf(path, sizeof path, "%s.probe-XXXXXX", store->path);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0) return false;
    unlink(path);
    int result = posix_fallocate(fd, 0, bytes);
    close(fd);
    errno = result;
    return result == 0;
}

bool fbd_store_check_file(const fbd_store *store, fbd_problem *problem) {
    struct stat file;
    if (stat(store->path, &file) != 0 || file.st_ino != store->inode)
        return fbd_fail(problem, FBD_UNAVAILABLE, "data_removed", "",
                        "the data directory or its database was removed; restore it, or restart the service");
    if (file.st_size == 0) fbd_set_corruption_error(problem, "the file is empty");
    return file.st_size > 0;
}

bool fbd_store_check_health(fbd_store *store, fbd_problem *problem) {
    pthread_mutex_lock(&store->mutex);
    fbd_problem corruption = store->corruption;
    pthread_mutex_unlock(&store->mutex);
    if (!fbd_store_check_file(store, problem)) return false;
    if (corruption.kind) *problem = corruption;
    return !corruption.kind &&
           (fbd_store_has_free_space(store, MIN_FREE_BYTES) || fbd_fail_errno(problem, "write to the data directory"));
}

bool fbd_store_release_reserve(fbd_store *store) {
    if (fbd_store_has_free_space(store, RESERVE_BYTES)) return false;
    unlinkat(store->lock_fd, RESERVE_NAME, 0);
    return true;
}

static void fill_reserve(fbd_store *store) {
    int fd = openat(store->lock_fd, RESERVE_NAME, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0) return;
    off_t size = lseek(fd, 0, SEEK_END);
    while (size < RESERVE_BYTES && posix_fallocate(fd, size, RESERVE_STEP_BYTES) == 0) size += RESERVE_STEP_BYTES;
    close(fd);
}

/* Does not wait for readers, since the writer is held. */
static bool truncate_wal(fbd_db *db) {
    sqlite3_busy_timeout(db->handle, 0);
    int result = sqlite3_wal_checkpoint_v2(db->handle, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(db->handle, FBD_BUSY_TIMEOUT_MS);
    return result == SQLITE_OK;
}

/* In small steps, since each page that moves passes through the log. */
static void truncate_free_pages(fbd_db *db) {
    bool has_more = truncate_wal(db);
    for (int step = 0;
         has_more && step < MAX_SHRINK_STEPS && !fbd_store_has_free_space(db->store, (off_t)2 * RESERVE_BYTES);
         step++) {
        int64_t free_page_count = fbd_db_query_integer(db, "PRAGMA freelist_count", "");
        if (free_page_count) fbd_db_run_script(db, "PRAGMA incremental_vacuum(32)");
        has_more = fbd_db_query_integer(db, "PRAGMA freelist_count", "") < free_page_count && fbd_db_is_ok(db) &&
                   truncate_wal(db);
    }
    db->problem.kind = FBD_NO_PROBLEM;
}

void fbd_db_reclaim_space(fbd_db *db, bool is_space_low) {
    if (is_space_low || (!fbd_store_has_free_space(db->store, MIN_FREE_BYTES) && fbd_store_release_reserve(db->store)))
        truncate_free_pages(db);
    fill_reserve(db->store);
}
