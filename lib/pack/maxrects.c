/* MaxRects, from Jukka Jylänki, "A Thousand Ways to Pack the Bin" (2010). A page's free space is kept as the list of
 * its maximal empty rectangles, which overlap. An item goes into the corner of one, and every one that it cuts is
 * replaced by its parts left of, right of, above and below the item. */
#include "pack/methods.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS_PER_ITEM = 300, STEPS_PER_SPACE = 12 };

/* Filling compares every space with every item. To bound that product, it discards the smallest spaces. */
enum { MAX_COMPARISONS = 20000000, SPACES_ALWAYS_KEPT = 256 };

typedef struct space {
    int32_t left, top, right, bottom;
} space;

typedef FB_ARRAY(space) space_list;

typedef struct free_area {
    space_list spaces;
    space_list parts;              /* Scratch: what is left of the spaces that an item cuts. */
    space_list neighbours;         /* Scratch: the spaces that touch the item but are not cut. */
    space_list retired;            /* Scratch: the spaces above the sweep line of find_free_spaces. */
    int32_t min_width, min_height; /* Of the items: a smaller space is of no use. */
} free_area;

/* Lower is better. Each rule has a second measure in the low bits, for ties. */
static int64_t score_space(space free_space, const fb_pack_item *item, fb_fit_rule rule) {
    if (rule == FB_FIT_TOP) return ((int64_t)free_space.top << 32) + free_space.left;
    int64_t spare_x = free_space.right - free_space.left - item->width,
            spare_y = free_space.bottom - free_space.top - item->height;
    return (FB_MIN(spare_x, spare_y) << 32) + FB_MAX(spare_x, spare_y);
}

static const space *find_best_space(const space_list *spaces, const fb_pack_item *item, fb_fit_rule rule) {
    const space *best = NULL;
    int64_t best_score = INT64_MAX;
    for (size_t i = 0; i < spaces->count; i++) {
        space free_space = spaces->items[i];
        if (((free_space.right - free_space.left - item->width) | (free_space.bottom - free_space.top - item->height)) <
            0)
            continue;
        int64_t space_score = score_space(free_space, item, rule);
        if (space_score < best_score) {
            best_score = space_score;
            best = &spaces->items[i];
        }
    }
    return best;
}

/* Here and below, the signs of several differences are tested at once, because a branch for each is mispredicted. */
static bool any_contains(const space *spaces, size_t count, space inner) {
    for (size_t i = 0; i < count; i++) {
        space outer = spaces[i];
        if (((inner.left - outer.left) | (inner.top - outer.top) | (outer.right - inner.right) |
             (outer.bottom - inner.bottom)) >= 0)
            return true;
    }
    return false;
}

static void add_parts(free_area *area, space free_space, space occupied) {
    space *parts = area->parts.items;
    size_t count = area->parts.count;
    parts[count] = (space){free_space.left, free_space.top, occupied.left, free_space.bottom};
    count += occupied.left - free_space.left >= area->min_width;
    parts[count] = (space){occupied.right, free_space.top, free_space.right, free_space.bottom};
    count += free_space.right - occupied.right >= area->min_width;
    parts[count] = (space){free_space.left, free_space.top, free_space.right, occupied.top};
    count += occupied.top - free_space.top >= area->min_height;
    parts[count] = (space){free_space.left, occupied.bottom, free_space.right, free_space.bottom};
    count += free_space.bottom - occupied.bottom >= area->min_height;
    area->parts.count = count;
}

/* Keeps the parts that are maximal. Each borders on the item, so only another part or a neighbour can contain it. */
static void keep_maximal_parts(free_area *area) {
    size_t first_kept = area->spaces.count;
    for (size_t i = 0; i < area->parts.count; i++) {
        space part = area->parts.items[i];
        if (!any_contains(area->parts.items + i + 1, area->parts.count - i - 1, part) &&
            !any_contains(area->spaces.items + first_kept, area->spaces.count - first_kept, part) &&
            !any_contains(area->neighbours.items, area->neighbours.count, part))
            area->spaces.items[area->spaces.count++] = part;
    }
}

static bool occupy_space(free_area *area, space occupied) {
    size_t count = area->spaces.count, kept = 0;
    if (!FB_RESERVE(&area->spaces, 4 * count) || !FB_RESERVE(&area->parts, 4 * count) ||
        !FB_RESERVE(&area->neighbours, count))
        return false;
    area->parts.count = area->neighbours.count = 0;
    for (size_t i = 0; i < count; i++) {
        space free_space = area->spaces.items[i];
        int32_t overlap = FB_MIN(FB_MIN(free_space.right - occupied.left, occupied.right - free_space.left),
                                 FB_MIN(free_space.bottom - occupied.top, occupied.bottom - free_space.top));
        if (overlap == 0) area->neighbours.items[area->neighbours.count++] = free_space;
        if (overlap > 0)
            add_parts(area, free_space, occupied);
        else
            area->spaces.items[kept++] = free_space;
    }
    area->spaces.count = kept;
    keep_maximal_parts(area);
    return true;
}

