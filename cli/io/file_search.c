#include "file_search.h"

#include "files.h"
#include "paths.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { LOCAL_DEPTH = 2, SYSTEM_DEPTH = 6 }; /* Maximum subdirectory depth. */

static char *join_path(const char *directory, const char *name) {
    char *path = NULL;
    if (strcmp(directory, ".") == 0) return strdup(name);
    return asprintf(&path, "%s/%s", directory, name) < 0 ? NULL : path;
}

static bool has_file_type(const char *path, mode_t type) {
    struct stat status;
    return path && stat(path, &status) == 0 && (status.st_mode & S_IFMT) == type;
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static char *find_entry_ignoring_case(const char *directory, const char *name) {
    char *path = join_path(directory, name);
    struct stat status;
    if (!path || stat(path, &status) == 0) return path;
    free(path);
    path = NULL;
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, is_visible, alphasort);
    for (int i = 0; i < count; i++) {
        if (!path && strcasecmp(entries[i]->d_name, name) == 0) path = join_path(directory, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return path;
}

static char *resolve_ignoring_case(const char *directory, const char *path) {
    char *found = strdup(directory), *names = strdup(path), *rest = names;
    for (const char *name = NULL; found && (name = strsep(&rest, "/"));) {
        char *next = name[0] ? find_entry_ignoring_case(found, name) : strdup(found);
        free(found);
        found = next;
    }
    free(names);
    if (has_file_type(found, S_IFREG)) return found;
    free(found);
    return NULL;
}

char *fb_find_named_file(const char *directory, const char *path) {
    if (strlen(path) >= PATH_MAX) return NULL;
    if (fb_path_get_root_length(path) > 0 && has_file_type(path, S_IFREG)) return strdup(path);
    char *found = NULL, *parent = join_path(directory, "..");
    for (const char *end = path; parent && end && !found; end = strchr(end + 1, '/')) {
        found = resolve_ignoring_case(directory, end);
        if (!found) found = resolve_ignoring_case(parent, end);
        if (!*end) break;
    }
    free(parent);
    return found;
}

typedef struct font_search {
    const char *family;
    bool bold, italic;
    char *best_path;
    int best_score;
} font_search;

static bool is_font_name(const char *name) {
    static const char *const extensions[] = {".ttf", ".otf", ".ttc", ".otc"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < sizeof extensions / sizeof *extensions; i++)
        if (strcasecmp(dot, extensions[i]) == 0) return true;
    return false;
}

static void try_font(font_search *search, const char *path) {
    char unused_id[FB_HASH_SIZE]; /* Avoids hashing every installed font. */
    fb_hash("", 0, unused_id);
    fb_input file = {0};
    fb_font *font = NULL;
    fb_error err;
    int32_t face = 0;
    if (fb_input_load(path, &file, &err) != FB_OK) return;
    if (fb_font_create(file.data, file.size, unused_id, &font, &err) == FB_OK) {
        int score = fb_font_match(font, search->family, search->bold, search->italic, &face);
        if (score > search->best_score) {
            free(search->best_path);
            search->best_path = strdup(path);
            search->best_score = score;
        }
    }
    fb_font_destroy(font);
    fb_input_release(&file);
}

static void search_directory(font_search *search, const char *directory, int depth) { // NOLINT(misc-no-recursion)
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, is_visible, alphasort);
    for (int i = 0; i < count; i++) {
        char *path = search->best_score < FB_EXACT_MATCH ? join_path(directory, entries[i]->d_name) : NULL;
        if (is_font_name(entries[i]->d_name) && has_file_type(path, S_IFREG))
            try_font(search, path);
        else if (depth > 0 && has_file_type(path, S_IFDIR))
            search_directory(search, path, depth - 1);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

/* The font directories of Linux, macOS and Windows. path is relative to the environment variable, if there is one. */
static const struct {
    const char *variable, *path;
} font_directories[] = {
    {"HOME", ".local/share/fonts"},   {"HOME", ".fonts"},
    {NULL, "/usr/local/share/fonts"}, {NULL, "/usr/share/fonts"},
    {"HOME", "Library/Fonts"},        {NULL, "/Library/Fonts"},
    {NULL, "/System/Library/Fonts"},  {"LOCALAPPDATA", "Microsoft/Windows/Fonts"},
    {"SystemRoot", "Fonts"},          {"SYSTEMROOT", "Fonts"},
};

char *fb_find_family(const char *directory, const char *family, bool bold, bool italic) {
    font_search search = {.family = family, .bold = bold, .italic = italic};
    search_directory(&search, directory, LOCAL_DEPTH);
    for (size_t i = 0; i < sizeof font_directories / sizeof *font_directories; i++) {
        const char *parent = font_directories[i].variable ? getenv(font_directories[i].variable) : ".";
        char *path = parent ? join_path(parent, font_directories[i].path) : NULL;
        if (path) search_directory(&search, path, SYSTEM_DEPTH);
        free(path);
    }
    return search.best_path;
}
