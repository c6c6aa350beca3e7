/* The names of atlases: in the shared bucket, or in the store if cluster is NULL. Each function may block. */
#ifndef FBD_JOBS_NAMES_H
#define FBD_JOBS_NAMES_H

#include "jobs/cluster.h"
#include "store/names.h"

/* Looks up name->text, and sets the other members. */
bool fbd_names_find(fbd_store *store, fbd_cluster *cluster, fbd_name *name, fbd_problem *problem);
/* The atlas's files must be on this node; otherwise it fails with the problem of reading them. */
bool fbd_names_change(fbd_store *store, fbd_cluster *cluster, fbd_name_change *change, fbd_problem *problem);
/* Deletes those of the comma-separated names that refer to the atlas, after checking that it has no other name. A
 * bucket has no transactions, so a name that is assigned after the check is not detected here. */
bool fbd_names_delete_shared(fbd_store *store, fbd_cluster *cluster, const char *key, const char *names,
                             fbd_problem *problem);
bool fbd_names_list(fbd_store *store, fbd_cluster *cluster, fbd_name_page *page, fbd_problem *problem);

/* Moves this node's names to the bucket, which must already have their bake specs and fonts. Prints the count, and each
 * name that was not moved. */
bool fbd_names_import(fbd_store *store, fbd_cluster *cluster, FILE *report, fbd_problem *problem);

#endif
