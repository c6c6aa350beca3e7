/* Connections and transactions. Internal to the store.
 *
 * A transaction's first error is sticky: later calls do nothing, queries return no rows, and fbd_db_end_transaction
 * reports it. So the code inside a transaction needs no error checks of its own. */
#ifndef FBD_STORE_SQLITE_DB_H
#define FBD_STORE_SQLITE_DB_H

#include "store/sqlite/checksums.h"
#include "store/store.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <sys/types.h>

enum { FBD_READER_COUNT = 8, FBD_MAX_STATEMENTS = 128, FBD_BUSY_TIMEOUT_MS = 10000 };

typedef struct fbd_db {
    fbd_store *store; /* NULL for a connection outside the pool. */
    sqlite3 *handle;
    bool is_busy, is_unsynced, has_released_reserve;
    int64_t eviction_count; /* In this transaction. */
    fbd_problem problem;    /* The first error. */
    struct {
        const char *sql;
        sqlite3_stmt *prepared;
    } statements[FBD_MAX_STATEMENTS];
    size_t statement_count;
} fbd_db;

struct fbd_store {
    int lock_fd;
    char path[PATH_MAX]; /* Of the database file. */
    _Atomic ino_t inode;
    bool is_exclusive; /* The disk was full, so the WAL index is in memory and no other process can open the file. */
    int64_t cache_size, history_size; /* Bytes. */
    pthread_mutex_t mutex;            /* Guards each connection's is_busy, pins and is_closing. */
    pthread_cond_t connection_released, close_requested;
    LIST_HEAD(, fbd_pin) pins;
    bool is_closing, has_maintenance_thread;
    pthread_t maintenance_thread;
    atomic_int_fast64_t eviction_count, corrupt_count;
    fbd_db writer; /* The only connection that writes or checkpoints. */
    fbd_db readers[FBD_READER_COUNT];
    fbd_cache *cache;
    /* Called, with no connection held, after a transaction fails with "damaged_store". It replaces the problem. */
    void (*on_corruption)(fbd_store *store, int64_t generation, fbd_problem *problem);

    /* These change only while the writer is held. The times are on fbd_get_monotonic_time's clock. */
    atomic_int_fast64_t generation; /* The number of rebuilds. */
    fbd_problem corruption;         /* That is not repaired yet. Also guarded by mutex. */
    bool needs_manual_repair;
    double next_auto_repair_at, next_scrub_at;
    uint32_t scrubbed_page_count; /* In the current pass. */
};

/* ---- connection.c ---- */

void fbd_db_connect(fbd_db *db, fbd_store *store, const char *path, int open_flags);
void fbd_db_disconnect(fbd_db *db);
/* Sets the page layout of the file that the connection creates: its own if that is empty, or that of VACUUM INTO. */
void fbd_db_set_page_layout(fbd_db *db);

static inline bool fbd_db_is_ok(const fbd_db *db) { return db->problem.kind == FBD_NO_PROBLEM; }
/* Fails the transaction unless result is one of SQLite's success codes. */
void fbd_db_check_result(fbd_db *db, int result);
/* cause is a table's name, or the error that revealed the corruption. */
void fbd_set_corruption_error(fbd_problem *problem, const char *cause);
static inline bool fbd_is_corruption(const fbd_problem *problem) { return strcmp(problem->code, "damaged_store") == 0; }

/* sql must be a literal: its address is the key of the statement cache. types has a character for each argument: t for
 * a string, i for an int64_t. Strings are borrowed until the transaction ends. */
sqlite3_stmt *fbd_db_query(fbd_db *db, const char *sql, const char *types, ...);
/* False after the last row. */
bool fbd_db_next_row(fbd_db *db, sqlite3_stmt *query);
/* Runs a statement that returns no rows, and returns the number of changed rows. */
#define fbd_db_run(db, ...) fbd_db_run_statement((db), fbd_db_query((db), __VA_ARGS__))
int64_t fbd_db_run_statement(fbd_db *db, sqlite3_stmt *statement);
/* The first column of the query's first row, or 0. */
int64_t fbd_db_read_integer(fbd_db *db, sqlite3_stmt *query);
#define fbd_db_query_integer(db, ...) fbd_db_read_integer((db), fbd_db_query((db), __VA_ARGS__))
void fbd_db_run_script(fbd_db *db, const char *sql);
/* Runs the SQL in the first column of each row of the query. */
void fbd_db_run_each(fbd_db *db, sqlite3_stmt *query);
/* Fails the transaction unless all tables and indexes are well formed and agree. Reads the whole file. */
void fbd_db_check_integrity(fbd_db *db);
/* Never NULL. */
const char *fbd_db_get_text(sqlite3_stmt *query, int column);

/* Fills the column `data` of one row, which was inserted as a zeroblob of that size. */
void fbd_db_write_blob(fbd_db *db, const char *table, int64_t row, const void *data, size_t size);
/* Streams that column. False if it is missing, is unreadable, or does not match sha256. */
bool fbd_db_read_blob(fbd_db *db, const char *table, int64_t row, const char *sha256, fbd_sink_fn *sink, void *user);

/* ---- functions.c and label_functions.c. Both return SQLite's result code. ---- */

int fbd_db_define_functions(sqlite3 *handle);
int fbd_db_define_label_functions(sqlite3 *handle);

/* ---- migrations.c ---- */

int fbd_db_get_latest_version(void);
/* Applies the missing migrations, up to that schema version. */
void fbd_db_migrate(fbd_db *db, int version);

/* ---- pool.c ---- */

/* Opens or closes all of the store's connections. */
bool fbd_store_connect(fbd_store *store, fbd_problem *problem);
void fbd_store_disconnect(fbd_store *store);
/* Waits for one of the candidates, and holds it without a transaction. */
fbd_db *fbd_db_acquire(fbd_store *store, fbd_db *candidates, size_t count);
void fbd_db_release(fbd_db *db);

/* Each waits for a connection and begins a transaction. A thread may hold only one at a time. */
fbd_db *fbd_db_begin_read(fbd_store *store);
fbd_db *fbd_db_begin_write(fbd_store *store);
/* The commit does not wait for the disk, so a power failure may undo it. */
fbd_db *fbd_db_begin_unsynced_write(fbd_store *store);
/* Works on a full disk too. */
fbd_db *fbd_db_begin_delete(fbd_store *store);
/* Commits, or rolls back and fails if the transaction had an error. */
bool fbd_db_end_transaction(fbd_db *db, fbd_problem *problem);

/* ---- disk.c ---- */

/* Creates the data directory if necessary, and locks it against other daemons. */
bool fbd_store_lock_directory(fbd_store *store, const char *directory, fbd_problem *problem);
/* Fails if the open database is no longer the file at its path, or was truncated. */
bool fbd_store_check_file(const fbd_store *store, fbd_problem *problem);
/* Sets errno if the result is false. */
bool fbd_store_has_free_space(const fbd_store *store, off_t bytes);
/* Deletes the reserve file if free space is low, and returns whether it is. */
bool fbd_store_release_reserve(fbd_store *store);
/* For the writer, between transactions: shrinks the files if free space is low, and refills the reserve file. */
void fbd_db_reclaim_space(fbd_db *db, bool is_space_low);

#endif
