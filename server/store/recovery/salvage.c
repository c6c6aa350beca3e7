/* The new database gets its schema from the migrations, and its rows from the old one's pages. It copies every table
 * that they create, so a migration needs no change here. */
#include "store/recovery/salvage.h"

#include "store/recovery/pages.h"

#include <string.h>
#include <unistd.h>

/* Nothing reads the file before it is complete and synced, so it needs no journal. */
static const char settings[] = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                               "PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = OFF;"
                               "CREATE TEMP TABLE roots (name TEXT PRIMARY KEY, page);"
                               "CREATE TEMP TABLE corrupt_tables (name);"
                               "CREATE TEMP TABLE lost (source, seq, first, second);";

typedef struct table_copier {
    fbd_db db;
    sqlite3 *source;
    fbd_page_reader pages;
    fbd_salvage *salvage;
    const char *table;
    sqlite3_stmt
        *inserts[FBD_MAX_COLUMNS + 1]; /* By the number of values: rows written before a column was added omit it. */
    int64_t rejected_count;            /* Rows of this table that violate its constraints. */
} table_copier;

static void bind_value(sqlite3_stmt *statement, int parameter_index, const fbd_value *value) {
    switch (value->type) {
    case SQLITE_INTEGER: sqlite3_bind_int64(statement, parameter_index, value->integer); break;
    case SQLITE_FLOAT: sqlite3_bind_double(statement, parameter_index, value->real); break;
    case SQLITE_TEXT:
        sqlite3_bind_text(statement, parameter_index, (const char *)value->bytes, (int)value->size, NULL);
        break;
    case SQLITE_BLOB: sqlite3_bind_blob(statement, parameter_index, value->bytes, (int)value->size, NULL); break;
    default: sqlite3_bind_null(statement, parameter_index);
    }
}

/* Prepares the SQL that a query returns. NULL if it returns no row. */
static sqlite3_stmt *prepare_generated_sql(fbd_db *db, sqlite3_stmt *query) {
    sqlite3_stmt *prepared = NULL;
    if (fbd_db_next_row(db, query))
        fbd_db_check_result(db, sqlite3_prepare_v2(db->handle, fbd_db_get_text(query, 0), -1, &prepared, NULL));
    sqlite3_reset(query);
    return prepared;
}

/* Takes the rowid as ?1, and then a record's values. An alias of the rowid is stored as NULL. */
static sqlite3_stmt *prepare_insert(table_copier *copier, int count) {
    static const char sql[] =
        "WITH kind AS (SELECT wr FROM pragma_table_list(?1) WHERE schema = 'main'),"
        " stored AS (SELECT name, cid AS position, hidden, pk AND NOT EXISTS"
        "     (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk') AS is_rowid"
        "   FROM pragma_table_xinfo(?1), kind WHERE NOT wr AND hidden != 2"
        "   UNION ALL SELECT x.name, seqno, 0, 0 FROM kind, pragma_index_list(?1) AS i, pragma_index_xinfo(i.name) AS x"
        "   WHERE wr AND origin = 'pk'),"
        " numbered AS (SELECT *, row_number() OVER (ORDER BY position) AS n FROM stored)"
        " SELECT format('INSERT INTO main.\"%w\" (%s%s) VALUES (%s%s)', ?1, iif(wr, '', '_rowid_, '),"
        "   group_concat(format('\"%w\"', name)), iif(wr, '', '?1, '), group_concat('?' || iif(is_rowid, 1, n + 1)))"
        " FROM numbered, kind WHERE n <= ?2 AND NOT hidden HAVING max(n) = ?2";
    return prepare_generated_sql(&copier->db, fbd_db_query(&copier->db, sql, "ti", copier->table, (int64_t)count));
}

static bool copy_row(void *user, const fbd_row *row) {
    table_copier *copier = user;
    if (!copier->inserts[row->count]) copier->inserts[row->count] = prepare_insert(copier, row->count);
    sqlite3_stmt *insert = copier->inserts[row->count];
    int result = SQLITE_CONSTRAINT;
    if (insert) {
        sqlite3_bind_int64(insert, 1, row->rowid);
        for (int i = 0; i < row->count; i++) bind_value(insert, i + 2, &row->values[i]);
        result = sqlite3_step(insert);
    }
    if (result == SQLITE_CONSTRAINT || result == SQLITE_MISMATCH || result == SQLITE_ERROR)
        copier->rejected_count++;
    else
        fbd_db_check_result(&copier->db, result);
    sqlite3_reset(insert);
    return fbd_db_is_ok(&copier->db);
}

static int64_t walk_tree(table_copier *copier, int64_t root, fbd_row_fn *on_row) {
    fbd_tree_walk state = {.on_row = on_row, .user = copier};
    if (fbd_db_is_ok(&copier->db)) fbd_walk_tree(&copier->pages, (uint32_t)root, &state);
    if (state.out_of_memory) (void)fbd_fail_memory(&copier->db.problem);
    return state.error_count;
}

