/* Where a glyph's edge turns sharply around its ink. Coverage alone does not tell a corner from a tight curve. */
#ifndef FB_BASE_GLYPH_CORNERS_H
#define FB_BASE_GLYPH_CORNERS_H

#include <stddef.h>

/* In pixels from the top left of the glyph's bitmap, with y down. */
typedef struct fb_corner {
    float x, y;
    float arriving[2], leaving[2]; /* The edge's directions, of length 1, with the ink on their right. */
} fb_corner;

typedef struct fb_corners {
    const fb_corner *items; /* NULL if the glyph was not drawn from an outline. */
    size_t count;
} fb_corners;

#endif
