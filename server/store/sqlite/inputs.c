/* Fonts and the other files that parameters name. */
#include "common/log.h"
#include "store/sqlite/labels.h"

#include <stdlib.h>
#include <string.h>

#define CORRUPT_CODE_PREFIX "damaged_"

/* An unused transient input expires after the TTL, or after the grace period if history_size is exceeded. The grace
 * period lets a client upload it and then request the bake. */
enum { UNUSED_TTL_SECONDS = 3600, UNUSED_GRACE_SECONDS = 60 };

enum { SEQ_COLUMN, DESCRIPTION_COLUMN, FILE_NAME_COLUMN, JSON_COLUMN };

/* An error code such as "unknown_font", or the first segment of a JSON pointer. */
typedef struct short_text {
    char text[32];
} short_text;

static short_text format_error_code(const char *prefix, fb_input_kind kind) {
    short_text code;
    snprintf(code.text, sizeof code.text, "%s%s", prefix, fb_input_kind_name(kind));
    return code;
}

static short_text get_top_level_pointer(const char *pointer) {
    short_text field;
    snprintf(field.text, sizeof field.text, "%.*s", *pointer ? 1 + (int)strcspn(pointer + 1, "/") : 0, pointer);
    return field;
}

bool fbd_fail_unknown_input(fbd_problem *problem, const fb_input_ref *input, const char *message_prefix) {
    const char *kind = fb_input_kind_name(input->kind);
    char route[sizeof "PUT /v1/inputs/?kind=" + FB_HASH_SIZE + sizeof(short_text)] = "POST /v1/fonts";
    if (input->kind != FB_INPUT_FONT) snprintf(route, sizeof route, "PUT /v1/inputs/%s?kind=%s", input->id, kind);
    return fbd_fail(problem, FBD_UNPROCESSABLE, format_error_code("unknown_", input->kind).text,
                    get_top_level_pointer(input->pointer).text, "%s %s with the id %s; send it to %s first",
                    message_prefix, kind, input->id, route);
}

bool fbd_is_corrupt_input(const fbd_problem *problem) {
    fb_input_kind kind = FB_INPUT_FONT;
    return strncmp(problem->code, CORRUPT_CODE_PREFIX, strlen(CORRUPT_CODE_PREFIX)) == 0 &&
           fb_input_kind_find(problem->code + strlen(CORRUPT_CODE_PREFIX), &kind);
}

static void fail_missing_input(fbd_db *db, const char *kind, const char *id) {
    if (fbd_db_is_ok(db))
        fbd_problem_set(&db->problem, FBD_NOT_FOUND, "not_found", "", "no %s has the id %s", kind, id);
}

/* The input's row, or NULL. A transient input has no description, so it matches a row of any kind. */
static sqlite3_stmt *find_row(fbd_db *db, fb_input_kind kind, const char *id) {
    sqlite3_stmt *query = fbd_db_query(db,
                                       "SELECT seq, description, file_name, " FBD_SQL_FONT
                                       " FROM inputs JOIN input_blobs ON input = seq WHERE id = ? AND (kind = ? OR ?)",
                                       "tti", id, fb_input_kind_name(kind), (int64_t)fbd_input_is_transient(kind));
    return fbd_db_next_row(db, query) ? query : NULL;
}

/* The same, but its absence fails the transaction. */
static sqlite3_stmt *require_row(fbd_db *db, fb_input_kind kind, const char *id) {
    sqlite3_stmt *row = find_row(db, kind, id);
    if (!row) fail_missing_input(db, fb_input_kind_name(kind), id);
    return row;
}

bool fbd_db_has_input(fbd_db *db, const fb_input_ref *input) {
    sqlite3_stmt *row = find_row(db, input->kind, input->id);
    sqlite3_reset(row);
    return row != NULL;
}

/* True if the same bytes were stored as a transient input, whose row now gets the upload's kind. */
static bool write_row(fbd_db *db, const fbd_upload *upload) {
    const char *kind = fb_input_kind_name(upload->kind);
    int64_t transient = fbd_input_is_transient(upload->kind);
    fbd_db_run(db,
               "INSERT INTO inputs (id, size, description, kind, transient, unused_since)"
               " SELECT ?1, ?2, ifnull(?3, '{}'), ?4, ?5, iif(?5, unixepoch(), NULL)"
               " WHERE NOT EXISTS (SELECT 1 FROM inputs WHERE id = ?1)",
               "titti", upload->id, (int64_t)upload->bytes.size, upload->description, kind, transient);
    if (transient) {
        fbd_db_run(db, "UPDATE inputs SET unused_since = unixepoch() WHERE id = ? AND unused_since NOTNULL", "t",
                   upload->id);
        return false;
    }
    return fbd_db_run(db,
                      "UPDATE inputs SET kind = ?, description = ?, transient = 0, unused_since = NULL"
                      " WHERE id = ? AND transient",
                      "ttt", kind, upload->description, upload->id);
}

bool fbd_db_insert_input(fbd_db *db, const fbd_upload *upload) {
    bool has_new_kind = write_row(db, upload);
    if (upload->kind == FB_INPUT_FONT) fbd_db_label_font(db, upload);
    int64_t input = fbd_db_query_integer(
        db, "SELECT seq FROM inputs LEFT JOIN input_blobs ON input = seq WHERE id = ? AND input IS NULL", "t",
        upload->id);
    if (!input) return has_new_kind;
    fbd_db_run(db, "INSERT INTO input_blobs VALUES (?, zeroblob(?))", "ii", input, (int64_t)upload->bytes.size);
    fbd_db_write_blob(db, "input_blobs", input, upload->bytes.data, upload->bytes.size);
    return true;
}

