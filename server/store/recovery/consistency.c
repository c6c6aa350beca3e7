/* After a salvage: restores the lost rows that other rows imply, deletes orphans, and reports the losses. */
#include "store/recovery/salvage.h"
#include "store/sqlite/labels.h"

#include <limits.h>

typedef struct sql_step {
    int first_version, last_version; /* The schema versions that it applies to. */
    const char *sql;                 /* Each row that it returns is a line of the report. */
} sql_step;

#define EVERY_VERSION 1, INT_MAX
#define RECORDS_VERSION 2
#define NAMES_VERSION 3
#define INPUTS_VERSION 5
#define BEFORE_INPUTS 1, INPUTS_VERSION - 1
#define WITH_INPUTS INPUTS_VERSION, INT_MAX
#define HAS_RECORD(table) "seq IN (SELECT atlas FROM " table ")"
#define PURGE_ATLASES(condition)                                                                                       \
    "DELETE FROM atlases WHERE " condition " RETURNING 'lost atlas ' || key || ': POST its parameters again'"

static const sql_step restore_steps[] = {
    /* Blobs were copied whatever their pages' checksums, so their hashes decide. */
    {WITH_INPUTS, "DELETE FROM input_blobs WHERE sha256(data) != (SELECT id FROM inputs WHERE seq = input)"},
    {BEFORE_INPUTS, "DELETE FROM font_blobs WHERE sha256(data) != (SELECT id FROM fonts WHERE seq = font)"},
    {EVERY_VERSION, "DELETE FROM file_blobs WHERE sha256(data) != (SELECT sha256 FROM files WHERE seq = file)"},

    {EVERY_VERSION,
     "INSERT OR IGNORE INTO files (seq, atlas, name, role, media_type, sha256, size)"
     " SELECT seq, first, second, 0, 'application/json', sha256(data), length(data)"
     " FROM lost JOIN file_blobs ON file = seq WHERE source = 'files' AND second GLOB '*.manifest.json'"},
    {EVERY_VERSION, "CREATE TEMP VIEW stored_manifests AS SELECT atlas, CAST(data AS TEXT) AS json"
                    " FROM files JOIN file_blobs ON file = seq WHERE role = 0 AND json_valid(CAST(data AS TEXT))"},
    {EVERY_VERSION, "INSERT OR IGNORE INTO files (seq, atlas, name, role, media_type, sha256, size)"
                    " SELECT seq, first, second, iif(value ISNULL, 2, 1), ifnull("
                    "   (SELECT media_type FROM files WHERE substr(name, -4) = substr(second, -4)),"
                    "   CASE substr(second, -4) WHEN '.png' THEN 'image/png' WHEN 'json' THEN 'application/json'"
                    "   ELSE 'application/octet-stream' END),"
                    "   ifnull(value ->> 'sha256', sha256(data)), length(data)"
                    " FROM lost JOIN file_blobs ON file = seq JOIN stored_manifests AS m ON m.atlas = first"
                    " LEFT JOIN json_each(m.json, '$.files') ON value ->> 'name' = second WHERE source = 'files'"},
    /* The engine is a guess. A wrong one is safe, since a bake with it has a different key. */
    {EVERY_VERSION,
     "INSERT OR IGNORE INTO atlases (seq, key, engine, cached_bytes, last_use)"
     " SELECT seq, first, ifnull((SELECT engine FROM atlases ORDER BY seq DESC), ''),"
     "   (SELECT ifnull(sum(size), 0) FROM files JOIN file_blobs ON file = files.seq WHERE atlas = lost.seq"
     "    AND role > 0), seq FROM lost WHERE source = 'atlases'"},
    {1, 1,
     "INSERT INTO atlas_params SELECT atlas, json -> 'params' FROM stored_manifests"
     " WHERE atlas NOT IN (SELECT atlas FROM atlas_params)"},
    {RECORDS_VERSION, INT_MAX,
     "INSERT INTO atlas_records SELECT atlas, gzip(json_replace(json, '$.params', NULL)), gzip(json -> 'params')"
     " FROM stored_manifests WHERE atlas NOT IN (SELECT atlas FROM atlas_records)"},
    {WITH_INPUTS, "INSERT OR IGNORE INTO atlas_inputs SELECT seq, first FROM lost WHERE source = 'atlas_inputs'"},
    {BEFORE_INPUTS, "INSERT OR IGNORE INTO atlas_fonts SELECT seq, first FROM lost WHERE source = 'atlas_fonts'"},
    {NAMES_VERSION, INT_MAX,
     "INSERT INTO names (name, key) SELECT seq, first FROM lost"
     " WHERE source = 'names' AND first IN (SELECT key FROM atlases)"
     " ON CONFLICT DO UPDATE SET key = excluded.key WHERE key NOT IN (SELECT key FROM atlases)"
     " RETURNING format('restored the name %s of atlas %s from an index', name, key)"},

    /* An archive with a missing file would appear complete. */
    {EVERY_VERSION,
     PURGE_ATLASES("seq IN (SELECT first FROM lost WHERE source = 'files' AND seq NOT IN (SELECT seq FROM files))"
                   " OR seq NOT IN (SELECT atlas FROM files WHERE role = 0)")},
    {EVERY_VERSION,
     PURGE_ATLASES("'files' IN corrupt_tables AND seq IN (SELECT atlas FROM stored_manifests AS m"
                   " WHERE json_array_length(json, '$.files') != (SELECT count(*) FROM files"
                   "   WHERE files.atlas = m.atlas AND role = 1) OR EXISTS (SELECT 1 FROM json_each(m.json, '$.files')"
                   "   WHERE value ->> 'name' NOT IN (SELECT name FROM files WHERE files.atlas = m.atlas)))")},
    {1, 1, PURGE_ATLASES("NOT " HAS_RECORD("atlas_params"))},
    {RECORDS_VERSION, INT_MAX, PURGE_ATLASES("NOT " HAS_RECORD("atlas_records"))},
};

