#include "translations/csv/cache.h"

#include <stdlib.h>

static void clear_cache(fb_translation_cache *cache) {
    free(cache->encoding);
    free(cache->decoded.data);
    fb_csv_index_release(&cache->index);
    *cache = (fb_translation_cache){0};
}

fb_code fb_translation_cache_create(fb_translation_cache **out, fb_error *err) {
    fb_translation_cache *cache = calloc(1, sizeof *cache);
    if (!cache) return fb_fail_memory(err);
    *out = cache;
    return FB_OK;
}

void fb_translation_cache_destroy(fb_translation_cache *cache) {
    if (cache) clear_cache(cache);
    free(cache);
}

static bool is_same_encoding(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

fb_code fb_parser_decode_cached(fb_parser_context *context) {
    fb_translation_cache *cache = context->cache;
    if (!cache) return fb_parser_decode(context, NULL);
    if (cache->text.data && is_same_encoding(cache->encoding, context->encoding)) {
        context->text = cache->text;
        return FB_OK;
    }
    clear_cache(cache);
    fb_code code = fb_parser_decode(context, NULL);
    if (code != FB_OK) return code;
    if (context->encoding && !(cache->encoding = strdup(context->encoding))) return fb_fail_memory(context->err);
    cache->decoded = context->decoded;
    cache->text = context->text;
    context->decoded = (fb_buffer){0};
    return FB_OK;
}
