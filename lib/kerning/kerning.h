/* The kerning of a bake's fonts. */
#ifndef FB_KERNING_KERNING_H
#define FB_KERNING_KERNING_H

#include "base/glyph/kerning_pair.h"
#include "font/font.h"

/* Warns of a kerning table that HarfBuzz rejects. */
fb_code fb_font_set_check_kerning(fb_font_set *font_set, fb_warnings *warnings, fb_error *err);

/* Pairs are kerned within each font, among the characters of the repertoire's first glyph_count glyphs. */
fb_code fb_font_set_collect_kerning(fb_font_set *font_set, const fb_repertoire *repertoire, size_t glyph_count,
                                    fb_kerning_pairs *pairs, fb_error *err);

#endif
