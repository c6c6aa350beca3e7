#include "store/sqlite/labels.h"

#include <string.h>

/* A finished job is deleted early once this many later jobs exist. */
enum { MAX_LATER_JOBS = 200000 };

const char *fbd_get_job_state_name(fbd_job_state state) {
    static const char *const names[] = {"queued", "running", "done", "failed", "cancelled"};
    return names[state];
}

_Static_assert(FBD_GONE == 7 && FBD_INTERNAL == 14,
               "jobs.error_kind stores these values, so a change needs a migration");

void fbd_db_read_job_status(sqlite3_stmt *row, fbd_job_status *status) {
    *status = (fbd_job_status){0};
    snprintf(status->key, sizeof status->key, "%s", fbd_db_get_text(row, 1));
    snprintf(status->atlas_key, sizeof status->atlas_key, "%s", fbd_db_get_text(row, 2));
    while (status->state < FBD_CANCELLED && strcmp(fbd_get_job_state_name(status->state), fbd_db_get_text(row, 3)) != 0)
        status->state++;
    status->progress.done = status->state == FBD_DONE;
    unsigned kind = (unsigned)sqlite3_column_int(row, 4);
    fbd_problem_set(&status->error, kind < FBD_INTERNAL ? (fbd_problem_kind)kind : FBD_INTERNAL,
                    fbd_db_get_text(row, 5), fbd_db_get_text(row, 6), "%s", fbd_db_get_text(row, 7));
    snprintf(status->error.details, sizeof status->error.details, "%s", fbd_db_get_text(row, 8));
}

/* In one transaction with the check, so that the input cannot expire in between. */
static void retain_input(fbd_db *db, const fbd_bake_spec *spec, const fb_input_ref *input) {
    if (!fbd_bake_spec_find_upload(spec, input) && !fbd_db_has_input(db, input) && fbd_db_is_ok(db))
        (void)fbd_fail_unknown_input(&db->problem, input, "the service has no");
    if (fbd_input_is_transient(input->kind))
        fbd_db_run(db, "INSERT OR IGNORE INTO job_inputs SELECT seq, ? FROM jobs WHERE key = ?", "tt", input->id,
                   spec->key);
}

static bool insert_job(fbd_store *store, const fbd_bake_spec *spec, bool needs_inputs, fbd_problem *problem) {
    const char *key = spec->key;
    fbd_db *db = fbd_db_begin_unsynced_write(store);
    fbd_db_run(db, "DELETE FROM jobs WHERE key = ?", "t", key);
    fbd_db_run(db, "INSERT INTO jobs (key, atlas_key, state) VALUES (?1, ?1, 'queued')", "t", key);
    for (size_t i = 0; needs_inputs && i < spec->input_count; i++) retain_input(db, spec, &spec->inputs[i]);
    fbd_db_label_job(db, spec);
    /* Deletes two jobs for each insert, to catch up on those that were still unfinished at an earlier insert. */
    fbd_db_run(db,
               "DELETE FROM jobs WHERE seq IN (SELECT seq FROM jobs WHERE seq <= (SELECT max(seq) FROM jobs) - ?"
               " AND +finished_at NOTNULL ORDER BY seq LIMIT 2)",
               "i", (int64_t)MAX_LATER_JOBS);
    return fbd_db_end_transaction(db, problem);
}

bool fbd_store_add_job(fbd_store *store, const fbd_bake_spec *spec, fbd_problem *problem) {
    return insert_job(store, spec, true, problem);
}

bool fbd_store_add_remote_job(fbd_store *store, const fbd_bake_spec *spec, fbd_problem *problem) {
    return insert_job(store, spec, false, problem);
}

static void insert_uploads(fbd_db *db, const fbd_bake_spec *spec) {
    for (const fbd_upload *upload = spec->uploads; upload; upload = upload->next) fbd_db_insert_input(db, upload);
}

bool fbd_store_accept_job(fbd_store *store, const fbd_bake_spec *spec, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_write(store);
    insert_uploads(db, spec);
    fbd_db_run(db, "INSERT INTO accepted_jobs SELECT seq, ? FROM jobs WHERE key = ?", "tt", spec->params, spec->key);
    return fbd_db_end_transaction(db, problem);
}

static void record_end(fbd_db *db, const fbd_job_status *status) {
    const fbd_problem *error = &status->error;
    fbd_db_run(db,
               "UPDATE jobs SET atlas_key = ?, state = ?, error_kind = ?, error_code = ?, error_field = ?,"
               " error_detail = ?, error_details = ?, finished_at = unixepoch() WHERE key = ?",
               "ttittttt", status->atlas_key, fbd_get_job_state_name(status->state), (int64_t)error->kind, error->code,
               error->field, error->detail, error->details, status->key);
    fbd_db_run(db, "DELETE FROM job_inputs WHERE job = (SELECT seq FROM jobs WHERE key = ?)", "t", status->key);
    fbd_db_run(db, "DELETE FROM accepted_jobs WHERE job = (SELECT seq FROM jobs WHERE key = ?)", "t", status->key);
    /* Lists are ordered by seq, and the latest failure must come first even if its job was queued long ago. */
    if (status->state == FBD_FAILED)
        fbd_db_run(
            db,
            "UPDATE jobs SET seq = (SELECT max(seq) + 1 FROM jobs) WHERE key = ? AND seq < (SELECT max(seq) FROM jobs)",
            "t", status->key);
}

bool fbd_store_end_job(fbd_store *store, const fbd_job_status *status, const fbd_bake_spec *spec,
                       const fb_worker_reply *baked, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_write(store);
    if (baked) {
        insert_uploads(db, spec);
        fbd_db_insert_atlas(db, status->atlas_key, spec, baked);
    }
    record_end(db, status);
    return fbd_db_end_transaction(db, problem);
}

bool fbd_store_find_job(fbd_store *store, const char *key, fbd_job_status *status, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_read(store);
    sqlite3_stmt *query = fbd_db_query(
        db, "SELECT " FBD_SQL_JOB_STATUS " FROM jobs WHERE key = ?1 OR atlas_key = ?1 ORDER BY key = ?1 DESC LIMIT 1",
        "t", key);
    if (fbd_db_next_row(db, query))
        fbd_db_read_job_status(query, status);
    else if (fbd_db_is_ok(db))
        fbd_problem_set(&db->problem, FBD_NOT_FOUND, "not_found", "", "no job has the key %s", key);
    return fbd_db_end_transaction(db, problem);
}

bool fbd_store_resume_jobs(fbd_store *store, fbd_resume_fn *resume, void *user, fbd_problem *problem) {
    fbd_db *db = fbd_db_begin_delete(store);
    fbd_db_run(db, "DELETE FROM jobs WHERE finished_at IS NULL AND seq NOT IN (SELECT job FROM accepted_jobs)", "");
    sqlite3_stmt *query =
        fbd_db_query(db, "SELECT key, params FROM accepted_jobs CROSS JOIN jobs ON seq = job ORDER BY job", "");
    while (fbd_db_next_row(db, query)) {
        fbd_job_status status = {.state = FBD_FAILED};
        snprintf(status.key, sizeof status.key, "%s", fbd_db_get_text(query, 0));
        memcpy(status.atlas_key, status.key, sizeof status.key);
        if (!resume(user, status.key, fbd_db_get_text(query, 1), &status.error)) record_end(db, &status);
    }
    return fbd_db_end_transaction(db, problem);
}
