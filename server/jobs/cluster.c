#include "jobs/cluster.h"

#include "jobs/bake_spec.h"
#include "store/s3/bucket_names.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { LOCK_COUNT = 256 };

struct fbd_cluster {
    fbd_store *store;
    fbd_launcher *launcher;
    fbd_bucket bucket;
    atomic_uint_fast64_t fetched_atlases;
    /* Indexed by a hash's first byte, so that concurrent requests download an object once. Hold at most one. */
    pthread_mutex_t locks[LOCK_COUNT];
};

bool fbd_cluster_join(const fbd_config *config, fbd_store *store, fbd_launcher *launcher, fbd_cluster **out,
                      fbd_problem *problem) {
    if (!config->s3_url) return true;
    fbd_cluster *cluster = calloc(1, sizeof *cluster);
    if (!cluster) return fbd_fail_memory(problem);
    cluster->store = store;
    cluster->launcher = launcher;
    for (size_t i = 0; i < LOCK_COUNT; i++) pthread_mutex_init(&cluster->locks[i], NULL);
    if (!fbd_s3_open(config->s3_url, (long)config->s3_timeout, &cluster->bucket.s3, problem) ||
        !fbd_bucket_check_access(&cluster->bucket, problem)) {
        fbd_cluster_leave(cluster);
        return false;
    }
    *out = cluster;
    return true;
}

void fbd_cluster_stop(fbd_cluster *cluster) {
    if (cluster) fbd_s3_stop(cluster->bucket.s3);
}

void fbd_cluster_leave(fbd_cluster *cluster) {
    if (cluster) fbd_s3_close(cluster->bucket.s3);
    free(cluster);
}

fbd_bucket *fbd_cluster_get_bucket(fbd_cluster *cluster) { return &cluster->bucket; }

fbd_s3 *fbd_cluster_get_s3(fbd_cluster *cluster) { return cluster->bucket.s3; }

fbd_cluster_stats fbd_cluster_get_stats(fbd_cluster *cluster) {
    return (fbd_cluster_stats){fbd_s3_get_stats(cluster->bucket.s3), atomic_load(&cluster->fetched_atlases),
                               atomic_load(&cluster->bucket.corrupt_count)};
}

static pthread_mutex_t *lock_hash(fbd_cluster *cluster, const char *hash) {
    pthread_mutex_t *lock = &cluster->locks[strtoul((char[]){hash[0], hash[1], '\0'}, NULL, 16) % LOCK_COUNT];
    pthread_mutex_lock(lock);
    return lock;
}

/* The bucket keeps the first file name that it received, and none for a transient input. */
static bool sync_file_name(fbd_bucket *bucket, fbd_upload *input, bool was_in_bucket, fbd_problem *problem) {
    bool has_file_name = false;
    return fbd_input_is_transient(input->kind) ||
           ((!was_in_bucket || fbd_bucket_get_file_name(bucket, input, &has_file_name, problem)) &&
            (has_file_name || fbd_bucket_put_file_name(bucket, input, problem)));
}

/* The input is written even if it exists, so that a client can replace a corrupt copy. */
bool fbd_cluster_add_input(fbd_cluster *cluster, const fbd_upload *upload, bool *added, fbd_problem *problem) {
    bool was_in_bucket = false, was_added_locally = false;
    fbd_upload input = *upload; /* It borrows the bytes. */
    bool ok = fbd_bucket_has_object(&cluster->bucket, fbd_get_input_object_kind(input.kind), input.id, &was_in_bucket,
                                    problem) &&
              sync_file_name(&cluster->bucket, &input, was_in_bucket, problem) &&
              fbd_bucket_put_input(&cluster->bucket, &input, problem) &&
              fbd_store_add_input(cluster->store, &input, &was_added_locally, problem);
    *added = !was_in_bucket;
    return ok;
}

static bool download_input(fbd_cluster *cluster, fb_input_kind kind, const char *id, fbd_problem *problem) {
    fbd_upload input = {.kind = kind};
    memcpy(input.id, id, FB_HASH_SIZE);
    bool added = false;
    bool ok = fbd_bucket_get_input(&cluster->bucket, &input, problem) &&
              sync_file_name(&cluster->bucket, &input, true, problem) &&
              fbd_launcher_describe_upload(cluster->launcher, &input, problem) &&
              fbd_store_add_input(cluster->store, &input, &added, problem);
    fbd_spool_release(&input.bytes);
    free(input.description);
    return ok;
}

