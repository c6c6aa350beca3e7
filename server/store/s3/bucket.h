/* Inputs, bake specs and atlases in the bucket that nodes share. docs/operations/cluster.md has the layout, which later
 * releases must still read. Every object is verified against its hash; a corrupt one is logged and counts as missing,
 * so the next upload or bake replaces it. Failures are those of s3.h. */
#ifndef FBD_STORE_S3_BUCKET_H
#define FBD_STORE_S3_BUCKET_H

#include "store/s3/s3.h"
#include "store/store.h"

/* Set s3, and zero the rest. */
typedef struct fbd_bucket {
    fbd_s3 *s3;
    atomic_uint_fast64_t corrupt_count; /* Since the start. */
} fbd_bucket;

/* Each object is named by an input's id or an atlas's key. The inputs come last, in fb_input_kind's order. */
typedef enum fbd_object_kind {
    FBD_FILE_NAME_OBJECT,
    FBD_BAKE_SPEC_OBJECT,
    FBD_ATLAS_OBJECT,
    FBD_FONT_OBJECT,
    FBD_LOCK_OBJECT,
    FBD_IMAGE_OBJECT
} fbd_object_kind;

static inline fbd_object_kind fbd_get_input_object_kind(fb_input_kind kind) {
    return (fbd_object_kind)(FBD_FONT_OBJECT + kind);
}
static inline bool fbd_object_is_input(fbd_object_kind kind) { return kind >= FBD_FONT_OBJECT; }
/* "font", "atlas" and so on, for messages. */
const char *fbd_get_object_kind_name(fbd_object_kind kind);

bool fbd_bucket_check_access(fbd_bucket *bucket, fbd_problem *problem);
bool fbd_bucket_has_object(fbd_bucket *bucket, fbd_object_kind kind, const char *hash, bool *exists,
                           fbd_problem *problem);
bool fbd_bucket_delete_object(fbd_bucket *bucket, fbd_object_kind kind, const char *hash, fbd_problem *problem);

bool fbd_bucket_put_input(fbd_bucket *bucket, const fbd_upload *input, fbd_problem *problem);
/* Takes input->kind and id, and fills input->bytes, which the caller releases. */
bool fbd_bucket_get_input(fbd_bucket *bucket, fbd_upload *input, fbd_problem *problem);

/* Stores input->file_name, unless it is empty. */
bool fbd_bucket_put_file_name(fbd_bucket *bucket, const fbd_upload *input, fbd_problem *problem);
/* Sets input->file_name if the bucket has one, and says whether it has. */
bool fbd_bucket_get_file_name(fbd_bucket *bucket, fbd_upload *input, bool *exists, fbd_problem *problem);

/* Stores the parameters under the key that they have with that fingerprint, and a reference to that key under each of
 * their inputs. */
bool fbd_bucket_put_bake_spec(fbd_bucket *bucket, const fbd_bake_spec *spec, const char *fingerprint,
                              fbd_problem *problem);
bool fbd_bucket_get_bake_spec(fbd_bucket *bucket, const char *key, fbd_key_source *source, fbd_problem *problem);
/* Visits the keys of the bake specs that use an input. */
bool fbd_bucket_list_references(fbd_bucket *bucket, fbd_object_kind kind, const char *id, fbd_hash_fn *visit,
                                void *user, fbd_problem *problem);
bool fbd_bucket_delete_reference(fbd_bucket *bucket, fbd_object_kind kind, const char *id, const char *key,
                                 fbd_problem *problem);

/* reply is a successful bake's, as the worker wrote it. */
bool fbd_bucket_put_atlas(fbd_bucket *bucket, const char *key, const void *reply, size_t size, fbd_problem *problem);
/* The files point into *bytes. The caller releases that, and frees atlas->files. */
bool fbd_bucket_get_atlas(fbd_bucket *bucket, const char *key, fbd_spool *bytes, fb_worker_reply *atlas,
                          fbd_problem *problem);
/* The same two, for a copy in another object. */
bool fbd_bucket_put_atlas_at(fbd_bucket *bucket, const char *object, const char *key, const void *reply, size_t size,
                             fbd_problem *problem);
bool fbd_bucket_get_atlas_at(fbd_bucket *bucket, const char *object, const char *key, fbd_spool *bytes,
                             fb_worker_reply *atlas, fbd_problem *problem);

#endif
