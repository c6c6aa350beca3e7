/* The one-for-one substitutions that are baked into characters. */
#ifndef FB_FONT_SELECTION_FEATURES_H
#define FB_FONT_SELECTION_FEATURES_H

#include "font/face.h"

typedef struct fb_substituter {
    const fb_font_set *font_set;
    hb_buffer_t *buffer;
    hb_feature_t features[FB_MAX_FEATURES];
    unsigned count;
    hb_script_t punctuation_script; /* Of the characters past ASCII that have no script of their own. */
    bool has_features[FB_MAX_FONTS], varies_glyphs[FB_MAX_FONTS];
    bool offered[FB_MAX_FEATURES], used[FB_MAX_FEATURES];
    fb_examples split; /* Characters that a feature turns into several glyphs. */
} fb_substituter;

void fb_substituter_open(fb_substituter *substituter, const fb_font_set *font_set);

/* The index of the glyph that draws a character which the font maps to `mapped`. */
uint32_t fb_substitute_glyph(fb_substituter *substituter, uint32_t codepoint, fb_glyph_id mapped);

/* Warns of the features that did nothing, and releases the substituter. */
fb_code fb_substituter_close(fb_substituter *substituter, fb_warnings *warnings, fb_error *err);

#endif
