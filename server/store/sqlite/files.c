/* Reading the files of an atlas. */
#include "common/log.h"
#include "store/sqlite/tables.h"

#include <string.h>

#define SELECT_FILES "SELECT seq, name, size, sha256, media_type FROM files WHERE atlas = ? AND "
#define CORRUPT_FILE_CODE "damaged"

typedef struct stored_atlas {
    const char *key;
    int64_t seq;
    bool evicted;
} stored_atlas;

void fbd_db_fail_unknown_atlas(fbd_db *db, const char *key) {
    if (fbd_db_is_ok(db)) fbd_problem_set(&db->problem, FBD_NOT_FOUND, "not_found", "", "no atlas has the key %s", key);
}

/* Fails the transaction if the atlas is unknown. */
static stored_atlas find_atlas(fbd_db *db, const char *key) {
    sqlite3_stmt *query = fbd_db_query(db, "SELECT seq, cached_bytes = 0 FROM atlases WHERE key = ?", "t", key);
    if (!fbd_db_next_row(db, query)) {
        fbd_db_fail_unknown_atlas(db, key);
        return (stored_atlas){.key = key};
    }
    stored_atlas atlas = {key, sqlite3_column_int64(query, 0), sqlite3_column_int(query, 1)};
    return atlas;
}

/* The same, and records a use of the atlas. */
static stored_atlas require_atlas(fbd_db *db, const char *key) {
    stored_atlas atlas = find_atlas(db, key);
    if (atlas.seq) fbd_cache_record_use(db->store->cache, atlas.seq);
    return atlas;
}

/* Steps to the file's row. Fails the transaction if there is none. */
static bool require_file(fbd_db *db, sqlite3_stmt *file, const char *name) {
    if (fbd_db_next_row(db, file)) return true;
    return fbd_db_is_ok(db) && fbd_fail(&db->problem, FBD_NOT_FOUND, "not_found", "",
                                        "this atlas has no file \"%s\"; its manifest lists them", name);
}

/* A named atlas keeps its other files when one is corrupt, since after an upgrade they cannot be baked again. */
static bool has_blob(fbd_db *db, sqlite3_stmt *file) {
    return fbd_db_next_row(
        db, fbd_db_query(db, "SELECT 1 FROM file_blobs WHERE file = ?", "i", sqlite3_column_int64(file, 0)));
}

static bool stream_file(fbd_db *db, const stored_atlas *atlas, sqlite3_stmt *file, const fbd_file_reader *reader) {
    const char *name = fbd_db_get_text(file, 1);
    if (atlas->evicted && !has_blob(db, file))
        return fbd_db_is_ok(db) &&
               fbd_fail(&db->problem, FBD_GONE, "gone", "", "the files of atlas %s were evicted", atlas->key);
    if (reader->begin && !reader->begin(reader->user, name, (size_t)sqlite3_column_int64(file, 2), &db->problem))
        return false;
    return fbd_db_read_blob(db, "file_blobs", sqlite3_column_int64(file, 0), fbd_db_get_text(file, 3), reader->write,
                            reader->user) ||
           fbd_fail(&db->problem, FBD_GONE, CORRUPT_FILE_CODE, "", "%s of atlas %s is corrupt", name, atlas->key);
}

/* A corrupt atlas counts as evicted, so that the next request for a missing file bakes it again. */
static bool discard_corrupt_files(fbd_store *store, const stored_atlas *atlas, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_delete(store);
    if (fbd_db_run(db, "UPDATE atlases SET cached_bytes = 0 WHERE seq = ? AND key IN (SELECT key FROM named_atlases)",
                   "i", atlas->seq))
        fbd_db_run(db,
                   "DELETE FROM file_blobs WHERE file IN (SELECT seq FROM files WHERE atlas = ?)"
                   " AND sha256(data) != (SELECT sha256 FROM files WHERE seq = file)",
                   "i", atlas->seq);
    else
        fbd_db_evict_atlas(db, atlas->seq, atlas->key);
    return fbd_db_end_transaction(db, problem);
}

