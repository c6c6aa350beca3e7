/* Runs tasks in worker processes: the `fontbake` program in the daemon's directory. Each task blocks until its process
 * exits. */
#ifndef FBD_JOBS_LAUNCHER_H
#define FBD_JOBS_LAUNCHER_H

#include "common/config.h"
#include "jobs/child.h"
#include "store/store.h"

typedef struct fbd_launcher fbd_launcher;

/* Runs the program once, to get its fingerprint. Borrows config and store. */
bool fbd_launcher_create(const fbd_config *config, fbd_store *store, fbd_launcher **out, fbd_problem *problem);
void fbd_launcher_destroy(fbd_launcher *launcher);

/* The fingerprint in the latest reply; it changes if libraries are upgraded while the daemon runs. Never blocks. */
void fbd_launcher_get_fingerprint(fbd_launcher *launcher, char fingerprint[FB_HASH_SIZE]);

/* Sets *matches to whether bakes now have that fingerprint. If the cached one differs, runs the program to refresh it.
 */
bool fbd_launcher_has_fingerprint(fbd_launcher *launcher, const char *fingerprint, bool *matches, fbd_problem *problem);

/* Never blocks. */
uint64_t fbd_launcher_get_inspection_count(fbd_launcher *launcher);

/* Runs a task other than a bake, with a short timeout. The caller releases child. */
bool fbd_launcher_run_task(fbd_launcher *launcher, fbd_child *child, const char *task, fbd_problem *problem);

/* Sets upload->description from the store, or by inspecting a new input. A transient input gets none. */
bool fbd_launcher_describe_upload(fbd_launcher *launcher, fbd_upload *upload, fbd_problem *problem);

/* The caller sets child->threads and child->on_progress, and releases child. On success child->reply has the files, and
 * atlas_key is computed from the fingerprint of the program that baked them. */
bool fbd_launcher_run_bake(fbd_launcher *launcher, const fbd_bake_spec *spec, fbd_child *child,
                           char atlas_key[FB_HASH_SIZE], fbd_problem *problem);

#endif
