#ifndef FB_BASE_GLYPH_KERNING_PAIR_H
#define FB_BASE_GLYPH_KERNING_PAIR_H

#include "base/array.h"

#include <stdint.h>

enum { FB_MAX_KERNING_PAIRS = 2000000 };

/* What to add to the pen between two characters, which are given by their indices in a list. */
typedef struct fb_kerning_pair {
    uint32_t first, second; /* In reading order. */
    int32_t amount;         /* Font units; never 0. */
} fb_kerning_pair;

typedef FB_ARRAY(fb_kerning_pair) fb_kerning_pairs;

#endif
