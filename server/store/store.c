/* Opening, migrating and closing the store. */
#include "store/maintenance.h"
#include "store/recovery/recovery.h"
#include "store/sqlite/labels.h"

#include <stdlib.h>
#include <unistd.h>

static bool migrate_database(fbd_store *store, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_write(store);
    int stored_version = (int)fbd_db_query_integer(db, "PRAGMA user_version", ""),
        latest_version = fbd_db_get_latest_version();
    fbd_db_migrate(db, latest_version);
    if (fbd_db_end_transaction(db, problem)) return true;
    if (stored_version == 0 || stored_version >= latest_version) return false;
    fbd_problem cause = *problem;
    return fbd_fail(problem, cause.kind, cause.code, "", "cannot migrate the database, so it stays at version %d: %s",
                    stored_version, cause.detail);
}

/* With checksums, every read is verified, so the daemon starts even if the file is corrupt, and serves what it can.
 * Without them, only a full check shows whether queries return the right rows. */
static bool verify_database(fbd_store *store, fbd_problem *problem) {
    if (fbd_has_checksums(store->writer.handle)) {
        fbd_store_scrub(store);
        return true;
    }
    fbd_db *db = fbd_db_begin_read(store);
    fbd_db_check_integrity(db);
    return fbd_db_end_transaction(db, problem) || fbd_clear_if_repaired(problem);
}

static bool restore_use_counter(fbd_store *store, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    fbd_cache_set_use_counter(store->cache, fbd_db_query_integer(db, "SELECT max(last_use) FROM atlases", ""));
    return fbd_db_end_transaction(db, problem);
}

static bool prepare_database(fbd_store *store, fbd_problem *problem) {
    unlinkat(store->lock_fd, FBD_DATABASE_NAME FBD_REBUILD_SUFFIX, 0); /* Left by a crash. */
    if (!fbd_store_create_file(store, problem) || !fbd_store_connect(store, problem) ||
        !verify_database(store, problem) || !FBD_RETRY_AFTER_REPAIR(migrate_database(store, problem), problem) ||
        !fbd_store_add_checksums(store, problem))
        return false;
    fbd_store_add_missing_labels(store);
    return FBD_RETRY_AFTER_REPAIR(restore_use_counter(store, problem), problem);
}

bool fbd_store_open(const char *directory, uint64_t cache_size, uint64_t history_size, fbd_store **out,
                    fbd_problem *problem) {
    fbd_store *store = calloc(1, sizeof *store);
    if (!store) return fbd_fail_memory(problem);
    store->lock_fd = -1;
    store->on_corruption = fbd_store_auto_repair;
    pthread_mutex_init(&store->mutex, NULL);
    pthread_cond_init(&store->connection_released, NULL);
    pthread_cond_init(&store->close_requested, NULL);
    store->cache_size = (int64_t)cache_size;
    store->history_size = (int64_t)history_size;
    store->cache = fbd_cache_create();
    snprintf(store->path, sizeof store->path, "%s/" FBD_DATABASE_NAME, directory);
    bool ok = (store->cache || fbd_fail_memory(problem)) && fbd_store_lock_directory(store, directory, problem) &&
              prepare_database(store, problem) && fbd_store_start_maintenance(store, problem);
    if (ok)
        *out = store;
    else
        fbd_store_close(store);
    return ok;
}

void fbd_store_close(fbd_store *store) {
    if (!store) return;
    fbd_store_stop_maintenance(store);
    fbd_store_disconnect(store);
    fbd_cache_destroy(store->cache);
    if (store->lock_fd >= 0) close(store->lock_fd);
    free(store);
}
