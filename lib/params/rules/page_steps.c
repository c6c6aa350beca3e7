/* The steps of table.c that validate and resolve pages, sizes and formats. */
#include "base/error.h"
#include "base/page_shape.h"
#include "params/rules/rules.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const fb_params *const defaults = &fb_params_defaults;

/* Resets hinting and embedded_bitmaps to their defaults where the value makes no difference for the type. */
fb_code fb_normalize_hinting(fb_params *params, fb_error *err) {
    if (params->atlas.type == FB_TYPE_MONO && params->style.hinting == FB_HINTING_FULL)
        params->style.hinting = defaults->style.hinting;
    if (fb_type_is_field(params->atlas.type) && params->style.hinting == FB_HINTING_NONE)
        params->style.hinting = defaults->style.hinting;
    if (params->atlas.type != FB_TYPE_MONO && params->style.embedded_bitmaps == FB_EMBEDDED_NEVER)
        params->style.embedded_bitmaps = defaults->style.embedded_bitmaps;
    return FB_OK;
}

fb_code fb_check_page_multiple(fb_params *params, fb_error *err) {
    const fb_page_params *page = &params->atlas.page;
    if (page->multiple_of > page->max_size)
        return fb_fail(err, FB_INVALID, "/page/multiple_of", "no multiple of %d is within page.max_size, %d",
                       page->multiple_of, page->max_size);
    bool power_of_two = page->shape == FB_SHAPE_POT || page->shape == FB_SHAPE_POT_SQUARE;
    if (power_of_two && (page->multiple_of & (page->multiple_of - 1)))
        return fb_fail(err, FB_INVALID, "/page/multiple_of",
                       "no power of two is a multiple of %d; leave it out, or choose shape free or square",
                       page->multiple_of);
    return FB_OK;
}

/* Texture memory pads rows to 8 bytes. An rgba32 texel is split across the memory's two halves, and each is padded. */
static int32_t get_loaded_row_bytes(fb_pixels pixels, int32_t width) {
    return pixels == FB_PIXELS_RGBA32 ? 2 * fb_get_n64_row_bytes(FB_PIXELS_RGBA16, width)
                                      : fb_get_n64_row_bytes(pixels, width);
}

void fb_get_n64_full_page(fb_pixels pixels, int32_t size[2]) {
    int32_t bits = fb_get_n64_texel_bits(pixels);
    size[0] = bits == 4 ? 128 : bits == 32 ? 32 : 64;
    size[1] = FB_N64_TEXTURE_BYTES / get_loaded_row_bytes(pixels, size[0]);
}

fb_code fb_resolve_n64_page(fb_params *params, fb_error *err) {
    if (!fb_params_has_format(params, FB_FORMAT_N64)) return FB_OK;
    fb_pixels pixels = params->resolved.pixels;
    int32_t *size = params->resolved.page.size, full[2];
    fb_get_n64_full_page(pixels, full);
    if (size[0] == 0) memcpy(size, full, sizeof full);
    if (memcmp(size, full, sizeof full) == 0) params->atlas.page.size[0] = params->atlas.page.size[1] = 0;

    int32_t row_bytes = get_loaded_row_bytes(pixels, size[0]), rows = FB_N64_TEXTURE_BYTES / row_bytes;
    if (size[1] <= rows) return FB_OK;
    return fb_fail(err, FB_INVALID, "/page/size",
                   "a %dx%d %s texture takes %d bytes with its rows padded to %d, past the %d of the n64's texture "
                   "memory; %dx%d would fit",
                   size[0], size[1], fb_get_pixels_name(pixels), row_bytes * size[1],
                   pixels == FB_PIXELS_RGBA32 ? 16 : 8, FB_N64_TEXTURE_BYTES, rows ? size[0] : full[0],
                   rows ? rows : full[1]);
}

/* Each mip level must be exactly half of the previous one, or texture coordinates would drift. A compressed level must
 * also be a multiple of the block size. */
