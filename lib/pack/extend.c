/* Packing around fixed rectangles: finds the least page growth with which the new rectangles fit. */
#include "base/error.h"
#include "pack/methods.h"
#include "pack/page_size.h"

#include <stdlib.h>

/* A wider page changes every row of its file, so a page of free shape widens by at least a tenth, to make that rare. */
enum { WIDENING_DIVISOR = 10 };

typedef struct extension {
    const fb_pack_options *options;
    fb_pages before, largest;
    fb_rect *fixed; /* With their spacing, in reading order. */
    fb_pack_item *items;
    size_t fixed_count, item_count;
    int64_t area; /* Of both. */
    fb_pack_position *positions;
    bool out_of_memory;
} extension;

static int compare_positions(const fb_rect *a, const fb_rect *b) {
    if (a->page != b->page) return FB_COMPARE(a->page, b->page);
    return a->y != b->y ? FB_COMPARE(a->y, b->y) : FB_COMPARE(a->x, b->x);
}

static int compare_reading_order(const void *left, const void *right) {
    const fb_rect *a = *(fb_rect *const *)left, *b = *(fb_rect *const *)right;
    return compare_positions(a, b) ? compare_positions(a, b) : FB_COMPARE(a, b);
}

/* Marks the columns of rect as occupied, or returns false if it overlaps. column_bottoms has each column's occupied
 * depth, with the pages stacked vertically. */
static bool occupy_columns(int64_t *column_bottoms, fb_rect rect) {
    int64_t top = ((int64_t)rect.page << 32) + rect.y;
    for (int32_t x = rect.x; x < rect.x + rect.width; x++)
        if (column_bottoms[x] > top) return false;
    for (int32_t x = rect.x; x < rect.x + rect.width; x++) column_bottoms[x] = top + rect.height;
    return true;
}

/* Partitions the rectangles into fixed ones and items to place. Returns false if out of memory. */
static bool partition_rects(extension *self, fb_rect *rects, size_t count) {
    int32_t spacing = self->options->spacing;
    fb_rect **order = fb_allocate(count, sizeof(fb_rect *));
    int64_t *column_bottoms = fb_allocate((size_t)self->before.width + (size_t)spacing, sizeof *column_bottoms);
    bool ok = order && column_bottoms;
    for (size_t i = 0; ok && i < count; i++) order[i] = &rects[i];
    if (ok) qsort(order, count, sizeof(fb_rect *), compare_reading_order);
    for (size_t i = 0; ok && i < count; i++) {
        fb_rect *rect = order[i];
        fb_rect spaced = {rect->width + spacing, rect->height + spacing, rect->x, rect->y, rect->page};
        self->area += (int64_t)spaced.width * spaced.height;
        if (rect->page != FB_UNPLACED && rect->x + rect->width <= self->before.width &&
            rect->y + rect->height <= self->before.height && occupy_columns(column_bottoms, spaced)) {
            self->fixed[self->fixed_count++] = spaced;
            self->before.count = rect->page + 1;
        } else {
            self->items[self->item_count++] = (fb_pack_item){spaced.width, spaced.height, (size_t)(rect - rects)};
        }
    }
    if (ok) qsort(self->items, self->item_count, sizeof *self->items, fb_compare_tallest_first);
    free(order);
    free(column_bottoms);
    return ok;
}

/* Places what it can on pages of this size, and returns whether that was all. */
static bool fill_pages(extension *self, fb_pages page) {
    int32_t spacing = self->options->spacing;
    fb_pack_attempt attempt = {.limit = {page.width + spacing, page.height + spacing, self->before.count},
                               .positions = self->positions};
    for (size_t i = 0; i < self->item_count; i++) self->positions[self->items[i].index].page = FB_UNPLACED;
    self->out_of_memory |= !fb_maxrects_fill(self->items, self->item_count, self->fixed, self->fixed_count, &attempt);
    return attempt.placed == self->item_count;
}

static bool fits_all_items(extension *self, fb_pages page) {
    int32_t spacing = self->options->spacing;
    return (int64_t)(page.width + spacing) * (page.height + spacing) * self->before.count >= self->area &&
           fill_pages(self, page);
}

/* A family of pages that grow with `side`. */
typedef fb_pages growth_fn(const extension *self, int32_t side);

static fb_pages get_taller_page(const extension *self, int32_t side) {
    return fb_get_enclosing_page(self->options, self->before.width, FB_MAX(self->before.height, side));
}

