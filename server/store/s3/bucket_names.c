#include "store/s3/bucket_names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

#define NAMES_PREFIX "v1/names/"
#define COPIES_PREFIX "v1/named/"
#define DELETE_MARKERS_PREFIX "v1/deleting/"

enum { PATH_SIZE = 320, RECORD_SIZE = 256, MAX_ATTEMPTS = 16 };
/* A delete marker, or a copy that no name refers to, is assumed to belong to a running request until this age. */
enum { ABANDONED_SECONDS = 15 * 60 };

typedef struct object_name {
    char text[PATH_SIZE];
} object_name;

/* The content of a name's object. */
typedef struct name_record {
    fbd_name name;
    fbd_operation_id copy_id;
    fbd_s3_etag etag;
} name_record;

static bool create_operation_id(fbd_operation_id *id, fbd_problem *problem) {
    uint64_t random_bits = 0;
    if (getentropy(&random_bits, sizeof random_bits) != 0) return fbd_fail_errno(problem, "get random bytes");
    snprintf(id->text, sizeof id->text, "%" PRId64 "-%016" PRIx64, (int64_t)time(NULL), random_bits);
    return true;
}

static bool is_abandoned(const char *id) { return strtoll(id, NULL, 10) < time(NULL) - ABANDONED_SECONDS; }

static object_name format_object_name(const char *prefix, const char *hash, const char *suffix) {
    object_name result;
    snprintf(result.text, sizeof result.text, "%s%s/%.200s", prefix, hash, suffix);
    return result;
}

static object_name get_record_name(const char *name) {
    object_name result;
    snprintf(result.text, sizeof result.text, NAMES_PREFIX "%s", name);
    return result;
}

static object_name get_copy_name(const name_record *owner) {
    object_name result;
    snprintf(result.text, sizeof result.text, COPIES_PREFIX "%s/%s/%s", owner->name.key, owner->copy_id.text,
             owner->name.text);
    return result;
}

/* For a marker or copy that is no longer needed. If it remains, it later counts as abandoned. */
static void delete_or_log(fbd_bucket *bucket, const char *object) {
    fbd_problem problem;
    if (!fbd_s3_delete_object(bucket->s3, object, &problem))
        fbd_log("%s stays in the bucket: %s", object, problem.detail);
}

/* Returns the size. A deleted name is an empty object, since not every bucket can delete on a condition. */
static size_t format_record(const name_record *from, char text[RECORD_SIZE]) {
    if (!*from->name.key) return 0;
    int size =
        snprintf(text, RECORD_SIZE, "%s %" PRId64 " %s ", from->name.key, from->name.updated_at, from->copy_id.text);
    char hash[FB_HASH_SIZE];
    fb_hash(text, (size_t)size, hash);
    return (size_t)size + (size_t)snprintf(text + size, RECORD_SIZE - (size_t)size, "%s\n", hash);
}

static bool parse_record(const fbd_spool *bytes, name_record *to) {
    char text[RECORD_SIZE] = "", seconds[20] = "";
    memcpy(text, bytes->data, bytes->size);
    if (sscanf(text, "%64[0-9a-f] %18[0-9] %39[0-9a-f-]", to->name.key, seconds, to->copy_id.text) != 3) return false;
    to->name.updated_at = strtoll(seconds, NULL, 10);
    return fb_is_hash(to->name.key) && format_record(to, text) == bytes->size &&
           memcmp(text, bytes->data, bytes->size) == 0;
}

/* The key is empty if the name is missing, deleted or corrupt. */
static bool get_record(fbd_bucket *bucket, const char *name, name_record *found, fbd_problem *problem) {
    *found = (name_record){0};
    snprintf(found->name.text, sizeof found->name.text, "%s", name);
    fbd_spool bytes = {0};
    bool ok =
        fbd_s3_get_with_etag(bucket->s3, get_record_name(name).text, RECORD_SIZE - 1, &bytes, &found->etag, problem);
    if (ok && bytes.size > 0 && !parse_record(&bytes, found)) {
        atomic_fetch_add(&bucket->corrupt_count, 1);
        fbd_log(NAMES_PREFIX "%s in the shared bucket is corrupt; assign the name again", name);
        found->name.key[0] = '\0';
    }
    fbd_spool_release(&bytes);
    return ok || problem->kind == FBD_NOT_FOUND;
}

bool fbd_bucket_get_name(fbd_bucket *bucket, fbd_name *name, fbd_problem *problem) {
    name_record found;
    if (!get_record(bucket, name->text, &found, problem)) return false;
    *name = found.name;
    return true;
}

