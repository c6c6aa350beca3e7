/* Building a repertoire. */
#ifndef FB_FONT_SELECTION_H
#define FB_FONT_SELECTION_H

#include "font/font.h"

typedef struct fb_selection {
    fb_font_set *font_set;
    fb_repertoire *repertoire;
    fb_warnings *warnings;
    const fb_ranges *optional; /* Characters besides the charset's, taken if a font has them. May be NULL. */
    uint32_t *repertoire_indices[FB_MAX_FONTS]; /* For each glyph of each font: its repertoire index plus 1, or 0. */
} fb_selection;

/* Starts the repertoire with the glyphs of the charset. *selection has its first four members set and the rest
 * zeroed. Close it also after a failure. */
fb_code fb_selection_open(fb_selection *selection, fb_error *err);
void fb_selection_close(fb_selection *selection);

/* Gets a glyph's index in the repertoire, and adds it if necessary. glyph.index is below its font's num_glyphs. Returns
 * false if out of memory. */
bool fb_selection_add_glyph(fb_selection *selection, fb_glyph_id glyph, uint32_t *repertoire_index);

/* Fails if Han characters come from a collection with regional faces, and neither a face nor a language is set. */
fb_code fb_selection_check_regions(fb_selection *selection, fb_error *err);

#endif
