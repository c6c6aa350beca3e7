/* What `tracking` and `equal_digits` need to know of characters and glyphs. */
#ifndef FB_FONT_SPACING_H
#define FB_FONT_SPACING_H

#include "font/font.h"

typedef enum fb_tracking {
    FB_TRACK_NEVER, /* A letter that joins its neighbours, a mark that needs no moving, or an invisible character. */
    FB_TRACK_AFTER, /* Its advance grows. */
    FB_TRACK_BACK   /* A mark. Its image moves back over the gap that the letter before it has left. */
} fb_tracking;

fb_tracking fb_get_tracking(uint32_t codepoint);

/* The name of the script, if this is one of its letters or marks and those are joined; else NULL. */
const char *fb_get_joined_script(uint32_t codepoint);

/* script is an ISO 15924 tag, as HarfBuzz packs it. */
bool fb_script_joins(uint32_t script);

/* Whether `equal_digits` widens the glyph. */
bool fb_is_equal_digit(const fb_repertoire *repertoire, fb_glyph_id glyph);

#endif
