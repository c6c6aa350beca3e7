#include "store/cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUCKET_COUNT = 1 << 15, USE_SLOTS = 1 << 15, USE_PROBES = 8, CACHE_BYTES = 64 << 20 };

/* Below this size, copying a file to the socket costs less than the calls that avoid it. Sendable entries may use
 * 1/DESCRIPTOR_LIMIT_DIVISOR of the file descriptors. */
enum { MIN_SENDABLE_BYTES = 32 << 10, DESCRIPTOR_LIMIT_DIVISOR = 16 };

/* Keys are hashed to epochs, so that invalidating one atlas rarely blocks the caching of another. */
enum { EPOCH_COUNT = 1024 };

static atomic_long sendable_count;

struct fbd_cache {
    pthread_mutex_t mutex;
    uint64_t epochs[EPOCH_COUNT];
    size_t bytes;
    TAILQ_HEAD(, fbd_entry) by_use;               /* The least recently used first. */
    LIST_HEAD(, fbd_entry) buckets[BUCKET_COUNT]; /* By key alone, so that an atlas's files are found together. */
    int64_t tick;
    size_t use_count;
    fbd_use uses[USE_SLOTS];
};

fbd_entry *fbd_entry_create(const char *key, const char *name) {
    fbd_entry *entry = calloc(1, sizeof *entry);
    if (!entry) return NULL;
    snprintf(entry->key, sizeof entry->key, "%s", key);
    snprintf(entry->name, sizeof entry->name, "%s", name);
    entry->bytes.heap_limit = FBD_MAX_CACHED_FILE_BYTES;
    atomic_init(&entry->references, 1);
    return entry;
}

bool fbd_entry_finish(fbd_entry *entry, fbd_problem *problem) {
    if (entry->bytes.size >= MIN_SENDABLE_BYTES &&
        atomic_load(&sendable_count) < sysconf(_SC_OPEN_MAX) / DESCRIPTOR_LIMIT_DIVISOR)
        entry->is_sendable = fbd_spool_move_to_memory_file(&entry->bytes);
    if (entry->is_sendable) atomic_fetch_add(&sendable_count, 1);
    return fbd_spool_finish(&entry->bytes, problem);
}

fbd_entry *fbd_entry_retain(fbd_entry *entry) {
    atomic_fetch_add(&entry->references, 1);
    return entry;
}

static void remove_from_bucket(fbd_entry *entry) {
    if (entry->is_listed) LIST_REMOVE(entry, in_bucket);
    entry->is_listed = false;
}

/* True if no reference is left. For an entry with an owner_cache this holds that cache's mutex, so that no lookup finds
 * an entry that is being freed. */
static bool decrement_references(fbd_entry *entry) {
    fbd_cache *owner_cache = entry->owner_cache;
    if (!owner_cache) return atomic_fetch_sub(&entry->references, 1) == 1;
    pthread_mutex_lock(&owner_cache->mutex);
    bool was_last = atomic_fetch_sub(&entry->references, 1) == 1;
    if (was_last) remove_from_bucket(entry);
    pthread_mutex_unlock(&owner_cache->mutex);
    return was_last;
}

void fbd_entry_release(void *user) {
    fbd_entry *entry = user;
    if (!entry || !decrement_references(entry)) return;
    if (entry->is_sendable) atomic_fetch_sub(&sendable_count, 1);
    fbd_spool_release(&entry->bytes);
    free(entry);
}

fbd_cache *fbd_cache_create(void) {
    fbd_cache *cache = calloc(1, sizeof *cache);
    if (!cache) return NULL;
    pthread_mutex_init(&cache->mutex, NULL);
    TAILQ_INIT(&cache->by_use);
    return cache;
}

void fbd_cache_destroy(fbd_cache *cache) {
    if (cache) fbd_cache_invalidate(cache, NULL);
    free(cache);
}

static size_t get_bucket_index(const char *key) {
    size_t hash = 0;
    for (size_t i = 0; i < 8; i++) hash = 31 * hash + (unsigned char)key[i]; /* A key is a hash already. */
    return hash % BUCKET_COUNT;
}

static size_t get_entry_size(const fbd_entry *entry) {
    return sizeof *entry + (entry->is_sendable ? entry->bytes.size : entry->bytes.capacity);
}

static fbd_entry *find_entry(fbd_cache *cache, const char *key, const char *name) {
    fbd_entry *entry = LIST_FIRST(&cache->buckets[get_bucket_index(key)]);
    while (entry && (strcmp(entry->name, name) != 0 || strcmp(entry->key, key) != 0))
        entry = LIST_NEXT(entry, in_bucket);
    return entry;
}

