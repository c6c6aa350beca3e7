/* The rules and checks that several engines share. */
#ifndef FB_TARGETS_CONSTRAINTS_H
#define FB_TARGETS_CONSTRAINTS_H

#include "diagnostics/diagnostic.h"
#include "targets/target.h"

/* Bit masks of fb_format. */
enum {
    FB_FNT = 1 << FB_FORMAT_FNT,
    FB_XML = 1 << FB_FORMAT_XML,
    FB_FNT_JSON = 1 << FB_FORMAT_FNT_JSON,
    FB_FNT_BINARY = 1 << FB_FORMAT_FNT_BINARY,
    FB_BMFONT_FORMATS = FB_FNT | FB_XML | FB_FNT_JSON | FB_FNT_BINARY
};

extern const fb_rule fb_reject_distance_fields, fb_reject_premultiplied_alpha, fb_reject_multiple_pages;
/* For an engine that reads a glyph from the alpha channel. */
extern const fb_rule fb_reject_gray_bitmaps, fb_reject_gray_fields, fb_reject_n64_fields;

fb_code fb_check_integer_range(const fb_engine *engine, const fb_params *params, fb_error *err);

/* The first needs the engine's premultiplied_setup. */
fb_engine_check_fn fb_warn_about_blend_mode, fb_warn_about_ignored_notdef;

/* A diagnostic's values for the pairs whose amount at the largest size is outside min_px to max_px: engine, count, and
 * the largest one's pair, amount and size. NULL if there is no such pair. */
json_t *fb_describe_kerning_outliers(const fb_engine *engine, const fb_baked_font *font, const fb_kerning_pairs *pairs,
                                     int min_px, int max_px);

#endif
