#include "store/names.h"

#include "store/sqlite/tables.h"

#include <string.h>

#define SELECT_NAMES "SELECT name, key, updated_at FROM names WHERE NOT shared AND "

static fbd_name read_name(sqlite3_stmt *row) {
    fbd_name name = {.updated_at = sqlite3_column_int64(row, 2)};
    snprintf(name.text, sizeof name.text, "%s", fbd_db_get_text(row, 0));
    snprintf(name.key, sizeof name.key, "%s", fbd_db_get_text(row, 1));
    return name;
}

/* All zero if there is none. */
static fbd_name find_name(fbd_db *db, const char *text) {
    sqlite3_stmt *query = fbd_db_query(db, SELECT_NAMES "name = ?", "t", text);
    fbd_name name = fbd_db_next_row(db, query) ? read_name(query) : (fbd_name){0};
    sqlite3_reset(query);
    return name;
}

bool fbd_store_find_name(fbd_store *store, fbd_name *name, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    fbd_name found = find_name(db, name->text);
    if (!fbd_db_end_transaction(db, problem)) return false;
    if (!*found.key) return fbd_fail_unknown_name(problem, name->text);
    *name = found;
    return true;
}

static void require_files(fbd_db *db, const char *key) {
    sqlite3_stmt *query = fbd_db_query(db, "SELECT cached_bytes FROM atlases WHERE key = ?", "t", key);
    if (!fbd_db_next_row(db, query))
        fbd_db_fail_unknown_atlas(db, key);
    else if (sqlite3_column_int64(query, 0) == 0)
        fbd_problem_set(&db->problem, FBD_GONE, "gone", "", "atlas %s was evicted", key);
    sqlite3_reset(query);
}

static void write_name(fbd_db *db, const fbd_name *name, int64_t shared) {
    if (*name->key)
        fbd_db_run(db, "REPLACE INTO names VALUES (?, ?, ?, ?)", "ttii", name->text, name->key, name->updated_at,
                   shared);
    else
        fbd_db_run(db, "DELETE FROM names WHERE name = ?", "t", name->text);
}

bool fbd_store_change_name(fbd_store *store, fbd_name_change *change, fbd_problem *problem) {
    fbd_db *db = *change->name.key ? fbd_db_begin_write(store) : fbd_db_begin_delete(store);
    fbd_name current = find_name(db, change->name.text);
    if (fbd_db_is_ok(db) && fbd_check_name_change(change, current.key, &db->problem) && *change->name.key)
        require_files(db, change->name.key);
    write_name(db, &change->name, false);
    return fbd_db_end_transaction(db, problem);
}

bool fbd_store_list_names(fbd_store *store, fbd_name_page *page, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *query = fbd_db_query(db, SELECT_NAMES "name > ? ORDER BY name", "t", page->after);
    while ((page->more = fbd_db_next_row(db, query)) && page->count < page->limit)
        page->items[page->count++] = read_name(query);
    return fbd_db_end_transaction(db, problem);
}

void fbd_db_require_unnamed(fbd_db *db, const char *hash) {
    sqlite3_stmt *query = fbd_db_query(db,
                                       "SELECT name, key FROM named_atlases WHERE key = ?1 UNION ALL"
                                       " SELECT name, key FROM inputs JOIN atlas_inputs ON input = inputs.seq"
                                       " JOIN atlases ON atlases.seq = atlas JOIN named_atlases USING (key)"
                                       " WHERE id = ?1 LIMIT 1",
                                       "t", hash);
    if (fbd_db_next_row(db, query))
        fbd_fail_named_atlas(&db->problem, fbd_db_get_text(query, 0), fbd_db_get_text(query, 1));
    sqlite3_reset(query);
}

bool fbd_store_check_unnamed(fbd_store *store, const char *hash, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    fbd_db_require_unnamed(db, hash);
    return fbd_db_end_transaction(db, problem);
}

static bool is_cached_name_outdated(fbd_store *store, const fbd_name *name) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *query =
        fbd_db_query(db, "SELECT shared AND key != ? FROM names WHERE name = ?", "tt", name->key, name->text);
    bool is_outdated = fbd_db_next_row(db, query) ? sqlite3_column_int(query, 0) != 0 : *name->key != '\0';
    fbd_problem ignored;
    return fbd_db_end_transaction(db, &ignored) && is_outdated;
}

/* A failure only affects search results, so it is ignored. */
void fbd_store_cache_shared_name(fbd_store *store, const fbd_name *name, bool replace) {
    if (!replace && !is_cached_name_outdated(store, name)) return;
    fbd_db *db = fbd_db_begin_unsynced_write(store);
    write_name(db, name, true);
    fbd_problem ignored;
    fbd_db_end_transaction(db, &ignored);
}
