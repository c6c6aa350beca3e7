/* libGDX. */
#include "targets/constraints.h"

/* libGDX derives the cap height from a glyph's box minus the header's padding. This returns the height of that box:
 * the first capital's, in libGDX's search order, or else the tallest glyph's. */
static int32_t get_measured_height(const fb_baked_font *font, const fb_strike *strike) {
    static const char capitals[] = "MNBDCEFKAGHIJLOPQRSTUVWXYZ";
    const char *first = NULL;
    int32_t capital_height = 0, max_height = 0;
    for (size_t i = 0; i < font->repertoire.characters.count; i++) {
        fb_character character = font->repertoire.characters.items[i];
        int32_t height = strike->glyphs[character.glyph].box.height;
        if (character.codepoint > 0) max_height = FB_MAX(max_height, height); /* U+0000 is its missing-glyph box. */
        if (character.codepoint < 'A' || character.codepoint > 'Z') continue;
        const char *rank = strchr(capitals, (int)character.codepoint);
        if (first && first < rank) continue;
        first = rank;
        capital_height = height;
    }
    return first ? capital_height : max_height;
}

/* A distance field is not fitted to pixels, so only the rows that its capitals cover fully are counted. */
static int32_t round_cap_height(const fb_strike *strike) {
    double height = strike->cap_height_px;
    return (int32_t)fmax(fb_type_is_field(strike->params->atlas.type) ? floor(height + 1e-6) : round(height), 1);
}

/* A box may include margins or be a grid's cell. The padding is chosen so that libGDX's metrics are still correct. */
static void adjust_fnt_padding(const fb_baked_font *font, const fb_strike *strike, int32_t padding[4]) {
    if (font->params->atlas.layout == FB_LAYOUT_GRID) {
        /* A line starts at its first box plus the padding. Both layers have the same cells, so the same padding. */
        for (int side = 0; side < 4; side++)
            padding[side] += strike->params->resolved.margin[side] - fb_get_strike_margin(strike, side);
        padding[FB_LEFT] = -font->atlas->grid.cell.left;
    }
    /* The top is adjusted because the bottom padding also determines the descent. */
    padding[FB_UP] = get_measured_height(font, strike) - padding[FB_DOWN] - round_cap_height(strike);
}

/* An icon is empty in the outline layer, but a line that starts with it must start at the same x in both layers. */
static void adjust_char(const fb_baked_font *font, const fb_strike *strike, fb_character character,
                        fb_bm_char *record) {
    if (record->width > 0 || !strike->outline_layer || character.codepoint == ' ') return;
    record->xoffset =
        fb_get_front_strike(font, strike)->glyphs[character.glyph].box.left - fb_get_strike_margin(strike, FB_LEFT);
}

/* libGDX stores kerning in signed bytes. */
static double clamp_kerning(double amount_px) { return fmin(fmax(amount_px, INT8_MIN), INT8_MAX); }

static fb_code warn_about_clamped_kerning(const fb_engine *engine, const fb_baked_font *font, fb_warnings *warnings,
                                          fb_error *err) {
    json_t *values = fb_describe_kerning_outliers(engine, font, &font->kerning, INT8_MIN, INT8_MAX);
    if (!values) return FB_OK;
    return fb_report_warning(
        warnings, err,
        (fb_diagnostic){
            .code = "kerning_clamped",
            .field = "/size",
            .message = "{engine} holds kerning from -128 to 127, so {count} pair{count? is|s are} cut to that, such as "
                       "{pair} from {amount} at size {size}; bake a smaller size, and scale the font",
            .values = values,
        });
}

const fb_engine fb_engine_libgdx = {
    .name = "libGDX",
    .bitmap_formats = FB_FNT,
    .field_formats = FB_FNT,
    .rgba_types = FB_SINGLE_CHANNEL_FIELD_TYPES,
    .rules = {&fb_reject_gray_bitmaps, &fb_reject_gray_fields, &fb_reject_n64_fields},
    .checks = {warn_about_clamped_kerning, fb_warn_about_blend_mode},
    .shaderless_types = FB_MULTI_CHANNEL_TYPES,
    .premultiplied_setup = "call batch.setBlendFunction(GL20.GL_ONE, GL20.GL_ONE_MINUS_SRC_ALPHA)",
    .is_bmp_only = true,
    .bmfont = {.adjust_fnt_padding = adjust_fnt_padding, .adjust_char = adjust_char, .adjust_kerning = clamp_kerning},
    .syntax = {.reads_argument_numbers = true, .has_color_stack = true},
};