static const sql_step report_steps[] = {
    {WITH_INPUTS, "SELECT format('lost %s %s: send it again', kind, id) FROM inputs WHERE seq NOT IN"
                  " (SELECT input FROM input_blobs)"},
    {WITH_INPUTS, "SELECT 'lost input ' || first || ': send it again' FROM lost WHERE source = 'inputs'"},
    {BEFORE_INPUTS, "SELECT 'lost font ' || id || ': send it again' FROM fonts WHERE seq NOT IN"
                    " (SELECT font FROM font_blobs)"},
    {BEFORE_INPUTS, "SELECT 'lost font ' || first || ': send it again' FROM lost WHERE source = 'fonts'"},
    {EVERY_VERSION, "SELECT 'lost job ' || first FROM lost WHERE source = 'jobs'"},
    {EVERY_VERSION, "SELECT 'lost job ' || key FROM jobs WHERE finished_at ISNULL AND seq NOT IN"
                    " (SELECT job FROM accepted_jobs) AND 'accepted_jobs' IN corrupt_tables"},
    {EVERY_VERSION, "SELECT format('lost %s of atlas %s: it is baked again when it is asked for, unless the fingerprint"
                    " has changed', group_concat(name, ', '), key) FROM atlases JOIN files ON atlas = atlases.seq"
                    " WHERE cached_bytes > 0 AND files.seq NOT IN (SELECT file FROM file_blobs) GROUP BY atlas"},
    {NAMES_VERSION, INT_MAX,
     "SELECT format('the name %s refers to lost atlas %s', name, key) FROM named_atlases"
     " WHERE key NOT IN (SELECT key FROM atlases)"},

    {EVERY_VERSION, "DELETE FROM jobs WHERE state = 'done' AND atlas_key NOT IN (SELECT key FROM atlases)"},
    {EVERY_VERSION, "DELETE FROM totals"},
    {WITH_INPUTS, "INSERT INTO totals (fonts, font_bytes, inputs, input_bytes, atlases, evicted_atlases, atlas_bytes)"
                  " SELECT * FROM (SELECT count(*), total(size) FROM inputs WHERE kind = 'font'),"
                  " (SELECT count(*), total(size) FROM inputs),"
                  " (SELECT count(*), total(cached_bytes = 0), total(cached_bytes) FROM atlases)"},
    {WITH_INPUTS, "UPDATE inputs SET unused_since ="
                  " iif(seq IN (SELECT input FROM atlas_inputs), NULL, ifnull(unused_since, unixepoch()))"
                  " WHERE transient"},
    {BEFORE_INPUTS, "INSERT INTO totals (fonts, font_bytes, atlases, evicted_atlases, atlas_bytes) SELECT * FROM"
                    " (SELECT count(*), total(size) FROM fonts),"
                    " (SELECT count(*), total(cached_bytes = 0), total(cached_bytes) FROM atlases)"},
    {RECORDS_VERSION, INT_MAX,
     "UPDATE totals SET history_bytes = (SELECT total(record_bytes) FROM atlases WHERE cached_bytes = 0)"},
};