bool fbd_store_add_input(fbd_store *store, const fbd_upload *upload, bool *added, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_write(store);
    *added = fbd_db_insert_input(db, upload);
    return fbd_db_end_transaction(db, problem);
}

static bool copy_column(fbd_store *store, fb_input_kind kind, const char *id, int column, char **text,
                        fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *row = require_row(db, kind, id);
    char *copy = row && text ? strdup(fbd_db_get_text(row, column)) : NULL;
    if (!fbd_db_end_transaction(db, problem)) {
        free(copy);
        return false;
    }
    if (!text) return true;
    *text = copy;
    return copy || fbd_fail_memory(problem);
}

bool fbd_store_find_input(fbd_store *store, fb_input_kind kind, const char *id, char **description,
                          fbd_problem *problem) {
    return copy_column(store, kind, id, DESCRIPTION_COLUMN, description, problem);
}

bool fbd_store_get_font_json(fbd_store *store, const char *id, char **json, fbd_problem *problem) {
    return copy_column(store, FB_INPUT_FONT, id, JSON_COLUMN, json, problem);
}

bool fbd_store_get_input_info(fbd_store *store, const char *id, fbd_input_info *info, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *row = fbd_db_query(
        db, "SELECT kind, size, file_name FROM inputs JOIN input_blobs ON input = seq WHERE id = ?", "t", id);
    if (fbd_db_next_row(db, row) && fb_input_kind_find(fbd_db_get_text(row, 0), &info->kind)) {
        info->size = sqlite3_column_int64(row, 1);
        snprintf(info->file_name, sizeof info->file_name, "%s", fbd_db_get_text(row, 2));
    } else {
        fail_missing_input(db, "input", id);
    }
    return fbd_db_end_transaction(db, problem);
}

static bool delete_blob(fbd_store *store, const char *id, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_write(store);
    fbd_db_run(db, "DELETE FROM input_blobs WHERE input = (SELECT seq FROM inputs WHERE id = ?)", "t", id);
    return fbd_db_end_transaction(db, problem);
}

/* Keeps the input's atlases. Clients then get 404 for the input, and so upload it again. */
static bool discard_corrupt_input(fbd_store *store, const fb_input_ref *input, fbd_problem *problem) {
    const char *kind = fb_input_kind_name(input->kind);
    atomic_fetch_add(&store->corrupt_count, 1);
    fbd_log("%s %s is corrupt", kind, input->id);
    return FBD_RETRY_AFTER_REPAIR(delete_blob(store, input->id, problem), problem) &&
           fbd_fail(problem, FBD_UNPROCESSABLE, format_error_code(CORRUPT_CODE_PREFIX, input->kind).text,
                    get_top_level_pointer(input->pointer).text, "the stored copy of %s %s is corrupt; send it again",
                    kind, input->id);
}

bool fbd_store_read_input(fbd_store *store, const fb_input_ref *input, fbd_sink_fn *sink, void *user,
                          fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *row = require_row(db, input->kind, input->id);
    bool is_intact =
        !row || fbd_db_read_blob(db, "input_blobs", sqlite3_column_int64(row, SEQ_COLUMN), input->id, sink, user);
    bool ok = fbd_db_end_transaction(db, problem);
    return is_intact ? ok : discard_corrupt_input(store, input, problem);
}

bool fbd_store_delete_input(fbd_store *store, fb_input_kind kind, const char *id, fbd_problem *problem) {
    const char *kind_name = fb_input_kind_name(kind);
    fbd_db *db = fbd_db_begin_delete(store);
    fbd_db_require_unnamed(db, id);
    int64_t atlases = fbd_db_run(db,
                                 "DELETE FROM atlases WHERE seq IN"
                                 " (SELECT atlas FROM atlas_inputs JOIN inputs ON input = inputs.seq"
                                 " WHERE id = ? AND kind = ?)",
                                 "tt", id, kind_name);
    if (!fbd_db_run(db, "DELETE FROM inputs WHERE id = ? AND kind = ?", "tt", id, kind_name))
        fail_missing_input(db, kind_name, id);
    if (!fbd_db_end_transaction(db, problem)) return false;
    if (atlases) fbd_cache_invalidate(store->cache, NULL);
    return true;
}

void fbd_db_delete_unused_inputs(fbd_db *db) {
    fbd_db_run(db,
               "DELETE FROM inputs WHERE seq IN (SELECT seq FROM ("
               "   SELECT seq, id, unixepoch() - unused_since AS age,"
               "     sum(size + ?1) OVER (ORDER BY unused_since DESC, seq DESC) AS cumulative_bytes"
               "   FROM inputs INDEXED BY unused_inputs WHERE unused_since NOTNULL)"
               " WHERE age > iif(cumulative_bytes > ?2, ?3, ?4) AND id NOT IN (SELECT id FROM job_inputs) LIMIT 1000)",
               "iiii", (int64_t)FBD_TRANSIENT_ROW_BYTES, db->store->history_size, (int64_t)UNUSED_GRACE_SECONDS,
               (int64_t)UNUSED_TTL_SECONDS);
}
