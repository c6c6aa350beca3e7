#ifndef FB_PACK_PACK_H
#define FB_PACK_PACK_H

#include "base/page_shape.h"
#include "fontbake.h"

/* Lengths are texels. */
typedef struct fb_pack_options {
    int32_t width, height; /* Of fixed pages; both 0 to choose the smallest that fit, by the next three fields. */
    int32_t max_side;
    fb_page_shape shape;
    int32_t multiple_of; /* Of both sides; 1 or more. */
    int32_t max_count;   /* Of pages; 0 for no limit. */
    int32_t spacing;     /* Kept clear between rectangles, but not along a page's border. */
    bool wide;           /* Try no pages that are taller than wide, so that they can grow downwards for long. */
    bool thorough;       /* Search for longer. */
} fb_pack_options;

typedef struct fb_rect {
    int32_t width, height; /* Input; both 1 or more. */
    int32_t x, y, page;    /* Output: the top left corner. */
} fb_rect;

typedef struct fb_pages {
    int32_t width, height, count;
} fb_pages;

/* Places every rectangle, unrotated, on the fewest pages, all of one size. No rectangles give one minimal page.
 * The result depends on the arguments alone.
 *
 * After FB_NO_ROOM, *pages has the largest page allowed and how many of them would hold everything, or a count of 0 if
 * some rectangle is larger than that page (which is 0 by 0 if no side of that shape up to max_side is a multiple of
 * multiple_of). */
fb_code fb_pack(fb_rect *rects, size_t count, const fb_pack_options *options, fb_pages *pages, fb_error *err);

/* Whether the options allow pages of this size. */
bool fb_pack_allows(const fb_pack_options *options, int32_t width, int32_t height);

enum { FB_UNPLACED = -1 };

/* Places the rectangles whose page is FB_UNPLACED among the others, which lie on pages of the allowed size that *pages
 * gives. They use free space; failing that the pages grow, downwards first; failing that pages are added. Empty pages
 * at the end are dropped. A rectangle that lies off its page or too near an earlier one is placed anew, and *kept is
 * the number of those that stayed. After FB_NO_ROOM the positions are undefined. */
fb_code fb_pack_extend(fb_rect *rects, size_t count, const fb_pack_options *options, fb_pages *pages, size_t *kept,
                       fb_error *err);

#endif
