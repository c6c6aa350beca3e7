/* The properties by which other programs choose a face, and its line metrics. */
#ifndef FB_FONT_TRAITS_H
#define FB_FONT_TRAITS_H

#include "fontbake.h"

/* Lengths are em, and descents are positive. */
typedef struct fb_font_traits {
    bool is_bold, is_italic, is_bitmap_font, is_in_collection;
    double ascent, descent, line_gap;
    double windows_ascent, windows_descent;
} fb_font_traits;

fb_code fb_font_read_traits(const fb_font *font, int32_t face_index, fb_font_traits *traits, fb_error *err);

#endif