bool fbd_cluster_fetch_input(fbd_cluster *cluster, fb_input_kind kind, const char *id, fbd_problem *problem) {
    pthread_mutex_t *lock = lock_hash(cluster, id);
    bool ok = fbd_store_find_input(cluster->store, kind, id, NULL, problem) ||
              (problem->kind == FBD_NOT_FOUND && download_input(cluster, kind, id, problem));
    pthread_mutex_unlock(lock);
    return ok;
}

bool fbd_cluster_fetch_inputs(fbd_cluster *cluster, const fbd_bake_spec *spec, fbd_problem *problem) {
    for (size_t i = 0; i < spec->input_count; i++)
        if (!fbd_cluster_fetch_input(cluster, spec->inputs[i].kind, spec->inputs[i].id, problem)) return false;
    return true;
}

static bool download_atlas(fbd_cluster *cluster, const fbd_bake_spec *spec, fbd_problem *problem) {
    fbd_spool bytes = {0};
    fb_worker_reply atlas = {0};
    bool found = fbd_bucket_get_atlas(&cluster->bucket, spec->key, &bytes, &atlas, problem) ||
                 (problem->kind == FBD_NOT_FOUND &&
                  fbd_bucket_get_named_copy(&cluster->bucket, spec->key, &bytes, &atlas, problem));
    bool ok = found && FBD_RETRY_AFTER_REPAIR(fbd_store_add_atlas(cluster->store, spec, &atlas, problem), problem);
    if (ok) atomic_fetch_add(&cluster->fetched_atlases, 1);
    free(atlas.files);
    fbd_spool_release(&bytes);
    return ok;
}

/* The inputs must be in the local store. */
static bool fetch_files(fbd_cluster *cluster, const fbd_bake_spec *spec, bool *fetched, fbd_problem *problem) {
    pthread_mutex_t *lock = lock_hash(cluster, spec->key);
    *fetched = fbd_store_check_atlas(cluster->store, spec->key, problem) ||
               (fbd_is_missing_atlas(problem) && download_atlas(cluster, spec, problem));
    pthread_mutex_unlock(lock);
    return *fetched || problem->kind == FBD_NOT_FOUND;
}

bool fbd_cluster_fetch_atlas(fbd_cluster *cluster, const char *key, const fbd_key_source *origin, bool must_match,
                             bool *fetched, fbd_problem *problem) {
    fbd_bake_spec spec = {.must_match = must_match};
    bool ok = fbd_bake_spec_parse_unvalidated(&spec, key, origin->params, problem) &&
              fbd_cluster_fetch_inputs(cluster, &spec, problem) && fetch_files(cluster, &spec, fetched, problem);
    fbd_bake_spec_release(&spec);
    return ok;
}

bool fbd_cluster_find_origin(fbd_cluster *cluster, const char *key, fbd_key_source *origin, fbd_problem *problem) {
    return fbd_bucket_get_bake_spec(&cluster->bucket, key, origin, problem);
}

bool fbd_cluster_has_atlas(fbd_cluster *cluster, const char *key, bool *has, fbd_problem *problem) {
    return fbd_bucket_has_object(&cluster->bucket, FBD_ATLAS_OBJECT, key, has, problem);
}

/* Ensures that an input is in both the store and the bucket. A copy that is only local may have been deleted through
 * another node, so it is not published. */
static bool publish_input(fbd_cluster *cluster, const fbd_bake_spec *spec, const fb_input_ref *input,
                          fbd_problem *problem) {
    bool is_local = fbd_store_find_input(cluster->store, input->kind, input->id, NULL, problem), is_in_bucket = false;
    if (!is_local && problem->kind != FBD_NOT_FOUND) return false;
    if (is_local && !fbd_bucket_has_object(&cluster->bucket, fbd_get_input_object_kind(input->kind), input->id,
                                           &is_in_bucket, problem))
        return false;
    if (is_in_bucket) return true;
    const fbd_upload *upload = fbd_bake_spec_find_upload(spec, input);
    bool added = false;
    if (upload) return fbd_cluster_add_input(cluster, upload, &added, problem);
    if (!is_local && fbd_cluster_fetch_input(cluster, input->kind, input->id, problem)) return true;
    if (!is_local && problem->kind != FBD_NOT_FOUND) return false;
    return fbd_fail_unknown_input(problem, input, "the shared bucket has no");
}