/* A visitor ends a listing early by setting is_done and returning false. */
typedef struct listing_context {
    fbd_bucket *bucket;
    const char *hash;
    const char *ignored_names; /* Comma-separated, or NULL. */
    fbd_name_page *page;
    fbd_spool *bytes;
    fb_worker_reply *atlas;
    bool is_done;
} listing_context;

static bool list_objects(listing_context *self, const char *prefix, fbd_s3_item_fn *visit, fbd_problem *problem) {
    return fbd_s3_list_objects(self->bucket->s3, format_object_name(prefix, self->hash, "").text, visit, self,
                               problem) ||
           self->is_done;
}

static bool check_delete_marker(void *user, const fbd_s3_item *marker, fbd_problem *problem) {
    const listing_context *self = user;
    if (!is_abandoned(marker->name))
        return fbd_fail(problem, FBD_UNAVAILABLE, "not_ready", "", "a delete of %s is in progress; try again",
                        self->hash);
    delete_or_log(self->bucket, format_object_name(DELETE_MARKERS_PREFIX, self->hash, marker->name).text);
    return true;
}

static bool check_not_deleted(fbd_bucket *bucket, fbd_object_kind kind, const char *hash, fbd_problem *problem) {
    bool exists = false;
    if (!list_objects(&(listing_context){.bucket = bucket, .hash = hash}, DELETE_MARKERS_PREFIX, check_delete_marker,
                      problem) ||
        !fbd_bucket_has_object(bucket, kind, hash, &exists, problem))
        return false;
    return exists || fbd_fail(problem, FBD_CONFLICT, "not_shared", "/key",
                              "the shared bucket lacks %s %s, which was deleted or never imported; send the bake to a "
                              "node that lacks it",
                              fbd_get_object_kind_name(kind), hash);
}

/* Another request deletes the copy if it appears abandoned, or if it replaces a write whose response was lost. */
static bool check_copy_exists(fbd_bucket *bucket, const name_record *new_record, fbd_problem *problem) {
    bool exists = !*new_record->name.key;
    return (exists || fbd_s3_has_object(bucket->s3, get_copy_name(new_record).text, &exists, problem)) &&
           (exists ||
            fbd_fail(problem, FBD_UNAVAILABLE, "not_ready", "", "a concurrent request changed the name; try again"));
}

/* *may_be_written is left set unless the name is known to be unchanged. */
static bool replace_record(fbd_bucket *bucket, fbd_name_change *change, const name_record *new_record,
                           bool *may_be_written, fbd_problem *problem) {
    char text[RECORD_SIZE] = "";
    size_t size = format_record(new_record, text);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        name_record old;
        if (!get_record(bucket, new_record->name.text, &old, problem) ||
            !fbd_check_name_change(change, old.name.key, problem) || !check_copy_exists(bucket, new_record, problem))
            return false;
        bool ok = fbd_s3_put_if_match(bucket->s3, get_record_name(new_record->name.text).text, text, size, &old.etag,
                                      problem);
        *may_be_written = ok || problem->kind != FBD_PRECONDITION_FAILED;
        if (ok && *old.name.key) delete_or_log(bucket, get_copy_name(&old).text);
        if (*may_be_written) return ok;
    }
    return fbd_fail(problem, FBD_UNAVAILABLE, "not_ready", "",
                    "concurrent requests keep changing the name \"%s\"; try again", new_record->name.text);
}

bool fbd_bucket_assign_name(fbd_bucket *bucket, fbd_name_change *change, const fbd_bake_spec *spec,
                            const fbd_spool *reply, fbd_problem *problem) {
    name_record new_record = {.name = change->name};
    if (!create_operation_id(&new_record.copy_id, problem)) return false;
    object_name copy = get_copy_name(&new_record);
    bool ok = fbd_bucket_put_atlas_at(bucket, copy.text, spec->key, reply->data, reply->size, problem) &&
              check_not_deleted(bucket, FBD_BAKE_SPEC_OBJECT, spec->key, problem);
    for (size_t i = 0; ok && i < spec->input_count; i++)
        ok = check_not_deleted(bucket, fbd_get_input_object_kind(spec->inputs[i].kind), spec->inputs[i].id, problem);
    bool may_be_written = false;
    ok = ok && replace_record(bucket, change, &new_record, &may_be_written, problem);
    if (!may_be_written) delete_or_log(bucket, copy.text);
    return ok;
}

bool fbd_bucket_delete_name(fbd_bucket *bucket, fbd_name_change *change, fbd_problem *problem) {
    bool may_be_written = false;
    return replace_record(bucket, change, &(name_record){.name = change->name}, &may_be_written, problem);
}

