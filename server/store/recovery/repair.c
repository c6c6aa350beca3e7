/* Creates and replaces the database file. A corrupt one is replaced automatically if only stored files and derived data
 * are lost, and otherwise by --repair. */
#include "common/clock.h"
#include "store/recovery/recovery.h"
#include "store/recovery/salvage.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* After a transient failure, the delay before the next rebuild is this multiple of the attempt's duration. */
enum { RETRY_DELAY_FACTOR = 20 };
enum { MIN_DATABASE_BYTES = 512 }; /* SQLite's smallest page. */

typedef struct file_path {
    char text[PATH_MAX + 64];
} file_path;

static file_path append_suffix(const char *path, const char *suffix) {
    file_path name;
    snprintf(name.text, sizeof name.text, "%.*s%s", PATH_MAX + 24, path, suffix);
    return name;
}

static bool sync_file(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = fd >= 0 && fsync(fd) == 0;
    if (fd >= 0) close(fd);
    return ok;
}

/* One rename, so a crash leaves the old database or the new. The old write-ahead log must not be applied to the new
 * file. */
static bool replace_database(fbd_store *store, const char *path, fbd_problem *problem) {
    struct stat old;
    bool ok = stat(store->path, &old) == 0
                  ? (geteuid() != 0 || chown(path, old.st_uid, old.st_gid) == 0) && chmod(path, old.st_mode & 0777) == 0
                  : errno == ENOENT;
    ok = ok && sync_file(path);
    if (ok) {
        unlink(append_suffix(store->path, "-wal").text);
        unlink(append_suffix(store->path, "-shm").text);
    }
    if (ok && rename(path, store->path) == 0 && fsync(store->lock_fd) == 0) return true;
    fbd_problem_from_errno(problem, "replace the database");
    unlink(path);
    return false;
}