/* An index's entry is the key's columns and then the rowid, or the rest of the primary key. */
static bool record_index_entry(void *user, const fbd_row *row) {
    table_copier *copier = user;
    sqlite3_stmt *insert = fbd_db_query(&copier->db, "INSERT INTO lost VALUES (?, ?, ?, ?)", "t", copier->table);
    if (!insert || row->count < 2) return insert;
    bind_value(insert, 2, &row->values[row->count - 1]);
    bind_value(insert, 3, &row->values[0]);
    bind_value(insert, 4, row->count > 2 ? &row->values[1] : &(fbd_value){.type = SQLITE_NULL});
    fbd_db_run_statement(&copier->db, insert);
    return fbd_db_is_ok(&copier->db);
}

static void record_lost_rows(table_copier *copier) {
    fbd_db *db = &copier->db;
    sqlite3_stmt *index = fbd_db_query(
        db,
        "SELECT page, wr FROM pragma_table_list(?1), pragma_index_list(?1) AS i JOIN roots ON roots.name = i.name"
        " WHERE (\"unique\" OR wr) AND NOT partial",
        "t", copier->table);
    if (!fbd_db_next_row(db, index)) return;
    bool has_rowids = !sqlite3_column_int(index, 1);
    walk_tree(copier, sqlite3_column_int64(index, 0), record_index_entry);
    sqlite3_reset(index);
    if (has_rowids)
        fbd_db_run_each(db, fbd_db_query(db,
                                         "SELECT format('DELETE FROM lost WHERE source = %Q AND seq IN"
                                         " (SELECT _rowid_ FROM main.\"%w\")', ?1, ?1)",
                                         "t", copier->table));
}

/* Atlas files are baked again, and the other three tables are derived from the rest. */
static bool is_derived_table(const char *table) {
    return strcmp(table, "file_blobs") == 0 || strcmp(table, "totals") == 0 || strcmp(table, "atlas_labels") == 0 ||
           strcmp(table, "sqlite_sequence") == 0;
}

/* Without page checksums, this is the only sign of a changed value in a well-formed row. */
static bool has_index_mismatch(table_copier *copier) {
    if (fbd_has_checksums(copier->source)) return false;
    fbd_db source = {.handle = copier->source};
    sqlite3_stmt *query = fbd_db_query(
        &source, "SELECT 1 FROM pragma_integrity_check(?) WHERE integrity_check GLOB 'row * missing from index *'", "t",
        copier->table);
    bool has_mismatch = fbd_db_next_row(&source, query);
    sqlite3_finalize(query);
    return has_mismatch;
}

static void copy_table(table_copier *copier, const char *table, int64_t root) {
    fbd_db *db = &copier->db;
    copier->table = table;
    copier->rejected_count = 0;
    fbd_db_run_each(db, fbd_db_query(db, "SELECT format('DELETE FROM main.\"%w\"', ?)", "t", table));
    /* Each blob is verified against its SHA-256 afterwards, which saves the intact ones on a corrupt page. */
    if (sqlite3_strglob("*_blobs", table) == 0) fbd_set_checksum_mode(copier->source, FBD_CHECKSUM_ALLOW_CORRUPT);
    int64_t error_count = walk_tree(copier, root, copy_row);
    fbd_set_checksum_mode(copier->source, FBD_CHECKSUM_ALLOW_UNSTAMPED);
    for (size_t i = 0; i <= FBD_MAX_COLUMNS; i++) {
        sqlite3_finalize(copier->inserts[i]);
        copier->inserts[i] = NULL;
    }
    error_count += copier->rejected_count;
    if ((!error_count && !has_index_mismatch(copier)) || !fbd_db_is_ok(db)) return;
    if (copier->salvage->is_automatic && !is_derived_table(table)) fbd_set_corruption_error(&db->problem, table);
    fbd_salvage_report_losses(
        db, copier->salvage,
        fbd_db_query(
            db,
            "SELECT format(iif(?2, 'table %s: %d of its pages or rows could not be read',"
            " 'table %s: a row differs from its index entry, and was kept; it may be the corrupt one'), ?1, ?2)",
            "ti", table, error_count));
    fbd_db_run(db, "INSERT INTO corrupt_tables VALUES (?)", "t", table);
    record_lost_rows(copier);
}

/* sqlite_sequence is last, since the other inserts change it. */
static void copy_tables(table_copier *copier) {
    sqlite3_stmt *table =
        fbd_db_query(&copier->db,
                     "SELECT name, page FROM pragma_table_list JOIN roots USING (name) WHERE schema = 'main'"
                     " AND type = 'table' ORDER BY name = 'sqlite_sequence', name",
                     "");
    while (fbd_db_next_row(&copier->db, table))
        copy_table(copier, fbd_db_get_text(table, 0), sqlite3_column_int64(table, 1));
}

static bool record_root(void *user, const fbd_row *row) {
    table_copier *copier = user;
    sqlite3_stmt *insert = fbd_db_query(&copier->db, "INSERT OR IGNORE INTO roots VALUES (?, ?)", "");
    if (!insert || row->count != 5) return insert;
    bind_value(insert, 1, &row->values[1]);
    bind_value(insert, 2, &row->values[3]);
    fbd_db_run_statement(&copier->db, insert);
    return fbd_db_is_ok(&copier->db);
}

