/* One connection: its errors, statements and blobs. */
#include "store/sqlite/db.h"

#include <assert.h>
#include <errno.h>
#include <stdarg.h>

#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

enum { BLOB_CHUNK_BYTES = 128 << 10 };

void fbd_set_corruption_error(fbd_problem *problem, const char *cause) {
    fbd_problem_set(problem, FBD_UNAVAILABLE, "damaged_store", "",
                    "the database is corrupt (%s); stop the service and run fontbaked --repair", cause);
}

void fbd_db_check_result(fbd_db *db, int result) {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE || !fbd_db_is_ok(db)) return;
    int cause = result == SQLITE_IOERR ? sqlite3_system_errno(db->handle) : 0;
    if (result == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT || cause == EFBIG)
        fbd_problem_set(&db->problem, FBD_DISK_FULL, "disk_full", "", "the service's disk is full");
    else if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB)
        fbd_set_corruption_error(&db->problem, sqlite3_errstr(result));
    else if (result == SQLITE_NOMEM)
        (void)fbd_fail_memory(&db->problem);
    else
        fbd_problem_set(&db->problem, FBD_INTERNAL, "internal", "", "database: %s", sqlite3_errmsg(db->handle));
}

void fbd_db_connect(fbd_db *db, fbd_store *store, const char *path, int open_flags) {
    db->store = store;
    const char *vfs = fbd_get_checksum_vfs(store && store->is_exclusive);
    fbd_db_check_result(db, sqlite3_open_v2(path, &db->handle, open_flags | SQLITE_OPEN_NOMUTEX, vfs));
    if (fbd_db_is_ok(db)) sqlite3_busy_timeout(db->handle, FBD_BUSY_TIMEOUT_MS);
    if (fbd_db_is_ok(db)) fbd_db_check_result(db, fbd_db_define_functions(db->handle));
    if (fbd_db_is_ok(db)) fbd_db_check_result(db, fbd_db_define_label_functions(db->handle));
}

void fbd_db_run_script(fbd_db *db, const char *sql) {
    if (fbd_db_is_ok(db)) fbd_db_check_result(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
}

void fbd_db_set_page_layout(fbd_db *db) {
    _Static_assert(FBD_PAGE_BYTES == 16384, "the pragma spells it out");
    fbd_db_run_script(db, "PRAGMA page_size = 16384");
    if (fbd_db_is_ok(db))
        sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_RESERVE_BYTES, &(int){FBD_CHECKSUM_BYTES});
    if (!fbd_db_query_integer(db, "PRAGMA page_count", "")) fbd_db_run_script(db, "PRAGMA auto_vacuum = INCREMENTAL");
}

void fbd_db_disconnect(fbd_db *db) {
    for (size_t i = 0; i < db->statement_count; i++) sqlite3_finalize(db->statements[i].prepared);
    sqlite3_close(db->handle);
    db->handle = NULL;
    db->statement_count = 0;
    db->is_unsynced = false;
    if (db->store) db->problem.kind = FBD_NO_PROBLEM; /* The store's connections are opened again. */
}

static sqlite3_stmt *prepare_statement(fbd_db *db, const char *sql) {
    for (size_t i = 0; i < db->statement_count; i++)
        if (db->statements[i].sql == sql) return db->statements[i].prepared;
    assert(db->statement_count < FBD_MAX_STATEMENTS);
    sqlite3_stmt *prepared = NULL;
    fbd_db_check_result(db, sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &prepared, NULL));
    if (prepared) {
        db->statements[db->statement_count].sql = sql;
        db->statements[db->statement_count++].prepared = prepared;
    }
    return prepared;
}

sqlite3_stmt *fbd_db_query(fbd_db *db, const char *sql, const char *types, ...) {
    sqlite3_stmt *query = fbd_db_is_ok(db) ? prepare_statement(db, sql) : NULL;
    if (!query) return NULL;
    sqlite3_reset(query);
    va_list arguments;
    va_start(arguments, types);
    for (int i = 0; types[i]; i++)
        fbd_db_check_result(
            db, types[i] == 't' ? sqlite3_bind_text(query, i + 1, va_arg(arguments, const char *), -1, SQLITE_STATIC)
                                : sqlite3_bind_int64(query, i + 1, va_arg(arguments, int64_t)));
    va_end(arguments);
    return query;
}

