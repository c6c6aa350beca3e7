/* The sizes, line metrics and file stems of a font's strikes. */
#include "diagnostics/diagnostic.h"
#include "font/measures.h"
#include "sizing/sizing.h"

#include <math.h>
#include <stdio.h>

static void set_strike_stems(fb_baked_font *font) {
    for (fb_strike *strike = font->strikes; strike < font->strikes + font->strike_count; strike++) {
        char number[FB_NUMBER_TEXT_SIZE];
        fb_format_number(strike->nominal_px, number);
        char *point = strchr(number, '.');
        if (point) *point = '_';
        snprintf(strike->stem, sizeof strike->stem, font->strike_count > 1 ? "%s-%.12s" : "%s", font->stem, number);
    }
}

/* BMFont rounds the base up, so that the ink stays within the line. */
static void set_line_metrics(fb_font_set *font_set, fb_strike *strike) {
    const fb_params *params = strike->params;
    fb_face_info *face = &strike->face;
    if (params->style.size_by == FB_SIZE_BY_LINE) {
        double base_px = ceil(fb_scale_size(strike->nominal_px, fb_font_set_get_cell_ascent(font_set)));
        face->line_height = strike->nominal_px / strike->size_px;
        face->ascender = base_px / strike->size_px;
        face->descender = face->ascender - face->line_height;
    }
    if (params->style.line_height > 0) face->line_height = params->style.line_height / strike->size_px;
    if (params->style.base >= 0) face->ascender = params->style.base / strike->size_px;
}

void fb_set_strike_size(fb_font_set *font_set, fb_baked_font *font, size_t strike_index, double nominal_px) {

    fb_strike *strike = &font->strikes[strike_index];
    strike->nominal_px = nominal_px;
    strike->params = fb_params_get_at_size(font->params, nominal_px);
    strike->size_px = fb_font_set_get_em_size_px(font_set, nominal_px);
    strike->face = fb_font_set_describe_at(font_set, strike->size_px);
    strike->cap_height_px = fb_font_set_get_cap_height_px(font_set, strike->size_px);
    set_line_metrics(font_set, strike);
}

static fb_code check_em_sizes(const fb_baked_font *font, fb_error *err) {
    for (const fb_strike *strike = font->strikes; strike < font->strikes + font->strike_count; strike++) {
        if (strike->size_px < FB_MIN_SIZE_PX || strike->size_px > FB_MAX_SIZE_PX)
            return fb_fail(err, FB_INVALID, "/size", "with size_by, size %g is %g pixels per em; it must be %d to %d",
                           strike->nominal_px, strike->size_px, FB_MIN_SIZE_PX, FB_MAX_SIZE_PX);
        if (strike > font->strikes && strike->size_px <= strike[-1].size_px)
            return fb_fail(err, FB_INVALID, "/size",
                           "with size_by, size %g gives no more pixels per em than size %g; bake them separately",
                           strike->nominal_px, strike[-1].nominal_px);
    }
    return FB_OK;
}

static fb_code report_rounded_cap_height(const fb_baked_font *font, fb_warnings *warnings, fb_error *err) {
    for (const fb_strike *strike = font->strikes; strike < font->strikes + font->strike_count; strike++)
        if (fabs(strike->cap_height_px - strike->nominal_px) > 0.5)
            return fb_report_warning(
                warnings, err,
                (fb_diagnostic){
                    .code = "size_rounded",
                    .field = "/hinting",
                    .message = "hinting cannot make capitals {size} pixels high, so they are {drawn_size}; hinting "
                               "none keeps the size",
                    .values = FB_JSON("{sf sf}", "size", strike->nominal_px, "drawn_size", strike->cap_height_px),
                    .fix = FB_JSON("{ss}", "hinting", "none"),
                });
    return FB_OK;
}

fb_code fb_report_rounded_sizes(const fb_baked_font *font, fb_warnings *warnings, fb_error *err) {
    const fb_numbers *sizes = &font->params->resolved.sizes_px;
    if (sizes->count == 0) return FB_OK;
    if (font->params->style.size_by == FB_SIZE_BY_CAP) return report_rounded_cap_height(font, warnings, err);
    if (font->params->style.size_by == FB_SIZE_BY_LINE) return FB_OK; /* It has chosen whole sizes. */
    if (fb_params_get_hinting(font->params) != FB_HINTING_FULL || !font->faces[0].hints_round_size) return FB_OK;
    for (const double *size = sizes->items; size < sizes->items + sizes->count; size++)
        if (*size != round(*size))
            return fb_report_warning(warnings, err,
                                     (fb_diagnostic){
                                         .code = "size_rounded",
                                         .field = "/hinting",
                                         .message = "the font's own hints need integer sizes, so size {size} is drawn "
                                                    "as {drawn_size}; hinting auto keeps it",
                                         .values = FB_JSON("{sf sf}", "size", *size, "drawn_size", round(*size)),
                                         .fix = FB_JSON("{ss}", "hinting", "auto"),
                                     });
    return FB_OK;
}

fb_code fb_create_strikes(fb_font_set *font_set, fb_baked_font *font, fb_error *err) {
    const fb_numbers *sizes = &font->params->resolved.sizes_px;
    fb_code code = fb_font_set_check_size_by(font_set, err);
    if (code != FB_OK) return code;
    font->strike_count = FB_MAX(sizes->count, 1);
    for (size_t i = 0; i < sizes->count; i++) fb_set_strike_size(font_set, font, i, sizes->items[i]);
    set_strike_stems(font);
    return sizes->count > 0 ? check_em_sizes(font, err) : FB_OK;
}
