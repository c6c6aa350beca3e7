#include "png/reader.h"

#include "base/array.h"
#include "base/error.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_SIZE = 8, FIRST_CHUNK_TYPE_AT = 12, WIDTH_AT = 16, HEIGHT_AT = 20, HEADER_SIZE = 24 };

typedef struct reader {
    const uint8_t *next, *end;
    fb_image image;
    char error_message[96];
} reader;

static bool has_signature(const uint8_t *data, size_t size, size_t offset, const char *signature) {
    return size >= offset + strlen(signature) && memcmp(data + offset, signature, strlen(signature)) == 0;
}

/* What people give in place of a PNG. */
static const char *identify_other_format(const uint8_t *data, size_t size) {
    static const struct {
        size_t offset;
        const char *signature, *name;
    } formats[] = {
        {0, "\xff\xd8\xff", "a JPEG file"},
        {0, "GIF8", "a GIF file"},
        {8, "WEBP", "a WebP file"},
        {0, "BM", "a BMP file"},
        {0, "II*", "a TIFF file"},
        {0, "8BPS", "a Photoshop file"},
        {0, "<", "SVG or other markup"},
        {0, "version https://git-lfs", "a Git LFS pointer"},
        {0, "\x89PNG", "a PNG file that was cut short, or copied as text"},
    };
    for (size_t i = 0; i < FB_COUNT_OF(formats); i++)
        if (has_signature(data, size, formats[i].offset, formats[i].signature)) return formats[i].name;
    return size == 0 ? "empty" : "of an unknown format";
}

fb_code fb_measure_png(const void *data, size_t size, const char *at, int32_t *width, int32_t *height, fb_error *err) {
    const uint8_t *bytes = data;
    if (size < HEADER_SIZE || png_sig_cmp(bytes, 0, SIGNATURE_SIZE) != 0)
        return fb_fail(err, FB_INVALID, at, "the image is %s; give a PNG file", identify_other_format(bytes, size));
    if (has_signature(bytes, size, FIRST_CHUNK_TYPE_AT, "CgBI"))
        return fb_fail(err, FB_INVALID, at, "the image is a PNG that Xcode has rewritten (CgBI); give the original");
    uint32_t header_width = png_get_uint_32(bytes + WIDTH_AT), header_height = png_get_uint_32(bytes + HEIGHT_AT);
    if (!has_signature(bytes, size, FIRST_CHUNK_TYPE_AT, "IHDR") || header_width == 0 || header_height == 0)
        return fb_fail(err, FB_INVALID, at, "the PNG file is damaged: its header gives no size");
    if (header_width > FB_MAX_IMAGE_SIDE || header_height > FB_MAX_IMAGE_SIDE)
        return fb_fail(err, FB_LIMIT, at, "the image is %ux%u, and the limit is %d a side; save it smaller",
                       header_width, header_height, FB_MAX_IMAGE_SIDE);
    *width = (int32_t)header_width;
    *height = (int32_t)header_height;
    return FB_OK;
}

static void handle_png_error(png_structp png, png_const_charp message) {
    reader *self = png_get_error_ptr(png);
    snprintf(self->error_message, sizeof self->error_message, "%s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {}

static void read_bytes(png_structp png, png_bytep bytes, size_t count) {
    reader *self = png_get_io_ptr(png);
    if (count > (size_t)(self->end - self->next)) png_error(png, "it is cut short");
    memcpy(bytes, self->next, count);
    self->next += count;
}

static void read_rows(png_structp png, png_infop info, const fb_image *image) {
    /* Skips all chunks but those of the texels. Text and profiles are compressed too, and could be of any size. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    /* libpng would drop a damaged tRNS chunk, and the image would come out opaque. */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (png_get_rowbytes(png, info) != image->stride) png_error(png, "its rows are not of the stated width");
    for (int pass = 0; pass < passes; pass++)
        for (int32_t y = 0; y < image->height; y++) png_read_row(png, fb_image_get_texel(image, 0, y), NULL);
}

static bool decode_image(png_structp png, png_infop info, reader *self) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_set_read_fn(png, self, read_bytes);
    read_rows(png, info, &self->image);
    return true;
}

fb_code fb_read_png(const void *data, size_t size, const char *at, fb_image *image, fb_error *err) {
    int32_t width = 0, height = 0;
    fb_code code = fb_measure_png(data, size, at, &width, &height, err);
    if (code != FB_OK) return code;
    reader self = {.next = data, .end = (const uint8_t *)data + size};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &self, handle_png_error, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (!info || !fb_image_create(&self.image, width, height, 4))
        code = fb_fail_memory(err);
    else if (!decode_image(png, info, &self))
        code = fb_fail(err, FB_INVALID, at, "the PNG file is damaged: %s", self.error_message);
    png_destroy_read_struct(&png, &info, NULL);
    if (code == FB_OK)
        *image = self.image;
    else
        free(self.image.texels);
    return code;
}