/* Corrupt text may hold any bytes, and goes to a terminal. */
static void print_line(FILE *report, const char *text) {
    for (; *text; text++) fputc(*text >= ' ' && *text <= '~' ? *text : '?', report);
    fputc('\n', report);
}

void fbd_salvage_report_losses(fbd_db *db, fbd_salvage *salvage, sqlite3_stmt *lines) {
    for (; fbd_db_next_row(db, lines); salvage->loss_count++) {
        if (salvage->report)
            print_line(salvage->report, fbd_db_get_text(lines, 0));
        else
            fbd_log("%s", fbd_db_get_text(lines, 0));
    }
}

static void run_steps(fbd_db *db, fbd_salvage *salvage, const sql_step *steps, size_t count) {
    int64_t version = fbd_db_query_integer(db, "PRAGMA user_version", "");
    for (size_t i = 0; i < count; i++)
        if (version >= steps[i].first_version && version <= steps[i].last_version)
            fbd_salvage_report_losses(db, salvage, fbd_db_query(db, steps[i].sql, ""));
}

/* Only the worker process can inspect an input, so one whose description is lost is exported for a new upload. */
static void export_orphan_inputs(fbd_db *db, fbd_salvage *salvage) {
    bool fonts_only = fbd_db_query_integer(db, "PRAGMA user_version", "") < INPUTS_VERSION;
    const char *kind_name = fonts_only ? "font" : "input";
    sqlite3_stmt *input = fbd_db_query(
        db,
        fonts_only ? "SELECT sha256(data), data FROM font_blobs WHERE font NOT IN (SELECT seq FROM fonts)"
                   : "SELECT sha256(data), data FROM input_blobs WHERE input NOT IN (SELECT seq FROM inputs)",
        "");
    while (salvage->export_prefix && fbd_db_next_row(db, input)) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s.%s-%s", salvage->export_prefix, kind_name, fbd_db_get_text(input, 0));
        FILE *file = fopen(path, "wbe");
        size_t size = (size_t)sqlite3_column_bytes(input, 1);
        bool ok = file && (size == 0 || fwrite(sqlite3_column_blob(input, 1), size, 1, file) == 1);
        if ((file && fclose(file) != 0) || !ok) fbd_problem_from_errno(&db->problem, "save an input");
        if (fbd_db_is_ok(db)) fprintf(salvage->report, "saved %s %s as %s\n", fonts_only ? "a" : "an", kind_name, path);
    }
}

/* Each pass can leave the next table's rows without a parent. */
static void delete_orphans(fbd_db *db) {
    for (int64_t change_count = -1; fbd_db_is_ok(db) && change_count != sqlite3_total_changes64(db->handle);) {
        change_count = sqlite3_total_changes64(db->handle);
        fbd_db_run_each(
            db,
            fbd_db_query(db,
                         "SELECT format('DELETE FROM \"%w\" WHERE \"%w\" NOT IN (SELECT \"%w\" FROM \"%w\")', s.name,"
                         " k.\"from\", ifnull(k.\"to\", (SELECT name FROM pragma_table_info(k.\"table\") WHERE pk)),"
                         " k.\"table\") FROM main.sqlite_schema AS s, pragma_foreign_key_list(s.name) AS k"
                         " WHERE s.type = 'table'",
                         ""));
    }
}

void fbd_salvage_restore_consistency(fbd_db *db, fbd_salvage *salvage) {
    run_steps(db, salvage, restore_steps, sizeof restore_steps / sizeof *restore_steps);
    export_orphan_inputs(db, salvage);
    delete_orphans(db);
    run_steps(db, salvage, report_steps, sizeof report_steps / sizeof *report_steps);
    if (fbd_db_query_integer(db, "PRAGMA user_version", "") == fbd_db_get_latest_version())
        fbd_db_add_missing_labels(db);
}
