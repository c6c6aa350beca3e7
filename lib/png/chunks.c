#include "png/chunks.h"

#include <libdeflate.h>
#include <png.h>

static void append_number(size_t number, fb_buffer *out) {
    uint8_t bytes[4];
    png_save_uint_32(bytes, (png_uint_32)number);
    fb_buffer_append(out, bytes, sizeof bytes);
}

/* libpng could do this, but its checksum is several times as slow. */
void fb_png_write_chunk(const char type[4], const void *data, size_t size, fb_buffer *out) {
    append_number(size, out);
    fb_buffer_append(out, type, 4);
    fb_buffer_append(out, data, size);
    append_number(libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size), out);
}

void fb_png_write_header(const fb_image *image, int index_bits, fb_buffer *out) {
    static const uint8_t types[] = {[1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
    uint8_t header[13] = {0};
    png_save_uint_32(header, (png_uint_32)image->width);
    png_save_uint_32(header + 4, (png_uint_32)image->height);
    header[8] = index_bits ? (uint8_t)index_bits : 8;
    header[9] = index_bits ? PNG_COLOR_TYPE_PALETTE : types[image->channels];
    fb_buffer_append(out, "\x89PNG\r\n\x1a\n", 8);
    fb_png_write_chunk("IHDR", header, sizeof header, out);
}