static bool add_name(void *user, const fbd_s3_item *item, fbd_problem *problem) {
    listing_context *self = user;
    fbd_name_page *page = self->page;
    if (item->size == 0 || strcmp(item->name, page->after) <= 0 || !fbd_name_is_valid(item->name)) return true;
    self->is_done = page->more = page->count == page->limit;
    name_record found;
    if (self->is_done || !get_record(self->bucket, item->name, &found, problem)) return false;
    if (*found.name.key) page->items[page->count++] = found.name;
    return true;
}

bool fbd_bucket_list_names(fbd_bucket *bucket, fbd_name_page *page, fbd_problem *problem) {
    listing_context self = {.bucket = bucket, .page = page};
    return fbd_s3_list_objects(bucket->s3, NAMES_PREFIX, add_name, &self, problem) || self.is_done;
}

static bool read_copy(void *user, const fbd_s3_item *copy, fbd_problem *problem) {
    listing_context *self = user;
    fbd_spool_release(self->bytes);
    free(self->atlas->files);
    *self->atlas = (fb_worker_reply){0};
    self->is_done =
        fbd_bucket_get_atlas_at(self->bucket, format_object_name(COPIES_PREFIX, self->hash, copy->name).text,
                                self->hash, self->bytes, self->atlas, problem);
    return !self->is_done && problem->kind == FBD_NOT_FOUND;
}

bool fbd_bucket_get_named_copy(fbd_bucket *bucket, const char *key, fbd_spool *bytes, fb_worker_reply *atlas,
                               fbd_problem *problem) {
    listing_context self = {.bucket = bucket, .hash = key, .bytes = bytes, .atlas = atlas};
    return list_objects(&self, COPIES_PREFIX, read_copy, problem) &&
           (self.is_done || fbd_fail(problem, FBD_NOT_FOUND, "not_found", "", "no atlas has the key %s", key));
}

static bool is_listed(const char *names, const char *name) {
    while (names && *names) {
        size_t length = strcspn(names, ",");
        if (length == strlen(name) && strncmp(names, name, length) == 0) return true;
        names += length + (names[length] == ',');
    }
    return false;
}

static bool check_copy_unused(void *user, const fbd_s3_item *copy, fbd_problem *problem) {
    const listing_context *self = user;
    const char *slash = strchr(copy->name, '/');
    if (!slash || !fbd_name_is_valid(slash + 1) || is_listed(self->ignored_names, slash + 1)) return true;
    name_record owner;
    if (!get_record(self->bucket, slash + 1, &owner, problem)) return false;
    if (strcmp(owner.name.key, self->hash) == 0) return fbd_fail_named_atlas(problem, owner.name.text, self->hash);
    if (!is_abandoned(copy->name))
        return fbd_fail(
            problem, FBD_CONFLICT, "named", "",
            "the name \"%s\" is being assigned to or removed from atlas %s; if that was interrupted, try again "
            "in %d minutes",
            owner.name.text, self->hash, ABANDONED_SECONDS / 60);
    return fbd_s3_delete_object(self->bucket->s3, format_object_name(COPIES_PREFIX, self->hash, copy->name).text,
                                problem);
}

bool fbd_bucket_check_names(fbd_bucket *bucket, const char *key, const char *names, fbd_problem *problem) {
    listing_context self = {.bucket = bucket, .hash = key, .ignored_names = names};
    return list_objects(&self, COPIES_PREFIX, check_copy_unused, problem);
}

static bool check_unnamed(void *bucket, const char *key, fbd_problem *problem) {
    return fbd_bucket_check_names(bucket, key, NULL, problem);
}

bool fbd_bucket_begin_delete(fbd_bucket *bucket, fbd_object_kind kind, const char *hash, fbd_operation_id *marker,
                             fbd_problem *problem) {
    if (!create_operation_id(marker, problem) ||
        !fbd_s3_put_object(bucket->s3, format_object_name(DELETE_MARKERS_PREFIX, hash, marker->text).text, "", 0,
                           problem))
        return false;
    bool ok = fbd_object_is_input(kind) ? fbd_bucket_list_references(bucket, kind, hash, check_unnamed, bucket, problem)
                                        : check_unnamed(bucket, hash, problem);
    if (!ok) fbd_bucket_end_delete(bucket, hash, marker);
    return ok;
}

void fbd_bucket_end_delete(fbd_bucket *bucket, const char *hash, const fbd_operation_id *marker) {
    delete_or_log(bucket, format_object_name(DELETE_MARKERS_PREFIX, hash, marker->text).text);
}