bool fbd_cluster_publish_job(fbd_cluster *cluster, const fbd_bake_spec *spec, fbd_problem *problem) {
    for (size_t i = 0; i < spec->input_count; i++)
        if (!publish_input(cluster, spec, &spec->inputs[i], problem)) return false;
    fbd_key_source known = {0};
    bool is_known = fbd_bucket_get_bake_spec(&cluster->bucket, spec->key, &known, problem), fetched = false;
    free(known.params);
    if (is_known) return fetch_files(cluster, spec, &fetched, problem);
    return problem->kind == FBD_NOT_FOUND &&
           fbd_bucket_put_bake_spec(&cluster->bucket, spec, spec->fingerprint, problem);
}

void fbd_cluster_publish_atlas(fbd_cluster *cluster, const fbd_bake_spec *spec, const char *atlas_key,
                               const fbd_child *baked) {
    fbd_bucket *bucket = &cluster->bucket;
    fbd_problem problem = {0};
    bool has_spec = false, key_changed = strcmp(atlas_key, spec->key) != 0;
    bool ok = fbd_bucket_has_object(bucket, FBD_BAKE_SPEC_OBJECT, spec->key, &has_spec, &problem);
    if (has_spec)
        ok = (!key_changed || fbd_bucket_put_bake_spec(bucket, spec, baked->reply.fingerprint, &problem)) &&
             fbd_bucket_put_atlas(bucket, atlas_key, baked->mapping, baked->mapping_size, &problem);
    if (!ok) fbd_log("atlas %s stays on this node alone: %s", atlas_key, problem.detail);
}

/* Deletes the files, then the bake spec, then the usage records, so that an interrupted delete can be repeated. */
static bool remove_atlas(fbd_cluster *cluster, const char *key, bool *found, fbd_problem *problem) {
    fbd_bucket *bucket = &cluster->bucket;
    fbd_key_source origin = {0};
    *found = fbd_bucket_get_bake_spec(bucket, key, &origin, problem);
    if (!*found && problem->kind != FBD_NOT_FOUND) return false;
    fbd_bake_spec spec = {0};
    fbd_problem ignored; /* If the spec is unreadable, its usage records remain, which is harmless. */
    if (*found) (void)fbd_bake_spec_parse_unvalidated(&spec, key, origin.params, &ignored);
    bool ok = fbd_bucket_delete_object(bucket, FBD_ATLAS_OBJECT, key, problem) &&
              fbd_bucket_delete_object(bucket, FBD_BAKE_SPEC_OBJECT, key, problem);
    for (size_t i = 0; ok && i < spec.input_count; i++)
        ok = fbd_bucket_delete_reference(bucket, fbd_get_input_object_kind(spec.inputs[i].kind), spec.inputs[i].id, key,
                                         problem);
    fbd_bake_spec_release(&spec);
    free(origin.params);
    return ok;
}

typedef struct input_deletion {
    fbd_cluster *cluster;
    fbd_object_kind kind;
    const char *id;
    bool *found;
} input_deletion;

static bool delete_use(void *user, const char *key, fbd_problem *problem) {
    const input_deletion *deletion = user;
    *deletion->found = true;
    bool had_spec = false;
    return remove_atlas(deletion->cluster, key, &had_spec, problem) &&
           fbd_bucket_delete_reference(&deletion->cluster->bucket, deletion->kind, deletion->id, key, problem);
}

/* Deletes the input first, so that no node starts a new job with it meanwhile. */
static bool remove_input(fbd_cluster *cluster, fbd_object_kind kind, const char *id, bool *found,
                         fbd_problem *problem) {
    fbd_bucket *bucket = &cluster->bucket;
    return fbd_bucket_has_object(bucket, kind, id, found, problem) &&
           fbd_bucket_delete_object(bucket, kind, id, problem) &&
           fbd_bucket_delete_object(bucket, FBD_FILE_NAME_OBJECT, id, problem) &&
           fbd_bucket_list_references(bucket, kind, id, delete_use, &(input_deletion){cluster, kind, id, found},
                                      problem);
}

static bool delete_unnamed(fbd_cluster *cluster, fbd_object_kind kind, const char *hash, bool *found,
                           fbd_problem *problem) {
    fbd_operation_id marker;
    if (!fbd_store_check_unnamed(cluster->store, hash, problem) ||
        !fbd_bucket_begin_delete(&cluster->bucket, kind, hash, &marker, problem))
        return false;
    bool ok = fbd_object_is_input(kind) ? remove_input(cluster, kind, hash, found, problem)
                                        : remove_atlas(cluster, hash, found, problem);
    fbd_bucket_end_delete(&cluster->bucket, hash, &marker);
    return ok;
}

bool fbd_cluster_delete_atlas(fbd_cluster *cluster, const char *key, bool *found, fbd_problem *problem) {
    return delete_unnamed(cluster, FBD_ATLAS_OBJECT, key, found, problem);
}

