/* Copies the readable rows of a corrupt database into a new one. Internal to this directory. */
#ifndef FBD_STORE_RECOVERY_SALVAGE_H
#define FBD_STORE_RECOVERY_SALVAGE_H

#include "store/sqlite/db.h"

typedef struct fbd_salvage {
    bool is_automatic;         /* Fail with "damaged_store" if a table that is not derived has lost rows. */
    FILE *report;              /* Gets a line for each loss; NULL for the log. */
    const char *export_prefix; /* The path prefix of exported inputs; may be NULL. */
    int64_t loss_count;        /* Out: lines reported. */
} fbd_salvage;

/* Writes all that can be read of old to an unsynced database at path, of the same schema version. Nothing may write to
 * old meanwhile. A failure leaves no file at path. */
bool fbd_salvage_database(fbd_db *old, const char *path, fbd_salvage *salvage, fbd_problem *problem);

/* Makes the copied rows consistent, and reports what is missing. temp.corrupt_tables lists the tables that lost rows,
 * and temp.lost has the index entries of those rows. */
void fbd_salvage_restore_consistency(fbd_db *db, fbd_salvage *salvage);
/* Reports each row of a query that returns one text column. */
void fbd_salvage_report_losses(fbd_db *db, fbd_salvage *salvage, sqlite3_stmt *lines);

#endif
