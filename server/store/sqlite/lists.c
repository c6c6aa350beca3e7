/* In the queries, ?1 is where the page starts and ?2 the search. */
#include "store/lists.h"

#include "store/sqlite/labels.h"

#define MATCHES "has_words(words, fold(?2))"

/* The atlases whose name and label together match. Most names contain no search word, and need no join. */
#define BY_NAME                                                                                                        \
    "FROM names CROSS JOIN atlases USING (key) LEFT JOIN atlas_labels ON atlas = atlases.seq"                          \
    " WHERE has_any_word(lower(name), fold(?2)) AND has_words(printf('%s %s', atlas_labels.words, lower(name)), "      \
    "fold(?2))"

/* Whether the search is the start of the key. A shorter one would match by chance. */
#define MATCHES_KEY "length(?2) >= 8 AND key >= lower(?2) AND key < lower(?2) || 'g'"

enum { MAX_PAGE_BYTES = 4 << 20 };

/* Adds the current row to the page, and returns the item's size in bytes. */
typedef size_t add_item_fn(fbd_db *db, sqlite3_stmt *row, fbd_page *page);

static size_t add_font_item(fbd_db *db, sqlite3_stmt *row, fbd_page *page) {
    const void *json = sqlite3_column_blob(row, 1);
    size_t size = (size_t)sqlite3_column_bytes(row, 1);
    page->add(page->user, json, size, &db->problem);
    return size;
}

/* The query returns the rows before page->before, newest first, with seq in column 0. */
static void read_page(fbd_db *db, sqlite3_stmt *query, add_item_fn *add_item, fbd_page *page) {
    bool has_more = fbd_db_next_row(db, query);
    for (size_t count = 0, bytes = 0; has_more && count < page->limit && bytes < MAX_PAGE_BYTES; count++) {
        page->before = sqlite3_column_int64(query, 0);
        bytes += add_item(db, query, page);
        has_more = fbd_db_next_row(db, query);
    }
    if (!has_more) page->before = 0;
}

bool fbd_store_list_fonts(fbd_store *store, const fbd_filter *filter, fbd_page *page, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *query = fbd_db_query(db,
                                       "SELECT seq, " FBD_SQL_FONT " FROM inputs INDEXED BY font_words"
                                       " CROSS JOIN input_blobs ON input = seq AND kind = 'font'"
                                       " WHERE seq < ?1 AND " MATCHES " ORDER BY seq DESC",
                                       "it", page->before, filter->search);
    read_page(db, query, add_font_item, page);
    return fbd_db_end_transaction(db, problem);
}

/* Columns 1 to 4 are JSON objects or NULL. An atlas whose record is corrupt is listed by its key alone. A subquery's
 * result is plain text in newer versions of SQLite, so it needs json() to be embedded as JSON. */
#define SELECT_ATLASES(body)                                                                                           \
    "SELECT seq, json_object('created_at', created_at, 'names', json((SELECT json_group_array(name) FROM names"        \
    " WHERE names.key = atlases.key))), label, " body ", iif(cached_bytes = 0, '{\"evicted\":true}', NULL), key"       \
    " FROM atlases LEFT JOIN atlas_labels ON atlas = seq "
/* The manifest as compact JSON, or NULL if its record is corrupt. The LIMIT keeps SQLite from decompressing twice. */
#define FULL_MANIFEST                                                                                                  \
    "(SELECT json_replace(manifest, '$.params', json(params)) FROM (SELECT gunzip(manifest) AS manifest,"              \
    " gunzip(params) AS params FROM atlas_records WHERE atlas = seq LIMIT 1) WHERE params NOT NULL)"
#define BRIEF "json_set(ifnull(digest, '{}'), '$.key', key)"
#define WHERE_ALL "WHERE seq < ?1 ORDER BY seq DESC"
#define WHERE_MATCHING                                                                                                 \
    "WHERE seq IN (SELECT atlas FROM atlas_labels INDEXED BY atlas_words WHERE atlas < ?1 AND " MATCHES                \
    " UNION SELECT seq FROM atlases WHERE " MATCHES_KEY " AND +seq < ?1"                                               \
    " UNION SELECT seq " BY_NAME " AND seq < ?1 ORDER BY 1 DESC LIMIT ?3 + 1) ORDER BY seq DESC"

/* Adds the members of the object in a column, and a comma. They are copied as text, since a manifest can be large. */
static void append_members(sqlite3_str *item, sqlite3_stmt *row, int column) {
    const char *object = fbd_db_get_text(row, column);
    int size = sqlite3_column_bytes(row, column);
    if (size <= 2) return;
    sqlite3_str_append(item, object + 1, size - 2);
    sqlite3_str_appendchar(item, 1, ',');
}

static size_t add_atlas_item(fbd_db *db, sqlite3_stmt *row, fbd_page *page) {
    sqlite3_str *item = sqlite3_str_new(NULL);
    sqlite3_str_appendchar(item, 1, '{');
    bool is_corrupt = sqlite3_column_type(row, 3) == SQLITE_NULL;
    for (int column = 1; column <= (is_corrupt ? 2 : 4); column++) append_members(item, row, column);
    if (is_corrupt) sqlite3_str_appendf(item, "\"key\":\"%s\",\"evicted\":true,", fbd_db_get_text(row, 5));
    size_t size = (size_t)sqlite3_str_length(item);
    char *text = sqlite3_str_finish(item);
    if (!text) return fbd_fail_memory(&db->problem);
    text[size - 1] = '}';
    page->add(page->user, text, size, &db->problem);
    sqlite3_free(text);
    return size;
}

