/* Operations on rows that run inside the caller's transaction. Internal to the store. */
#ifndef FBD_STORE_SQLITE_TABLES_H
#define FBD_STORE_SQLITE_TABLES_H

#include "store/sqlite/db.h"

/* The approximate size of a transient input's rows, without its bytes. */
enum { FBD_TRANSIENT_ROW_BYTES = 256 };

/* The total size of the files of named atlases. */
#define FBD_SQL_NAMED_BYTES                                                                                            \
    "(SELECT ifnull(sum(cached_bytes), 0) FROM atlases WHERE key IN (SELECT key FROM named_atlases))"

/* False if the input was already stored. */
bool fbd_db_insert_input(fbd_db *db, const fbd_upload *upload);
bool fbd_db_has_input(fbd_db *db, const fb_input_ref *input);
/* Deletes the transient inputs that no atlas or job needs, once they are old or together exceed history_size. */
void fbd_db_delete_unused_inputs(fbd_db *db);

/* If the key is known, the files must have the same hashes as before. */
void fbd_db_insert_atlas(fbd_db *db, const char *key, const fbd_bake_spec *spec, const fb_worker_reply *baked);
/* Fails the transaction with "not_found". */
void fbd_db_fail_unknown_atlas(fbd_db *db, const char *key);
/* Fails the transaction if hash is the key of a named atlas, or the id of an input that one uses. */
void fbd_db_require_unnamed(fbd_db *db, const char *hash);

/* Deletes the files of one atlas. */
void fbd_db_evict_atlas(fbd_db *db, int64_t atlas, const char *key);
/* Evicts until incoming_bytes fit. With 0 it keeps the most recently used atlas, which may exceed cache_size. */
void fbd_db_evict_to_fit(fbd_db *db, int64_t incoming_bytes);
/* Purges the least recently used evicted atlases, until the rest fit in history_size. */
void fbd_db_trim_history(fbd_db *db);
/* Updates last_use for the atlases that were used since the last call. */
void fbd_db_flush_uses(fbd_db *db);

/* The first columns of a query for fbd_db_read_job_status. */
#define FBD_SQL_JOB_STATUS                                                                                             \
    "seq, key, atlas_key, state, error_kind, error_code, error_field, error_detail, error_details"
void fbd_db_read_job_status(sqlite3_stmt *row, fbd_job_status *status);

#endif