bool fbd_cluster_delete_input(fbd_cluster *cluster, fb_input_kind kind, const char *id, bool *found,
                              fbd_problem *problem) {
    return delete_unnamed(cluster, fbd_get_input_object_kind(kind), id, found, problem);
}

static bool upload_stored(fbd_cluster *cluster, const char *id, const fbd_input_info *info, fbd_problem *problem) {
    fb_input_ref stored = {.kind = info->kind};
    fbd_upload input = {.kind = info->kind};
    memcpy(stored.id, id, FB_HASH_SIZE);
    memcpy(input.id, id, FB_HASH_SIZE);
    memcpy(input.file_name, info->file_name, sizeof input.file_name);
    bool ok = fbd_store_read_input(cluster->store, &stored, fbd_spool_write, &input.bytes, problem) &&
              fbd_spool_finish(&input.bytes, problem) && fbd_bucket_put_file_name(&cluster->bucket, &input, problem) &&
              fbd_bucket_put_input(&cluster->bucket, &input, problem);
    fbd_spool_release(&input.bytes);
    return ok;
}

/* An unused input may have been deleted since it was listed. */
static bool import_input(void *user, const char *id, fbd_problem *problem) {
    fbd_cluster *cluster = user;
    fbd_input_info info;
    return (fbd_store_get_input_info(cluster->store, id, &info, problem) &&
            upload_stored(cluster, id, &info, problem)) ||
           problem->kind == FBD_NOT_FOUND;
}

static bool put_origin(fbd_cluster *cluster, const char *key, const char *params, const char *fingerprint,
                       fbd_problem *problem) {
    fbd_bake_spec spec = {0};
    bool ok = fbd_bake_spec_parse_unvalidated(&spec, key, params, problem) &&
              fbd_bucket_put_bake_spec(&cluster->bucket, &spec, fingerprint, problem);
    fbd_bake_spec_release(&spec);
    return ok;
}

static bool import_spec(void *user, const char *key, fbd_problem *problem) {
    fbd_cluster *cluster = user;
    fbd_key_source origin = {0};
    bool ok = fbd_store_find_key_source(cluster->store, key, &origin, problem) &&
              put_origin(cluster, key, origin.params, origin.fingerprint, problem);
    free(origin.params);
    return ok;
}

typedef struct job_import {
    fbd_cluster *cluster;
    size_t count;
    bool ok;
    fbd_problem *problem;
} job_import;

/* Always returns true, because false would record the job as failed. */
static bool import_job(void *user, const char *key, const char *params, fbd_problem *rejection) {
    (void)rejection;
    job_import *jobs = user;
    char fingerprint[FB_HASH_SIZE];
    fbd_launcher_get_fingerprint(jobs->cluster->launcher, fingerprint);
    jobs->ok = jobs->ok && put_origin(jobs->cluster, key, params, fingerprint, jobs->problem);
    jobs->count++;
    return true;
}

static bool import_all(fbd_cluster *cluster, fbd_collection collection, fbd_hash_fn *import, size_t *count,
                       fbd_problem *problem) {
    fbd_spool hashes = {0};
    bool ok = fbd_store_list_hashes(cluster->store, collection, &hashes, problem) && fbd_spool_finish(&hashes, problem);
    *count = hashes.size / FB_HASH_SIZE;
    for (size_t i = 0; ok && i < *count; i++)
        ok = import(cluster, (const char *)hashes.data + i * FB_HASH_SIZE, problem);
    fbd_spool_release(&hashes);
    return ok;
}

bool fbd_cluster_import(fbd_cluster *cluster, FILE *report, fbd_problem *problem) {
    size_t inputs = 0, spec_count = 0;
    fbd_totals totals;
    job_import jobs = {.cluster = cluster, .ok = true, .problem = problem};
    if (!import_all(cluster, FBD_INPUTS, import_input, &inputs, problem) ||
        !fbd_store_get_totals(cluster->store, &totals, problem) ||
        !import_all(cluster, FBD_ATLASES, import_spec, &spec_count, problem) ||
        !fbd_store_resume_jobs(cluster->store, import_job, &jobs, problem) || !jobs.ok)
        return false;
    size_t others = (size_t)(totals.inputs - totals.fonts), fonts = inputs > others ? inputs - others : 0;
    fprintf(report, "copied to the bucket: %zu fonts, %zu recipes\n", fonts, spec_count + jobs.count);
    if (others) fprintf(report, "copied to the bucket: %zu other inputs\n", others);
    return true;
}
