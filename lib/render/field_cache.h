/* The distance fields that the search for a size has rendered, so that the bake does not render them again. */
#ifndef FB_RENDER_FIELD_CACHE_H
#define FB_RENDER_FIELD_CACHE_H

#include "base/image.h"
#include "field/field.h"

#include <stdatomic.h>

typedef struct fb_cached_field {
    fb_image image; /* Without texels if the glyph is not cached. */
    fb_box box;
    fb_field_report report;
} fb_cached_field;

/* All zero is an empty cache. */
typedef struct fb_field_cache {
    fb_cached_field *entries; /* By glyph. */
    size_t count;
    atomic_size_t byte_count;
} fb_field_cache;

/* Empties the cache, and sizes it for glyph_count glyphs. False when memory runs out. */
bool fb_field_cache_reset(fb_field_cache *cache, size_t glyph_count);
void fb_field_cache_release(fb_field_cache *cache);

/* Takes the field's texels, and frees them if the cache is full. Threads may add different glyphs at once. */
void fb_field_cache_add(fb_field_cache *cache, uint32_t glyph, fb_cached_field field);

/* NULL unless the glyph was rendered into the same box. */
const fb_cached_field *fb_field_cache_find(const fb_field_cache *cache, uint32_t glyph, fb_box box);

#endif
