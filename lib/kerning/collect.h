/* One font's kerning pairs, from all its tables. */
#ifndef FB_KERNING_COLLECT_H
#define FB_KERNING_COLLECT_H

#include "base/glyph/kerning_pair.h"
#include "fontbake.h"

#include <hb.h>

typedef struct fb_kerning_character {
    uint32_t codepoint; /* Chooses the script. */
    uint32_t glyph;     /* What is drawn for it; several characters may share one. */
} fb_kerning_character;

/* Appends to *pairs every pair of characters that the font kerns, from GPOS or `kern`, sorted by first and then
 * second. The amounts are what HarfBuzz applies to the two glyphs side by side, at font's variation coordinates.
 * font's scale is its units per em. Fails with FB_LIMIT past FB_MAX_KERNING_PAIRS in *pairs. */
fb_code fb_kerning_collect(hb_font_t *font, hb_language_t language, const fb_kerning_character *characters,
                           size_t count, fb_kerning_pairs *pairs, fb_error *err);

#endif
