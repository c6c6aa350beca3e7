#include "targets/constraints.h"

#include <stdio.h>

static const char needs_alpha[] =
    "{engine} takes a glyph from alpha, so pages without it draw as boxes; choose pixels rgba";

/* clang-format off */
const fb_rule fb_reject_distance_fields = {{"/type"}, .choices = FB_FIELD_TYPES,
    .message = "{engine} cannot draw distance fields ({type}); choose type bitmap or mono"};
const fb_rule fb_reject_premultiplied_alpha = {{"/alpha"},
    .message = "{engine} premultiplies pages as it loads them, so edges would be darkened twice; leave alpha out"};
const fb_rule fb_reject_multiple_pages = {{"/page/max_count"},
    .message = "{engine} loads one page; leave page.max_count out"};
const fb_rule fb_reject_gray_bitmaps = {{"/pixels"}, {{"/type", FB_IS_ANY_OF, FB_BITMAP_TYPES}},
    .choices = 1 << FB_PIXELS_GRAY, .message = needs_alpha};
const fb_rule fb_reject_gray_fields = {{"/pixels"}, {{"/type", FB_IS_ANY_OF, FB_FIELD_TYPES}},
    .choices = 1 << FB_PIXELS_GRAY, .message = needs_alpha};
const fb_rule fb_reject_n64_fields = {{"/formats"}, {{"/type", FB_IS_ANY_OF, FB_FIELD_TYPES}},
    .choices = 1 << FB_FORMAT_N64, .error_field = "/pixels", .message = needs_alpha};
/* clang-format on */

fb_code fb_check_integer_range(const fb_engine *engine, const fb_params *params, fb_error *err) {
    if (params->atlas.range == floor(params->atlas.range)) return FB_OK;
    return fb_fail(err, FB_INVALID, "/range", "%s truncates range %g to an integer; choose %g", engine->name,
                   params->atlas.range, ceil(params->atlas.range));
}

fb_code fb_warn_about_blend_mode(const fb_engine *engine, const fb_baked_font *font, fb_warnings *warnings,
                                 fb_error *err) {
    if (font->params->atlas.alpha == FB_ALPHA_STRAIGHT) return FB_OK;
    return fb_report_warning(
        warnings, err,
        (fb_diagnostic){
            .code = "needs_blend_mode",
            .field = "/alpha",
            .message = "{engine} draws premultiplied pages thin and ragged by default; {setup}, or leave alpha out",
            .values = FB_JSON("{ss ss}", "engine", engine->name, "setup", engine->premultiplied_setup),
            .fix = FB_JSON("{sn}", "alpha"),
        });
}

fb_code fb_warn_about_ignored_notdef(const fb_engine *engine, const fb_baked_font *font, fb_warnings *warnings,
                                     fb_error *err) {
    if (!font->params->style.notdef) return FB_OK;
    return fb_report_warning(warnings, err,
                             (fb_diagnostic){
                                 .code = "notdef_ignored",
                                 .field = "/notdef",
                                 .message = "{engine} never draws the missing-glyph box; leave notdef out",
                                 .values = FB_JSON("{ss}", "engine", engine->name),
                                 .fix = FB_JSON("{sn}", "notdef"),
                             });
}

json_t *fb_describe_kerning_outliers(const fb_engine *engine, const fb_baked_font *font, const fb_kerning_pairs *pairs,
                                     int min_px, int max_px) {
    const fb_character *characters = font->repertoire.characters.items;
    double size_px = 0, largest_px = 0;
    json_int_t count = 0;
    char largest_pair[32] = "";
    for (size_t i = 0; i < font->strike_count; i++) size_px = fmax(size_px, font->strikes[i].size_px);
    for (size_t i = 0; i < pairs->count; i++) {
        const fb_kerning_pair *pair = &pairs->items[i];
        double amount_px = round(fb_get_kerning_em(font, pair) * size_px);
        if (amount_px >= min_px && amount_px <= max_px) continue;
        count++;
        if (fabs(amount_px) <= fabs(largest_px)) continue;
        largest_px = amount_px;
        snprintf(largest_pair, sizeof largest_pair, "U+%04X U+%04X", characters[pair->first].codepoint,
                 characters[pair->second].codepoint);
    }
    if (count == 0) return NULL;
    return FB_JSON("{ss sI ss sf sf}", "engine", engine->name, "count", count, "pair", largest_pair, "amount",
                   largest_px, "size", size_px);
}
