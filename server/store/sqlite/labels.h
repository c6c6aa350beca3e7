/* Labels, which lists show for atlases and jobs, and the search text of those and of fonts. Internal to the store. */
#ifndef FBD_STORE_SQLITE_LABELS_H
#define FBD_STORE_SQLITE_LABELS_H

#include "store/sqlite/tables.h"

/* A font's row as the API returns it. */
#define FBD_SQL_FONT "iif(file_name ISNULL, description, json_set(description, '$.file_name', file_name))"

/* Stores the upload's file name unless the font has one, and adds it to the labels of the font's atlases. */
void fbd_db_label_font(fbd_db *db, const fbd_upload *upload);
/* Its record and its fonts must be stored. */
void fbd_db_label_atlas(fbd_db *db, int64_t atlas);
/* The job must be stored, but its font may still be among the spec's uploads. */
void fbd_db_label_job(fbd_db *db, const fbd_bake_spec *spec);

/* Adds the labels that are missing after a migration or a repair. */
void fbd_db_add_missing_labels(fbd_db *db);
/* The same in a transaction of its own. A failure, as on a full disk, is only logged. */
void fbd_store_add_missing_labels(fbd_store *store);

#endif
