/* Inputs, atlases and jobs in SQLite. Any thread may call any function, but all except fbd_store_get_file_if_cached may
 * block on the disk. A write is durable when it returns. A missing item fails with FBD_NOT_FOUND. */
#ifndef FBD_STORE_STORE_H
#define FBD_STORE_STORE_H

#include "store/cache.h"
#include "worker/protocol.h"

#include <string.h>

#define FBD_DATABASE_NAME "fontbake.db"

typedef struct fbd_store fbd_store;

/* Creates the directory if necessary, locks it against other daemons, and migrates its database. */
bool fbd_store_open(const char *directory, uint64_t cache_size, uint64_t history_size, fbd_store **out,
                    fbd_problem *problem);
void fbd_store_close(fbd_store *store);

/* Writes a consistent snapshot of the database in directory, which a daemon may be using. */
bool fbd_store_back_up(const char *directory, const char *destination, fbd_problem *problem);

/* Rebuilds the database in directory, which no daemon may be using, from its readable rows, and keeps the old file.
 * Each loss is a line of the report. */
bool fbd_store_repair(const char *directory, FILE *report, fbd_problem *problem);

/* Fails if the store is known to be corrupt or not writable. The problem names no path. */
bool fbd_store_check_health(fbd_store *store, fbd_problem *problem);

/* A call that finds corruption rebuilds the database and fails with "healed". This macro then retries it once. */
#define FBD_RETRY_AFTER_REPAIR(call, problem) ((call) || (fbd_clear_if_repaired(problem) && (call)))
/* Whether the code is "healed". If so, it clears the problem. */
bool fbd_clear_if_repaired(fbd_problem *problem);

typedef struct fbd_totals {
    int64_t fonts, font_bytes;
    int64_t inputs, input_bytes;      /* Of every kind, fonts too. */
    int64_t atlases, evicted_atlases; /* The first includes the second. */
    int64_t atlas_bytes, named_bytes; /* The first includes the second. --cache-size limits their difference. */
    int64_t history_bytes;            /* What --history-size limits. */
    int64_t file_bytes;               /* The database, free pages included. */
    int64_t evictions, corrupt_count; /* Since start-up. The second counts pages, inputs and atlases. */
} fbd_totals;

bool fbd_store_get_totals(fbd_store *store, fbd_totals *totals, fbd_problem *problem);

/* One page of a list, newest first. */
typedef struct fbd_page {
    int64_t before; /* In: where the page starts. Out: where the next does, or 0 after the last. */
    size_t limit;
    fbd_sink_fn *add; /* Receives each complete item: JSON text, or an fbd_listed_job. */
    void *user;
} fbd_page;

typedef enum fbd_collection { FBD_INPUTS, FBD_ATLASES } fbd_collection;

/* Writes every id or key, each in FB_HASH_SIZE bytes. */
bool fbd_store_list_hashes(fbd_store *store, fbd_collection collection, fbd_spool *hashes, fbd_problem *problem);

/* ---- Inputs: fonts, and the other files that parameters name ---- */

/* A transient input is not inspected when it is stored, and is deleted some time after its last atlas. */
static inline bool fbd_input_is_transient(fb_input_kind kind) { return kind == FB_INPUT_LOCK; }

/* An input that a client has sent, and that may not be stored yet. */
typedef struct fbd_upload {
    fb_input_kind kind;
    char file_name[FBD_FILE_NAME_SIZE]; /* As the client sent it; may be empty. */
    char id[FB_HASH_SIZE];
    fbd_spool bytes;
    char *description; /* JSON; NULL until the input is inspected. */
    struct fbd_upload *next;
} fbd_upload;

typedef struct fbd_input_info {
    fb_input_kind kind;
    int64_t size;
    char file_name[FBD_FILE_NAME_SIZE]; /* Empty if none is kept. */
} fbd_input_info;

