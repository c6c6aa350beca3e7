/* The pipeline's interface to fonts. It exposes no FreeType or HarfBuzz types. */
#ifndef FB_FONT_FONT_H
#define FB_FONT_FONT_H

#include "base/glyph/corners.h"
#include "base/glyph/face_info.h"
#include "base/glyph/outline.h"
#include "base/glyph/repertoire.h"
#include "base/image.h"
#include "diagnostics/warnings.h"
#include "params/params.h"

/* The fonts of a bake, opened at the faces and variations asked for. For one thread at a time. */
typedef struct fb_font_set fb_font_set;

/* fonts are those that params names, in its order. Borrows both. */
fb_code fb_font_set_open(const fb_params *params, const fb_font *const *fonts, fb_font_set **out, fb_error *err);
void fb_font_set_destroy(fb_font_set *font_set);

/* One for each font. */
void fb_font_set_describe(fb_font_set *font_set, fb_face_info *faces);

/* The main font at one size. A bitmap font has line metrics only here. */
fb_face_info fb_font_set_describe_at(fb_font_set *font_set, double size_px);

/* Rejects, or warns of, bitmap and colour glyphs that cannot be baked with the parameters. Call it before loading. */
fb_code fb_font_set_check_glyphs(fb_font_set *font_set, const fb_repertoire *repertoire, fb_warnings *warnings,
                                 fb_error *err);

/* Warns of colour bitmaps that are much smaller than the size. */
fb_code fb_font_set_check_enlarging(fb_font_set *font_set, const fb_repertoire *repertoire, double size_px,
                                    fb_warnings *warnings, fb_error *err);

/* Warns if the fonts' own bitmaps were asked for, and there are none of the size. */
fb_code fb_font_set_check_embedded(const fb_font_set *font_set, double size_px, fb_warnings *warnings, fb_error *err);

/* Whether glyphs come from bitmap fonts. If so, marks the sizes that all of those have. */
bool fb_font_set_get_fixed_sizes(fb_font_set *font_set, const fb_repertoire *repertoire,
                                 bool offered[FB_MAX_SIZE_PX + 1]);

/* A loaded glyph: an outline, or a bitmap and its box. Neither if it has no ink. */
typedef struct fb_shape {
    double advance_em;
    fb_outline outline;
    fb_image bitmap; /* Coverage in one channel, or a colour glyph as straight RGBA. */
    fb_box box;
    fb_corners corners; /* Of the bitmap, if an outline is mitered. They follow the texels in memory. */
    void *memory;       /* Holds the outline's arrays or the texels, so equal images have equal bytes here. Free it. */
    size_t memory_size;
    bool without_effects; /* Its RGBA bitmap goes on the page as it is. */
} fb_shape;

fb_code fb_font_set_load_outline(fb_font_set *font_set, fb_glyph_id glyph, fb_shape *shape, fb_error *err);
fb_code fb_font_set_load_bitmap(fb_font_set *font_set, fb_glyph_id glyph, double size_px, fb_shape *shape,
                                fb_error *err);

/* Gives a shape a clear bitmap that fills box. */
fb_code fb_shape_create_bitmap(fb_shape *shape, fb_box box, int32_t channels, fb_error *err);

/* "freetype 2.12.1 harfbuzz 6.0.0", of the libraries loaded. */
fb_code fb_get_font_library_versions(char *text, size_t size, fb_error *err);

#endif