/* Returns the next entry in LRU order. */
static fbd_entry *remove_entry(fbd_cache *cache, fbd_entry *entry) {
    remove_from_bucket(entry);
    if (entry->owner_cache) return NULL;
    fbd_entry *next = TAILQ_NEXT(entry, by_use);
    TAILQ_REMOVE(&cache->by_use, entry, by_use);
    cache->bytes -= get_entry_size(entry);
    fbd_entry_release(entry);
    return next;
}

/* If all probed slots are occupied, one use is overwritten, and its atlas keeps an older last_use. */
static int64_t record_use(fbd_cache *cache, int64_t atlas) {
    fbd_use *slot = NULL;
    for (size_t probe = 0; probe < USE_PROBES; probe++) {
        slot = &cache->uses[((size_t)atlas + probe) % USE_SLOTS];
        if (slot->atlas == atlas || !slot->atlas) break;
    }
    cache->use_count += !slot->atlas;
    *slot = (fbd_use){atlas, ++cache->tick};
    return slot->tick;
}

void fbd_cache_set_use_counter(fbd_cache *cache, int64_t last_tick) { cache->tick = last_tick; }

int64_t fbd_cache_record_use(fbd_cache *cache, int64_t atlas) {
    pthread_mutex_lock(&cache->mutex);
    int64_t tick = record_use(cache, atlas);
    pthread_mutex_unlock(&cache->mutex);
    return tick;
}

bool fbd_cache_take_use(fbd_cache *cache, size_t *cursor, fbd_use *use) {
    pthread_mutex_lock(&cache->mutex);
    while (cache->use_count > 0 && *cursor < USE_SLOTS && !cache->uses[*cursor].atlas) ++*cursor;
    bool found = cache->use_count > 0 && *cursor < USE_SLOTS;
    if (found) {
        *use = cache->uses[*cursor];
        cache->uses[(*cursor)++].atlas = 0;
        cache->use_count--;
    }
    pthread_mutex_unlock(&cache->mutex);
    return found;
}

fbd_entry *fbd_cache_find(fbd_cache *cache, const char *key, const char *name, bool counts_as_use) {
    pthread_mutex_lock(&cache->mutex);
    fbd_entry *entry = find_entry(cache, key, name);
    if (entry) fbd_entry_retain(entry);
    if (entry && counts_as_use) record_use(cache, entry->atlas);
    if (entry && counts_as_use && !entry->owner_cache) {
        TAILQ_REMOVE(&cache->by_use, entry, by_use);
        TAILQ_INSERT_TAIL(&cache->by_use, entry, by_use);
    }
    pthread_mutex_unlock(&cache->mutex);
    return entry;
}

static uint64_t *get_epoch_slot(fbd_cache *cache, const char *key) {
    return &cache->epochs[get_bucket_index(key) % EPOCH_COUNT];
}

uint64_t fbd_cache_get_epoch(fbd_cache *cache, const char *key) {
    pthread_mutex_lock(&cache->mutex);
    uint64_t epoch = *get_epoch_slot(cache, key);
    pthread_mutex_unlock(&cache->mutex);
    return epoch;
}

static void insert_into_lru(fbd_cache *cache, fbd_entry *entry) {
    fbd_entry_retain(entry);
    TAILQ_INSERT_TAIL(&cache->by_use, entry, by_use);
    cache->bytes += get_entry_size(entry);
    for (fbd_entry *oldest = TAILQ_FIRST(&cache->by_use); oldest && cache->bytes > CACHE_BYTES;)
        oldest = remove_entry(cache, oldest);
}

void fbd_cache_add(fbd_cache *cache, fbd_entry *entry, uint64_t epoch) {
    pthread_mutex_lock(&cache->mutex);
    if (epoch == *get_epoch_slot(cache, entry->key) && !find_entry(cache, entry->key, entry->name)) {
        LIST_INSERT_HEAD(&cache->buckets[get_bucket_index(entry->key)], entry, in_bucket);
        entry->is_listed = true;
        if (entry->bytes.size > FBD_MAX_CACHED_FILE_BYTES)
            entry->owner_cache = cache;
        else
            insert_into_lru(cache, entry);
    }
    pthread_mutex_unlock(&cache->mutex);
}

static void invalidate_bucket(fbd_cache *cache, size_t bucket, const char *key) {
    cache->epochs[bucket % EPOCH_COUNT]++;
    for (fbd_entry *entry = LIST_FIRST(&cache->buckets[bucket]), *next; entry; entry = next) {
        next = LIST_NEXT(entry, in_bucket);
        if (!key || strcmp(entry->key, key) == 0) remove_entry(cache, entry);
    }
}

void fbd_cache_invalidate(fbd_cache *cache, const char *key) {
    pthread_mutex_lock(&cache->mutex);
    if (key)
        invalidate_bucket(cache, get_bucket_index(key), key);
    else
        for (size_t bucket = 0; bucket < BUCKET_COUNT; bucket++) invalidate_bucket(cache, bucket, NULL);
    pthread_mutex_unlock(&cache->mutex);
}
