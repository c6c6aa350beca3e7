/* Converts shaped strings to text that an engine can print from left to right, character by character. Each distinct
 * glyph, with its offset and advance, is a PUA glyph: it gets a character of the private-use area. */
#ifndef FB_PRESHAPE_PRESHAPE_H
#define FB_PRESHAPE_PRESHAPE_H

#include "diagnostics/warnings.h"
#include "lock/lock.h"
#include "markup/shaping_level.h"

/* Appends copies of the family members' glyphs that the font's strings use to its own glyphs. Call it for all fonts
 * once they are placed, and before fb_preshape for any. */
fb_code fb_import_member_glyphs(fb_baked_font *font, fb_error *err);

/* Fills the baked font's `preshaped`, and adds the PUA glyphs to its characters and glyphs, which renumbers the glyphs.
 * A PUA glyph shares the image of its original. lock may be empty. */
fb_code fb_preshape(fb_baked_font *font, const fb_lock *lock, fb_warnings *warnings, fb_error *err);

#endif