static bool end_read(fbd_db *db, const stored_atlas *atlas, fbd_problem *problem) {
    fbd_store *store = db->store;
    if (fbd_db_end_transaction(db, problem)) return true;
    if (strcmp(problem->code, CORRUPT_FILE_CODE) != 0) return false;
    atomic_fetch_add(&store->corrupt_count, 1);
    fbd_log("%s", problem->detail);
    fbd_problem failure;
    if (!FBD_RETRY_AFTER_REPAIR(discard_corrupt_files(store, atlas, &failure), &failure)) *problem = failure;
    return false;
}

fbd_entry *fbd_store_get_file_if_cached(fbd_store *store, const char *key, const char *name) {
    return fbd_cache_find(store->cache, key, name, true);
}

uint64_t fbd_store_get_cache_epoch(fbd_store *store, const char *key) { return fbd_cache_get_epoch(store->cache, key); }
void fbd_store_cache_entry(fbd_store *store, fbd_entry *entry, uint64_t epoch) {
    fbd_cache_add(store->cache, entry, epoch);
}

static bool fill_entry(fbd_store *store, fbd_entry *entry, bool counts_as_use, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    stored_atlas atlas = counts_as_use ? require_atlas(db, entry->key) : find_atlas(db, entry->key);
    sqlite3_stmt *file = entry->name[0] ? fbd_db_query(db, SELECT_FILES "name = ?", "it", atlas.seq, entry->name)
                                        : fbd_db_query(db, SELECT_FILES "role = 0", "i", atlas.seq);
    if (require_file(db, file, entry->name)) {
        entry->atlas = atlas.seq;
        snprintf(entry->media_type, sizeof entry->media_type, "%s", fbd_db_get_text(file, 4));
        snprintf(entry->etag, sizeof entry->etag, "\"%s\"", fbd_db_get_text(file, 3));
        stream_file(db, &atlas, file, &(fbd_file_reader){.write = fbd_spool_write, .user = &entry->bytes});
    }
    return end_read(db, &atlas, problem) && fbd_entry_finish(entry, problem);
}

static bool load_file(fbd_store *store, const char *key, const char *name, bool counts_as_use, fbd_entry **out,
                      fbd_problem *problem) {
    fbd_entry *entry = fbd_cache_find(store->cache, key, name, counts_as_use);
    if (!entry) {
        uint64_t epoch = fbd_cache_get_epoch(store->cache, key);
        entry = fbd_entry_create(key, name);
        if (!entry) return fbd_fail_memory(problem);
        if (!fill_entry(store, entry, counts_as_use, problem)) {
            fbd_entry_release(entry);
            return false;
        }
        fbd_cache_add(store->cache, entry, epoch);
    }
    *out = entry;
    return true;
}

bool fbd_store_load_file(fbd_store *store, const char *key, const char *name, fbd_entry **out, fbd_problem *problem) {
    return load_file(store, key, name, true, out, problem);
}

bool fbd_store_load_file_without_use(fbd_store *store, const char *key, const char *name, fbd_entry **out,
                                     fbd_problem *problem) {
    return load_file(store, key, name, false, out, problem);
}

bool fbd_store_check_atlas(fbd_store *store, const char *key, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    if (require_atlas(db, key).evicted)
        fbd_problem_set(&db->problem, FBD_GONE, "gone", "", "atlas %s was evicted", key);
    return fbd_db_end_transaction(db, problem);
}

bool fbd_store_read_file(fbd_store *store, const char *key, const char *name, const fbd_file_reader *reader,
                         fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    stored_atlas atlas = require_atlas(db, key);
    sqlite3_stmt *file = fbd_db_query(db, SELECT_FILES "name = ?", "it", atlas.seq, name);
    if (require_file(db, file, name)) stream_file(db, &atlas, file, reader);
    return end_read(db, &atlas, problem);
}

bool fbd_store_read_atlas(fbd_store *store, const char *key, const fbd_file_reader *reader, int64_t *seq,
                          fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    stored_atlas atlas = require_atlas(db, key);
    *seq = atlas.seq;
    sqlite3_stmt *file = fbd_db_query(db, SELECT_FILES "role < 2 ORDER BY seq", "i", atlas.seq);
    while (fbd_db_next_row(db, file) && stream_file(db, &atlas, file, reader)) continue;
    return end_read(db, &atlas, problem);
}
