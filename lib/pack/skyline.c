/* Best-fit skyline packing, after Burke, Kendall and Whitwell, "A New Placement Heuristic for the Orthogonal
 * Stock-Cutting Problem" (2004). The filled part of a page ends in a row of segments. The lowest segment takes
 * whichever item suits it best, against its higher wall, or becomes waste if none fits. "Low" means a small y here. */
#include "pack/methods.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 4, STEPS_PER_SEGMENT = 100, STEPS_PER_CANDIDATE = 3 };

/* An item's score is its area, so that small ones are kept for the last gaps, changed by these weights. They were
 * fitted to the glyph boxes of ten fonts; the packing is not sensitive to them. */
static const float TALLNESS = 0.22F;                          /* Of (height - width) x the mean side. */
static const float WASTE_BESIDE = 0.9F, WASTE_ABOVE = 0.35F;  /* Of a strip too narrow for any item. */
static const float FILLS_WIDTH = 0.34F, FILLS_HEIGHT = 0.32F; /* Of the mean area, as are the rest. */
static const float MEETS_HIGH_WALL = 0.65F, MEETS_LOW_WALL = 0.25F;
static const float JITTER = 0.1F; /* Lets each seed find another packing. */

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vmask __attribute__((vector_size(4 * LANES)));

typedef struct skyline_segment {
    int32_t x, y, width;
} skyline_segment;

/* The free space on a segment. The walls are the heights of the adjacent segments above it. */
typedef struct gap {
    float width, height, high_wall, low_wall;
} gap;

typedef struct skyline {
    /* The items still to place. The three columns of floats are padded with LANES entries that fit nowhere. */
    fb_pack_item *items;
    float *widths, *heights, *base_scores;
    size_t item_count;
    float min_width, min_height, mean_area;
    skyline_segment *segments; /* From left to right. The first and the last are sentinels for the page's sides. */
    size_t segment_count;
    int64_t spare_area; /* How much more may be wasted before the items cannot fit. */
} skyline;

static void update_min_sides(skyline *sky) {
    sky->min_width = sky->min_height = INFINITY;
    for (size_t i = 0; i < sky->item_count; i++) {
        sky->min_width = FB_MIN(sky->min_width, sky->widths[i]);
        sky->min_height = FB_MIN(sky->min_height, sky->heights[i]);
    }
}

static void load_items(skyline *sky, const fb_pack_item *items, uint32_t seed, fb_pages limit) {
    size_t count = sky->item_count;
    int64_t area = 0;
    for (size_t i = 0; i < count; i++) area += (int64_t)items[i].width * items[i].height;
    sky->spare_area = (int64_t)limit.width * limit.height * limit.count - area;
    sky->mean_area = (float)area / (float)count;
    float mean_side = sqrtf(sky->mean_area);
    for (size_t i = 0; i < count; i++) {
        sky->items[i] = items[i];
        float width = sky->widths[i] = (float)items[i].width, height = sky->heights[i] = (float)items[i].height;
        seed = seed * 1664525U + 1013904223U;
        float jitter = (float)(seed >> 16) / 65536;
        sky->base_scores[i] =
            width * height + TALLNESS * (height - width) * mean_side + JITTER * jitter * sky->mean_area;
    }
    for (size_t i = count; i < count + LANES; i++) sky->widths[i] = INFINITY;
    update_min_sides(sky);
}

static void remove_item(skyline *sky, size_t index) {
    bool was_minimum = sky->widths[index] == sky->min_width || sky->heights[index] == sky->min_height;
    size_t last = --sky->item_count;
    sky->items[index] = sky->items[last];
    sky->widths[index] = sky->widths[last];
    sky->heights[index] = sky->heights[last];
    sky->base_scores[index] = sky->base_scores[last];
    sky->widths[last] = INFINITY;
    if (was_minimum) update_min_sides(sky);
}

