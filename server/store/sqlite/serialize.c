/* Serialises a stored atlas as the reply of worker/protocol.h, the format of atlases in the shared bucket. */
#include "store/names.h"
#include "store/sqlite/tables.h"

#include <stdlib.h>
#include <string.h>

static bool list_files(fbd_store *store, const char *key, json_t *files, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *row = fbd_db_query(db,
                                     "SELECT name, media_type, sha256, role, size FROM files"
                                     " WHERE atlas = (SELECT seq FROM atlases WHERE key = ?) ORDER BY seq",
                                     "t", key);
    while (fbd_db_next_row(db, row)) {
        json_t *file = json_pack("{s:s,s:s,s:s,s:i,s:I}", "name", fbd_db_get_text(row, 0), "media_type",
                                 fbd_db_get_text(row, 1), "sha256", fbd_db_get_text(row, 2), "role",
                                 sqlite3_column_int(row, 3), "size", (json_int_t)sqlite3_column_int64(row, 4));
        if (json_array_append_new(files, file) != 0) (void)fbd_fail_memory(&db->problem);
    }
    if (json_array_size(files) == 0) fbd_db_fail_unknown_atlas(db, key);
    return fbd_db_end_transaction(db, problem);
}

static bool write_header(const char *fingerprint, json_t *files, fbd_spool *reply, fbd_problem *problem) {
    json_t *header = json_pack("{s:s,s:O}", "engine", fingerprint, "files", files);
    char *line = json_dumps(header, JSON_COMPACT);
    json_decref(header);
    if (!line) return fbd_fail_memory(problem);
    bool ok = fbd_spool_write(reply, line, strlen(line), problem) && fbd_spool_write(reply, "\n", 1, problem);
    free(line);
    return ok;
}

bool fbd_store_serialize_atlas(fbd_store *store, const char *key, const char *fingerprint, fbd_spool *reply,
                               fbd_problem *problem) {
    json_t *files = json_array();
    const fbd_file_reader reader = {.write = fbd_spool_write, .user = reply};
    bool ok = fbd_store_check_atlas(store, key, problem) && list_files(store, key, files, problem) &&
              write_header(fingerprint, files, reply, problem);
    for (size_t i = 0; ok && i < json_array_size(files); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(files, i), "name"));
        ok = fbd_store_read_file(store, key, name, &reader, problem);
    }
    json_decref(files);
    return ok && fbd_spool_finish(reply, problem);
}
