/* The pool of one writer and several readers, and their transactions. */
#include "store/sqlite/db.h"

#include <errno.h>
#include <sys/stat.h>

enum { WAL_INDEX_BYTES = 128 << 10 };

/* FULL makes each commit survive a power cut. */
static const char writer_settings[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                                      "PRAGMA journal_size_limit = 67108864; PRAGMA secure_delete = OFF;"
                                      "PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;";

static bool open_connection(fbd_db *db, fbd_store *store, fbd_problem *problem) {
    bool is_writer = db == &store->writer;
    /* SQLite shares an in-memory WAL index only among connections that may write. */
    int flags = is_writer || store->is_exclusive ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    fbd_db_connect(db, store, store->path, flags);
    if (is_writer) fbd_db_run_script(db, writer_settings);
    return fbd_db_is_ok(db) ||
           fbd_fail(problem, FBD_INTERNAL, "internal", "", "cannot open %s: %s", store->path, db->problem.detail);
}

bool fbd_store_connect(fbd_store *store, fbd_problem *problem) {
    fbd_store_release_reserve(store);
    store->is_exclusive = !fbd_store_has_free_space(store, WAL_INDEX_BYTES) && (errno == ENOSPC || errno == EDQUOT);
    if (store->is_exclusive) fbd_log("the disk is full, so --backup cannot open the database until the next start");
    bool ok = open_connection(&store->writer, store, problem);
    for (size_t i = 0; ok && i < FBD_READER_COUNT; i++) ok = open_connection(&store->readers[i], store, problem);
    struct stat file;
    if (stat(store->path, &file) == 0) store->inode = file.st_ino;
    return ok;
}

void fbd_store_disconnect(fbd_store *store) {
    for (size_t i = 0; i < FBD_READER_COUNT; i++) fbd_db_disconnect(&store->readers[i]);
    fbd_db_disconnect(&store->writer); /* Last, so that it checkpoints the write-ahead log. */
}

fbd_db *fbd_db_acquire(fbd_store *store, fbd_db *candidates, size_t count) {
    pthread_mutex_lock(&store->mutex);
    size_t index = 0;
    while (candidates[index].is_busy) {
        index = (index + 1) % count;
        if (index == 0) pthread_cond_wait(&store->connection_released, &store->mutex);
    }
    candidates[index].is_busy = true;
    pthread_mutex_unlock(&store->mutex);
    return &candidates[index];
}

void fbd_db_release(fbd_db *db) {
    pthread_mutex_lock(&db->store->mutex);
    db->is_busy = false;
    pthread_cond_broadcast(&db->store->connection_released);
    pthread_mutex_unlock(&db->store->mutex);
}

fbd_db *fbd_db_begin_read(fbd_store *store) {
    fbd_db *db = fbd_db_acquire(store, store->readers, FBD_READER_COUNT);
    fbd_db_run(db, "BEGIN", "");
    return db;
}

static fbd_db *begin_write(fbd_store *store, bool is_unsynced) {
    fbd_db *db = fbd_db_acquire(store, &store->writer, 1);
    fbd_store_check_file(store, &db->problem); /* A write to a removed file would succeed, and be lost. */
    /* In WAL mode NORMAL still syncs at checkpoints, so it risks the last commits and never the database. */
    if (db->is_unsynced != is_unsynced)
        fbd_db_run_script(db, is_unsynced ? "PRAGMA synchronous = NORMAL" : "PRAGMA synchronous = FULL");
    if (fbd_db_is_ok(db)) db->is_unsynced = is_unsynced;
    fbd_db_run(db, "BEGIN IMMEDIATE", "");
    return db;
}

fbd_db *fbd_db_begin_write(fbd_store *store) { return begin_write(store, false); }
fbd_db *fbd_db_begin_unsynced_write(fbd_store *store) { return begin_write(store, true); }

fbd_db *fbd_db_begin_delete(fbd_store *store) {
    fbd_db *db = begin_write(store, false);
    db->has_released_reserve = fbd_store_release_reserve(store);
    return db;
}

bool fbd_db_end_transaction(fbd_db *db, fbd_problem *problem) {
    for (size_t i = 0; i < db->statement_count; i++) sqlite3_reset(db->statements[i].prepared);
    fbd_db_run(db, "COMMIT", "");
    bool ok = fbd_db_is_ok(db);
    if (!ok) {
        if (db->handle && !sqlite3_get_autocommit(db->handle)) sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
        *problem = db->problem;
        db->problem.kind = FBD_NO_PROBLEM;
    } else if (db->eviction_count) {
        atomic_fetch_add(&db->store->eviction_count, db->eviction_count);
    }
    db->eviction_count = 0;
    if (db->has_released_reserve) fbd_db_reclaim_space(db, true);
    db->has_released_reserve = false;
    int64_t generation = atomic_load(&db->store->generation);
    fbd_db_release(db);
    if (!ok && fbd_is_corruption(problem)) db->store->on_corruption(db->store, generation, problem);
    return ok;
}
