#include "store/maintenance.h"

#include "common/clock.h"
#include "store/recovery/recovery.h"
#include "store/sqlite/tables.h"

#include <errno.h>

enum { INTERVAL_SECONDS = 5, JOB_TTL_SECONDS = 24 * 3600 };

/* Free pages up to this many (32 MiB) are retained for new atlases. One pass truncates at most as many, which bounds
 * the time for which it holds the writer. */
#define RETAINED_FREE_PAGES "2048"

static void shrink_file(fbd_db *db) {
    if (fbd_db_query_integer(db, "SELECT freelist_count > 2 * " RETAINED_FREE_PAGES " FROM pragma_freelist_count", ""))
        fbd_db_run_script(db, "PRAGMA incremental_vacuum(" RETAINED_FREE_PAGES ")");
}

/* Writes nothing if there is no work. A failure, such as a full disk, loses only the buffered uses. */
static void clean_up_tables(fbd_store *store) {
    fbd_db *db = fbd_db_begin_unsynced_write(store);
    fbd_db_flush_uses(db);
    fbd_db_run(db,
               "DELETE FROM jobs WHERE seq IN (SELECT seq FROM jobs WHERE finished_at < unixepoch() - ? LIMIT 10000)",
               "i", (int64_t)JOB_TTL_SECONDS);
    fbd_db_evict_to_fit(db, 0);
    fbd_db_trim_history(db);
    fbd_db_delete_unused_inputs(db);
    shrink_file(db);
    fbd_problem problem;
    if (!fbd_db_end_transaction(db, &problem)) fbd_log("store maintenance failed: %s", problem.detail);
}

static void maintain_file(fbd_store *store) {
    fbd_problem problem;
    if (!fbd_store_check_file(store, &problem)) return;
    fbd_db *writer = fbd_db_acquire(store, &store->writer, 1);
    fbd_db_reclaim_space(writer, false);
    bool needs_auto_repair = store->corruption.kind && !store->needs_manual_repair;
    int64_t generation = atomic_load(&store->generation);
    fbd_db_release(writer);
    if (needs_auto_repair) fbd_store_auto_repair(store, generation, &problem);
    fbd_store_scrub(store);
}

static void *run_maintenance_thread(void *user) {
    fbd_store *store = user;
    clean_up_tables(store);
    for (bool is_closing = false; !is_closing; clean_up_tables(store)) {
        maintain_file(store);
        pthread_mutex_lock(&store->mutex);
        if (!store->is_closing)
            fbd_wait_until(&store->close_requested, &store->mutex, fbd_get_monotonic_time() + INTERVAL_SECONDS);
        is_closing = store->is_closing;
        pthread_mutex_unlock(&store->mutex);
    }
    return NULL;
}

bool fbd_store_start_maintenance(fbd_store *store, fbd_problem *problem) {
    errno = pthread_create(&store->maintenance_thread, NULL, run_maintenance_thread, store);
    store->has_maintenance_thread = errno == 0;
    return store->has_maintenance_thread || fbd_fail_errno(problem, "start a thread");
}

void fbd_store_stop_maintenance(fbd_store *store) {
    if (!store->has_maintenance_thread) return;
    pthread_mutex_lock(&store->mutex);
    store->is_closing = true;
    pthread_cond_signal(&store->close_requested);
    pthread_mutex_unlock(&store->mutex);
    pthread_join(store->maintenance_thread, NULL);
}
