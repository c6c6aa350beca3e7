/* One conversion of another tool's settings, as the converters share it. A failure is left in settings.error. */
#ifndef FB_IMPORT_IMPORT_H
#define FB_IMPORT_IMPORT_H

#include "base/json.h"
#include "font/traits.h"
#include "import/settings.h"

typedef struct fb_import {
    fb_settings settings;
    fb_import_files files;
    bool has_line_metrics; /* A font with outlines was given, so the lengths in `traits` are valid. */
    int32_t face;
    fb_font_traits traits;
    json_t *params, *font, *notes;
    json_t *icons; /* Apart from params, since their images are paths and not ids. */
} fb_import;

/* The converters. */
void fb_import_bmfont(fb_import *import);
void fb_import_hiero(fb_import *import);

/* bmfont_icons.c. It measures with the parameters that are set so far, which must have the size and no padding. */
void fb_import_bmfont_icons(fb_import *import);

/* Java rounds a font's lengths up, unless they pass a whole pixel by under 0.05. */
static inline int fb_round_like_java(double length_px) { return (int)(length_px + 0.95); }

/* hiero_effects.c. If `drawn` is false, the effects are only reported. Subtracts the margin that the effects add by
 * themselves from padding (up, right, down, left). Returns whether they make a distance field. */
bool fb_import_hiero_effects(fb_import *import, bool drawn, int size_px, int padding[4]);

/* Both take ownership of `value`, which is NULL if memory ran out. */
void fb_import_set(fb_import *import, const char *parameter, json_t *value);
void fb_import_append(fb_import *import, json_t *list, json_t *value);

/* Adds a note on a setting that is not converted exactly. */
void fb_import_add_note(fb_import *import, const char *key, const char *message);
void fb_import_add_note_at(fb_import *import, const fb_setting *setting, const char *message);

/* Records the requested font in the result, and reads its traits if it was given. */
void fb_import_select_font(fb_import *import, const char *family, const char *file, bool bold, bool italic);

/* Synthesises bold (by embolden_px) or italic, if the setting requests a style that the given font lacks. */
void fb_import_synthesize_style(fb_import *import, const char *bold_key, const char *italic_key, double embolden_px);

/* Both omit the parameter if it has its default value. */
void fb_import_set_padding(fb_import *import, const int padding[4]);
void fb_import_set_tracking(fb_import *import, double tracking_px);

/* A path as Windows wrote it, with forward slashes. NULL if memory runs out. */
json_t *fb_import_convert_path(const char *path, size_t length);

/* Reads parameters as a bake would. */
fb_code fb_import_parse(const json_t *params, fb_params **out, fb_error *err);

/* fb_settings_get_text for a font's name or path, which need not be UTF-8 if the font is given. */
const char *fb_import_get_font_setting(fb_import *import, const char *key, const char *default_value);

#endif
