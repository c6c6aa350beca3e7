/* png_page FILE CHANNELS METHOD: encodes the texels of a PNG again, and prints the CPU time and the size. METHOD is
 * "fast", "best", "thorough", or a level of libdeflate, which gets the same filtered rows and framing as "fast". */
#include "png/chunks.h"
#include "png/filter.h"
#include "png/writer.h"

#include <libdeflate.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool read_page(const char *path, int32_t channels, fb_image *image) {
    png_image file = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&file, path)) return false;
    file.format = channels == 1 ? PNG_FORMAT_GRAY : channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA;
    return fb_image_create(image, (int32_t)file.width, (int32_t)file.height, channels) &&
           png_image_finish_read(&file, NULL, image->texels, 0, NULL);
}

static bool write_with_libdeflate(const fb_image *image, int level, fb_buffer *out) {
    size_t size = (size_t)image->height * fb_get_filtered_row_size(image),
           capacity = libdeflate_zlib_compress_bound(NULL, size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    uint8_t *filtered = malloc(size + capacity);
    bool ready = compressor && filtered;
    if (ready) {
        uint8_t *packed = filtered + size;
        fb_filter_rows(image, FB_FILTER_PAETH, 0, (size_t)image->height, filtered);
        fb_png_write_header(image, 0, out);
        fb_png_write_chunk("IDAT", packed, libdeflate_zlib_compress(compressor, filtered, size, packed, capacity), out);
        fb_png_write_chunk("IEND", "", 0, out);
    }
    free(filtered);
    libdeflate_free_compressor(compressor);
    return ready && !out->failed;
}

static bool encode(const fb_image *image, const char *method, fb_buffer *out) {
    bool thorough = strcmp(method, "thorough") == 0;
    if (strcmp(method, "fast") == 0) return fb_write_png(image, 1, out, NULL) == FB_OK;
    if (strcmp(method, "best") == 0 || thorough) return fb_write_smallest_png(image, thorough, out, NULL) == FB_OK;
    return write_with_libdeflate(image, (int)strtol(method, NULL, 10), out);
}

int main(int argc, char **argv) {
    fb_image image;
    fb_buffer file = {0};
    if (argc != 4 || !read_page(argv[1], (int32_t)strtol(argv[2], NULL, 10), &image)) return 2;
    double start = cpu_seconds();
    bool ok = encode(&image, argv[3], &file);
    printf("{\"cpu_seconds\": %f, \"bytes\": %zu}\n", cpu_seconds() - start, file.size);
    free(file.data);
    free(image.texels);
    return !ok;
}
