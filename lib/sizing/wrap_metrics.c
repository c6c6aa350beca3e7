#include "base/error.h"
#include "font/measures.h"
#include "glyphs/icons.h"
#include "sizing/sizing.h"

static fb_code check_sizes(const fb_params *params, fb_error *err) {
    if (params->style.size.count == 0)
        return fb_fail(err, FB_INVALID, "/wrap",
                       "wrap is in pixels, and size \"%s\" is found only after the strings are wrapped; give a size",
                       params->style.size_choice.is_auto ? "auto" : "fit");
    if (params->style.size.count > 1 || (params->style.scales.count > 1 && !params->style.scale_lengths))
        return fb_fail(err, FB_INVALID, "/wrap",
                       "all sizes share the strings' lines, but wrap in pixels would break them at different words; "
                       "bake each size alone, or give one size with scales and scale_lengths");
    return FB_OK;
}

/* size_by rounds the em at each scale. Lines that fit where it came out largest fit at all of them. */
static void choose_size(const fb_glyph_loader *loader, fb_wrap_metrics *metrics) {
    const fb_numbers *sizes = &loader->params->resolved.sizes_px;
    for (size_t i = 0; i < sizes->count; i++) {
        const fb_params *scaled = fb_params_get_at_size(loader->params, sizes->items[i]);
        double em_px = fb_font_set_get_em_size_px(loader->chains[0], sizes->items[i]);
        if (i > 0 && em_px * metrics->scale <= metrics->em_px * scaled->resolved.length_scale) continue;
        *metrics = (fb_wrap_metrics){.params = scaled,
                                     .scale = scaled->resolved.length_scale,
                                     .em_px = em_px,
                                     .tracking_px = scaled->style.tracking,
                                     .embolden_px = scaled->style.embolden};
    }
}

fb_code fb_get_wrap_metrics(const fb_glyph_loader *loader, fb_wrap_metrics *metrics, fb_error *err) {
    const fb_params *params = loader->params;
    bool wraps = fb_has_wrapped_string(params);
    if (!wraps && params->style.family.count == 0) return FB_OK;
    fb_code code = wraps ? check_sizes(params, err) : FB_OK;
    if (code == FB_OK) code = fb_font_set_check_size_by(loader->chains[0], err);
    if (code != FB_OK) return code;
    choose_size(loader, metrics);
    if (!wraps) return FB_OK;
    metrics->icon_advances = fb_allocate(params->style.icons.count, sizeof *metrics->icon_advances);
    if (!metrics->icon_advances) return fb_fail_memory(err);
    for (size_t i = 0; code == FB_OK && i < params->style.icons.count; i++)
        code = fb_get_icon_advance(loader, &params->style.icons.items[i], metrics->params, &metrics->icon_advances[i],
                                   err);
    return code;
}
