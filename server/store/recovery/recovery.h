/* Detects and repairs corruption while the daemon runs, and replaces the database file. Internal to the store. */
#ifndef FBD_STORE_RECOVERY_RECOVERY_H
#define FBD_STORE_RECOVERY_RECOVERY_H

#include "store/sqlite/db.h"

/* Appended to the database's path while its replacement is written. */
#define FBD_REBUILD_SUFFIX ".new"

/* Creates the database file if there is none. That is atomic, so an empty file is always an error. */
bool fbd_store_create_file(fbd_store *store, fbd_problem *problem);
/* Rewrites a database that has no page checksums. No other thread may use the store. Lack of space is only logged. */
bool fbd_store_add_checksums(fbd_store *store, fbd_problem *problem);
/* Rebuilds the database, unless that happened after the generation in which the corruption was found. Sets the problem
 * for the client: "healed" or "damaged_store". The caller holds no connection. */
void fbd_store_auto_repair(fbd_store *store, int64_t generation, fbd_problem *problem);
/* Checkpoints, and verifies the next batch of pages. Corruption leads to fbd_store_auto_repair. */
void fbd_store_scrub(fbd_store *store);

#endif
