/* The characters of East Asia's national standards. They are compiled in, so a preset is the same on every machine. */
#ifndef FB_CHARSET_NATIONAL_H
#define FB_CHARSET_NATIONAL_H

#include <stddef.h>
#include <stdint.h>

typedef struct fb_bitmap_row {
    uint32_t first;
    const char *digits; /* Hex, for four code points each from `first` on, the highest bit first. NULL ends a set. */
} fb_bitmap_row;

extern const fb_bitmap_row fb_jis_x_0208[], fb_gb_2312[], fb_big5[], fb_ks_x_1001[];

#endif
