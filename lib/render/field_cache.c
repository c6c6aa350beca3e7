#include "render/field_cache.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BYTES = 128 << 20 };

bool fb_field_cache_reset(fb_field_cache *cache, size_t glyph_count) {
    fb_field_cache_release(cache);
    cache->entries = fb_allocate(glyph_count, sizeof *cache->entries);
    cache->count = cache->entries ? glyph_count : 0;
    return cache->entries != NULL;
}

void fb_field_cache_release(fb_field_cache *cache) {
    for (size_t i = 0; i < cache->count; i++) free(cache->entries[i].image.texels);
    free(cache->entries);
    cache->entries = NULL;
    cache->count = 0;
    cache->byte_count = 0;
}

void fb_field_cache_add(fb_field_cache *cache, uint32_t glyph, fb_cached_field field) {
    size_t size = (size_t)field.image.width * (size_t)field.image.height * (size_t)field.image.channels;
    if (atomic_fetch_add(&cache->byte_count, size) + size <= MAX_BYTES)
        cache->entries[glyph] = field;
    else
        free(field.image.texels);
}

const fb_cached_field *fb_field_cache_find(const fb_field_cache *cache, uint32_t glyph, fb_box box) {
    const fb_cached_field *field = glyph < cache->count ? &cache->entries[glyph] : NULL;
    return field && field->image.texels && memcmp(&field->box, &box, sizeof box) == 0 ? field : NULL;
}
