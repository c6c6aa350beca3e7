/* Loads glyphs from fonts and icons. Later stages see only an fb_shape, whatever its source. */
#ifndef FB_GLYPHS_LOADER_H
#define FB_GLYPHS_LOADER_H

#include "base/executor.h"
#include "glyphs/inputs.h"
#include "render/sprite.h"

/* The open fonts and the icons of one font style. */
typedef struct fb_glyph_loader {
    const fb_params *params;
    const fb_inputs *inputs;
    fb_font *fonts[FB_MAX_FONTS];        /* In the parameters' order. */
    fb_font_set *chains[FB_MAX_THREADS]; /* By thread. The first is always open, and the others are opened on demand. */
} fb_glyph_loader;

/* Borrows params and inputs. Close the loader also after a failure. */
fb_code fb_open_glyph_loader(const fb_params *params, const fb_inputs *inputs, fb_glyph_loader *loader, fb_error *err);
void fb_close_glyph_loader(fb_glyph_loader *loader);
fb_code fb_open_thread_fonts(fb_glyph_loader *loader, unsigned thread, fb_error *err);

/* Fills a zeroed shape with what the renderer needs, an outline or a bitmap, in the main font's em. */
fb_code fb_load_glyph(fb_glyph_loader *loader, unsigned thread, fb_glyph_id glyph, const fb_strike *strike,
                      fb_shape *shape, fb_error *err);

/* Rejects, or warns of, selected glyphs that cannot be loaded as requested. */
fb_code fb_check_glyph_sources(const fb_glyph_loader *loader, const fb_repertoire *repertoire, fb_warnings *warnings,
                               fb_error *err);
/* Once the sizes are final: applies synthetic styles and icon advances to the strikes and strings. */
fb_code fb_finalize_strikes(const fb_glyph_loader *loader, fb_baked_font *font, fb_warnings *warnings, fb_error *err);

/* A shape for each glyph of each size, or just for each glyph if the sizes share them. */
typedef struct fb_shapes {
    fb_shape *items;
    size_t count;
} fb_shapes;

static inline bool fb_sizes_share_shapes(const fb_params *params) {
    return fb_uses_outlines(params) && params->style.embolden == 0 && !fb_has_glyph_offsets(params);
}

/* The shapes of one strike, by glyph index. NULL if the font has no glyphs. */
static inline const fb_shape *fb_get_strike_shapes(const fb_shapes *shapes, const fb_baked_font *font,
                                                   size_t strike_index) {
    return shapes->count > 0 ? &shapes->items[strike_index * font->repertoire.glyphs.count % shapes->count] : NULL;
}

/* Loads all glyphs of the font with their final advances, unless *shapes already has them. */
fb_code fb_load_shapes(fb_glyph_loader *loader, const fb_baked_font *font, const fb_executor *executor,
                       fb_shapes *shapes, fb_warnings *warnings, fb_error *err);
void fb_release_shapes(fb_shapes *shapes);

/* texel_estimate.c: rejects bitmaps that far exceed FB_MAX_TEXELS, without rendering them all. */
fb_code fb_check_texel_estimate(fb_glyph_loader *loader, const fb_baked_font *font, const fb_executor *executor,
                                fb_error *err);

/* synthetic_style.c: applies `embolden` and `slant` to the strikes and strings. */
fb_code fb_apply_synthetic_style(fb_font_set *font_set, fb_baked_font *font, fb_warnings *warnings, fb_error *err);

/* raised_glyphs.c: if a fill varies, copies each glyph for each height at which a string positions it. */
fb_code fb_copy_raised_glyphs(const fb_params *params, fb_repertoire *repertoire, fb_error *err);

#endif
