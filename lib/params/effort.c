/* Estimates a bake's CPU time. The rates are rounded benchmark results; an error only affects the order of a queue. */
#include "fontbake_internal.h"
#include "params/params.h"

#include <math.h>
#include <string.h>

/* In seconds. Each glyph is assumed to fill its em square. */
static const double per_bake = 2e-3, per_glyph = 15e-6, per_bitmap_texel = 15e-9, per_field_texel = 45e-9,
                    per_page_texel = 5e-9, per_string_byte = 1e-6;
/* A search for the size measures and packs about this many times. */
static const double fit_attempts = 8;
/* For size "auto": the assumed final size, and the assumed number of times that each glyph is rendered. */
static const double auto_size_px = 32, auto_render_count = 4;

static double count_members(const fb_ranges *ranges) {
    double count = 0;
    for (size_t i = 0; i < ranges->count; i++) count += ranges->items[i].last - ranges->items[i].first + 1;
    return count;
}

static double estimate_style(const fb_params *params, size_t font_glyphs) {
    const fb_charset *charset = &params->style.charset;
    const fb_resolved *resolved = &params->resolved;
    double string_bytes = 0;
    for (size_t i = 0; i < params->style.strings.count; i++)
        string_bytes += (double)strlen(params->style.strings.items[i].text);
    double requested_count = count_members(&charset->codepoints) + count_members(&charset->glyphs) + sqrt(string_bytes);
    double glyphs = charset->all_characters || charset->all_glyphs ? (double)font_glyphs
                                                                   : fmin(requested_count, (double)font_glyphs);

    bool is_fit_size = resolved->sizes_px.count == 0 && !params->style.size_choice.is_auto;
    double page_texels = (double)resolved->page.size[0] * resolved->page.size[1];
    double texels = is_fit_size ? page_texels * fmax(resolved->page.max_count, 1) : 0;
    double border = (fb_type_is_field(params->atlas.type) ? params->atlas.range : 0) + resolved->margin[FB_LEFT] +
                    resolved->margin[FB_RIGHT] + params->style.padding[FB_LEFT] + params->style.padding[FB_RIGHT];
    for (size_t i = 0; i < resolved->sizes_px.count; i++)
        texels += glyphs * pow(resolved->sizes_px.items[i] + border, 2);
    if (params->style.size_choice.is_auto) texels = auto_render_count * glyphs * pow(auto_size_px + border, 2);

    return per_bake + per_glyph * glyphs * (is_fit_size ? fit_attempts : (double)resolved->sizes_px.count) +
           (fb_type_is_field(params->atlas.type) ? per_field_texel : per_bitmap_texel) * texels +
           per_page_texel * page_texels + per_string_byte * string_bytes;
}

double fb_params_effort(const fb_params *params, size_t font_glyphs) {
    double seconds = 0;
    for (size_t i = 0; i < fb_count_styles(params); i++)
        seconds += estimate_style(fb_get_style_params(params, i), font_glyphs);
    return seconds;
}
