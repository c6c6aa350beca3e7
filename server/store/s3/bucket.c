#include "store/s3/bucket.h"

#include <stdlib.h>
#include <string.h>

#define FONT_REFERENCES_PREFIX "v1/uses/"

enum { NAME_SIZE = 192, HASH_LENGTH = FB_HASH_SIZE - 1, ATLAS_HEADER_SIZE = 2 * FB_HASH_SIZE };

static const struct {
    const char *prefix, *not_found_message;
    size_t max_size;               /* Bytes: more than any node writes. */
    const char *references_prefix; /* For an input: the prefix of the references from bake specs to it. */
} kinds[] = {
    [FBD_FONT_OBJECT] = {"v1/fonts/", "no font has the id", 256 << 20, FONT_REFERENCES_PREFIX},
    [FBD_LOCK_OBJECT] = {"v1/locks/", "no lock has the id", 256 << 20, "v1/lock-uses/"},
    [FBD_IMAGE_OBJECT] = {"v1/images/", "no image has the id", 256 << 20, "v1/image-uses/"},
    [FBD_FILE_NAME_OBJECT] = {"v1/file-names/", "no file name is kept for the font", FBD_FILE_NAME_SIZE - 1, NULL},
    [FBD_BAKE_SPEC_OBJECT] = {"v1/recipes/", "no atlas has the key", 256 << 20, NULL},
    [FBD_ATLAS_OBJECT] = {"v1/atlases/", "no atlas has the key", 5ull << 30, NULL},
};

const char *fbd_get_object_kind_name(fbd_object_kind kind) {
    return fbd_object_is_input(kind) ? fb_input_kind_name((fb_input_kind)(kind - FBD_FONT_OBJECT)) : "atlas";
}

typedef struct object_name {
    char text[NAME_SIZE];
} object_name;

static object_name get_object_name(fbd_object_kind kind, const char *hash) {
    object_name name;
    snprintf(name.text, sizeof name.text, "%s%s", kinds[kind].prefix, hash);
    return name;
}

static object_name get_reference_name(fbd_object_kind kind, const char *id, const char *key) {
    object_name name;
    snprintf(name.text, sizeof name.text, "%s%s/%s", kinds[kind].references_prefix, id, key);
    return name;
}

static bool get_object(fbd_bucket *bucket, fbd_object_kind kind, const char *hash, fbd_spool *bytes,
                       fbd_problem *problem) {
    if (fbd_s3_get_object(bucket->s3, get_object_name(kind, hash).text, kinds[kind].max_size, bytes, problem))
        return true;
    if (problem->kind != FBD_NOT_FOUND) return false;
    return fbd_fail(problem, FBD_NOT_FOUND, "not_found", "", "%s %s", kinds[kind].not_found_message, hash);
}

static bool report_corrupt_object(fbd_bucket *bucket, const char *object, fbd_problem *problem) {
    atomic_fetch_add(&bucket->corrupt_count, 1);
    fbd_problem_set(problem, FBD_NOT_FOUND, "not_found", "", "%s in the shared bucket is corrupt; send it again",
                    object);
    fbd_log("%s", problem->detail);
    return false;
}

bool fbd_bucket_check_access(fbd_bucket *bucket, fbd_problem *problem) {
    return fbd_s3_check_access(bucket->s3, FONT_REFERENCES_PREFIX "none/", problem);
}

bool fbd_bucket_has_object(fbd_bucket *bucket, fbd_object_kind kind, const char *hash, bool *exists,
                           fbd_problem *problem) {
    return fbd_s3_has_object(bucket->s3, get_object_name(kind, hash).text, exists, problem);
}

bool fbd_bucket_delete_object(fbd_bucket *bucket, fbd_object_kind kind, const char *hash, fbd_problem *problem) {
    return fbd_s3_delete_object(bucket->s3, get_object_name(kind, hash).text, problem);
}

bool fbd_bucket_put_input(fbd_bucket *bucket, const fbd_upload *input, fbd_problem *problem) {
    return fbd_s3_put_object(bucket->s3, get_object_name(fbd_get_input_object_kind(input->kind), input->id).text,
                             input->bytes.data, input->bytes.size, problem);
}

bool fbd_bucket_get_input(fbd_bucket *bucket, fbd_upload *input, fbd_problem *problem) {
    if (!get_object(bucket, fbd_get_input_object_kind(input->kind), input->id, &input->bytes, problem)) return false;
    char hash[FB_HASH_SIZE];
    fb_hash(input->bytes.data, input->bytes.size, hash);
    return strcmp(hash, input->id) == 0 ||
           report_corrupt_object(bucket, get_object_name(fbd_get_input_object_kind(input->kind), input->id).text,
                                 problem);
}

bool fbd_bucket_put_file_name(fbd_bucket *bucket, const fbd_upload *input, fbd_problem *problem) {
    return !*input->file_name || fbd_s3_put_object(bucket->s3, get_object_name(FBD_FILE_NAME_OBJECT, input->id).text,
                                                   input->file_name, strlen(input->file_name), problem);
}

bool fbd_bucket_get_file_name(fbd_bucket *bucket, fbd_upload *input, bool *exists, fbd_problem *problem) {
    fbd_spool name = {.heap_limit = FBD_FILE_NAME_SIZE};
    bool found = get_object(bucket, FBD_FILE_NAME_OBJECT, input->id, &name, problem);
    *exists = found && name.size > 0;
    if (*exists) snprintf(input->file_name, sizeof input->file_name, "%.*s", (int)name.size, (const char *)name.data);
    fbd_spool_release(&name);
    return found || problem->kind == FBD_NOT_FOUND;
}