static void begin_copy(table_copier *copier, const char *path, int version) {
    fbd_db_disconnect(&copier->db);
    copier->db = (fbd_db){0};
    unlink(path);
    fbd_db_connect(&copier->db, NULL, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    fbd_db_set_page_layout(&copier->db);
    fbd_db_run_script(&copier->db, settings);
    fbd_db_migrate(&copier->db, version);
}

static bool read_roots(table_copier *copier) {
    walk_tree(copier, 1, record_root);
    return !fbd_db_query_integer(&copier->db,
                                 "SELECT count(*) FROM main.sqlite_schema"
                                 " WHERE rootpage AND name NOT IN (SELECT name FROM roots)",
                                 "");
}

/* Whether the old file's root pages have the same numbers and types as the new one's. */
static bool try_expected_roots(table_copier *copier) {
    fbd_db *db = &copier->db;
    fbd_db_run_script(db, "DELETE FROM roots; INSERT INTO roots SELECT name, rootpage FROM main.sqlite_schema");
    fbd_page_reader new_pages =
        fbd_db_is_ok(db) ? fbd_open_page_reader(db->handle, FBD_CHECKSUM_BYTES) : (fbd_page_reader){0};
    uint32_t last = (uint32_t)fbd_db_query_integer(db, "SELECT max(page) FROM roots", "");
    for (uint32_t page = 3; page <= last; page++)
        if (!fbd_is_root_page(&copier->pages, page) ||
            fbd_is_index_page(&copier->pages, page) != fbd_is_index_page(&new_pages, page))
            return false;
    return fbd_db_is_ok(db) && !fbd_is_root_page(&copier->pages, last + 1);
}

/* Without sqlite_schema, the root pages follow from the order in which the tables were created: that of the migrations,
 * or in a restored backup that of VACUUM. */
static bool guess_roots(table_copier *copier, const char *path) {
    for (int version = fbd_db_get_latest_version(); version > 0 && fbd_db_is_ok(&copier->db); version--) {
        begin_copy(copier, path, version);
        if (try_expected_roots(copier)) return true;
        fbd_db_run_script(&copier->db, "VACUUM");
        if (try_expected_roots(copier)) return true;
    }
    return false;
}

static void find_tables(table_copier *copier, const char *path) {
    begin_copy(copier, path, copier->pages.version);
    if ((copier->pages.version > 0 && read_roots(copier)) || !fbd_db_is_ok(&copier->db)) return;
    if (copier->salvage->is_automatic)
        fbd_set_corruption_error(&copier->db.problem, "sqlite_schema");
    else if (!guess_roots(copier, path) && fbd_db_is_ok(&copier->db))
        fbd_problem_set(&copier->db.problem, FBD_INTERNAL, "internal", "",
                        "the file's tables cannot be found; restore a backup");
}

/* A corrupt header may hide the log from SQLite. The log is then kept with the old file. */
static bool checkpoint_wal(fbd_db *source_db, fbd_problem *problem) {
    sqlite3_exec(source_db->handle, "PRAGMA schema_version", NULL, NULL, NULL);
    int result = sqlite3_wal_checkpoint_v2(source_db->handle, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    return result == SQLITE_OK || result == SQLITE_NOTADB || result == SQLITE_CORRUPT ||
           fbd_fail(problem, FBD_UNAVAILABLE, "internal", "", "could not empty the write-ahead log: %s",
                    sqlite3_errstr(result));
}

bool fbd_salvage_database(fbd_db *source_db, const char *path, fbd_salvage *salvage, fbd_problem *problem) {
    fbd_set_checksum_mode(source_db->handle, FBD_CHECKSUM_ALLOW_CORRUPT);
    bool is_checkpointed = checkpoint_wal(source_db, problem);
    fbd_set_checksum_mode(source_db->handle, is_checkpointed ? FBD_CHECKSUM_ALLOW_UNSTAMPED : FBD_CHECKSUM_STRICT);
    if (!is_checkpointed) return false;
    uint32_t reserved_size = fbd_has_checksums(source_db->handle) ? FBD_CHECKSUM_BYTES : 0;
    table_copier copier = {.source = source_db->handle,
                           .pages = fbd_open_page_reader(source_db->handle, reserved_size),
                           .salvage = salvage};
    find_tables(&copier, path);
    if (fbd_db_is_ok(&copier.db)) sqlite3_db_config(copier.db.handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    fbd_db_run_script(&copier.db, "BEGIN");
    copy_tables(&copier);
    fbd_salvage_restore_consistency(&copier.db, salvage);
    /* A free page may never have been written, and so would have no checksum. */
    fbd_db_run_script(&copier.db, "PRAGMA incremental_vacuum; COMMIT");
    fbd_set_checksum_mode(source_db->handle, FBD_CHECKSUM_STRICT);
    fbd_db_disconnect(&copier.db);
    if (fbd_db_is_ok(&copier.db)) return true;
    *problem = copier.db.problem;
    unlink(path);
    return false;
}
