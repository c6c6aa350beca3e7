/* Applies the files of schema/sql/, which are compiled into the daemon. */
#include "common/assets.h"
#include "store/sqlite/db.h"

#define MIGRATIONS "schema/sql/"

static bool is_migration(const fbd_asset *asset) { return strncmp(asset->path, MIGRATIONS, strlen(MIGRATIONS)) == 0; }

int fbd_db_get_latest_version(void) {
    int count = 0;
    for (const fbd_asset *asset = fbd_assets; asset->path; asset++) count += is_migration(asset);
    return count;
}

void fbd_db_migrate(fbd_db *db, int version) {
    int stored_version = (int)fbd_db_query_integer(db, "PRAGMA user_version", ""),
        latest_version = fbd_db_get_latest_version(), number = 0;
    if (stored_version > latest_version || version > latest_version) {
        fbd_problem_set(&db->problem, FBD_INTERNAL, "internal", "",
                        "the database is from a newer fontbaked: its schema is version %d, and this one knows %d",
                        stored_version > latest_version ? stored_version : version, latest_version);
    } else if (stored_version < version) {
        for (const fbd_asset *asset = fbd_assets; asset->path; asset++)
            if (is_migration(asset) && ++number > stored_version && number <= version)
                fbd_db_run_script(db, asset->data);
        char sql[64];
        snprintf(sql, sizeof sql, "PRAGMA user_version = %d", version);
        fbd_db_run_script(db, sql);
    }
}