/* *added is false if the input was already stored. */
bool fbd_store_add_input(fbd_store *store, const fbd_upload *upload, bool *added, fbd_problem *problem);
/* Release *description with free. Pass NULL to check only that the input exists. */
bool fbd_store_find_input(fbd_store *store, fb_input_kind kind, const char *id, char **description,
                          fbd_problem *problem);
/* For an id whose kind is not known. */
bool fbd_store_get_input_info(fbd_store *store, const char *id, fbd_input_info *info, fbd_problem *problem);
/* An input whose bytes do not match its id fails with "damaged_" and its kind, and its bytes are deleted. */
bool fbd_store_read_input(fbd_store *store, const fb_input_ref *input, fbd_sink_fn *sink, void *user,
                          fbd_problem *problem);
bool fbd_is_corrupt_input(const fbd_problem *problem);
/* Deletes the input's atlases too. */
bool fbd_store_delete_input(fbd_store *store, fb_input_kind kind, const char *id, fbd_problem *problem);
/* The description with the font's file name, if it has one. Release *json with free. */
bool fbd_store_get_font_json(fbd_store *store, const char *id, char **json, fbd_problem *problem);

/* Fails with "unknown_" and the input's kind. message_prefix is a text such as "the shared bucket has no". */
bool fbd_fail_unknown_input(fbd_problem *problem, const fb_input_ref *input, const char *message_prefix);

/* ---- Atlases. The file name "" selects the manifest. Every read is checked against its hash. Reading an atlas
 * that is evicted or corrupt fails with FBD_GONE, and baking it again restores it. ---- */

static inline bool fbd_is_missing_atlas(const fbd_problem *problem) {
    return problem->kind == FBD_NOT_FOUND || problem->kind == FBD_GONE;
}

/* Fails unless the atlas exists and is not evicted. */
bool fbd_store_check_atlas(fbd_store *store, const char *key, fbd_problem *problem);
/* The file if it is in memory, else NULL. Never blocks. Release it with fbd_entry_release. */
fbd_entry *fbd_store_get_file_if_cached(fbd_store *store, const char *key, const char *name);
bool fbd_store_load_file(fbd_store *store, const char *key, const char *name, fbd_entry **out, fbd_problem *problem);
/* The same, but it does not count as a use of the atlas. */
bool fbd_store_load_file_without_use(fbd_store *store, const char *key, const char *name, fbd_entry **out,
                                     fbd_problem *problem);
/* Caches a file derived from an atlas, unless the atlas was evicted or deleted since the epoch was read. Neither
 * function blocks. */
uint64_t fbd_store_get_cache_epoch(fbd_store *store, const char *key);
void fbd_store_cache_entry(fbd_store *store, fbd_entry *entry, uint64_t epoch);

typedef struct fbd_file_reader {
    bool (*begin)(void *user, const char *name, size_t size, fbd_problem *problem); /* May be NULL. */
    fbd_sink_fn *write;
    void *user;
} fbd_file_reader;

/* Streams the manifest and the files that it lists, from one snapshot. Sets *seq to the atlas's row id. */
bool fbd_store_read_atlas(fbd_store *store, const char *key, const fbd_file_reader *reader, int64_t *seq,
                          fbd_problem *problem);
/* Streams one file, which may be an unlisted one. */
bool fbd_store_read_file(fbd_store *store, const char *key, const char *name, const fbd_file_reader *reader,
                         fbd_problem *problem);

/* The values that are hashed to give an atlas's key. */
typedef struct fbd_key_source {
    char *params; /* Release with free. */
    char fingerprint[FB_HASH_SIZE];
} fbd_key_source;

/* Also for an evicted atlas. */
bool fbd_store_find_key_source(fbd_store *store, const char *key, fbd_key_source *source, fbd_problem *problem);
/* Deletes the comma-separated names with it. If the atlas has any other name, it fails and deletes nothing. */
bool fbd_store_delete_atlas(fbd_store *store, const char *key, const char *names, fbd_problem *problem);

