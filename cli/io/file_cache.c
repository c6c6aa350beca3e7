#include "file_cache.h"

#include "files.h"
#include "log.h"
#include "paths.h"
#include "platform.h"
#include "watch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct cache_entry {
    struct cache_entry *next;
    fb_file_identity identity;
    bool is_lock;
    pthread_mutex_t read_mutex; /* One for each entry, so that different files are hashed in parallel. */
    atomic_bool is_read;
    fb_input content;
    fb_cached_file file;
    char path[];
} cache_entry;

struct fb_file_cache {
    pthread_mutex_t mutex;
    cache_entry *entries;
};

fb_file_cache *fb_file_cache_create(void) {
    fb_file_cache *cache = calloc(1, sizeof *cache);
    if (cache) pthread_mutex_init(&cache->mutex, NULL);
    return cache;
}

void fb_file_cache_destroy(fb_file_cache *cache) {
    if (!cache) return;
    for (cache_entry *entry = cache->entries, *next; entry; entry = next) {
        next = entry->next;
        fb_input_release(&entry->content);
        pthread_mutex_destroy(&entry->read_mutex);
        free(entry);
    }
    pthread_mutex_destroy(&cache->mutex);
    free(cache);
}

static cache_entry *get_entry(fb_file_cache *cache, const char *path, fb_file_identity identity, bool is_lock) {
    pthread_mutex_lock(&cache->mutex);
    cache_entry *entry = cache->entries;
    while (entry && (memcmp(&entry->identity, &identity, sizeof identity) != 0 || entry->is_lock != is_lock))
        entry = entry->next;
    size_t path_size = strlen(path) + 1;
    if (!entry && (entry = calloc(1, sizeof *entry + path_size))) {
        entry->next = cache->entries;
        entry->identity = identity;
        entry->is_lock = is_lock;
        memcpy(entry->path, path, path_size);
        pthread_mutex_init(&entry->read_mutex, NULL);
        cache->entries = entry;
    }
    pthread_mutex_unlock(&cache->mutex);
    return entry;
}

char *fb_normalize_lock(const char *text, size_t *size) {
    char *normalized = malloc(*size + 1);
    size_t length = 0;
    for (size_t i = fb_utf8_bom_size(text, *size); normalized && i < *size; i++)
        if (text[i] != '\r') normalized[length++] = text[i];
    *size = length;
    return normalized;
}

static fb_code load_entry(cache_entry *entry, fb_error *err) {
    fb_code code =
        fb_input_load_as(entry->path, entry->is_lock ? FB_ROLE_LOCK : FB_ROLE_READ_ONLY, &entry->content, err);
    if (code != FB_OK || !entry->is_lock) return code;
    fb_input normalized = {.size = entry->content.size};
    normalized.data = fb_normalize_lock(entry->content.data, &normalized.size);
    fb_input_release(&entry->content);
    entry->content = normalized;
    return normalized.data ? FB_OK : fb_cli_fail_memory(err);
}

static fb_code read_entry_once(cache_entry *entry, fb_error *err) {
    pthread_mutex_lock(&entry->read_mutex);
    fb_code code = entry->is_read ? FB_OK : load_entry(entry, err);
    if (code == FB_OK && !entry->is_read) {
        entry->file = (fb_cached_file){entry->path, entry->content.data, entry->content.size, ""};
        fb_hash(entry->file.data, entry->file.size, entry->file.id);
        entry->is_read = true;
    }
    pthread_mutex_unlock(&entry->read_mutex);
    return code;
}

static fb_code read_path(fb_file_cache *cache, const char *path, fb_input_kind kind, const fb_cached_file **file,
                         fb_error *err) {
    fb_file_identity identity;
    fb_watch_file(path);
    if (!fb_platform_get_file_identity(strcmp(path, "-") == 0 ? NULL : path, &identity))
        return fb_cli_fail(err, FB_UNREADABLE, "cannot read %s: %m", path);
    cache_entry *entry = get_entry(cache, path, identity, kind == FB_INPUT_LOCK);
    if (!entry) return fb_cli_fail_memory(err);
    fb_code code = read_entry_once(entry, err);
    if (code == FB_OK) *file = &entry->file;
    return code;
}

fb_code fb_file_cache_read(fb_file_cache *cache, const char *directory, const char *path, fb_input_kind kind,
                           const fb_cached_file **file, fb_error *err) {
    if (!directory) return read_path(cache, path, kind, file, err);
    char *joined = fb_path_resolve(strcmp(directory, ".") == 0 && strcmp(path, "-") != 0 ? "" : directory, path);
    if (!joined) return fb_cli_fail_memory(err);
    fb_code code = read_path(cache, joined, kind, file, err);
    free(joined);
    return code;
}

const fb_cached_file *fb_file_cache_find(fb_file_cache *cache, const char *id) {
    pthread_mutex_lock(&cache->mutex);
    const cache_entry *entry = cache->entries;
    while (entry && !(entry->is_read && strcmp(entry->file.id, id) == 0)) entry = entry->next;
    pthread_mutex_unlock(&cache->mutex);
    return entry ? &entry->file : NULL;
}
