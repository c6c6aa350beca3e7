/* The store's background thread: it expires jobs, evicts atlases, shrinks the file and verifies its pages. */
#ifndef FBD_STORE_MAINTENANCE_H
#define FBD_STORE_MAINTENANCE_H

#include "store/store.h"

bool fbd_store_start_maintenance(fbd_store *store, fbd_problem *problem);
/* Does nothing if the thread was not started. */
void fbd_store_stop_maintenance(fbd_store *store);

#endif
