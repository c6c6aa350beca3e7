/* The pages' GPU memory, and its limit. */
#include "checks/checks.h"
#include "diagnostics/diagnostic.h"

#include <math.h>

enum { MAX_PAGE_SIDE = 16384 };

/* BC4 and EAC both take 4 bits for each texel. */
static int64_t get_page_bytes(const fb_params *params, int32_t width, int32_t height) {
    if (fb_params_has_format(params, FB_FORMAT_N64))
        return (int64_t)fb_get_n64_row_bytes(params->resolved.pixels, width) * height;
    int64_t texel_count = 0;
    for (int32_t level = 0; level <= params->atlas.mipmaps; level++)
        texel_count += (int64_t)(width >> level) * (height >> level);
    return params->atlas.texture == FB_TEXTURE_PLAIN ? texel_count * params->resolved.channels : texel_count / 2;
}

int64_t fb_get_texture_bytes(const fb_atlas_data *atlas) {
    return get_page_bytes(atlas->fonts->params, atlas->page_width, atlas->page_height) * atlas->page_count;
}

/* The side of the largest square page within the limit that the page options allow, or 0. */
static int32_t find_largest_side(const fb_params *params) {
    const fb_page_params *page = &params->atlas.page;
    bool is_power_of_two = page->shape == FB_SHAPE_POT || page->shape == FB_SHAPE_POT_SQUARE;
    int32_t side = MAX_PAGE_SIDE;
    while (side > 0 && (side % fb_get_block_size(params) != 0 || side % FB_MAX(page->multiple_of, 1) != 0 ||
                        (is_power_of_two && (side & (side - 1)) != 0) ||
                        get_page_bytes(params, side, side) > params->atlas.max_texture_bytes))
        side--;
    return side;
}

fb_code fb_check_texture_bytes(const fb_atlas_data *atlas, fb_error *err) {
    const fb_params *params = atlas->fonts->params;
    int64_t bytes = fb_get_texture_bytes(atlas), limit = params->atlas.max_texture_bytes;
    if (limit == 0 || bytes <= limit) return FB_OK;
    double size = floor(atlas->fonts->strikes[0].nominal_px * sqrt((double)limit / (double)bytes));
    int32_t side = find_largest_side(params);
    bool can_shrink = size >= FB_MIN_SIZE_PX && side > 0;
#define SUMMARY                                                                                                        \
    "{page_count} page{page_count?|s} of {width}x{height} need{page_count?s|} {texture_bytes} bytes of texture "       \
    "memory, and max_texture_bytes is {limit}; "
    return fb_report_error(
        err, FB_LIMIT,
        (fb_diagnostic){
            .code = "texture_too_large",
            .field = "/max_texture_bytes",
            .message = can_shrink ? SUMMARY
                           "one page of {side}x{side} would fit, which holds these glyphs at a size of about {size}. "
                           "Set size to \"fit\" and page.size to [{side}, {side}], or bake fewer characters"
                                  : SUMMARY "no size would fit, so bake fewer characters or raise the limit",
            .values = FB_JSON("{si si si sI sI si sI}", "page_count", atlas->page_count, "width", atlas->page_width,
                              "height", atlas->page_height, "texture_bytes", (json_int_t)bytes, "limit",
                              (json_int_t)limit, "side", side, "size", (json_int_t)size)});
}