bool fbd_db_next_row(fbd_db *db, sqlite3_stmt *query) {
    if (!fbd_db_is_ok(db)) return false;
    int result = sqlite3_step(query);
    fbd_db_check_result(db, result);
    return result == SQLITE_ROW;
}

int64_t fbd_db_run_statement(fbd_db *db, sqlite3_stmt *statement) {
    fbd_db_next_row(db, statement);
    return fbd_db_is_ok(db) ? sqlite3_changes64(db->handle) : 0;
}

int64_t fbd_db_read_integer(fbd_db *db, sqlite3_stmt *query) {
    int64_t value = fbd_db_next_row(db, query) ? sqlite3_column_int64(query, 0) : 0;
    sqlite3_reset(query);
    return value;
}

void fbd_db_check_integrity(fbd_db *db) {
    if (fbd_db_query_integer(db, "SELECT integrity_check != 'ok' FROM pragma_integrity_check", ""))
        fbd_set_corruption_error(&db->problem, "integrity_check failed");
}

void fbd_db_run_each(fbd_db *db, sqlite3_stmt *query) {
    while (fbd_db_next_row(db, query)) fbd_db_run_script(db, fbd_db_get_text(query, 0));
}

const char *fbd_db_get_text(sqlite3_stmt *query, int column) {
    const unsigned char *text = sqlite3_column_text(query, column);
    return text ? (const char *)text : "";
}

void fbd_db_write_blob(fbd_db *db, const char *table, int64_t row, const void *data, size_t size) {
    sqlite3_blob *blob = NULL;
    if (fbd_db_is_ok(db)) fbd_db_check_result(db, sqlite3_blob_open(db->handle, "main", table, "data", row, 1, &blob));
    if (fbd_db_is_ok(db)) fbd_db_check_result(db, sqlite3_blob_write(blob, data, (int)size, 0));
    fbd_db_check_result(db, sqlite3_blob_close(blob));
}

static bool matches_hash(SHA256_CTX *state, const char *sha256) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    static const char digits[] = "0123456789abcdef";
    SHA256_Final(digest, state);
    for (size_t i = 0; i < sizeof digest; i++)
        if (sha256[2 * i] != digits[digest[i] >> 4] || sha256[2 * i + 1] != digits[digest[i] & 15]) return false;
    return true;
}

bool fbd_db_read_blob(fbd_db *db, const char *table, int64_t row, const char *sha256, fbd_sink_fn *sink, void *user) {
    if (!fbd_db_is_ok(db)) return true;
    uint8_t chunk[BLOB_CHUNK_BYTES];
    SHA256_CTX hash;
    SHA256_Init(&hash);
    sqlite3_blob *blob = NULL;
    int result = sqlite3_blob_open(db->handle, "main", table, "data", row, 0, &blob);
    int size = blob ? sqlite3_blob_bytes(blob) : 0;
    for (int offset = 0; offset < size && result == SQLITE_OK && fbd_db_is_ok(db); offset += BLOB_CHUNK_BYTES) {
        int length = size - offset < BLOB_CHUNK_BYTES ? size - offset : BLOB_CHUNK_BYTES;
        result = sqlite3_blob_read(blob, chunk, length, offset);
        if (result != SQLITE_OK) break;
        SHA256_Update(&hash, chunk, (size_t)length);
        sink(user, chunk, (size_t)length, &db->problem);
    }
    bool is_unreadable = result == SQLITE_CORRUPT || result == SQLITE_ERROR; /* The second: there is no such row. */
    if (!is_unreadable) fbd_db_check_result(db, result);
    sqlite3_blob_close(blob);
    return !is_unreadable && (!fbd_db_is_ok(db) || matches_hash(&hash, sha256));
}
