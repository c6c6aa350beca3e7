/* The `icons` parameter: images that are baked as glyphs. */
#ifndef FB_PARAMS_ICONS_H
#define FB_PARAMS_ICONS_H

#include "base/array.h"
#include "fontbake.h"

enum { FB_MAX_ICONS = 4096, FB_MAX_ICON_SIDE = 4096, FB_DEFAULT_ADVANCE = -1 };

/* Lengths are pixels at a length scale of 1. */
typedef struct fb_icon {
    char image[FB_HASH_SIZE];
    uint32_t code;
    int32_t height;    /* 0 for the image's own. */
    int32_t offset[2]; /* Right and down. */
    double advance;    /* FB_DEFAULT_ADVANCE for the icon's width. */
    bool effects;
} fb_icon;

typedef struct fb_icons {
    fb_icon *items;          /* In the order given, so that errors point into the caller's list. */
    const fb_icon **by_code; /* Ascending and distinct. */
    size_t count;
} fb_icons;

/* The icon that stands for a character, or NULL. */
const fb_icon *fb_icons_find(const fb_icons *icons, uint32_t codepoint);

#endif
