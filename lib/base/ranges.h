#ifndef FB_BASE_RANGES_H
#define FB_BASE_RANGES_H

#include "base/array.h"

#include <stdint.h>

typedef struct fb_range {
    uint32_t first, last;
} fb_range;

/* A set of numbers. After fb_ranges_merge its ranges are sorted and neither touch nor overlap. */
typedef FB_ARRAY(fb_range) fb_ranges;

/* False when memory runs out. */
bool fb_ranges_add(fb_ranges *ranges, uint32_t first, uint32_t last);
void fb_ranges_merge(fb_ranges *ranges);
/* A binary search, after fb_ranges_merge. */
bool fb_ranges_contain(const fb_ranges *merged, uint32_t number);

/* For a short table of ranges, which ascend. */
static inline bool fb_is_in_ranges(uint32_t codepoint, const fb_range *ranges, size_t count) {
    for (size_t i = 0; i < count && codepoint >= ranges[i].first; i++)
        if (codepoint <= ranges[i].last) return true;
    return false;
}

#endif
