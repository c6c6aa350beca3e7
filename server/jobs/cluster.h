/* Transfers inputs, jobs and atlases between this node's store and the shared bucket. All functions are thread-safe;
 * those that can fail block on the network. An object is written to the bucket only if a client sent it, or it was
 * baked from a bake spec that the bucket still has. */
#ifndef FBD_JOBS_CLUSTER_H
#define FBD_JOBS_CLUSTER_H

#include "jobs/launcher.h"
#include "store/s3/bucket.h"

typedef struct fbd_cluster fbd_cluster;

/* *out stays NULL without --s3-url. Borrows its arguments. */
bool fbd_cluster_join(const fbd_config *config, fbd_store *store, fbd_launcher *launcher, fbd_cluster **out,
                      fbd_problem *problem);
/* Each accepts NULL. */
void fbd_cluster_stop(fbd_cluster *cluster);
void fbd_cluster_leave(fbd_cluster *cluster);

fbd_s3 *fbd_cluster_get_s3(fbd_cluster *cluster);

fbd_bucket *fbd_cluster_get_bucket(fbd_cluster *cluster);

/* Stores a described input in the bucket, and then here. *added is false if the bucket had it. */
bool fbd_cluster_add_input(fbd_cluster *cluster, const fbd_upload *upload, bool *added, fbd_problem *problem);
/* Makes sure that this node has the input. */
bool fbd_cluster_fetch_input(fbd_cluster *cluster, fb_input_kind kind, const char *id, fbd_problem *problem);

/* For a requested bake whose uploads are described. Afterwards the bucket has everything that another node needs to run
 * it. This node has the inputs, and the atlas if the bucket had it. */
bool fbd_cluster_publish_job(fbd_cluster *cluster, const fbd_bake_spec *spec, fbd_problem *problem);
/* For a successful job. A failure is only logged, because any node can bake the atlas again. */
void fbd_cluster_publish_atlas(fbd_cluster *cluster, const fbd_bake_spec *spec, const char *atlas_key,
                               const fbd_child *baked);

/* Reads the bake spec that any node stored for key. The caller frees origin->params. */
bool fbd_cluster_find_origin(fbd_cluster *cluster, const char *key, fbd_key_source *origin, fbd_problem *problem);
bool fbd_cluster_has_atlas(fbd_cluster *cluster, const char *key, bool *has, fbd_problem *problem);
/* Ensures that this node has all inputs of spec. */
bool fbd_cluster_fetch_inputs(fbd_cluster *cluster, const fbd_bake_spec *spec, fbd_problem *problem);
/* Downloads the atlas and its inputs. If the bucket lacks the atlas, only the inputs are downloaded and *fetched is
 * false. must_match is as in a bake spec. */
bool fbd_cluster_fetch_atlas(fbd_cluster *cluster, const char *key, const fbd_key_source *origin, bool must_match,
                             bool *fetched, fbd_problem *problem);

/* These delete only from the bucket. *found is false if it had no such object. Deleting an input also deletes its
 * atlases. They fail with FBD_CONFLICT if a name references the object. */
bool fbd_cluster_delete_atlas(fbd_cluster *cluster, const char *key, bool *found, fbd_problem *problem);
bool fbd_cluster_delete_input(fbd_cluster *cluster, fb_input_kind kind, const char *id, bool *found,
                              fbd_problem *problem);

/* Copies this node's inputs, and the bake specs of its atlases and persisted jobs, to the bucket, and prints the
 * counts. */
bool fbd_cluster_import(fbd_cluster *cluster, FILE *report, fbd_problem *problem);

typedef struct fbd_cluster_stats {
    fbd_s3_stats s3;
    uint64_t fetched_atlases, corrupt_count; /* Since the start. */
} fbd_cluster_stats;

fbd_cluster_stats fbd_cluster_get_stats(fbd_cluster *cluster);

#endif
