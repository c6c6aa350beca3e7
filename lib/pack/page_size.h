/* The page sizes that a set of options allows. The count of each fb_pages here is 1. */
#ifndef FB_PACK_PAGE_SIZE_H
#define FB_PACK_PAGE_SIZE_H

#include "pack/pack.h"

/* 0 by 0 if the options allow no page at all. */
fb_pages fb_get_largest_page(const fb_pack_options *options);

/* The smallest page that is not fixed and is at least width by height, which must lie within the largest. */
fb_pages fb_get_enclosing_page(const fb_pack_options *options, int32_t width, int32_t height);

/* A page that is not fixed, of at most `area` texels and as near to that as its proportions allow; 0 by 0 if there is
 * none. Each value of `variant` selects one proportion, the squarest first, and any run of them is evenly spread. */
fb_pages fb_get_page_within_area(const fb_pack_options *options, int64_t area, uint32_t variant);

#endif
