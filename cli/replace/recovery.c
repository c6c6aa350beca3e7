#include "recovery.h"

#include "manifest_index.h"
#include "plan.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_entry(int directory, const char *name) {
    struct stat status;
    return fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

/* A file that both manifests list and that has no backup was unchanged, or is already restored. */
static void remove_new_files(const fb_replacement *replacement, int directory, int staging, int backups) {
    fb_manifest_index interrupted = fb_read_manifest_index(staging, replacement->manifest->name);
    fb_manifest_index previous = fb_read_manifest_index(backups, replacement->manifest->name);
    const char *name = NULL;
    json_t *hash = NULL;
    json_object_foreach(interrupted.hashes, name, hash) {
        if (fb_manifest_lists_file(&previous, name) && !has_entry(backups, name)) continue;
        if (fb_classify_obsolete_file(replacement, directory, name, json_string_value(hash)) == FB_FILE_REMOVED)
            unlinkat(directory, name, 0);
    }
    json_decref(previous.hashes);
    json_decref(interrupted.hashes);
}

static bool restore_file(int directory, int backups, const char *name) {
    return has_entry(directory, name) || renameat(backups, name, directory, name) == 0 || errno == ENOENT;
}

bool fb_roll_back_replacement(const fb_replacement *replacement, int directory, int staging, int backups) {
    const char *manifest_name = replacement->manifest->name;
    remove_new_files(replacement, directory, staging, backups);
    int listing_file = openat(backups, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = listing_file >= 0 ? fdopendir(listing_file) : NULL;
    if (!listing) {
        if (listing_file >= 0) close(listing_file);
        return false;
    }
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));)
        if (strcasecmp(entry->d_name, manifest_name) != 0) ok = restore_file(directory, backups, entry->d_name);
    closedir(listing);
    return ok && restore_file(directory, backups, manifest_name);
}
