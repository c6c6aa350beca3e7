#include "paths.h"

#include "platform.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *get_separators(void) { return fb_platform_has_windows_paths() ? "/\\" : "/"; }

static bool is_separator(char character) { return character && strchr(get_separators(), character); }

/* Returns the length of the first component and the separators after it. */
static size_t get_component_length(const char *path) {
    size_t length = strcspn(path, get_separators());
    return length + strspn(path + length, get_separators());
}

bool fb_path_has_drive(const char *path) { return isalpha((unsigned char)path[0]) && path[1] == ':'; }

size_t fb_path_get_root_length(const char *path) {
    size_t length = strspn(path, get_separators());
    if (!fb_platform_has_windows_paths()) return length;
    if (fb_path_has_drive(path)) return 2 + strspn(path + 2, get_separators());
    if (length != 2) return length;
    length += get_component_length(path + length);
    return length + get_component_length(path + length);
}

size_t fb_path_get_directory_length(const char *path) {
    size_t root = fb_path_get_root_length(path), length = strlen(path);
    while (length > root && !is_separator(path[length - 1])) length--;
    return length;
}

bool fb_path_is_file_name(const char *path) {
    return path[0] && fb_path_get_directory_length(path) == 0 && strcmp(path, ".") != 0 && strcmp(path, "..") != 0;
}

char *fb_path_get_directory(const char *path) {
    size_t root = fb_path_get_root_length(path), length = fb_path_get_directory_length(path);
    while (length > root && is_separator(path[length - 1])) length--;
    return length > 0 ? strndup(path, length) : strdup(".");
}

char *fb_path_resolve(const char *directory, const char *relative_path) {
    size_t length = relative_path[0] == '\\' || fb_path_get_root_length(relative_path) > 0 ? 0 : strlen(directory);
    const char *slash = length > 0 && fb_path_get_directory_length(directory) < length ? "/" : "";
    char *path = NULL;
    if (asprintf(&path, "%.*s%s%s", (int)length, directory, slash, relative_path) < 0) return NULL;
    for (char *cursor = path + length; (cursor = strchr(cursor, '\\'));) *cursor = '/';
    return path;
}
