/* Storing and deleting atlases. */
#include "store/sqlite/labels.h"

#include <stdlib.h>
#include <string.h>

/* Approximate sizes of an atlas's rows, label and index entries, without its record. */
enum { ATLAS_ROW_BYTES = 2048, FILE_ROW_BYTES = 160, INPUT_ROW_BYTES = 32 };

static void insert_file(fbd_db *db, int64_t atlas, const fb_worker_file *file) {
    int64_t seq = fbd_db_query_integer(
        db, "INSERT INTO files (atlas, name, role, media_type, sha256, size) VALUES (?, ?, ?, ?, ?, ?) RETURNING seq",
        "ititti", atlas, file->name, (int64_t)file->role, file->media_type, file->sha256, (int64_t)file->size);
    if (!seq) return;
    fbd_db_run(db, "INSERT INTO file_blobs VALUES (?, zeroblob(?))", "ii", seq, (int64_t)file->size);
    fbd_db_write_blob(db, "file_blobs", seq, file->data, file->size);
}

/* Returns the seq of a new atlas, which counts as evicted until it has its files. write_record sets its real
 * record_bytes. */
static int64_t insert_atlas_row(fbd_db *db, const char *key, const fbd_bake_spec *spec, const char *fingerprint) {
    fbd_db_run(db, "INSERT INTO atlases (key, engine, cached_bytes, last_use, record_bytes) VALUES (?, ?, 0, 0, 1)",
               "tt", key, fingerprint);
    int64_t atlas = sqlite3_last_insert_rowid(db->handle);
    for (size_t i = 0; i < spec->input_count; i++)
        fbd_db_run(db,
                   "INSERT INTO atlas_inputs VALUES ((SELECT seq FROM inputs WHERE id = ?), ?) ON CONFLICT DO NOTHING",
                   "ti", spec->inputs[i].id, atlas);
    return atlas;
}

/* An atlas retains its transient inputs, so they count towards its size in the cache and in the history. */
static int64_t get_transient_input_bytes(fbd_db *db, int64_t atlas) {
    return fbd_db_query_integer(
        db, "SELECT sum(size + ?) FROM atlas_inputs JOIN inputs ON seq = input WHERE atlas = ? AND transient", "ii",
        (int64_t)FBD_TRANSIENT_ROW_BYTES, atlas);
}

/* Writes the manifest and parameters that remain after eviction. Every bake does, which repairs a corrupt record. */
static void write_record(fbd_db *db, int64_t atlas, const fbd_bake_spec *spec, const fb_worker_reply *baked) {
    fbd_db_run(db,
               "INSERT INTO atlas_records SELECT ?1, (SELECT gzip(json_replace(CAST(data AS TEXT), '$.params', NULL))"
               " FROM files JOIN file_blobs ON file = seq WHERE atlas = ?1 AND role = 0), gzip(?2) WHERE true"
               " ON CONFLICT DO UPDATE SET manifest = excluded.manifest, params = excluded.params",
               "it", atlas, spec->params);
    size_t row_bytes =
        ATLAS_ROW_BYTES + spec->input_count * INPUT_ROW_BYTES + (size_t)get_transient_input_bytes(db, atlas);
    for (size_t i = 0; i < baked->file_count; i++) row_bytes += FILE_ROW_BYTES + 2 * strlen(baked->files[i].name);
    fbd_db_run(db,
               "UPDATE atlases SET record_bytes = ?2 + (SELECT ifnull(length(manifest), 0) + length(params)"
               " FROM atlas_records WHERE atlas = ?1) WHERE seq = ?1 AND record_bytes > 0",
               "ii", atlas, (int64_t)row_bytes);
}

/* The name of a baked file whose hash differs from the stored one, or NULL. */
static const char *find_changed_file(fbd_db *db, int64_t atlas, const fb_worker_reply *baked) {
    for (size_t i = 0; i < baked->file_count; i++) {
        const fb_worker_file *file = &baked->files[i];
        bool has_changed = fbd_db_query_integer(db, "SELECT 1 FROM files WHERE atlas = ? AND name = ? AND sha256 != ?",
                                                "itt", atlas, file->name, file->sha256);
        if (has_changed) return file->name;
    }
    return NULL;
}

