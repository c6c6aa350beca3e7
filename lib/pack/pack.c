/* The search for the fewest and smallest pages. Shelves give a first result quickly. Then the methods are tried in turn
 * on fewer or smaller pages, until the pages are full enough or the work budget is exhausted. */
#include "pack/pack.h"

#include "base/error.h"
#include "pack/methods.h"
#include "pack/page_size.h"

#include <stdlib.h>

/* Above these counts, one attempt by a quadratic method takes milliseconds, and shelves do nearly as well. */
enum { MAXRECTS_MAX_ITEMS = 500, SKYLINE_MAX_ITEMS = 2000 };
enum { MAX_ATTEMPTS = 400, MAX_THOROUGH_ATTEMPTS = 4000 };

/* The further work that a thorough search may do, however full the pages are. */
enum { THOROUGH_STEPS_PER_ITEM = 40000, MAX_THOROUGH_STEPS = 60000000 };

/* The work budget, in fb_pack_attempt's steps, for reaching each occupancy. Emptier pages get a larger one. */
static const struct work_budget {
    double occupancy;
    int64_t steps, steps_per_item;
} budgets[] = {{0.955, 6000000, 1000}, {0.972, 2000000, 1000}, {0.982, 500000, 1000}, {1, 150000, 0}};

typedef enum method { SHELVES, SKYLINE, MAXRECTS_TALLEST_FIRST, MAXRECTS_LARGEST_FIRST } method;

typedef struct search {
    const fb_pack_options *options;
    size_t count;
    int64_t area;                      /* Of all items. */
    int32_t widest, tallest;           /* Of the rectangles, without spacing. */
    fb_pack_item *by_height, *by_area; /* The second only if there are few enough for MaxRects. */
    fb_shelves *shelves;
    fb_pack_position *attempt_positions, *best_positions;
    fb_pages best;
    int64_t steps; /* Consumed for the current goal. */
    bool out_of_memory;
} search;

static int compare_largest_first(const void *left, const void *right) {
    const fb_pack_item *a = left, *b = right;
    int64_t area_a = (int64_t)a->width * a->height, area_b = (int64_t)b->width * b->height;
    return area_a != area_b ? FB_COMPARE(area_b, area_a) : fb_compare_tallest_first(a, b);
}

static fb_pack_item *create_sorted_items(const search *s, const fb_rect *rects,
                                         int (*compare)(const void *, const void *)) {
    fb_pack_item *items = fb_allocate(s->count, sizeof *items);
    if (!items) return NULL;
    int32_t spacing = s->options->spacing;
    for (size_t i = 0; i < s->count; i++)
        items[i] = (fb_pack_item){rects[i].width + spacing, rects[i].height + spacing, i};
    qsort(items, s->count, sizeof *items, compare);
    return items;
}

static bool prepare_search(search *s, const fb_rect *rects) {
    s->by_height = create_sorted_items(s, rects, fb_compare_tallest_first);
    if (!s->by_height) return false;
    if (s->count <= MAXRECTS_MAX_ITEMS) {
        s->by_area = create_sorted_items(s, rects, compare_largest_first);
        if (!s->by_area) return false;
    }
    for (size_t i = 0; i < s->count; i++) s->area += (int64_t)s->by_height[i].width * s->by_height[i].height;
    s->shelves = fb_shelves_create(s->by_height, s->count);
    s->attempt_positions = fb_allocate(s->count, sizeof *s->attempt_positions);
    s->best_positions = fb_allocate(s->count, sizeof *s->best_positions);
    return s->shelves && s->attempt_positions && s->best_positions;
}

static int64_t get_page_area(fb_pages pages) { return (int64_t)pages.width * pages.height; }

static double get_occupancy(const search *s, fb_pages pages) {
    int32_t spacing = s->options->spacing;
    return (double)s->area / ((double)(pages.width + spacing) * (pages.height + spacing) * pages.count);
}

/* False when memory runs out. */
static bool run_method(const search *s, method algorithm, uint32_t seed, fb_pack_attempt *attempt) {
    switch (algorithm) {
    case SKYLINE: return fb_skyline_place(s->by_height, s->count, seed, attempt);
    case MAXRECTS_TALLEST_FIRST: return fb_maxrects_place(s->by_height, s->count, FB_FIT_TOP, attempt);
    case MAXRECTS_LARGEST_FIRST: return fb_maxrects_place(s->by_area, s->count, FB_FIT_SHORT_SIDE, attempt);
    default: fb_shelves_place(s->shelves, attempt); return true;
    }
}

/* Returns whether the items fit these pages, and keeps the result, cropped, if it is the best so far. */
static bool try_packing(search *s, fb_pages pages, method algorithm, uint32_t seed) {
    if (pages.width < s->widest || pages.height < s->tallest || get_occupancy(s, pages) > 1) return false;
    int32_t spacing = s->options->spacing;
    fb_pack_attempt attempt = {.limit = {pages.width + spacing, pages.height + spacing, pages.count},
                               .positions = s->attempt_positions};
    if (!run_method(s, algorithm, seed, &attempt)) s->out_of_memory = true;
    s->steps += attempt.steps;
    if (attempt.placed < s->count) return false;
    if (s->options->width == 0)
        pages = fb_get_enclosing_page(s->options, attempt.used.width - spacing, attempt.used.height - spacing);
    pages.count = FB_MAX(attempt.used.count, 1);
    if (pages.count < s->best.count || get_page_area(pages) < get_page_area(s->best)) {
        s->best = pages;
        s->attempt_positions = s->best_positions;
        s->best_positions = attempt.positions;
    }
    return true;
}

