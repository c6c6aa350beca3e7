#ifndef FB_BASE_GLYPH_FACE_INFO_H
#define FB_BASE_GLYPH_FACE_INFO_H

#include <stdbool.h>
#include <stdint.h>

/* Lengths are em; y points up from the baseline. */
typedef struct fb_face_info {
    char name[160]; /* Printable UTF-8: the family, and the style unless that is the regular one. */
    bool bold, italic;
    bool hints_round_size; /* Its own hints work at integer pixels per em only. */
    int32_t units_per_em;
    double line_height, ascender, descender, underline_y, underline_thickness;
} fb_face_info;

#endif