fb_code fb_check_mipmap_sides(fb_params *params, fb_error *err) {
    const fb_page_params *page = &params->atlas.page;
    int32_t block = fb_get_block_size(params);
    char cause[48];
    snprintf(cause, sizeof cause, "%s%d mip levels",
             params->atlas.texture == FB_TEXTURE_PLAIN ? "" : "texture's blocks and ", params->atlas.mipmaps);
    const char *subject = params->atlas.mipmaps > 0 ? cause : "texture's blocks";
    if (page->size[0] % block || page->size[1] % block)
        return fb_fail(err, FB_INVALID, "/page/size", "%s need sides that divide by %d, such as %dx%d", subject, block,
                       (page->size[0] + block - 1) / block * block, (page->size[1] + block - 1) / block * block);
    if (page->max_size < block)
        return fb_fail(err, FB_INVALID, "/page/max_size", "%s need sides of at least %d", subject, block);
    return FB_OK;
}

fb_code fb_check_page_to_fit(fb_params *params, fb_error *err) {
    if (params->style.size.count > 0 || params->style.size_choice.is_auto || params->resolved.page.size[0] > 0)
        return FB_OK;
    if (params->atlas.grid.cell[0] > 0) return FB_OK;
    return fb_fail(err, FB_INVALID, "/page/size",
                   "size \"fit\" needs a page to fill, such as \"page\": {\"size\": [512, 512]}");
}

fb_code fb_resolve_sizes(fb_params *params, fb_error *err) {
    /* Only a distance field treats the default size differently when it is explicit. */
    if (!fb_type_is_field(params->atlas.type) && params->style.size.count == 1 &&
        params->style.size.items[0] == defaults->style.size.items[0])
        params->style.size_choice.is_explicit = false;
    for (size_t i = 0; i < params->style.size.count * params->style.scales.count; i++) {
        double size = params->style.size.items[i / params->style.scales.count],
               scale = params->style.scales.items[i % params->style.scales.count];
        double pixels = fb_scale_size(size, scale);
        if (pixels < FB_MIN_SIZE_PX || pixels > FB_MAX_SIZE_PX)
            return fb_fail(err, FB_INVALID, "/scales", "size %g at scale %g is %g pixels; it must be %d to %d", size,
                           scale, pixels, FB_MIN_SIZE_PX, FB_MAX_SIZE_PX);
        if (!fb_numbers_add(&params->resolved.sizes_px, pixels))
            return fb_fail(err, FB_INVALID, "/scales", "size and scales make more than %d sizes; split the bake",
                           FB_MAX_SIZES);
    }
    if (params->atlas.layout == FB_LAYOUT_GRID && params->resolved.sizes_px.count > 1)
        return fb_fail(err, FB_INVALID, "/layout", "a grid has one cell size; bake each size alone, or choose packed");
    return FB_OK;
}

fb_code fb_add_implied_formats(fb_params *params, fb_error *err) {
    if (params->style.strings.count > 0)
        params->atlas.formats |= 1 << FB_FORMAT_JSON; /* It holds their glyphs' quads. */
    if (fb_params_has_format(params, FB_FORMAT_N64))
        params->atlas.formats |= 1 << FB_FORMAT_C; /* It holds the line metrics. */
    if (params->atlas.texture != FB_TEXTURE_PLAIN) params->atlas.formats |= 1 << FB_FORMAT_KTX2;
    return FB_OK;
}

/* `lock` implies `stable`, so that the bake writes an updated lock. */
fb_code fb_imply_stable(fb_params *params, fb_error *err) {
    params->atlas.stable |= params->atlas.lock[0] != 0;
    return FB_OK;
}

fb_code fb_check_range_middle(fb_params *params, fb_error *err) {
    if (fabs(params->atlas.range_middle) < params->atlas.range / 2) return FB_OK;
    return fb_fail(err, FB_INVALID, "/range_middle",
                   "range and range_middle give distances from %g to %g pixels, which must include 0, the glyph's edge",
                   params->atlas.range_middle - params->atlas.range / 2,
                   params->atlas.range_middle + params->atlas.range / 2);
}

fb_code fb_check_offsets_with_auto_size(fb_params *params, fb_error *err) {
    if (!params->style.size_choice.is_auto || !fb_has_glyph_offsets(params)) return FB_OK;
    return fb_fail(err, FB_INVALID, "/fallback",
                   "a fallback's offset is in pixels, and size \"auto\" has no fixed pixels per em; bake once without "
                   "offset, then set size to the result");
}