void fbd_db_insert_atlas(fbd_db *db, const char *key, const fbd_bake_spec *spec, const fb_worker_reply *baked) {
    int64_t bytes = 0;
    for (size_t i = 0; i < baked->file_count; i++) bytes += (int64_t)baked->files[i].size;
    sqlite3_stmt *existing = fbd_db_query(db, "SELECT seq, cached_bytes FROM atlases WHERE key = ?", "t", key);
    int64_t atlas = fbd_db_next_row(db, existing) ? sqlite3_column_int64(existing, 0) : 0;
    bool has_files = atlas && sqlite3_column_int64(existing, 1) > 0;
    sqlite3_reset(existing);
    const char *changed_file = atlas ? find_changed_file(db, atlas, baked) : NULL;
    if (changed_file) {
        fbd_log("baking atlas %s again gave a different %s, under the same fingerprint", key, changed_file);
        if (has_files) return; /* Files that are being served never change. */
        if (spec->must_match) {
            fbd_problem_set(&db->problem, FBD_GONE, "gone", "", "baking this atlas again gave a different %s",
                            changed_file);
            return;
        }
    }
    if (atlas) {
        fbd_db_evict_atlas(db, atlas, key); /* Its existing files may be corrupt. */
        fbd_db_run(db, "DELETE FROM files WHERE atlas = ?", "i", atlas);
        /* A repair may have guessed it. */
        fbd_db_run(db, "UPDATE atlases SET engine = ? WHERE seq = ?", "ti", baked->fingerprint, atlas);
    } else {
        atlas = insert_atlas_row(db, key, spec, baked->fingerprint);
    }
    bytes += get_transient_input_bytes(db, atlas);
    fbd_db_evict_to_fit(db, bytes); /* First, so that the new files reuse the freed pages. */
    for (size_t i = 0; i < baked->file_count; i++) insert_file(db, atlas, &baked->files[i]);
    write_record(db, atlas, spec, baked);
    fbd_db_label_atlas(db, atlas);
    if (!fbd_db_is_ok(db)) return;
    fbd_db_run(db, "UPDATE atlases SET cached_bytes = ?, last_use = ? WHERE seq = ?", "iii", bytes,
               fbd_cache_record_use(db->store->cache, atlas), atlas);
    fbd_db_trim_history(db); /* Last, since until here this atlas counts as evicted. */
}

bool fbd_store_add_atlas(fbd_store *store, const fbd_bake_spec *spec, const fb_worker_reply *baked,
                         fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_write(store);
    fbd_db_insert_atlas(db, spec->key, spec, baked);
    return fbd_db_end_transaction(db, problem);
}

bool fbd_store_find_key_source(fbd_store *store, const char *key, fbd_key_source *source, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *query = fbd_db_query(
        db, "SELECT engine, gunzip(params) FROM atlases JOIN atlas_records ON atlas = seq WHERE key = ?", "t", key);
    if (!fbd_db_next_row(db, query)) {
        fbd_db_fail_unknown_atlas(db, key);
    } else if (sqlite3_column_type(query, 1) == SQLITE_NULL) {
        fbd_problem_set(&db->problem, FBD_NOT_FOUND, "not_found", "",
                        "the stored parameters of atlas %s are corrupt; POST them to /v1/atlases again", key);
    } else {
        snprintf(source->fingerprint, FB_HASH_SIZE, "%s", fbd_db_get_text(query, 0));
        source->params = strdup(fbd_db_get_text(query, 1));
        if (!source->params) (void)fbd_fail_memory(&db->problem);
    }
    return fbd_db_end_transaction(db, problem);
}

bool fbd_store_delete_atlas(fbd_store *store, const char *key, const char *names, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_delete(store);
    fbd_db_run(db, "DELETE FROM names WHERE key = ? AND instr(',' || ? || ',', ',' || name || ',')", "tt", key, names);
    fbd_db_require_unnamed(db, key);
    if (!fbd_db_run(db, "DELETE FROM atlases WHERE key = ?", "t", key)) fbd_db_fail_unknown_atlas(db, key);
    if (!fbd_db_end_transaction(db, problem)) return false;
    fbd_cache_invalidate(store->cache, key);
    return true;
}
