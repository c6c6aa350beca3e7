/* Glyphs from PNG images. */
#ifndef FB_GLYPHS_ICONS_H
#define FB_GLYPHS_ICONS_H

#include "glyphs/loader.h"

fb_code fb_load_icon(const fb_glyph_loader *loader, fb_glyph_id glyph, const fb_strike *strike, fb_shape *shape,
                     fb_error *err);
/* `scaled` has the lengths of one size. */
fb_code fb_get_icon_advance(const fb_glyph_loader *loader, const fb_icon *icon, const fb_params *scaled,
                            double *advance_px, fb_error *err);

/* Fail if the icons exceed FB_MAX_TEXELS, before and after scaling. They read only the PNG headers. */
fb_code fb_check_icon_images(const fb_glyph_loader *loader, fb_error *err);
fb_code fb_check_scaled_icons(const fb_glyph_loader *loader, const fb_baked_font *font, fb_error *err);

/* Once the sizes are final: warns of enlarged icons, and adds their advances to the strings. */
fb_code fb_finalize_icons(const fb_glyph_loader *loader, fb_baked_font *font, fb_warnings *warnings, fb_error *err);

#endif
