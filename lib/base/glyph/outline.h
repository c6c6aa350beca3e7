#ifndef FB_BASE_GLYPH_OUTLINE_H
#define FB_BASE_GLYPH_OUTLINE_H

#include <stddef.h>
#include <stdint.h>

typedef struct fb_point {
    float x, y;
} fb_point;

/* A move starts a contour and takes one point. The others take as many points as their value: controls, then the
 * end. A contour that does not end at its start is closed by a straight line. */
typedef enum fb_verb { FB_VERB_MOVE, FB_VERB_LINE, FB_VERB_QUADRATIC, FB_VERB_CUBIC } fb_verb;

/* A glyph's contours in em, from the pen on the baseline, y up, filled by the non-zero rule. They come from the font
 * as they are: they may overlap, cross themselves, run either way round or enclose nothing. */
typedef struct fb_outline {
    fb_point *points;
    uint8_t *verbs;
    size_t point_count, verb_count;
    fb_point min, max; /* The exact bounds of the curves, not of their control points. */
} fb_outline;

#endif
