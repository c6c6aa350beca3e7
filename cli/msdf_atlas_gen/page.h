/* The one page that the command makes, of one font or several, and the files that are written from it. */
#ifndef FB_CLI_DROPIN_PAGE_H
#define FB_CLI_DROPIN_PAGE_H

#include "io/files.h"
#include "msdf_atlas_gen/dropin.h"

#include <stdio.h>

/* One font of the command line. */
typedef struct fb_dropin_font {
    fb_dropin flags;
    double scale; /* Its -fontscale. */
    fb_input file;
    fb_font *font;
    json_t *params;
} fb_dropin_font;

typedef struct fb_dropin_page {
    json_t *layout;   /* What -json writes. */
    fb_texels texels; /* Borrowed from the atlas. */
} fb_dropin_page;

/* fonts.c. Close the font also after a failure. */
bool fb_dropin_open_font(fb_dropin_font *font, const fb_dropin *dropin, size_t index);
void fb_dropin_close_font(fb_dropin_font *font);

/* bake.c: bakes all fonts on one page, at the given size or the largest that fits. */
fb_atlas *fb_dropin_bake(const fb_dropin *dropin, const fb_dropin_font *fonts);

/* layout.c */
json_t *fb_create_layout(const fb_atlas *atlas, const fb_dropin_font *fonts, size_t count);
void fb_layout_write_csv(const json_t *layout, FILE *out);

/* images.c: in the format that the flags choose. Errors of the stream are left to the caller. */
bool fb_dropin_write_image(const fb_dropin *dropin, const fb_texels *texels, FILE *out);

/* outputs.c: writes every output that was asked for, or none. */
bool fb_dropin_write(const fb_dropin *dropin, const fb_dropin_page *page);

#endif
