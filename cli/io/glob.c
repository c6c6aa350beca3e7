#include "glob.h"

#include "log.h"
#include "paths.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool fb_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_directory_nofollow(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Whether path is the NAME.text.po of a bake, which has NAME.manifest.json beside it. */
static bool is_baked_catalog(const char *path) {
    static const char suffix[] = ".text.po";
    size_t length = strlen(path), suffix_length = sizeof suffix - 1;
    if (length < suffix_length || strcmp(path + length - suffix_length, suffix) != 0) return false;
    char manifest_path[PATH_MAX];
    snprintf(manifest_path, sizeof manifest_path, "%.*s.manifest.json", (int)(length - suffix_length), path);
    return fb_is_file(manifest_path);
}

static bool match_in_directory(const char *directory, const char *pattern, json_t *found);

/* Matches the remaining pattern, `rest`, against one directory entry. */
static bool match_entry(const char *directory, const char *name, const char *rest, bool follows_links, json_t *found) {
    char *path = NULL;
    if (asprintf(&path, "%s%s/", directory, name) < 0) return fb_cli_error("out of memory");
    char *slash = path + strlen(path) - 1;
    *slash = '\0';
    bool ok = true;
    if (!*rest) {
        /* A broken link is kept, so that reading it reports it. */
        if (!is_directory(path) && !is_baked_catalog(path))
            ok = json_object_set_new_nocheck(found, path, json_null()) == 0;
    } else if (follows_links ? is_directory(path) : is_directory_nofollow(path)) {
        *slash = '/';
        ok = match_in_directory(path, rest, found);
    }
    free(path);
    return ok;
}

/* directory is empty or ends in a slash. The paths become keys of found, so that each is there once. */
static bool match_in_directory(const char *directory, const char *pattern, json_t *found) {
    char component[NAME_MAX + 1];
    size_t length = strcspn(pattern, "/");
    const char *rest = pattern + length + strspn(pattern + length, "/");
    snprintf(component, sizeof component, "%.*s", (int)length, pattern);
    /* A literal component is also matched against the listing, so that matching is case-sensitive on every file system.
     */
    if (*rest && (strcmp(component, ".") == 0 || strcmp(component, "..") == 0))
        return match_entry(directory, component, rest, true, found);
    bool is_recursive = strcmp(component, "**") == 0;
    if (is_recursive && !match_in_directory(directory, *rest ? rest : "*", found)) return false;
    DIR *listing = opendir(*directory ? directory : ".");
    if (!listing)
        return errno == ENOENT || errno == ENOTDIR || fb_cli_error("cannot list the directory %s: %m", directory);
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));)
        if (fnmatch(component, entry->d_name, FNM_PERIOD) == 0)
            ok = match_entry(directory, entry->d_name, is_recursive ? pattern : rest, !is_recursive, found);
    closedir(listing);
    return ok;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static json_t *get_sorted_keys(json_t *object) {
    const char **keys = (const char **)calloc(json_object_size(object) + 1, sizeof *keys), *key = NULL;
    json_t *list = keys ? json_array() : NULL, *value = NULL;
    size_t count = 0;
    if (list) {
        json_object_foreach(object, key, value) keys[count++] = key;
        qsort((void *)keys, count, sizeof *keys, compare_paths);
    }
    for (size_t i = 0; i < count; i++) json_array_append_new(list, json_string_nocheck(keys[i]));
    free((void *)keys);
    if (list && json_array_size(list) == count) return list;
    json_decref(list);
    fb_cli_error("out of memory");
    return NULL;
}

json_t *fb_find_files(const char *directory, const char *pattern) {
    json_t *found = json_object();
    char *normalized = fb_path_resolve("", pattern), *literal_prefix = NULL, *start = NULL;
    size_t length = normalized ? strcspn(normalized, "*?[") : 0;
    while (length > 0 && normalized[length - 1] != '/') length--;
    if (normalized && (literal_prefix = strndup(normalized, length)))
        start = fb_path_resolve(directory, literal_prefix);
    bool ok = start ? match_in_directory(start, normalized + length, found) : fb_cli_error("out of memory");
    json_t *list = ok ? get_sorted_keys(found) : NULL;
    free(start);
    free(literal_prefix);
    free(normalized);
    json_decref(found);
    return list;
}