/* Only the skyline gives a new result on the same pages, so it gets most iterations. */
static method choose_method(const search *s, uint32_t iteration) {
    if (s->count > SKYLINE_MAX_ITEMS || iteration % 4 == 3) return SHELVES;
    if (s->by_area && iteration % 32 == 1) return MAXRECTS_TALLEST_FIRST;
    if (s->by_area && iteration % 32 == 2) return MAXRECTS_LARGEST_FIRST;
    return SKYLINE;
}

static bool is_within_budget(const search *s, fb_pages pages) {
    double goal = get_occupancy(s, pages);
    int64_t extra_steps =
        s->options->thorough ? FB_MIN(THOROUGH_STEPS_PER_ITEM * (int64_t)s->count, MAX_THOROUGH_STEPS) : 0;
    for (size_t i = 0; i < FB_COUNT_OF(budgets); i++)
        if (goal <= budgets[i].occupancy)
            return s->steps < budgets[i].steps + budgets[i].steps_per_item * (int64_t)s->count + extra_steps;
    return false;
}

static uint32_t get_max_attempts(const search *s) {
    return s->options->thorough ? MAX_THOROUGH_ATTEMPTS : MAX_ATTEMPTS;
}

static void minimize_page_count(search *s, fb_pages largest) {
    try_packing(s, (fb_pages){largest.width, largest.height, INT32_MAX}, SHELVES, 0);
    for (uint32_t iteration = 0; iteration < get_max_attempts(s) && s->best.count > 1; iteration++) {
        fb_pages fewer = {largest.width, largest.height, s->best.count - 1};
        method algorithm = choose_method(s, iteration);
        if (algorithm != SHELVES && is_within_budget(s, fewer)) try_packing(s, fewer, algorithm, iteration);
    }
}

static fb_pages get_pages_within(const search *s, int64_t area, uint32_t variant) {
    fb_pages pages = fb_get_page_within_area(s->options, area, variant);
    pages.count = s->best.count;
    return pages;
}

/* Bisects the area, to half a percent, with shelves on pages that are about square. The answer is seldom far above
 * the items' own area, so no probe is. */
static void bisect_page_area(search *s) {
    int64_t too_small = s->area / s->best.count * 9 / 10;
    while (get_page_area(s->best) - too_small > too_small / 200 + 1) {
        int64_t probe = FB_MIN((too_small + get_page_area(s->best)) / 2, too_small + too_small / 4 + 1);
        if (!try_packing(s, get_pages_within(s, probe, 0), SHELVES, 0)) too_small = probe;
    }
}

/* Tries pages of many proportions, each a little smaller than the best so far. */
static void refine_page_size(search *s) {
    s->steps = 0;
    for (uint32_t iteration = 0; iteration < get_max_attempts(s); iteration++) {
        fb_pages smaller = get_pages_within(s, get_page_area(s->best) * 999 / 1000, iteration);
        if (smaller.width > 0 && is_within_budget(s, smaller))
            try_packing(s, smaller, choose_method(s, iteration), iteration);
    }
}

static fb_code run_search(search *s, fb_rect *rects, fb_pages *pages, fb_error *err) {
    if (!prepare_search(s, rects)) return fb_fail_memory(err);
    minimize_page_count(s, *pages);
    bool too_many = s->options->max_count > 0 && s->best.count > s->options->max_count;
    if (!too_many && s->options->width == 0) {
        bisect_page_area(s);
        refine_page_size(s);
    }
    if (s->out_of_memory) return fb_fail_memory(err);
    pages->count = s->best.count;
    if (too_many)
        return fb_fail(err, FB_NO_ROOM, "", "the rectangles need %d pages, but max_count is %d", pages->count,
                       s->options->max_count);
    *pages = s->best;
    for (size_t i = 0; i < s->count; i++) {
        fb_pack_position position = s->best_positions[i];
        rects[i] = (fb_rect){rects[i].width, rects[i].height, position.x, position.y, position.page};
    }
    return FB_OK;
}

fb_code fb_pack(fb_rect *rects, size_t count, const fb_pack_options *options, fb_pages *pages, fb_error *err) {
    search s = {.options = options, .count = count, .widest = 1, .tallest = 1, .best.count = INT32_MAX};
    for (size_t i = 0; i < count; i++) {
        s.widest = FB_MAX(s.widest, rects[i].width);
        s.tallest = FB_MAX(s.tallest, rects[i].height);
    }
    *pages = fb_get_largest_page(options);
    pages->count = 0;
    if (s.widest > pages->width || s.tallest > pages->height)
        return fb_fail(err, FB_NO_ROOM, "", "the rectangles need a page of at least %dx%d, but the largest is %dx%d",
                       s.widest, s.tallest, pages->width, pages->height);

    fb_code code = run_search(&s, rects, pages, err);
    free(s.by_height);
    free(s.by_area);
    fb_shelves_destroy(s.shelves);
    free(s.attempt_positions);
    free(s.best_positions);
    return code;
}
