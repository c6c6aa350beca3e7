/* The PNG pages. A PNG has no mip levels, so each level is a file. */
#include "export/export.h"
#include "png/writer.h"

fb_code fb_encode_png(const fb_page_part *part, fb_buffer *out, fb_error *err) {
    const fb_image *image = fb_page_level(part->page, part->level);
    const fb_params *params = part->params;
    /* The smallest PNG is a single stream, where one changed glyph changes all later bytes, so `stable` excludes it. A
     * distance field skips the exhaustive search, because optimising its texels already takes long. */
    if (params->atlas.effort == FB_EFFORT_BEST && !params->atlas.stable)
        return fb_write_smallest_png(image, !fb_type_is_field(params->atlas.type), out, err);
    fb_png_options options = {part->threads, .patchable = params->atlas.stable, .as_alpha = part->page->is_alpha_only};
    return fb_write_png_with_options(image, options, out, err);
}
