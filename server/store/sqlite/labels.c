#include "store/sqlite/labels.h"

#include "common/log.h"

#include <string.h>

/* The parameters that label() reads. SQLite extracts them, so that megabytes of strings are never copied. */
#define LABEL_PARAM_PATHS "'$.font', '$.face', '$.variation', '$.name', '$.type', '$.size'"

/* sizes is a JSON array of objects, of which `member` is indexed. */
#define SEARCH_TEXT(sizes, member)                                                                                     \
    "fold(printf('%s %s %s %s %s %s', label ->> '$.name', label ->> '$.font.family', label ->> '$.font.style',"        \
    " label ->> '$.font.file_name', label ->> '$.type',"                                                               \
    " (SELECT group_concat(printf('%s px', value ->> '" member "'), ' ') FROM json_each(" sizes "))))"
#define JOB_SEARCH_TEXT SEARCH_TEXT("label -> 'sizes'", "size")
#define ATLAS_SEARCH_TEXT SEARCH_TEXT("digest -> 'sizes'", "pixels")

#define LABEL_FONTS                                                                                                    \
    "UPDATE inputs SET words = fold(printf('%s %s', file_name, (SELECT group_concat("                                  \
    "printf('%s %s', value ->> 'family', value ->> 'style'), ' ') FROM json_each(description, '$.faces')))) "

/* The LIMIT keeps SQLite from decompressing the manifest once for each member. */
#define DIGEST                                                                                                         \
    "(SELECT json_object('sizes', manifest -> 'sizes', 'glyph_count', manifest -> 'glyph_count',"                      \
    " 'page_count', json_array_length(manifest, '$.pages'), 'first_page', manifest -> '$.pages[0]')"                   \
    " FROM (SELECT gunzip(manifest) AS manifest FROM atlas_records WHERE atlas = labelled.atlas LIMIT 1)"              \
    " WHERE manifest NOT NULL)"

/* Materialized, so that no parameters are decompressed or labelled twice. */
#define LABEL_ATLASES(condition)                                                                                       \
    "WITH chosen AS MATERIALIZED"                                                                                      \
    " (SELECT atlas, json_extract(gunzip(params), " LABEL_PARAM_PATHS                                                  \
    ") AS choices FROM atlas_records WHERE " condition "),"                                                            \
    " labelled AS MATERIALIZED"                                                                                        \
    " (SELECT atlas, label(choices, description, file_name) AS label"                                                  \
    " FROM chosen LEFT JOIN inputs ON id = choices ->> 0),"                                                            \
    " digested AS MATERIALIZED"                                                                                        \
    " (SELECT atlas, label, ifnull(" DIGEST ", '{}') AS digest FROM labelled WHERE label NOT NULL)"                    \
    " INSERT OR REPLACE INTO atlas_labels"                                                                             \
    " SELECT atlas, " ATLAS_SEARCH_TEXT ", json_remove(label, '$.sizes'), digest FROM digested"

/* Some clients send a full path. */
static void sanitize_file_name(const fbd_upload *upload, char name[FBD_FILE_NAME_SIZE]) {
    const char *start = upload->file_name;
    for (const char *c = start; *c; c++)
        if (*c == '/' || *c == '\\') start = c + 1;
    snprintf(name, FBD_FILE_NAME_SIZE, "%s", start);
    fb_utf8_make_printable(name);
}

void fbd_db_label_font(fbd_db *db, const fbd_upload *upload) {
    char name[FBD_FILE_NAME_SIZE];
    sanitize_file_name(upload, name);
    bool is_named =
        *name && fbd_db_run(db, "UPDATE inputs SET file_name = ?, words = '' WHERE id = ? AND file_name IS NULL", "tt",
                            name, upload->id);
    fbd_db_run(db, LABEL_FONTS "WHERE id = ? AND words = ''", "t", upload->id);
    if (!is_named) return;
    fbd_db_run(
        db,
        "UPDATE atlas_labels SET label = json_set(label, '$.font.file_name', ?1), words = words || ' ' || fold(?1)"
        " WHERE atlas IN (SELECT atlas FROM atlas_inputs JOIN inputs ON input = seq WHERE id = ?2)"
        " AND label ->> '$.font.id' = ?2",
        "tt", name, upload->id);
}

void fbd_db_label_atlas(fbd_db *db, int64_t atlas) { fbd_db_run(db, LABEL_ATLASES("atlas = ?"), "i", atlas); }

void fbd_db_label_job(fbd_db *db, const fbd_bake_spec *spec) {
    const fbd_upload *upload = fbd_bake_spec_find_upload(spec, &spec->inputs[0]);
    char name[FBD_FILE_NAME_SIZE] = "";
    if (upload) sanitize_file_name(upload, name);
    fbd_db_run(db,
               "UPDATE jobs SET label = label(json_extract(?1, " LABEL_PARAM_PATHS "),"
               " coalesce(?2, (SELECT description FROM inputs WHERE id = ?3)),"
               " coalesce((SELECT file_name FROM inputs WHERE id = ?3), nullif(?4, ''))) WHERE key = ?5",
               "ttttt", spec->params, upload ? upload->description : NULL, spec->inputs[0].id, name, spec->key);
    fbd_db_run(db, "UPDATE jobs SET words = " JOB_SEARCH_TEXT " WHERE key = ?", "t", spec->key);
}

#define UNLABELLED_JOBS "seq IN (SELECT seq FROM jobs INDEXED BY job_words WHERE words = '')"

/* A job that is done takes its atlas's label, and one that was accepted still has its parameters. */
static void label_other_jobs(fbd_db *db) {
    fbd_db_run_script(
        db, "UPDATE jobs SET label = (SELECT json_set(label, '$.sizes', json(ifnull(digest -> 'sizes', '[]')))"
            " FROM atlases JOIN atlas_labels ON atlas = seq WHERE key = atlas_key) WHERE " UNLABELLED_JOBS);
    fbd_db_run_script(
        db, "UPDATE jobs SET label = label(json_extract(params, " LABEL_PARAM_PATHS "), description, file_name)"
            " FROM accepted_jobs LEFT JOIN inputs ON id = iif(json_valid(params), params ->> 'font', NULL)"
            " WHERE job = jobs.seq AND jobs.words = '' AND json_valid(params)");
    fbd_db_run_script(db, "UPDATE jobs SET words = " JOB_SEARCH_TEXT " WHERE label NOT NULL AND " UNLABELLED_JOBS);
}

void fbd_db_add_missing_labels(fbd_db *db) {
    fbd_db_run_script(db, LABEL_FONTS "WHERE seq IN (SELECT seq FROM inputs INDEXED BY font_words WHERE words = '')"
                                      " AND kind = 'font' AND json_valid(description)");
    fbd_db_run_script(db, LABEL_ATLASES("atlas IN (SELECT seq FROM atlases EXCEPT SELECT atlas FROM atlas_labels)"));
    label_other_jobs(db);
}

void fbd_store_add_missing_labels(fbd_store *store) {
    fbd_db *db = fbd_db_begin_write(store);
    fbd_db_add_missing_labels(db);
    fbd_problem problem;
    if (!fbd_db_end_transaction(db, &problem))
        fbd_log("searches may miss older items until a restart: %s", problem.detail);
}