static vfloat load_lanes(const float *values) {
    vfloat loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

static vfloat mask_lanes(vmask condition, vfloat value) { return (vfloat)(condition & (vmask)value); }

/* The index of the item that suits the gap best, or -1 if none fits. */
static int32_t find_best_item(const skyline *sky, gap free_space) {
    if (free_space.width < sky->min_width || free_space.height < sky->min_height) return -1;
    const vfloat zero = {0}, mean_area = zero + sky->mean_area;
    vfloat best_score = zero - INFINITY;
    vmask best = {-1, -1, -1, -1}, index = {0, 1, 2, 3};
    for (size_t i = 0; i < sky->item_count; i += LANES, index += LANES) {
        vfloat width = load_lanes(sky->widths + i), height = load_lanes(sky->heights + i),
               score = load_lanes(sky->base_scores + i);
        vfloat beside = free_space.width - width, above = free_space.height - height;
        score -= mask_lanes(beside < sky->min_width, WASTE_BESIDE * beside * height) +
                 mask_lanes(above < sky->min_height, WASTE_ABOVE * above * width);
        score += mask_lanes(beside == 0, FILLS_WIDTH * mean_area) + mask_lanes(above == 0, FILLS_HEIGHT * mean_area);
        score += mask_lanes(height == free_space.high_wall, MEETS_HIGH_WALL * mean_area) +
                 mask_lanes(height == free_space.low_wall, MEETS_LOW_WALL * mean_area);
        vmask better = (beside >= 0) & (above >= 0) & (score > best_score);
        best_score = (vfloat)((better & (vmask)score) | (~better & (vmask)best_score));
        best = (better & index) | (~better & best);
    }
    int lane = 0;
    for (int other = 1; other < LANES; other++)
        if (best_score[other] > best_score[lane]) lane = other;
    return best[lane];
}

static skyline_segment *find_lowest_segment(const skyline *sky) {
    skyline_segment *lowest = &sky->segments[1];
    for (size_t i = 2; i + 1 < sky->segment_count; i++)
        if (sky->segments[i].y < lowest->y) lowest = &sky->segments[i];
    return lowest;
}

static void split_segment(skyline *sky, skyline_segment *segment, int32_t left_width) {
    memmove(segment + 1, segment, (size_t)(sky->segments + sky->segment_count++ - segment) * sizeof *segment);
    segment[0].width = left_width;
    segment[1].x += left_width;
    segment[1].width -= left_width;
}

static void merge_if_level(skyline *sky, skyline_segment *left) {
    if (left[0].y != left[1].y) return;
    left[0].width += left[1].width;
    memmove(left + 1, left + 2, (size_t)(sky->segments + --sky->segment_count - (left + 1)) * sizeof *left);
}

static void raise_segment(skyline *sky, skyline_segment *raised, int32_t rise) {
    raised->y += rise;
    merge_if_level(sky, raised);
    merge_if_level(sky, raised - 1);
}

static void place_item(skyline *sky, skyline_segment *target, size_t index, int32_t page, fb_pack_attempt *attempt) {
    fb_pack_item item = sky->items[index];
    if (item.width < target->width) {
        bool at_right = target[1].y > target[-1].y;
        split_segment(sky, target, at_right ? target->width - item.width : item.width);
        target += at_right;
    }
    fb_record_placement(attempt, &item, (fb_pack_position){target->x, target->y, page});
    raise_segment(sky, target, item.height);
    remove_item(sky, index);
}

static void fill_page(skyline *sky, int32_t page, fb_pack_attempt *attempt) {
    int32_t end = attempt->limit.height;
    sky->segments[0] = sky->segments[2] = (skyline_segment){.y = INT32_MAX};
    sky->segments[1] = (skyline_segment){.width = attempt->limit.width};
    sky->segment_count = 3;
    while (sky->item_count > 0 && sky->spare_area >= 0) {
        skyline_segment *target = find_lowest_segment(sky);
        if (target->y == end) return;
        int32_t left = FB_MIN(target[-1].y, end) - target->y, right = FB_MIN(target[1].y, end) - target->y;
        int32_t high_wall = FB_MAX(left, right), low_wall = FB_MIN(left, right);
        int32_t best = find_best_item(sky, (gap){target->width, end - target->y, high_wall, low_wall});
        attempt->steps += STEPS_PER_SEGMENT + STEPS_PER_CANDIDATE * (int64_t)sky->item_count;
        if (best >= 0) {
            place_item(sky, target, (size_t)best, page, attempt);
        } else {
            sky->spare_area -= (int64_t)target->width * low_wall;
            raise_segment(sky, target, low_wall);
        }
    }
}

bool fb_skyline_place(const fb_pack_item *items, size_t count, uint32_t seed, fb_pack_attempt *attempt) {
    skyline sky = {.item_count = count};
    sky.items = fb_allocate(count, sizeof *sky.items);
    sky.widths = fb_allocate(count + LANES, sizeof *sky.widths);
    sky.heights = fb_allocate(count + LANES, sizeof *sky.heights);
    sky.base_scores = fb_allocate(count + LANES, sizeof *sky.base_scores);
    sky.segments = fb_allocate(count + 3, sizeof *sky.segments);
    bool ok = sky.items && sky.widths && sky.heights && sky.base_scores && sky.segments;
    if (ok) load_items(&sky, items, seed, attempt->limit);
    for (int32_t page = 0; ok && page < attempt->limit.count; page++) fill_page(&sky, page, attempt);
    free(sky.items);
    free(sky.widths);
    free(sky.heights);
    free(sky.base_scores);
    free(sky.segments);
    return ok;
}
