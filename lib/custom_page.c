/* The packer and two writers, for a program that puts the glyphs of several bakes on a page of its own. */
#include "base/array.h"
#include "base/error.h"
#include "export/arfont.h"
#include "pack/pack.h"
#include "params/params.h"
#include "png/writer.h"

#include <stdlib.h>

static bool is_valid_side(int32_t texels) { return texels >= 1 && texels <= FB_MAX_PAGE_SIDE; }

static fb_code detach_buffer(fb_code code, fb_buffer *buffer, uint8_t **data, size_t *size, fb_error *err) {
    if (code == FB_OK && buffer->failed) code = fb_fail_memory(err);
    if (code != FB_OK) {
        free(buffer->data);
        return code;
    }
    *data = buffer->data;
    *size = buffer->size;
    return FB_OK;
}

fb_code fb_pack_page(const fb_params *params, fb_rectangle *rectangles, size_t count, fb_rectangle *page,
                     fb_error *err) {
    for (size_t i = 0; i < count; i++)
        if (!is_valid_side(rectangles[i].width) || !is_valid_side(rectangles[i].height))
            return fb_fail(err, FB_INVALID, "", "a rectangle's sides must be 1 to %d", FB_MAX_PAGE_SIDE);
    fb_rect *rects = fb_allocate(count, sizeof *rects);
    if (!rects) return fb_fail_memory(err);
    const int32_t *gutter = params->atlas.gutter;
    for (size_t i = 0; i < count; i++)
        rects[i] = (fb_rect){.width = gutter[FB_LEFT] + rectangles[i].width + gutter[FB_RIGHT],
                             .height = gutter[FB_UP] + rectangles[i].height + gutter[FB_DOWN]};
    fb_pack_options options = {.width = params->resolved.page.size[0],
                               .height = params->resolved.page.size[1],
                               .max_side = params->resolved.page.max_size,
                               .shape = (fb_page_shape)params->resolved.page.shape,
                               .multiple_of = params->resolved.page.multiple_of,
                               .max_count = 1,
                               .spacing = params->atlas.spacing};
    fb_pages pages = {0};
    fb_code code = fb_pack(rects, count, &options, &pages, err);
    for (size_t i = 0; code == FB_OK && i < count; i++) {
        rectangles[i].x = rects[i].x + gutter[FB_LEFT];
        rectangles[i].y = rects[i].y + gutter[FB_UP];
    }
    if (code == FB_OK) *page = (fb_rectangle){.width = pages.width, .height = pages.height};
    free(rects);
    return code;
}

fb_code fb_png_create(const fb_texels *texels, uint8_t **png, size_t *size, fb_error *err) {
    int32_t channels = texels->channels;
    if (!is_valid_side(texels->width) || !is_valid_side(texels->height) ||
        (channels != 1 && channels != 3 && channels != 4))
        return fb_fail(err, FB_INVALID, "", "an image needs sides of 1 to %d, and 1, 3 or 4 channels",
                       FB_MAX_PAGE_SIDE);
    fb_image image = {(uint8_t *)texels->data, texels->width, texels->height, channels,
                      (size_t)texels->width * (size_t)channels};
    fb_buffer out = {0};
    return detach_buffer(fb_write_png(&image, 1, &out, err), &out, png, size, err);
}

fb_code fb_arfont_create(const char *json, size_t json_size, const fb_arfont_image *images, size_t image_count,
                         uint8_t **arfont, size_t *size, fb_error *err) {
    fb_buffer out = {0};
    return detach_buffer(fb_convert_layout_to_arfont(json, json_size, images, image_count, &out, err), &out, arfont,
                         size, err);
}
