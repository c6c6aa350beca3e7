/* The step of table.c for the `lvgl` format. */
#include "base/error.h"
#include "params/rules/rules.h"

fb_code fb_resolve_lvgl(fb_params *params, fb_error *err) {
    fb_atlas_options *atlas = &params->atlas;
    if (!fb_params_has_format(params, FB_FORMAT_LVGL)) return FB_OK;
    int32_t bpp = fb_get_lvgl_bpp(atlas);
    if (bpp & (bpp - 1)) return fb_fail(err, FB_INVALID, "/lvgl/bpp", "lvgl.bpp must be 1, 2, 4 or 8, not %d", bpp);
    if (atlas->lvgl.compress && bpp != 2 && bpp != 4)
        return fb_fail(err, FB_INVALID, "/lvgl/compress",
                       "LVGL decompresses only 2 or 4 bits a pixel, and lvgl.bpp is %d; leave lvgl.compress out", bpp);
    if (params->style.charset.all_glyphs || params->style.charset.glyphs.count > 0)
        return fb_fail(err, FB_INVALID, "/charset",
                       "LVGL finds glyphs by code point, and charset selects some by index; select characters instead");
    /* Thresholding antialiased coverage would give uneven stems. */
    if (bpp == 1 && atlas->type == FB_TYPE_BITMAP) atlas->type = FB_TYPE_MONO;
    /* An explicit default gives the same key as none. */
    atlas->lvgl.bpp = 0;
    if (fb_get_lvgl_bpp(atlas) != bpp) atlas->lvgl.bpp = bpp;
    return FB_OK;
}
