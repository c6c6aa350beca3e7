/* What the reads of one table's columns share: its decoded text and its cells. */
#ifndef FB_TRANSLATIONS_CACHE_H
#define FB_TRANSLATIONS_CACHE_H

#include "translations/csv/index.h"

struct fb_translation_cache {
    char *encoding;    /* The option that `text` was decoded with, or NULL. */
    fb_buffer decoded; /* Holds text. */
    fb_span text;      /* Its data is NULL until a read has decoded the file. */
    fb_csv_index index;
};

/* fb_parser_decode through context->cache, which may be NULL. */
fb_code fb_parser_decode_cached(fb_parser_context *context);

#endif