/* Prevents an atlas's eviction between its bake and its download. Zero-initialise it. */
typedef struct fbd_pin {
    char key[FB_HASH_SIZE]; /* Empty if no atlas is pinned. */
    LIST_ENTRY(fbd_pin) link;
} fbd_pin;

/* The atlas need not exist yet. Both are idempotent, and neither blocks. */
void fbd_store_pin_atlas(fbd_store *store, fbd_pin *pin, const char *key);
void fbd_store_unpin_atlas(fbd_store *store, fbd_pin *pin);

/* ---- Jobs ---- */

/* The canonical parameters, inputs and key of a bake. */
typedef struct fbd_bake_spec {
    char key[FB_HASH_SIZE];
    char fingerprint[FB_HASH_SIZE]; /* The key's fingerprint; empty in a restored spec. */
    char *params;                   /* Canonical. */
    fb_input_ref *inputs;           /* The main font first. */
    size_t input_count;
    double effort;       /* Seconds on one core, roughly. */
    fbd_upload *uploads; /* Those of the inputs that came with the request. */
    /* Set when only read requests triggered the bake of an evicted atlas. Those clients may have some of its files, so
     * a different result fails with FBD_GONE. Otherwise the result replaces the old files. */
    bool must_match;
} fbd_bake_spec;

/* NULL if that input did not come with the request. */
static inline const fbd_upload *fbd_bake_spec_find_upload(const fbd_bake_spec *spec, const fb_input_ref *input) {
    const fbd_upload *upload = spec->uploads;
    while (upload && (upload->kind != input->kind || strcmp(upload->id, input->id) != 0)) upload = upload->next;
    return upload;
}

/* Stores an atlas that was baked elsewhere. Its inputs must be stored. */
bool fbd_store_add_atlas(fbd_store *store, const fbd_bake_spec *spec, const fb_worker_reply *baked,
                         fbd_problem *problem);

typedef enum fbd_job_state { FBD_QUEUED, FBD_RUNNING, FBD_DONE, FBD_FAILED, FBD_CANCELLED } fbd_job_state;

const char *fbd_get_job_state_name(fbd_job_state state);

typedef struct fbd_job_status {
    char key[FB_HASH_SIZE];
    char atlas_key[FB_HASH_SIZE]; /* Differs from key if the fingerprint changed while the job waited. */
    fbd_job_state state;
    fb_worker_progress progress;
    fbd_problem error; /* Why it failed or was cancelled. */
} fbd_job_status;

/* Records a new job, in place of any earlier one with its key. Not durable, since a restart deletes it anyway.
 * Fails unless each input is stored or among the uploads, and protects the inputs from expiry until the job ends. */
bool fbd_store_add_job(fbd_store *store, const fbd_bake_spec *spec, fbd_problem *problem);
/* The same for another node's job, which will not run here, so its inputs may be missing. */
bool fbd_store_add_remote_job(fbd_store *store, const fbd_bake_spec *spec, fbd_problem *problem);
/* Persists the job's parameters and uploads, so that it outlives the process. */
bool fbd_store_accept_job(fbd_store *store, const fbd_bake_spec *spec, fbd_problem *problem);
/* Records how a job ended. Unless baked is NULL, the same transaction stores those files and the spec's uploads. */
bool fbd_store_end_job(fbd_store *store, const fbd_job_status *status, const fbd_bake_spec *spec,
                       const fb_worker_reply *baked, fbd_problem *problem);
bool fbd_store_find_job(fbd_store *store, const char *key, fbd_job_status *status, fbd_problem *problem);

typedef bool fbd_resume_fn(void *user, const char *key, const char *params, fbd_problem *problem);

/* At start-up: passes the accepted jobs to resume, oldest first, and deletes the other unfinished ones. A job that
 * resume rejects is recorded as failed. */
bool fbd_store_resume_jobs(fbd_store *store, fbd_resume_fn *resume, void *user, fbd_problem *problem);

#endif
