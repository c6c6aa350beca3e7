#include "base/ranges.h"

#include <stdlib.h>

bool fb_ranges_add(fb_ranges *ranges, uint32_t first, uint32_t last) {
    return FB_PUSH(ranges, (fb_range){first, last});
}

static int compare_ranges(const void *a, const void *b) {
    return FB_COMPARE(((const fb_range *)a)->first, ((const fb_range *)b)->first);
}

void fb_ranges_merge(fb_ranges *ranges) {
    if (ranges->count < 2) return;
    qsort(ranges->items, ranges->count, sizeof *ranges->items, compare_ranges);
    fb_range *kept = ranges->items;
    for (size_t i = 1; i < ranges->count; i++) {
        fb_range next = ranges->items[i];
        if (next.first <= kept->last + 1)
            kept->last = FB_MAX(kept->last, next.last);
        else
            *++kept = next;
    }
    ranges->count = (size_t)(kept - ranges->items) + 1;
}

static int compare_with_range(const void *number, const void *range) {
    uint32_t value = *(const uint32_t *)number;
    return value < ((const fb_range *)range)->first ? -1 : value > ((const fb_range *)range)->last;
}

bool fb_ranges_contain(const fb_ranges *merged, uint32_t number) {
    return merged->count > 0 &&
           bsearch(&number, merged->items, merged->count, sizeof *merged->items, compare_with_range);
}
