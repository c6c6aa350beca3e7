/* A laid-out text as a PNG, from the atlas's PNG pages. */
#include "base/error.h"
#include "png/writer.h"
#include "text/rasterize.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

/* Glyphs may overlap, so the image size alone does not bound the work. */
enum { MAX_SIDE = 16384, MAX_PIXELS = 4 << 20, MAX_SAMPLES = 64 << 20 };

fb_code fb_text_frame(const fb_text *text, fb_frame *frame, fb_error *err) {
    fb_extent bounds = {0, 0, fmax(1, ceil(text->metrics.width)), fmax(1, ceil(text->metrics.height))};
    double samples = 0, samples_per_pixel = fb_text_quad_count(text) ? pow(ceil(1 / text->metrics.scale), 2) : 0;
    for (size_t i = 0; i < fb_text_quad_count(text); i++) {
        fb_extent extent = fb_get_quad_extent(text, fb_text_quad(text, i));
        bounds = (fb_extent){fmin(bounds.left, extent.left), fmin(bounds.top, extent.top),
                             fmax(bounds.right, extent.right), fmax(bounds.bottom, extent.bottom)};
        samples += (extent.right - extent.left) * (extent.bottom - extent.top) * samples_per_pixel;
    }
    double width = bounds.right - bounds.left, height = bounds.bottom - bounds.top;
    if (width > MAX_SIDE || height > MAX_SIDE || width * height > MAX_PIXELS)
        return fb_fail(err, FB_LIMIT, "",
                       "the image would be %.0fx%.0f, past the limit of %d a side and %d pixels; use less text, a "
                       "smaller size or another width",
                       width, height, MAX_SIDE, MAX_PIXELS);
    if (samples > MAX_SAMPLES)
        return fb_fail(err, FB_LIMIT, "", "the glyphs cover %.0f texels in all, past the limit of %d; use less text",
                       samples, MAX_SAMPLES);
    *frame = (fb_frame){(int32_t)bounds.left, (int32_t)bounds.top, (int32_t)width, (int32_t)height};
    return FB_OK;
}

typedef struct page_set {
    const fb_layout_face *face;
    fb_page_fn *fetch;
    void *user;
    fb_image *images; /* Each has no texels until its page is first needed. */
} page_set;

static fb_code decode_page(const page_set *pages, uint32_t page, fb_error *err) {
    static const png_uint_32 formats[] = {[1] = PNG_FORMAT_GRAY, [3] = PNG_FORMAT_RGB, [4] = PNG_FORMAT_RGBA};
    const fb_layout_face *face = pages->face;
    fb_image *image = &pages->images[page];
    png_image png = {.version = PNG_IMAGE_VERSION};
    size_t size = 0;
    const void *data = pages->fetch(pages->user, page, &size);
    bool matches = data && png_image_begin_read_from_memory(&png, data, size);
    png.format &= ~PNG_FORMAT_FLAG_COLORMAP; /* Decode a palette to colours. */
    matches = matches && png.width == face->page_width && png.height == face->page_height &&
              png.format == formats[face->channels];
    fb_code code = FB_OK;
    if (matches && !fb_image_create(image, (int32_t)png.width, (int32_t)png.height, (int32_t)face->channels))
        code = fb_fail_memory(err);
    else if (!matches || !png_image_finish_read(&png, NULL, image->texels, (png_int_32)image->stride, NULL))
        code = fb_fail(err, FB_UNREADABLE, "", "page %u is missing, corrupt or from another atlas", page);
    png_image_free(&png);
    return code;
}

static fb_code draw_pass(const fb_canvas *canvas, const fb_text *text, const page_set *pages, fb_pass pass,
                         fb_error *err) {
    for (size_t i = 0; i < fb_text_quad_count(text); i++) {
        const fb_quad *quad = fb_text_quad(text, i);
        fb_code code = pages->images[quad->page].texels ? FB_OK : decode_page(pages, quad->page, err);
        if (code != FB_OK) return code;
        fb_rasterize_quad(canvas, text, quad, &pages->images[quad->page], pass);
    }
    return FB_OK;
}

static uint8_t to_byte(float value) { return (uint8_t)(FB_MIN(value, 1) * 255 + 0.5F); }

static fb_code encode_canvas(const fb_canvas *canvas, fb_buffer *png, fb_error *err) {
    fb_image image;
    if (!fb_image_create(&image, canvas->frame.width, canvas->frame.height, 4)) return fb_fail_memory(err);
    for (size_t i = 0; i < (size_t)image.width * (size_t)image.height; i++) {
        fb_rgba pixel = canvas->pixels[i];
        uint8_t *out = image.texels + 4 * i;
        out[3] = to_byte(pixel[3]);
        for (int channel = 0; out[3] && channel < 3; channel++) out[channel] = to_byte(pixel[channel] / pixel[3]);
    }
    fb_code code = fb_write_png(&image, 1, png, err);
    free(image.texels);
    return code;
}

fb_code fb_text_draw(const fb_text *text, fb_page_fn *fetch, void *user, uint8_t **png, size_t *size, fb_error *err) {
    const fb_layout_face *face = text->typeface->face;
    fb_canvas canvas = {0};
    fb_code code = fb_text_frame(text, &canvas.frame, err);
    if (code != FB_OK) return code;
    size_t page_count = 0;
    for (size_t i = 0; i < fb_text_quad_count(text); i++)
        page_count = FB_MAX(page_count, fb_text_quad(text, i)->page + 1);
    page_set pages = {face, fetch, user, fb_allocate(page_count, sizeof *pages.images)};
    canvas.pixels = fb_allocate((size_t)canvas.frame.width * (size_t)canvas.frame.height, sizeof *canvas.pixels);
    fb_buffer encoded = {0};
    if (!pages.images || !canvas.pixels) code = fb_fail_memory(err);
    if (code == FB_OK && face->texel_format == FB_TEXELS_TWO_MASKS)
        code = draw_pass(&canvas, text, &pages, FB_PASS_OUTLINE, err);
    if (code == FB_OK) code = draw_pass(&canvas, text, &pages, FB_PASS_FILL, err);
    if (code == FB_OK) code = encode_canvas(&canvas, &encoded, err);
    for (size_t i = 0; pages.images && i < page_count; i++) free(pages.images[i].texels);
    free(pages.images);
    free(canvas.pixels);
    if (code != FB_OK) {
        free(encoded.data);
        return code;
    }
    *png = encoded.data;
    *size = encoded.size;
    return FB_OK;
}
