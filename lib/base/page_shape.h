#ifndef FB_BASE_PAGE_SHAPE_H
#define FB_BASE_PAGE_SHAPE_H

typedef enum fb_page_shape {
    FB_SHAPE_FREE, /* Any, up to 2:1. */
    FB_SHAPE_SQUARE,
    FB_SHAPE_POT, /* Both sides powers of two, up to 2:1. */
    FB_SHAPE_POT_SQUARE
} fb_page_shape;

#endif
