#include "jobs/names.h"

#include "jobs/bake_spec.h"
#include "store/s3/bucket_names.h"

#include <stdlib.h>
#include <string.h>

bool fbd_names_find(fbd_store *store, fbd_cluster *cluster, fbd_name *name, fbd_problem *problem) {
    if (!cluster) return fbd_store_find_name(store, name, problem);
    if (!fbd_bucket_get_name(fbd_cluster_get_bucket(cluster), name, problem)) return false;
    fbd_store_cache_shared_name(store, name, false);
    return *name->key || fbd_fail_unknown_name(problem, name->text);
}

/* The bytes come from this node's store, since the bucket's own copy may have expired. */
static bool assign_bucket_name(fbd_store *store, fbd_bucket *bucket, fbd_name_change *change, fbd_problem *problem) {
    const char *key = change->name.key;
    fbd_name current = change->name;
    fbd_key_source origin = {0};
    fbd_bake_spec spec = {0};
    fbd_spool reply = {.heap_limit = 4 << 20};
    bool ok = fbd_bucket_get_name(bucket, &current, problem) && fbd_check_name_change(change, current.key, problem) &&
              fbd_store_find_key_source(store, key, &origin, problem) &&
              fbd_bake_spec_parse_unvalidated(&spec, key, origin.params, problem) &&
              fbd_store_serialize_atlas(store, key, origin.fingerprint, &reply, problem) &&
              fbd_bucket_assign_name(bucket, change, &spec, &reply, problem);
    fbd_spool_release(&reply);
    fbd_bake_spec_release(&spec);
    free(origin.params);
    return ok;
}

bool fbd_names_change(fbd_store *store, fbd_cluster *cluster, fbd_name_change *change, fbd_problem *problem) {
    if (!cluster) return fbd_store_change_name(store, change, problem);
    fbd_bucket *bucket = fbd_cluster_get_bucket(cluster);
    bool is_delete = !*change->name.key;
    if (is_delete ? fbd_bucket_delete_name(bucket, change, problem)
                  : assign_bucket_name(store, bucket, change, problem)) {
        fbd_store_cache_shared_name(store, &change->name, true);
        return true;
    }
    /* A name that was never imported still pins its atlas on this node, so it must be deletable. */
    return is_delete && problem->kind == FBD_NOT_FOUND && fbd_store_change_name(store, change, problem);
}

static bool check_expected_key(void *expected_key, const char *key, fbd_problem *problem) {
    return !*key || strcmp(key, expected_key) == 0 ||
           fbd_fail(problem, FBD_NOT_FOUND, "not_found", "", "the name refers to atlas %s", key);
}

bool fbd_names_delete_shared(fbd_store *store, fbd_cluster *cluster, const char *key, const char *names,
                             fbd_problem *problem) {
    if (*names && !fbd_bucket_check_names(fbd_cluster_get_bucket(cluster), key, names, problem)) return false;
    char expected_key[FB_HASH_SIZE];
    memcpy(expected_key, key, FB_HASH_SIZE);
    for (size_t length = 0; *names; names += length + (names[length] == ',')) {
        length = strcspn(names, ",");
        fbd_name_change change = {.check = check_expected_key, .user = expected_key};
        snprintf(change.name.text, sizeof change.name.text, "%.*s", (int)length, names);
        if (length > FBD_MAX_NAME_LENGTH || !fbd_name_is_valid(change.name.text)) continue;
        if (!fbd_names_change(store, cluster, &change, problem) && problem->kind != FBD_NOT_FOUND) return false;
    }
    return true;
}

bool fbd_names_list(fbd_store *store, fbd_cluster *cluster, fbd_name_page *page, fbd_problem *problem) {
    if (!cluster) return fbd_store_list_names(store, page, problem);
    if (!fbd_bucket_list_names(fbd_cluster_get_bucket(cluster), page, problem)) return false;
    for (size_t i = 0; i < page->count; i++) fbd_store_cache_shared_name(store, &page->items[i], false);
    return true;
}

static bool check_same_key(void *user, const char *key, fbd_problem *problem) {
    const fbd_name *local_name = user;
    return !*key || strcmp(key, local_name->key) == 0 ||
           fbd_fail(problem, FBD_CONFLICT, "named", "", "in the bucket it refers to atlas %s", key);
}

bool fbd_names_import(fbd_store *store, fbd_cluster *cluster, FILE *report, fbd_problem *problem) {
    size_t count = 0;
    for (fbd_name name = {0}, last = {0};; last = name) {
        fbd_name_page page = {.after = last.text, .limit = 1, .items = &name};
        if (!fbd_store_list_names(store, &page, problem)) return false;
        if (page.count == 0) break;
        fbd_name_change change = {.name = name, .check = check_same_key, .user = &name};
        if (fbd_names_change(store, cluster, &change, problem))
            count++;
        else if (problem->kind == FBD_CONFLICT || fbd_is_missing_atlas(problem))
            fprintf(report, "the name %s of atlas %s was not copied: %s\n", name.text, name.key, problem->detail);
        else
            return false;
    }
    if (count) fprintf(report, "copied to the bucket: %zu names\n", count);
    return true;
}
