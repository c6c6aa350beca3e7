#ifndef FB_BOXES_SHORTEN_H
#define FB_BOXES_SHORTEN_H

#include "markup/markup.h"

/* Cuts each plural form of the text after max_clusters grapheme clusters, in logical order, and appends the ellipsis
 * and the closing tags that are still needed. A placeholder counts as one cluster, and a tag as none. Sets
 * *cluster_count to that of the longest form. Returns a string to free, or NULL when memory runs out. */
char *fb_shorten_text(fb_scanner *scanner, const char *text, size_t max_clusters, const char *ellipsis,
                      size_t *cluster_count);

#endif
