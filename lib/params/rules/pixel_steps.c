/* The steps of table.c for colours, effects and texel formats. */
#include "base/error.h"
#include "params/rules/rules.h"
#include "targets/target.h"

#include <math.h>

static const fb_params *const defaults = &fb_params_defaults;

int32_t fb_get_n64_texel_bits(fb_pixels pixels) {
    static const int32_t bits[] = {
        [FB_PIXELS_I4] = 4,    [FB_PIXELS_I8] = 8,      [FB_PIXELS_IA4] = 4,    [FB_PIXELS_IA8] = 8,
        [FB_PIXELS_IA16] = 16, [FB_PIXELS_RGBA16] = 16, [FB_PIXELS_RGBA32] = 32};
    return bits[pixels];
}

/* The JSON pointer of the first parameter that needs more than one channel, or NULL. */
static const char *find_effect_field(const fb_params *params) {
    if (fb_has_shadow(&params->style.effects)) return "/shadow";
    if (fb_has_outline(&params->style.effects)) return "/outline";
    if (params->style.effects.bevel.width > 0) return "/bevel";
    if (!fb_fill_is_white(&params->style.effects.color) || params->style.effects.color.flat.alpha < UINT8_MAX)
        return "/color";
    return params->atlas.alpha != defaults->atlas.alpha ? "/alpha" : NULL;
}

static bool has_hue(fb_color color) { return fb_fill_has_hue(&(fb_fill){.flat = color}); }

/* The first colour of the glyph, an outline or an outer shadow that passes the test, or NULL. */
static const char *find_color_field(const fb_params *params, bool (*test)(const fb_fill *)) {
    if (test(&params->style.effects.color)) return "/color";
    for (size_t i = 0; i < fb_count_outlines(&params->style.effects); i++)
        if (test(&params->style.effects.outlines.items[i].color))
            return params->style.effects.outlines.count ? "/outline" : "/outline/color";
    for (size_t i = 0; i < fb_count_shadows(&params->style.effects); i++)
        if (!params->style.effects.shadows.items[i].inner &&
            test(&(fb_fill){.flat = params->style.effects.shadows.items[i].color}))
            return params->style.effects.shadows.count ? "/shadow" : "/shadow/color";
    return NULL;
}

/* The JSON pointer of the first non-grey colour, or NULL. */
static const char *find_hue_field(const fb_params *params) {
    const char *field = find_color_field(params, fb_fill_has_hue);
    for (size_t i = 0; !field && i < fb_count_shadows(&params->style.effects); i++)
        if (has_hue(params->style.effects.shadows.items[i].color)) field = "/shadow";
    return !field && (has_hue(params->style.effects.bevel.highlight) || has_hue(params->style.effects.bevel.shade))
               ? "/bevel"
               : field;
}

/* The first parameter whose effect would round away with one bit of alpha, or NULL. */
static const char *find_low_alpha_field(const fb_params *params) {
    const char *field = find_color_field(params, fb_fill_has_low_alpha);
    for (size_t i = 0; !field && i < fb_count_shadows(&params->style.effects); i++)
        if (!params->style.effects.shadows.items[i].inner && params->style.effects.shadows.items[i].blur > 0)
            field = params->style.effects.shadows.count ? "/shadow" : "/shadow/blur";
    return field;
}

static fb_pixels get_default_pixels(const fb_params *params) {
    const fb_engine *engine = fb_get_engine(params->atlas.target);
    bool ktx2 = fb_params_has_format(params, FB_FORMAT_KTX2);
    bool prefers_rgba = (engine->rgba_types | (ktx2 ? engine->ktx2_rgba_types : 0)) >> params->atlas.type & 1;
    if (params->atlas.type >= FB_TYPE_MSDF) return prefers_rgba ? FB_PIXELS_RGBA : FB_PIXELS_UNSET;
    if (fb_params_has_format(params, FB_FORMAT_N64)) {
        if (params->style.icons.count > 0) return FB_PIXELS_RGBA32;
        if (find_hue_field(params)) return find_low_alpha_field(params) ? FB_PIXELS_RGBA32 : FB_PIXELS_RGBA16;
        return find_effect_field(params) ? FB_PIXELS_IA8 : FB_PIXELS_I4;
    }
    return fb_type_is_field(params->atlas.type) && !prefers_rgba ? FB_PIXELS_GRAY : FB_PIXELS_RGBA;
}

