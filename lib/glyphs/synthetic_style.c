/* What `embolden` and `slant` change besides the glyphs' shapes. */
#include "base/error.h"
#include "font/synthetic.h"
#include "glyphs/loader.h"

#include <math.h>

/* Less than the strings file's last decimal. */
#define TOLERANCE_EM 1e-6
/* At this width the counters have closed, and above it outlines self-intersect. */
#define MAX_EMBOLDEN_EM 0.25

static double get_embolden_em(const fb_strike *strike) { return strike->params->style.embolden / strike->size_px; }
/* Relative to the nominal size, since size_by rounds the em. */
static double get_embolden_ratio(const fb_strike *strike) {
    return strike->params->style.embolden / strike->nominal_px;
}

fb_code fb_apply_synthetic_style(fb_font_set *font_set, fb_baked_font *font, fb_warnings *warnings, fb_error *err) {
    const fb_params *params = font->params;
    if (params->style.embolden == 0 && params->style.slant == 0) return FB_OK;
    for (fb_strike *strike = font->strikes; strike < font->strikes + font->strike_count; strike++) {
        if (get_embolden_em(strike) > MAX_EMBOLDEN_EM)
            return fb_fail(
                err, FB_INVALID, "/embolden",
                "embolden %g is over a quarter of size %g, and would close the counters; about %.2g gives a bold",
                strike->params->style.embolden, strike->size_px, strike->size_px / 28);
        if (params->style.strings.count > 0 &&
            fabs(get_embolden_ratio(strike) - get_embolden_ratio(font->strikes)) > TOLERANCE_EM)
            return fb_fail(
                err, FB_INVALID, "/embolden",
                "all sizes share the strings' positions, but embolden would widen sizes %g and %g by different "
                "fractions of the em; bake each size alone, or give one size with scales and scale_lengths",
                font->strikes[0].size_px, strike->size_px);
        strike->cap_height_px += fb_font_set_get_style_rise_px(font_set, strike->params, strike->size_px);
        strike->face.bold |= params->style.embolden > 0;
        strike->face.italic |= params->style.slant != 0;
    }
    fb_style_strings(&font->repertoire.shaped, get_embolden_em(font->strikes), params->style.slant);
    return fb_font_set_check_style(font_set, &font->repertoire, warnings, err);
}