/* The references are written first, so that deleting an input finds every bake spec that uses it. */
bool fbd_bucket_put_bake_spec(fbd_bucket *bucket, const fbd_bake_spec *spec, const char *fingerprint,
                              fbd_problem *problem) {
    char key[FB_HASH_SIZE], *text = NULL;
    fb_bake_key(spec->params, fingerprint, key);
    for (size_t i = 0; i < spec->input_count; i++) {
        object_name reference =
            get_reference_name(fbd_get_input_object_kind(spec->inputs[i].kind), spec->inputs[i].id, key);
        if (!fbd_s3_put_object(bucket->s3, reference.text, "", 0, problem)) return false;
    }
    int size = asprintf(&text, "%s\n%s", fingerprint, spec->params);
    if (size < 0) return fbd_fail_memory(problem);
    bool ok =
        fbd_s3_put_object(bucket->s3, get_object_name(FBD_BAKE_SPEC_OBJECT, key).text, text, (size_t)size, problem);
    free(text);
    return ok;
}

static bool parse_bake_spec(fbd_bucket *bucket, const char *key, const fbd_spool *bytes, fbd_key_source *source,
                            fbd_problem *problem) {
    if (bytes->size <= FB_HASH_SIZE)
        return report_corrupt_object(bucket, get_object_name(FBD_BAKE_SPEC_OBJECT, key).text, problem);
    fbd_key_source parsed = {.params = strndup((const char *)bytes->data + FB_HASH_SIZE, bytes->size - FB_HASH_SIZE)};
    if (!parsed.params) return fbd_fail_memory(problem);
    memcpy(parsed.fingerprint, bytes->data, HASH_LENGTH);
    char found[FB_HASH_SIZE];
    fb_bake_key(parsed.params, parsed.fingerprint, found);
    if (strcmp(found, key) != 0) {
        free(parsed.params);
        return report_corrupt_object(bucket, get_object_name(FBD_BAKE_SPEC_OBJECT, key).text, problem);
    }
    *source = parsed;
    return true;
}

bool fbd_bucket_get_bake_spec(fbd_bucket *bucket, const char *key, fbd_key_source *source, fbd_problem *problem) {
    fbd_spool bytes = {0};
    bool ok = get_object(bucket, FBD_BAKE_SPEC_OBJECT, key, &bytes, problem) &&
              parse_bake_spec(bucket, key, &bytes, source, problem);
    fbd_spool_release(&bytes);
    return ok;
}

bool fbd_bucket_list_references(fbd_bucket *bucket, fbd_object_kind kind, const char *id, fbd_hash_fn *visit,
                                void *user, fbd_problem *problem) {
    return fbd_s3_list_hashes(bucket->s3, get_reference_name(kind, id, "").text, visit, user, problem);
}

bool fbd_bucket_delete_reference(fbd_bucket *bucket, fbd_object_kind kind, const char *id, const char *key,
                                 fbd_problem *problem) {
    return fbd_s3_delete_object(bucket->s3, get_reference_name(kind, id, key).text, problem);
}

/* A key is a hash of the inputs, so the object carries the hash of its own bytes as well. */
static void format_header(const char *key, const void *reply, size_t size, char header[ATLAS_HEADER_SIZE + 1]) {
    char hash[FB_HASH_SIZE];
    fb_hash(reply, size, hash);
    snprintf(header, ATLAS_HEADER_SIZE + 1, "%.64s %s\n", key, hash);
}

bool fbd_bucket_put_atlas_at(fbd_bucket *bucket, const char *object, const char *key, const void *reply, size_t size,
                             fbd_problem *problem) {
    char header[ATLAS_HEADER_SIZE + 1];
    format_header(key, reply, size, header);
    fbd_spool bytes = {.heap_limit = 4 << 20};
    bool ok = fbd_spool_write(&bytes, header, ATLAS_HEADER_SIZE, problem) &&
              fbd_spool_write(&bytes, reply, size, problem) && fbd_spool_finish(&bytes, problem) &&
              fbd_s3_put_object(bucket->s3, object, bytes.data, bytes.size, problem);
    fbd_spool_release(&bytes);
    return ok;
}

bool fbd_bucket_put_atlas(fbd_bucket *bucket, const char *key, const void *reply, size_t size, fbd_problem *problem) {
    return fbd_bucket_put_atlas_at(bucket, get_object_name(FBD_ATLAS_OBJECT, key).text, key, reply, size, problem);
}

static bool parse_atlas(const char *key, const fbd_spool *bytes, fb_worker_reply *atlas) {
    if (bytes->size <= ATLAS_HEADER_SIZE) return false;
    const uint8_t *reply = bytes->data + ATLAS_HEADER_SIZE;
    size_t size = bytes->size - ATLAS_HEADER_SIZE;
    char header[ATLAS_HEADER_SIZE + 1];
    format_header(key, reply, size, header);
    return memcmp(header, bytes->data, ATLAS_HEADER_SIZE) == 0 && fb_worker_reply_parse(reply, size, atlas) &&
           fb_worker_reply_has_member(atlas, FB_ROLE_MANIFEST, "key", key);
}

bool fbd_bucket_get_atlas_at(fbd_bucket *bucket, const char *object, const char *key, fbd_spool *bytes,
                             fb_worker_reply *atlas, fbd_problem *problem) {
    return fbd_s3_get_object(bucket->s3, object, kinds[FBD_ATLAS_OBJECT].max_size, bytes, problem) &&
           (parse_atlas(key, bytes, atlas) || report_corrupt_object(bucket, object, problem));
}

bool fbd_bucket_get_atlas(fbd_bucket *bucket, const char *key, fbd_spool *bytes, fb_worker_reply *atlas,
                          fbd_problem *problem) {
    return fbd_bucket_get_atlas_at(bucket, get_object_name(FBD_ATLAS_OBJECT, key).text, key, bytes, atlas, problem);
}