bool fbd_store_list_atlases(fbd_store *store, const fbd_filter *filter, fbd_page *page, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *query = *filter->search ? fbd_db_query(db,
                                                         filter->brief ? SELECT_ATLASES(BRIEF) WHERE_MATCHING
                                                                       : SELECT_ATLASES(FULL_MANIFEST) WHERE_MATCHING,
                                                         "iti", page->before, filter->search, (int64_t)page->limit)
                                          : fbd_db_query(db,
                                                         filter->brief ? SELECT_ATLASES(BRIEF) WHERE_ALL
                                                                       : SELECT_ATLASES(FULL_MANIFEST) WHERE_ALL,
                                                         "i", page->before);
    read_page(db, query, add_atlas_item, page);
    return fbd_db_end_transaction(db, problem);
}

#define SELECT_JOBS                                                                                                    \
    "SELECT " FBD_SQL_JOB_STATUS ", json_set(ifnull(label, '{}'), '$.created_at', created_at,"                         \
    " '$.finished_at', finished_at) FROM jobs "
enum { JOB_LABEL_COLUMN = 9 };

/* One index scan for each stored state, which SQLite merges, and last the jobs that match only by name or key. ?3 is
 * the mask of requested states, and bits the mask of those that the stored state represents. */
#define JOBS_IN_STATE(state, bits)                                                                                     \
    SELECT_JOBS "INDEXED BY job_words WHERE ?3 & " bits " AND state = '" state "' AND seq < ?1 AND " MATCHES           \
                " UNION ALL "
_Static_assert(FBD_QUEUED == 0 && FBD_RUNNING == 1 && FBD_DONE == 2 && FBD_FAILED == 3 && FBD_CANCELLED == 4,
               "the masks in LIST_JOBS follow this order");
#define JOBS_BY_NAME                                                                                                   \
    SELECT_JOBS "WHERE ?2 != '' AND seq IN (SELECT seq FROM jobs WHERE atlas_key IN (SELECT key " BY_NAME ")"          \
                " UNION SELECT seq FROM jobs WHERE " MATCHES_KEY ")"                                                   \
                " AND seq < ?1 AND NOT " MATCHES
#define LIST_JOBS                                                                                                      \
    JOBS_IN_STATE("queued", "3")                                                                                       \
    JOBS_IN_STATE("done", "4") JOBS_IN_STATE("failed", "8") JOBS_IN_STATE("cancelled", "16") JOBS_BY_NAME

/* Steps to the next job that is in a requested state. Only the queue knows whether an unfinished one is running. */
static bool read_next_job(fbd_db *db, sqlite3_stmt *query, const fbd_filter *filter, void *user, fbd_listed_job *job) {
    while (fbd_db_next_row(db, query)) {
        fbd_db_read_job_status(query, &job->status);
        if (job->status.state == FBD_QUEUED) filter->update_status(user, &job->status);
        job->label = fbd_db_get_text(query, JOB_LABEL_COLUMN);
        if (filter->states & 1u << job->status.state) return true;
    }
    return false;
}

bool fbd_store_list_jobs(fbd_store *store, const fbd_filter *filter, fbd_page *page, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *query =
        fbd_db_query(db, LIST_JOBS " ORDER BY seq DESC", "iti", page->before, filter->search, (int64_t)filter->states);
    fbd_listed_job job;
    bool has_more = read_next_job(db, query, filter, page->user, &job);
    for (size_t count = 0; has_more && count < page->limit; count++) {
        page->before = sqlite3_column_int64(query, 0);
        page->add(page->user, &job, sizeof job, &db->problem);
        has_more = read_next_job(db, query, filter, page->user, &job);
    }
    if (!has_more) page->before = 0;
    return fbd_db_end_transaction(db, problem);
}

bool fbd_store_get_totals(fbd_store *store, fbd_totals *totals, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *query = fbd_db_query(
        db,
        "SELECT fonts, font_bytes, atlases, evicted_atlases, atlas_bytes, page_count * page_size,"
        " history_bytes, inputs, input_bytes, " FBD_SQL_NAMED_BYTES " FROM totals, pragma_page_count, pragma_page_size",
        "");
    if (fbd_db_next_row(db, query))
        *totals = (fbd_totals){.fonts = sqlite3_column_int64(query, 0),
                               .font_bytes = sqlite3_column_int64(query, 1),
                               .atlases = sqlite3_column_int64(query, 2),
                               .evicted_atlases = sqlite3_column_int64(query, 3),
                               .atlas_bytes = sqlite3_column_int64(query, 4),
                               .file_bytes = sqlite3_column_int64(query, 5),
                               .history_bytes = sqlite3_column_int64(query, 6),
                               .inputs = sqlite3_column_int64(query, 7),
                               .input_bytes = sqlite3_column_int64(query, 8),
                               .named_bytes = sqlite3_column_int64(query, 9),
                               .evictions = atomic_load(&store->eviction_count),
                               .corrupt_count = atomic_load(&store->corrupt_count)};
    return fbd_db_end_transaction(db, problem);
}

bool fbd_store_list_hashes(fbd_store *store, fbd_collection collection, fbd_spool *hashes, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *query = fbd_db_query(
        db,
        collection == FBD_INPUTS ? "SELECT id FROM inputs JOIN input_blobs ON input = seq" : "SELECT key FROM atlases",
        "");
    while (fbd_db_next_row(db, query)) {
        char hash[FB_HASH_SIZE] = "";
        snprintf(hash, sizeof hash, "%s", fbd_db_get_text(query, 0));
        fbd_spool_write(hashes, hash, sizeof hash, &db->problem);
    }
    return fbd_db_end_transaction(db, problem);
}