static fb_pages get_wider_page(const extension *self, int32_t side) {
    int32_t step = self->options->shape == FB_SHAPE_FREE ? self->before.width / WIDENING_DIVISOR : 0;
    int32_t width = FB_MIN(FB_MAX(self->before.width + step, side), self->largest.width);
    return fb_get_enclosing_page(self->options, width, FB_MAX(self->before.height, side));
}

/* Bisects for the least side in (too_small, max_side] whose page fits all items. Returns false if max_side's does
 * not. */
static bool find_least_growth(extension *self, growth_fn *get_page, int32_t too_small, int32_t max_side,
                              fb_pages *page) {
    if (max_side <= too_small || !fits_all_items(self, get_page(self, max_side))) return false;
    while (max_side - too_small > 1) {
        int32_t middle = (too_small + max_side) / 2;
        *(fits_all_items(self, get_page(self, middle)) ? &max_side : &too_small) = middle;
    }
    *page = get_page(self, max_side);
    return true;
}

/* Returns the first that fits all items: the current page size, a taller one, a wider one. Otherwise the largest. */
static fb_pages choose_page(extension *self) {
    fb_pages page = self->before;
    if (self->options->width > 0 || fits_all_items(self, page)) return page;
    int32_t tallest = FB_MIN(2 * page.width, self->largest.height);
    while (tallest > page.height && get_taller_page(self, tallest).width > page.width) tallest--;
    if (find_least_growth(self, get_taller_page, page.height, tallest, &page)) return page;
    return find_least_growth(self, get_wider_page, page.width, self->largest.width, &page) ? page : self->largest;
}

/* Packs the items that did not fit on additional pages of the same size. */
static fb_code add_pages(const extension *self, fb_rect *rects, fb_pages *pages, fb_error *err) {
    fb_rect *rest = fb_allocate(self->item_count, sizeof *rest);
    if (!rest) return fb_fail_memory(err);
    size_t count = 0;
    for (const fb_pack_item *item = self->items; item < self->items + self->item_count; item++)
        if (rects[item->index].page == FB_UNPLACED) rest[count++] = rects[item->index];
    fb_pack_options options = {.width = pages->width, .height = pages->height, .spacing = self->options->spacing};
    fb_pages added = {0};
    fb_code code = count > 0 ? fb_pack(rest, count, &options, &added, err) : FB_OK;
    for (size_t i = 0, next = 0; code == FB_OK && next < count; i++) {
        fb_rect *rect = &rects[self->items[i].index];
        if (rect->page != FB_UNPLACED) continue;
        *rect = rest[next++];
        rect->page += pages->count;
    }
    pages->count += added.count;
    free(rest);
    return code;
}

static fb_code place_items(extension *self, fb_rect *rects, fb_pages *pages, fb_error *err) {
    *pages = self->before;
    if (self->item_count == 0) return FB_OK;
    *pages = choose_page(self);
    pages->count = self->before.count;
    fill_pages(self, *pages);
    if (self->out_of_memory) return fb_fail_memory(err);
    for (const fb_pack_item *item = self->items; item < self->items + self->item_count; item++) {
        fb_rect *rect = &rects[item->index];
        fb_pack_position position = self->positions[item->index];
        *rect = (fb_rect){rect->width, rect->height, position.x, position.y, position.page};
    }
    return add_pages(self, rects, pages, err);
}

bool fb_pack_allows(const fb_pack_options *options, int32_t width, int32_t height) {
    fb_pages page = fb_get_largest_page(options);
    if (options->width == 0 && width <= page.width && height <= page.height)
        page = fb_get_enclosing_page(options, width, height);
    return page.width == width && page.height == height;
}

fb_code fb_pack_extend(fb_rect *rects, size_t count, const fb_pack_options *options, fb_pages *pages, size_t *kept,
                       fb_error *err) {
    extension self = {.options = options,
                      .before = {pages->width, pages->height, 1},
                      .largest = fb_get_largest_page(options),
                      .fixed = fb_allocate(count, sizeof *self.fixed),
                      .items = fb_allocate(count, sizeof *self.items),
                      .positions = fb_allocate(count, sizeof *self.positions)};
    bool ready = self.fixed && self.items && self.positions && partition_rects(&self, rects, count);
    fb_code code = ready ? place_items(&self, rects, pages, err) : fb_fail_memory(err);
    if (code == FB_OK && options->max_count > 0 && pages->count > options->max_count)
        code = fb_fail(err, FB_NO_ROOM, "", "the rectangles need %d pages, but max_count is %d", pages->count,
                       options->max_count);
    *kept = self.fixed_count;
    free(self.fixed);
    free(self.items);
    free(self.positions);
    return code;
}
