/* The slow PNG writer, for the smallest file: libdeflate on the entire image, with the best filter and colour type. */
#include "base/array.h"
#include "base/error.h"
#include "png/chunks.h"
#include "png/filter.h"
#include "png/palette.h"
#include "png/writer.h"

#include <libdeflate.h>
#include <stdlib.h>

/* libdeflate's levels. The thorough one saves another 5% or so, in ten times the time. */
enum { PROBE_LEVEL = 2, DEFAULT_LEVEL = 7, THOROUGH_LEVEL = 10 };

/* The most filtered bytes that get THOROUGH_LEVEL: about a second's work if `thorough` is set, otherwise 50 ms. */
enum { MAX_THOROUGH_BYTES = 4 << 20, ALWAYS_THOROUGH_BYTES = 256 << 10 };

/* Filters are tried on a band across the middle: an eighth of the image, but no less than this. */
enum { PROBE_DIVISOR = 8, MIN_PROBE_BYTES = 32 << 10 };

/* Above this many texels, a palette always saves more than its own kilobyte. */
enum { MAX_TEXELS_TRIED_BOTH_WAYS = 256 * 256 };

/* Replaces the contents of `compressed`. */
static void compress_rows(const fb_image *image, fb_filter filter, size_t first, size_t end, int level,
                          fb_buffer *compressed) {
    size_t size = (end - first) * fb_get_filtered_row_size(image),
           capacity = libdeflate_zlib_compress_bound(NULL, size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    uint8_t *filtered = malloc(size);
    compressed->size = 0;
    compressed->failed |= !compressor || !filtered;
    if (!compressed->failed && fb_buffer_extend(compressed, capacity)) {
        fb_filter_rows(image, filter, first, end, filtered);
        compressed->size = libdeflate_zlib_compress(compressor, filtered, size, compressed->data, capacity);
    }
    free(filtered);
    libdeflate_free_compressor(compressor);
}

/* One filter serves all rows, since a glyph's bytes repeat only where they are filtered alike. */
static fb_filter choose_filter(const fb_image *image, fb_buffer *scratch) {
    static const fb_filter filters[] = {FB_FILTER_NONE, FB_FILTER_UP, FB_FILTER_PAETH};
    size_t height = (size_t)image->height;
    size_t rows = FB_MIN(FB_MAX(height / PROBE_DIVISOR, MIN_PROBE_BYTES / fb_get_filtered_row_size(image) + 1), height);
    size_t first = (height - rows) / 2, best_size = SIZE_MAX;
    fb_filter best = FB_FILTER_NONE;
    for (size_t i = 0; i < FB_COUNT_OF(filters); i++) {
        compress_rows(image, filters[i], first, first + rows, PROBE_LEVEL, scratch);
        if (scratch->size < best_size) best_size = scratch->size, best = filters[i];
    }
    return best;
}

static void write_texels(const fb_image *image, bool thorough, fb_buffer *out) {
    size_t height = (size_t)image->height;
    size_t max_bytes = thorough ? MAX_THOROUGH_BYTES : ALWAYS_THOROUGH_BYTES;
    int level = height * fb_get_filtered_row_size(image) <= max_bytes ? THOROUGH_LEVEL : DEFAULT_LEVEL;
    fb_buffer compressed = {0};
    compress_rows(image, choose_filter(image, &compressed), 0, height, level, &compressed);
    out->failed |= compressed.failed;
    if (!compressed.failed) fb_png_write_chunk("IDAT", compressed.data, compressed.size, out);
    fb_png_write_chunk("IEND", "", 0, out);
    free(compressed.data);
}

static void write_indexed(const fb_image *image, const fb_palette *palette, bool thorough, fb_buffer *out) {
    fb_image indices;
    out->failed |= !fb_palette_apply(palette, image, &indices);
    if (out->failed) return;
    fb_png_write_header(image, palette->index_bits, out);
    fb_palette_write(palette, out);
    write_texels(&indices, thorough, out);
    free(indices.texels);
}

fb_code fb_write_smallest_png(const fb_image *image, bool thorough, fb_buffer *out, fb_error *err) {
    fb_buffer direct = {0}, indexed = {0};
    fb_palette palette;
    if (fb_palette_find(image, &palette)) write_indexed(image, &palette, thorough, &indexed);
    if (indexed.size == 0 || (int64_t)image->width * image->height <= MAX_TEXELS_TRIED_BOTH_WAYS) {
        fb_png_write_header(image, 0, &direct);
        write_texels(image, thorough, &direct);
    }
    const fb_buffer *best = direct.size == 0 || (indexed.size > 0 && indexed.size < direct.size) ? &indexed : &direct;
    out->failed |= direct.failed || indexed.failed;
    if (!out->failed) fb_buffer_append(out, best->data, best->size);
    free(direct.data);
    free(indexed.data);
    return out->failed ? fb_fail_memory(err) : FB_OK;
}

const char *fb_png_get_compressor_version(void) { return LIBDEFLATE_VERSION_STRING; }
