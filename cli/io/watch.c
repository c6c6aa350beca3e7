#include "watch.h"

#include "fontbake.h"
#include "glob.h"
#include "json.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

enum { POLL_INTERVAL_NS = 200000000, COARSE_TIMESTAMP_SECONDS = 2, MAX_HASHED_BYTES = 16 << 20 };

static json_t *files; /* Maps each path to {status, hash}. */
static json_t *globs; /* Each is {directory, pattern, matches}. */

bool fb_watch_reset(void) {
    json_decref(files);
    json_decref(globs);
    files = json_object();
    globs = json_array();
    return files && globs;
}

bool fb_is_watching(void) { return files != NULL; }

static json_t *hash_file(const char *path, size_t size) {
    char hash[FB_HASH_SIZE] = "", *data = malloc(size + 1);
    FILE *file = data ? fopen(path, "rb") : NULL;
    if (file) {
        fb_hash(data, fread(data, 1, size, file), hash);
        fclose(file);
    }
    free(data);
    return json_string(hash);
}

/* With timestamps in whole seconds, a file that was just modified can change again without a new timestamp, so its
 * content is hashed too. `previous` is its last state, or NULL. */
static json_t *get_file_state(const char *path, const json_t *previous) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return json_object();
    bool is_recent = status.st_mtim.tv_nsec == 0 && time(NULL) - status.st_mtime <= COARSE_TIMESTAMP_SECONDS;
    bool needs_hash =
        (previous ? json_object_get(previous, "hash") != NULL : is_recent) && status.st_size <= MAX_HASHED_BYTES;
    return json_pack("{s[IIIII] so*}", "status", (json_int_t)status.st_ino, (json_int_t)status.st_size,
                     (json_int_t)status.st_mtime, (json_int_t)status.st_mtim.tv_nsec, (json_int_t)status.st_mode,
                     "hash", needs_hash ? hash_file(path, (size_t)status.st_size) : NULL);
}

void fb_watch_file(const char *path) {
    if (files && !json_object_get(files, path)) json_object_set_new_nocheck(files, path, get_file_state(path, NULL));
}

void fb_watch_glob(const char *directory, const char *pattern, json_t *matches) {
    if (globs && matches)
        json_array_append_new(globs, json_pack("{so so sO}", "directory", json_string_nocheck(directory), "pattern",
                                               json_string_nocheck(pattern), "matches", matches));
}

/* Takes ownership of `current`, and stores it as the member `key`. Returns whether it differs from the old value. */
static bool update_member(json_t *object, const char *key, json_t *current) {
    bool has_changed = current && !json_equal(current, json_object_get(object, key));
    json_object_set_new_nocheck(object, key, current);
    return has_changed;
}

static bool poll_inputs(void) {
    nanosleep(&(struct timespec){0, POLL_INTERVAL_NS}, NULL);
    bool has_changed = false;
    const char *path = NULL;
    json_t *state = NULL;
    size_t index = 0;
    json_object_foreach(files, path, state) has_changed |= update_member(files, path, get_file_state(path, state));
    json_array_foreach(globs, index, state) {
        json_t *matches = fb_find_files(fb_json_get_string(state, "directory"), fb_json_get_string(state, "pattern"));
        has_changed |= update_member(state, "matches", matches);
    }
    return has_changed;
}

void fb_wait_for_change(void) {
    while (!poll_inputs()) continue;
    while (poll_inputs()) continue;
}
