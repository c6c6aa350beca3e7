/* Keeps the atlas files within --cache-size. An evicted atlas keeps its parameters, its manifest and its files' names
 * and hashes, so that it can be baked again and verified. Those are the history, which is kept within
 * --history-size by purging atlases. */
#include "store/sqlite/tables.h"

#include <string.h>

/* Per transaction, so that a much smaller --history-size never holds the writer for long. */
enum { MAX_PURGED_ATLASES = 10000 };

void fbd_store_pin_atlas(fbd_store *store, fbd_pin *pin, const char *key) {
    pthread_mutex_lock(&store->mutex);
    if (!pin->key[0]) LIST_INSERT_HEAD(&store->pins, pin, link);
    memcpy(pin->key, key, FB_HASH_SIZE);
    pthread_mutex_unlock(&store->mutex);
}

void fbd_store_unpin_atlas(fbd_store *store, fbd_pin *pin) {
    if (!pin->key[0]) return;
    pthread_mutex_lock(&store->mutex);
    LIST_REMOVE(pin, link);
    pin->key[0] = '\0';
    pthread_mutex_unlock(&store->mutex);
}

static bool is_pinned(fbd_store *store, const char *key) {
    pthread_mutex_lock(&store->mutex);
    const fbd_pin *pin = LIST_FIRST(&store->pins);
    while (pin && strcmp(pin->key, key) != 0) pin = LIST_NEXT(pin, link);
    pthread_mutex_unlock(&store->mutex);
    return pin != NULL;
}

/* Whether an atlas may be neither evicted nor purged. */
static bool is_protected(fbd_db *db, const char *key) {
    bool is_named = fbd_db_query_integer(db, "SELECT 1 FROM named_atlases WHERE key = ?", "t", key);
    return is_named || is_pinned(db->store, key);
}

void fbd_db_flush_uses(fbd_db *db) {
    fbd_use use;
    for (size_t cursor = 0; fbd_cache_take_use(db->store->cache, &cursor, &use);)
        fbd_db_run(db, "UPDATE atlases SET last_use = max(last_use, ?) WHERE seq = ?", "ii", use.tick, use.atlas);
}

/* A read that began earlier may put a file back in memory. That is harmless, since its bytes are still right. */
void fbd_db_evict_atlas(fbd_db *db, int64_t atlas, const char *key) {
    fbd_db_run(db, "DELETE FROM file_blobs WHERE file IN (SELECT seq FROM files WHERE atlas = ?)", "i", atlas);
    fbd_db_run(db, "UPDATE atlases SET cached_bytes = 0 WHERE seq = ?", "i", atlas);
    fbd_cache_invalidate(db->store->cache, key);
}

/* Named atlases do not count, or enough of them would evict all others. */
static int64_t get_excess_bytes(fbd_db *db, int64_t incoming_bytes) {
    return fbd_db_query_integer(db,
                                "SELECT atlas_bytes - ?1 - " FBD_SQL_NAMED_BYTES " FROM totals"
                                " WHERE atlas_bytes > ?1",
                                "i", db->store->cache_size - incoming_bytes);
}

void fbd_db_evict_to_fit(fbd_db *db, int64_t incoming_bytes) {
    int64_t excess = get_excess_bytes(db, incoming_bytes);
    if (excess > 0) fbd_db_flush_uses(db);
    for (int64_t previous_use = -1; excess > 0;) {
        sqlite3_stmt *oldest =
            fbd_db_query(db,
                         "SELECT seq, key, cached_bytes, last_use FROM atlases WHERE cached_bytes > 0 AND last_use > ?1"
                         " AND (?2 OR last_use < (SELECT max(last_use) FROM atlases WHERE cached_bytes > 0))"
                         " ORDER BY last_use LIMIT 1",
                         "ii", previous_use, incoming_bytes);
        if (!fbd_db_next_row(db, oldest)) return;
        int64_t atlas = sqlite3_column_int64(oldest, 0), bytes = sqlite3_column_int64(oldest, 2);
        char key[FB_HASH_SIZE];
        snprintf(key, sizeof key, "%s", fbd_db_get_text(oldest, 1));
        previous_use = sqlite3_column_int64(oldest, 3);
        sqlite3_reset(oldest);
        if (is_protected(db, key)) continue;
        fbd_db_evict_atlas(db, atlas, key);
        db->eviction_count++;
        excess -= bytes;
    }
}

static bool is_history_too_large(fbd_db *db) {
    return fbd_db_query_integer(db, "SELECT 1 FROM totals WHERE history_bytes > ?", "i", db->store->history_size);
}

void fbd_db_trim_history(fbd_db *db) {
    if (is_history_too_large(db)) fbd_db_flush_uses(db);
    for (int64_t protected_count = 0, purged_count = 0;
         purged_count < MAX_PURGED_ATLASES && is_history_too_large(db);) {
        sqlite3_stmt *oldest = fbd_db_query(db,
                                            "SELECT seq, key FROM atlases WHERE cached_bytes = 0 AND record_bytes > 0"
                                            " ORDER BY last_use LIMIT 1 OFFSET ?",
                                            "i", protected_count);
        if (!fbd_db_next_row(db, oldest)) return;
        int64_t atlas = sqlite3_column_int64(oldest, 0);
        char key[FB_HASH_SIZE];
        snprintf(key, sizeof key, "%s", fbd_db_get_text(oldest, 1));
        sqlite3_reset(oldest);
        if (is_protected(db, key)) {
            protected_count++;
            continue;
        }
        fbd_db_run(db, "DELETE FROM atlases WHERE seq = ?", "i", atlas);
        purged_count++;
    }
}
