/* The copy is made beside its destination and renamed, so a failure leaves an earlier backup as it was. */
#include "store/recovery/salvage.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_backup(fbd_problem *problem, const char *path, const char *cause) {
    return fbd_fail(problem, FBD_INTERNAL, "internal", "", "--backup: %s: %s", path, cause);
}

static bool check_paths(const char *source, const char *destination, fbd_problem *problem) {
    struct stat source_file, destination_file;
    if (stat(source, &source_file) != 0) return fail_backup(problem, source, strerror(errno));
    if (source_file.st_size == 0) return fail_backup(problem, source, "the file is empty");
    if (stat(destination, &destination_file) != 0) return true;
    if (!S_ISREG(destination_file.st_mode)) return fail_backup(problem, destination, "expected the name of a file");
    return source_file.st_dev != destination_file.st_dev || source_file.st_ino != destination_file.st_ino ||
           fail_backup(problem, destination, "that is the database itself");
}

/* SQLite's backup copies pages without parsing them, which gives the salvage a snapshot. */
static void copy_corrupt_database(fbd_db *source, const char *destination) {
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s.pages", destination);
    fbd_db pages = {0};
    fbd_db_check_result(&pages, sqlite3_open(path, &pages.handle)); /* Without checksums, which the source may lack. */
    fbd_set_checksum_mode(source->handle, FBD_CHECKSUM_ZERO_CORRUPT);
    sqlite3_backup *backup =
        fbd_db_is_ok(&pages) ? sqlite3_backup_init(pages.handle, "main", source->handle, "main") : NULL;
    fbd_db_check_result(&pages, backup ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR);
    sqlite3_backup_finish(backup);
    source->problem = pages.problem;
    fbd_salvage salvage = {.is_automatic = true, .report = stderr};
    if (fbd_db_is_ok(source) && fbd_salvage_database(&pages, destination, &salvage, &source->problem) &&
        chmod(destination, 0600) != 0)
        fbd_problem_from_errno(&source->problem, "protect the copy");
    fbd_db_disconnect(&pages);
    unlink(path);
}

/* VACUUM INTO reads in one transaction, and leaves the free pages out. */
static bool copy_database(const char *source, const char *destination, fbd_problem *problem) {
    fbd_db db = {0};
    fbd_db_connect(&db, NULL, source, SQLITE_OPEN_READONLY);
    fbd_db_set_page_layout(&db);
    if (!fbd_has_checksums(db.handle)) fbd_db_check_integrity(&db);
    fbd_db_run(&db, "VACUUM INTO ?", "t", destination);
    if (fbd_is_corruption(&db.problem)) copy_corrupt_database(&db, destination);
    fbd_db_disconnect(&db);
    return fbd_db_is_ok(&db) || fbd_fail(problem, FBD_INTERNAL, "internal", "", "--backup: could not copy %s: %s",
                                         source, db.problem.detail);
}

bool fbd_store_back_up(const char *directory, const char *destination, fbd_problem *problem) {
    char source[PATH_MAX], partial[PATH_MAX];
    snprintf(source, sizeof source, "%s/" FBD_DATABASE_NAME, directory);
    snprintf(partial, sizeof partial, "%s.XXXXXX", destination);
    if (!check_paths(source, destination, problem)) return false;
    int fd = mkostemp(partial, O_CLOEXEC);
    if (fd < 0) return fail_backup(problem, destination, strerror(errno));
    bool ok = copy_database(source, partial, problem) &&
              ((fsync(fd) == 0 && rename(partial, destination) == 0 && syncfs(fd) == 0) ||
               fail_backup(problem, destination, strerror(errno)));
    if (!ok) unlink(partial);
    close(fd);
    return ok;
}
