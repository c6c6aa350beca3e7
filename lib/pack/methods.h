/* Shared by the page search and the three placement methods. They ignore spacing: the search adds it to every rectangle
 * and to the page, which keeps rectangles apart but lets them touch the border. */
#ifndef FB_PACK_METHODS_H
#define FB_PACK_METHODS_H

#include "base/array.h"
#include "pack/pack.h"

/* A rectangle to place. */
typedef struct fb_pack_item {
    int32_t width, height;
    size_t index; /* Among the caller's rectangles. */
} fb_pack_item;

/* A qsort comparator: tallest first, then widest, then by index. */
static inline int fb_compare_tallest_first(const void *left, const void *right) {
    const fb_pack_item *a = left, *b = right;
    if (a->height != b->height) return FB_COMPARE(b->height, a->height);
    if (a->width != b->width) return FB_COMPARE(b->width, a->width);
    return FB_COMPARE(a->index, b->index);
}

typedef struct fb_pack_position {
    int32_t x, y, page;
} fb_pack_position;

/* One attempt to place all items, each of which fits an empty page. */
typedef struct fb_pack_attempt {
    fb_pages limit;              /* Input: the pages' size, and how many may be used. */
    fb_pack_position *positions; /* Receives the result, by fb_pack_item.index. */
    fb_pages used;               /* Output: how far right and down any item reaches, and on how many pages. */
    size_t placed;               /* Output: all the items if the attempt succeeded. */
    int64_t steps;               /* Output: the work done, in units of about a nanosecond. A deterministic timer. */
} fb_pack_attempt;

static inline void fb_record_placement(fb_pack_attempt *attempt, const fb_pack_item *item, fb_pack_position position) {
    attempt->positions[item->index] = position;
    attempt->used.width = FB_MAX(attempt->used.width, position.x + item->width);
    attempt->used.height = FB_MAX(attempt->used.height, position.y + item->height);
    attempt->used.count = FB_MAX(attempt->used.count, position.page + 1);
    attempt->placed++;
}

/* Rows of falling height, in O(n log n). Nearly perfect for many items, loose for few. */
typedef struct fb_shelves fb_shelves;

/* Borrows the items, which come tallest first, then widest first. NULL when memory runs out. */
fb_shelves *fb_shelves_create(const fb_pack_item *items, size_t count);
void fb_shelves_place(fb_shelves *shelves, fb_pack_attempt *attempt);
void fb_shelves_destroy(fb_shelves *shelves);

/* Which free space MaxRects gives to an item. */
typedef enum fb_fit_rule {
    FB_FIT_TOP,       /* The highest, then the leftmost. */
    FB_FIT_SHORT_SIDE /* The one that leaves the narrowest strip beside or below the item. */
} fb_fit_rule;

/* MaxRects, in O(n^2): places the items in the order given. It alone fills the holes that earlier items leave, which
 * counts where sizes differ widely. False when memory runs out. */
bool fb_maxrects_place(const fb_pack_item *items, size_t count, fb_fit_rule rule, fb_pack_attempt *attempt);

/* MaxRects among fixed rectangles, which come by page and then from the top down. Each item takes the highest free
 * space on the first page that has any, and is left out if none has. False when memory runs out. */
bool fb_maxrects_fill(const fb_pack_item *items, size_t count, const fb_rect *fixed, size_t fixed_count,
                      fb_pack_attempt *attempt);

/* A best-fit skyline, in O(n^2): tightest on the glyphs of one size, and different for each seed. False when memory
 * runs out. */
bool fb_skyline_place(const fb_pack_item *items, size_t count, uint32_t seed, fb_pack_attempt *attempt);

#endif