/* Places what it can of the pending items, and leaves the others in the list. */
static bool fill_page(free_area *area, fb_pack_item *pending, size_t count, fb_fit_rule rule,
                      fb_pack_attempt *attempt) {
    int32_t page = attempt->used.count;
    area->spaces.count = 0;
    if (!FB_PUSH(&area->spaces, (space){0, 0, attempt->limit.width, attempt->limit.height})) return false;
    for (size_t i = 0, unplaced_count = 0; i < count; i++) {
        fb_pack_item item = pending[i];
        const space *free_space = find_best_space(&area->spaces, &item, rule);
        attempt->steps += STEPS_PER_ITEM + STEPS_PER_SPACE * (int64_t)area->spaces.count;
        if (!free_space) {
            if (page + 1 == attempt->limit.count) break;
            pending[unplaced_count++] = item;
            continue;
        }
        fb_record_placement(attempt, &item, (fb_pack_position){free_space->left, free_space->top, page});
        if (!occupy_space(area, (space){free_space->left, free_space->top, free_space->left + item.width,
                                        free_space->top + item.height}))
            return false;
    }
    return true;
}

/* Initialises `area`, and returns a mutable copy of the items, or NULL if out of memory. */
static fb_pack_item *init_free_area(free_area *area, const fb_pack_item *items, size_t count) {
    *area = (free_area){.min_width = INT32_MAX, .min_height = INT32_MAX};
    for (size_t i = 0; i < count; i++) {
        area->min_width = FB_MIN(area->min_width, items[i].width);
        area->min_height = FB_MIN(area->min_height, items[i].height);
    }
    fb_pack_item *pending = fb_allocate(count, sizeof *pending);
    return pending ? memcpy(pending, items, count * sizeof *pending) : NULL;
}

static void release_free_area(free_area *area, fb_pack_item *pending) {
    free(pending);
    free(area->spaces.items);
    free(area->parts.items);
    free(area->neighbours.items);
    free(area->retired.items);
}

bool fb_maxrects_place(const fb_pack_item *items, size_t count, fb_fit_rule rule, fb_pack_attempt *attempt) {
    free_area area;
    fb_pack_item *pending = init_free_area(&area, items, count);
    bool ok = pending != NULL;
    while (ok && attempt->placed < count && attempt->used.count < attempt->limit.count)
        ok = fill_page(&area, pending, count - attempt->placed, rule, attempt);
    release_free_area(&area, pending);
    return ok;
}

/* Moves the spaces that end above `top` out of the way of a sweep down the page. */
static bool retire_spaces_above(free_area *area, int32_t top) {
    size_t kept = 0;
    for (size_t i = 0; i < area->spaces.count; i++) {
        space free_space = area->spaces.items[i];
        if (free_space.bottom >= top)
            area->spaces.items[kept++] = free_space;
        else if (!FB_PUSH(&area->retired, free_space))
            return false;
    }
    area->spaces.count = kept;
    return true;
}

/* Finds the spaces that the fixed rectangles of one page leave. */
static bool find_free_spaces(free_area *area, const fb_rect *fixed, const fb_rect *end, fb_pages page) {
    area->spaces.count = area->retired.count = 0;
    bool ok = FB_PUSH(&area->spaces, (space){0, 0, page.width, page.height});
    for (; ok && fixed < end; fixed++)
        ok = retire_spaces_above(area, fixed->y) &&
             occupy_space(area, (space){fixed->x, fixed->y, fixed->x + fixed->width, fixed->y + fixed->height});
    for (size_t i = 0; ok && i < area->retired.count; i++) ok = FB_PUSH(&area->spaces, area->retired.items[i]);
    return ok;
}

static int compare_spaces_by_area(const void *left, const void *right) {
    const space *a = left, *b = right;
    int32_t area_a = (a->right - a->left) * (a->bottom - a->top), area_b = (b->right - b->left) * (b->bottom - b->top);
    if (area_a != area_b) return FB_COMPARE(area_b, area_a);
    if (a->top != b->top) return FB_COMPARE(a->top, b->top);
    return a->left != b->left ? FB_COMPARE(a->left, b->left) : FB_COMPARE(a->right, b->right);
}

/* Like fill_page, after find_free_spaces. */
static bool fill_spaces(free_area *area, fb_pack_item *pending, size_t count, int32_t page, fb_pack_attempt *attempt) {
    size_t max_spaces = FB_MAX(MAX_COMPARISONS / count, SPACES_ALWAYS_KEPT);
    for (size_t i = 0, unplaced_count = 0; i < count; i++) {
        if (area->spaces.count > 2 * max_spaces) {
            qsort(area->spaces.items, area->spaces.count, sizeof(space), compare_spaces_by_area);
            area->spaces.count = max_spaces;
        }
        fb_pack_item item = pending[i];
        const space *free_space = find_best_space(&area->spaces, &item, FB_FIT_TOP);
        if (!free_space) {
            pending[unplaced_count++] = item;
            continue;
        }
        fb_record_placement(attempt, &item, (fb_pack_position){free_space->left, free_space->top, page});
        if (!occupy_space(area, (space){free_space->left, free_space->top, free_space->left + item.width,
                                        free_space->top + item.height}))
            return false;
    }
    return true;
}

bool fb_maxrects_fill(const fb_pack_item *items, size_t count, const fb_rect *fixed, size_t fixed_count,
                      fb_pack_attempt *attempt) {
    free_area area;
    fb_pack_item *pending = init_free_area(&area, items, count);
    bool ok = pending != NULL;
    const fb_rect *end = fixed;
    for (int32_t page = 0; ok && page < attempt->limit.count && attempt->placed < count; page++) {
        const fb_rect *first = end;
        while (end < fixed + fixed_count && end->page == page) end++;
        ok = find_free_spaces(&area, first, end, attempt->limit) &&
             fill_spaces(&area, pending, count - attempt->placed, page, attempt);
    }
    release_free_area(&area, pending);
    return ok;
}
