/* Shaping the `strings` of a bake. */
#ifndef FB_SHAPING_SHAPING_H
#define FB_SHAPING_SHAPING_H

#include "font/selection.h"

/* The size at which lines are measured against `wrap`. */
typedef struct fb_wrap_metrics {
    const fb_params *params; /* With that size's lengths. */
    double scale;            /* The factor that scale_lengths applies to `wrap` at that size. */
    double em_px, tracking_px, embolden_px;
    double *icon_advances; /* Pixels, in the order of the icons' items. NULL if nothing is wrapped. */
} fb_wrap_metrics;

/* One font of the atlas, while its glyphs are selected. */
typedef struct fb_shaping_font {
    fb_selection selection;
    fb_wrap_metrics wrap_metrics; /* Also set without wrapping in a family, if the size is a number. */
} fb_shaping_font;

/* Fills `shaped` in the repertoire of fonts[index]. Adds the strings' glyphs and missing characters to that repertoire,
 * or to that of the family member that a tag selects. */
fb_code fb_shape_strings(fb_shaping_font *fonts, size_t index, fb_error *err);

/* Warns if the repertoire has letters of a script that needs shaping, and no string has that script. */
fb_code fb_warn_about_unshaped_scripts(const fb_selection *selection, fb_error *err);

/* Finds a file's first entry that needs shaping, and adds the name of its script to *need. False if there is none. */
bool fb_find_shaping_need(const fb_translation *translation, size_t *entry, fb_examples *need);

/* The direction of the string's lines, which is never FB_DIRECTION_LANGUAGE. */
fb_direction fb_resolve_direction(const fb_params *params, const fb_string *string);

/* Whether text in that hb_script_t is drawn incorrectly without shaping. */
bool fb_script_needs_shaping(uint32_t script);

/* The version of the loaded FriBidi. */
const char *fb_get_bidi_library_version(void);

#endif
