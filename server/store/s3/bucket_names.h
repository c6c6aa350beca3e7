/* The names of atlases, in the bucket that nodes share. docs/operations/cluster.md has the layout.
 *
 * A name is the only object that changes, and each change is a conditional write. Assigning a name writes a copy of its
 * atlas, which no lifecycle rule expires and which the name's next change deletes. The copy also blocks deletes: an
 * assignment writes the copy and then checks for a delete marker, while a delete writes its marker and then checks for
 * copies. If the two run concurrently, at least one detects the other and fails. */
#ifndef FBD_STORE_S3_BUCKET_NAMES_H
#define FBD_STORE_S3_BUCKET_NAMES_H

#include "store/names.h"
#include "store/s3/bucket.h"

/* Identifies one request's copy or delete marker: the time in Unix seconds, a hyphen and random digits. */
typedef struct fbd_operation_id {
    char text[40];
} fbd_operation_id;

/* Takes name->text, and fills the rest. The key is empty if there is no such name. */
bool fbd_bucket_get_name(fbd_bucket *bucket, fbd_name *name, fbd_problem *problem);
/* spec and reply are those of the atlas. */
bool fbd_bucket_assign_name(fbd_bucket *bucket, fbd_name_change *change, const fbd_bake_spec *spec,
                            const fbd_spool *reply, fbd_problem *problem);
bool fbd_bucket_delete_name(fbd_bucket *bucket, fbd_name_change *change, fbd_problem *problem);
bool fbd_bucket_list_names(fbd_bucket *bucket, fbd_name_page *page, fbd_problem *problem);

/* As fbd_bucket_get_atlas, from any name's copy of that atlas. Without one it fails with FBD_NOT_FOUND. */
bool fbd_bucket_get_named_copy(fbd_bucket *bucket, const char *key, fbd_spool *bytes, fb_worker_reply *atlas,
                               fbd_problem *problem);

/* Fails with FBD_CONFLICT if the atlas has a name that is not among the comma-separated names. */
bool fbd_bucket_check_names(fbd_bucket *bucket, const char *key, const char *names, fbd_problem *problem);

/* Call these around the deletion of an input or atlas, to block concurrent name assignments. The first fails with
 * FBD_CONFLICT if a name needs the object. Call the second only if the first succeeded. */
bool fbd_bucket_begin_delete(fbd_bucket *bucket, fbd_object_kind kind, const char *hash, fbd_operation_id *marker,
                             fbd_problem *problem);
void fbd_bucket_end_delete(fbd_bucket *bucket, const char *hash, const fbd_operation_id *marker);

#endif
