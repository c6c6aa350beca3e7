/* Shelf packing. Each empty space takes the tallest item that fits, in its top left corner, and is then cut into the
 * rest of that row and all that lies below. Items of one size are handled as a batch, and a tree over the batches
 * finds the item for a space in logarithmic time, so that thousands of small pages cost no more than one large one. */
#include "pack/methods.h"

#include <stdlib.h>

enum { STEPS_PER_ITEM = 60, EXHAUSTED = INT32_MAX };

/* The items of one size: first to end, of which those from next on are still to place. */
typedef struct batch {
    int32_t width, height;
    size_t first, next, end;
} batch;

typedef struct space {
    int32_t x, y, width, height;
} space;

struct fb_shelves {
    const fb_pack_item *items;
    size_t item_count;
    batch *batches;
    size_t batch_count;
    /* A binary tree, rooted at 1, of the least width left in each run of batches. Batch i is node leaf_count + i. */
    int32_t *narrowest;
    size_t leaf_count;
    space *spaces; /* A stack, which each placed item deepens by one at most. */
};

fb_shelves *fb_shelves_create(const fb_pack_item *items, size_t count) {
    fb_shelves *shelves = fb_allocate(1, sizeof *shelves);
    if (!shelves) return NULL;
    *shelves = (fb_shelves){.items = items, .item_count = count, .leaf_count = 1};
    shelves->batches = fb_allocate(count, sizeof *shelves->batches);
    shelves->narrowest = fb_allocate(4 * (count + 1), sizeof *shelves->narrowest);
    shelves->spaces = fb_allocate(count + 1, sizeof *shelves->spaces);
    if (!shelves->batches || !shelves->narrowest || !shelves->spaces) {
        fb_shelves_destroy(shelves);
        return NULL;
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        int32_t width = items[first].width, height = items[first].height;
        while (end < count && items[end].width == width && items[end].height == height) end++;
        shelves->batches[shelves->batch_count++] = (batch){width, height, first, first, end};
    }
    while (shelves->leaf_count <= shelves->batch_count) shelves->leaf_count *= 2;
    return shelves;
}

void fb_shelves_destroy(fb_shelves *shelves) {
    if (!shelves) return;
    free(shelves->batches);
    free(shelves->narrowest);
    free(shelves->spaces);
    free(shelves);
}

static void reset_batches(fb_shelves *shelves) {
    int32_t *tree = shelves->narrowest;
    for (size_t i = 0; i < shelves->leaf_count; i++)
        tree[shelves->leaf_count + i] = i < shelves->batch_count ? shelves->batches[i].width : EXHAUSTED;
    for (size_t node = shelves->leaf_count - 1; node > 0; node--)
        tree[node] = FB_MIN(tree[2 * node], tree[2 * node + 1]);
    for (size_t i = 0; i < shelves->batch_count; i++) shelves->batches[i].next = shelves->batches[i].first;
}

static const fb_pack_item *take_item(fb_shelves *shelves, batch *from) {
    if (++from->next == from->end) {
        int32_t *tree = shelves->narrowest;
        size_t node = shelves->leaf_count + (size_t)(from - shelves->batches);
        tree[node] = EXHAUSTED;
        for (node /= 2; node > 0; node /= 2) tree[node] = FB_MIN(tree[2 * node], tree[2 * node + 1]);
    }
    return &shelves->items[from->next - 1];
}

/* The first batch from `start` on with an item left that is no wider than width, or NULL. */
static batch *find_batch_within_width(const fb_shelves *shelves, size_t start, int32_t width) {
    const int32_t *tree = shelves->narrowest;
    size_t node = shelves->leaf_count + start;
    while (tree[node] > width) {
        while (node % 2 == 1) node /= 2;
        if (node == 0) return NULL;
        node++;
    }
    while (node < shelves->leaf_count) node = 2 * node + (tree[2 * node] > width);
    return &shelves->batches[node - shelves->leaf_count];
}

static size_t find_batch_within_height(const fb_shelves *shelves, int32_t height) {
    size_t low = 0, high = shelves->batch_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (shelves->batches[middle].height > height)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The tallest items that fit, and of those the widest. But where a row of these would end in a gap, slightly
 * narrower ones that share the row out evenly are better. NULL if nothing fits. */
static batch *choose_batch(const fb_shelves *shelves, space free_space) {
    if (free_space.height == 0 || free_space.width < shelves->narrowest[1]) return NULL;
    batch *widest =
        find_batch_within_width(shelves, find_batch_within_height(shelves, free_space.height), free_space.width);
    if (!widest) return NULL;
    int32_t even_width = free_space.width / ((free_space.width + widest->width - 1) / widest->width);
    batch *even = find_batch_within_width(shelves, (size_t)(widest - shelves->batches), even_width);
    bool similar = even && even->height == widest->height && 4 * even->width >= 3 * widest->width;
    return similar ? even : widest;
}

static void fill_page(fb_shelves *shelves, int32_t page, fb_pack_attempt *attempt) {
    size_t depth = 0;
    shelves->spaces[depth++] = (space){0, 0, attempt->limit.width, attempt->limit.height};
    while (depth > 0) {
        space free_space = shelves->spaces[--depth];
        batch *chosen = choose_batch(shelves, free_space);
        if (!chosen) continue;
        fb_record_placement(attempt, take_item(shelves, chosen), (fb_pack_position){free_space.x, free_space.y, page});
        shelves->spaces[depth++] =
            (space){free_space.x, free_space.y + chosen->height, free_space.width, free_space.height - chosen->height};
        shelves->spaces[depth++] =
            (space){free_space.x + chosen->width, free_space.y, free_space.width - chosen->width, chosen->height};
    }
}

void fb_shelves_place(fb_shelves *shelves, fb_pack_attempt *attempt) {
    reset_batches(shelves);
    for (int32_t page = 0; page < attempt->limit.count && attempt->placed < shelves->item_count; page++)
        fill_page(shelves, page, attempt);
    attempt->steps += (int64_t)shelves->item_count * STEPS_PER_ITEM;
}