static fb_code check_n64_pixels(const fb_params *params, fb_pixels pixels, fb_error *err) {
    const char *name = fb_get_pixels_name(pixels), *effect = find_effect_field(params), *hue = find_hue_field(params);
    bool is_single_channel = pixels == FB_PIXELS_I4 || pixels == FB_PIXELS_I8;
    if (hue && pixels < FB_PIXELS_RGBA16)
        return fb_fail(err, FB_INVALID, hue, "%s texels hold only greys; choose pixels rgba16 or rgba32", name);
    if (effect && is_single_channel)
        return fb_fail(err, FB_INVALID, effect,
                       "%s needs texels with alpha, and %s has none; choose pixels ia4, ia8, ia16, rgba16 or rgba32",
                       effect + 1, name);
    if ((pixels == FB_PIXELS_IA4 || pixels == FB_PIXELS_RGBA16) && find_low_alpha_field(params))
        return fb_fail(err, FB_INVALID, find_low_alpha_field(params),
                       "%s has one bit of alpha, so a blur or a colour under half opacity would vanish; choose pixels "
                       "%s",
                       name, hue ? "rgba32" : "ia8, ia16 or rgba32");
    return FB_OK;
}

fb_code fb_check_pixels_support_effects(fb_params *params, fb_error *err) {
    fb_pixels pixels = params->resolved.pixels;
    if (fb_params_has_format(params, FB_FORMAT_N64)) return check_n64_pixels(params, pixels, err);
    const char *effect = find_effect_field(params);
    if (effect && pixels == FB_PIXELS_GRAY)
        return fb_fail(err, FB_INVALID, effect, "%s needs texels with alpha, and gray has none; choose pixels rgba",
                       effect + 1);
    return FB_OK;
}

static int32_t get_channel_count(fb_type type, fb_pixels pixels) {
    if (type >= FB_TYPE_MSDF) return type == FB_TYPE_MSDF && pixels != FB_PIXELS_RGBA ? 3 : 4;
    if (pixels >= FB_PIXELS_I4) return fb_type_is_field(type) ? 1 : 4;
    return pixels == FB_PIXELS_GRAY ? 1 : 4;
}

static int32_t get_shadow_margin(const fb_shadow_params *shadow, int side) {
    const double offsets[4] = {
        [FB_UP] = -shadow->y, [FB_RIGHT] = shadow->x, [FB_DOWN] = shadow->y, [FB_LEFT] = -shadow->x};
    double blur_extent = ceil(1.5 * shadow->blur); /* Three standard deviations. */
    return (int32_t)(ceil(shadow->spread) + fmax(0, ceil(blur_extent + offsets[side])));
}

void fb_resolve_margin(fb_params *params) {
    int32_t outline_extent = 0;
    for (size_t i = 0; i < fb_count_outlines(&params->style.effects); i++) {
        const fb_outline_params *outline = &params->style.effects.outlines.items[i];
        outline_extent = FB_MAX(outline_extent, (int32_t)ceil(fb_get_outline_extent(outline->width, outline->join)));
    }
    for (int side = 0; side < 4; side++) {
        int32_t margin = outline_extent;
        for (size_t i = 0; i < fb_count_shadows(&params->style.effects); i++)
            if (!params->style.effects.shadows.items[i].inner)
                margin =
                    FB_MAX(margin, outline_extent + get_shadow_margin(&params->style.effects.shadows.items[i], side));
        params->resolved.margin[side] = margin;
    }
}

fb_code fb_resolve_pixels(fb_params *params, fb_error *err) {
    fb_pixels default_pixels = get_default_pixels(params);
    if (params->atlas.pixels == default_pixels ||
        (params->atlas.type == FB_TYPE_MTSDF && params->atlas.pixels == FB_PIXELS_RGBA))
        params->atlas.pixels = FB_PIXELS_UNSET;
    fb_pixels pixels = params->atlas.pixels == FB_PIXELS_UNSET ? default_pixels : params->atlas.pixels;
    params->resolved.pixels = pixels;
    params->resolved.channels = get_channel_count(params->atlas.type, pixels);
    fb_resolve_margin(params);
    return FB_OK;
}