bool fbd_store_create_file(fbd_store *store, fbd_problem *problem) {
    struct stat file;
    if (stat(store->path, &file) == 0)
        return file.st_size >= MIN_DATABASE_BYTES ||
               fbd_fail(
                   problem, FBD_UNAVAILABLE, "damaged_store", "",
                   "%s is truncated to %d bytes; restore a backup, or delete the file to start with an empty store",
                   store->path, (int)file.st_size);
    if (errno != ENOENT) return fbd_fail_errno(problem, "open the database");
    file_path new_file = append_suffix(store->path, FBD_REBUILD_SUFFIX);
    fbd_db db = {0};
    fbd_db_connect(&db, NULL, new_file.text, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    fbd_db_run_script(&db, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    fbd_db_set_page_layout(&db);
    fbd_db_disconnect(&db);
    return fbd_db_is_ok(&db) ? replace_database(store, new_file.text, problem)
                             : fbd_fail(problem, FBD_INTERNAL, "internal", "", "cannot create %s: %s", store->path,
                                        db.problem.detail);
}

bool fbd_store_add_checksums(fbd_store *store, fbd_problem *problem) {
    fbd_db *db = &store->writer;
    if (fbd_has_checksums(db->handle)) return true;
    file_path new_file = append_suffix(store->path, FBD_REBUILD_SUFFIX);
    /* The old file must be complete without its write-ahead log, which is deleted before the rename. */
    fbd_db_check_result(db, sqlite3_wal_checkpoint_v2(db->handle, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL));
    fbd_db_set_page_layout(db);
    fbd_db_run(db, "VACUUM INTO ?", "t", new_file.text);
    bool is_copied = fbd_db_is_ok(db);
    if (!is_copied) {
        fbd_log("cannot add page checksums to the database; the next start tries again: %s", db->problem.detail);
        unlink(new_file.text);
    }
    fbd_store_disconnect(store);
    return (!is_copied || replace_database(store, new_file.text, problem)) && fbd_store_connect(store, problem);
}

/* Reads continue while the copy is made, and wait only for the swap. */
static bool rebuild_database(fbd_store *store, fbd_problem *problem) {
    file_path new_file = append_suffix(store->path, FBD_REBUILD_SUFFIX);
    if (!fbd_store_check_file(store, problem) ||
        !fbd_salvage_database(&store->writer, new_file.text, &(fbd_salvage){.is_automatic = true}, problem))
        return false;
    for (size_t i = 0; i < FBD_READER_COUNT; i++) fbd_db_acquire(store, &store->readers[i], 1);
    fbd_store_disconnect(store);
    bool ok = replace_database(store, new_file.text, problem);
    ok = fbd_store_connect(store, problem) && ok;
    atomic_fetch_add(&store->generation, 1);
    for (size_t i = 0; i < FBD_READER_COUNT; i++) fbd_db_release(&store->readers[i]);
    return ok;
}

static void set_corruption(fbd_store *store, const fbd_problem *corruption) {
    pthread_mutex_lock(&store->mutex);
    store->corruption = *corruption;
    pthread_mutex_unlock(&store->mutex);
}

static void try_auto_repair(fbd_store *store) {
    fbd_problem cause = {0}, corruption = {0};
    double start = fbd_get_monotonic_time();
    fbd_log("the database is corrupt, and is being rebuilt");
    if (rebuild_database(store, &cause)) {
        atomic_fetch_add(&store->corrupt_count, 1);
        fbd_log("the database is rebuilt");
    } else if (fbd_is_corruption(&cause)) {
        corruption = cause;
        store->needs_manual_repair = true;
    } else {
        fbd_problem_set(&corruption, FBD_UNAVAILABLE, "damaged_store", "",
                        "the database is corrupt, and could not be rebuilt yet: %s", cause.detail);
        store->next_auto_repair_at = fbd_get_monotonic_time() + RETRY_DELAY_FACTOR * (fbd_get_monotonic_time() - start);
    }
    if (corruption.kind) fbd_log("%s", corruption.detail);
    set_corruption(store, &corruption);
}

void fbd_store_auto_repair(fbd_store *store, int64_t generation, fbd_problem *problem) {
    fbd_db *writer = fbd_db_acquire(store, &store->writer, 1);
    if (generation == atomic_load(&store->generation) && !store->needs_manual_repair &&
        fbd_get_monotonic_time() >= store->next_auto_repair_at)
        try_auto_repair(store);
    if (store->corruption.kind)
        *problem = store->corruption;
    else
        fbd_problem_set(problem, FBD_UNAVAILABLE, "healed", "",
                        "the database was corrupt and has been rebuilt; try again");
    fbd_db_release(writer);
}

bool fbd_clear_if_repaired(fbd_problem *problem) {
    if (strcmp(problem->code, "healed") != 0) return false;
    *problem = (fbd_problem){0};
    return true;
}

static bool keep_old_file(const fbd_store *store, file_path *kept_file, fbd_problem *problem) {
    char suffix[32];
    for (int number = 1;; number++) {
        snprintf(suffix, sizeof suffix, ".damaged-%d", number);
        *kept_file = append_suffix(store->path, suffix);
        if (link(store->path, kept_file->text) == 0) break;
        if (errno != EEXIST) return fbd_fail_errno(problem, "keep the old database");
    }
    return link(append_suffix(store->path, "-wal").text, append_suffix(kept_file->text, "-wal").text) == 0 ||
           errno == ENOENT || fbd_fail_errno(problem, "keep the old write-ahead log");
}

static bool repair_database(fbd_store *store, FILE *report, fbd_problem *problem) {
    fbd_db old = {0};
    fbd_salvage salvage = {.report = report, .export_prefix = store->path};
    file_path new_file = append_suffix(store->path, FBD_REBUILD_SUFFIX), kept_file;
    fbd_db_connect(&old, NULL, store->path, SQLITE_OPEN_READWRITE);
    if (!fbd_db_is_ok(&old)) *problem = old.problem;
    bool ok = fbd_db_is_ok(&old) && fbd_salvage_database(&old, new_file.text, &salvage, problem);
    fbd_db_disconnect(&old);
    if (!ok || !keep_old_file(store, &kept_file, problem) || !replace_database(store, new_file.text, problem)) {
        unlink(new_file.text);
        return false;
    }
    fprintf(report, "repaired %s%s; the old file is kept as %s\n", store->path,
            salvage.loss_count ? "" : ", and nothing was lost", kept_file.text);
    return true;
}

bool fbd_store_repair(const char *directory, FILE *report, fbd_problem *problem) {
    fbd_store store = {.lock_fd = -1};
    snprintf(store.path, sizeof store.path, "%s/" FBD_DATABASE_NAME, directory);
    if (access(store.path, F_OK) != 0)
        return fbd_fail(problem, FBD_NOT_FOUND, "not_found", "", "there is no database at %s", store.path);
    bool ok = fbd_store_lock_directory(&store, directory, problem) && repair_database(&store, report, problem);
    if (store.lock_fd >= 0) close(store.lock_fd);
    return ok;
}
