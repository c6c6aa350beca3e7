#include "png/writer.h"

#include <png.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static uint32_t next_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33);
}

/* Flat stretches of every length, between noise whose values are ever rarer, which makes for long codes. */
static void paint_image(const fb_image *image, uint32_t longest_flat, uint64_t *seed) {
    size_t size = image->stride * (size_t)image->height;
    for (size_t at = 0; at < size; at += next_random(seed) % longest_flat) {
        bool white_noise = next_random(seed) % 64 == 0;
        for (size_t end = at + next_random(seed) % 40; at <= end && at < size; at++)
            image->texels[at] =
                (uint8_t)(white_noise ? (int)next_random(seed) : __builtin_ctz(next_random(seed) | 1U << 30));
    }
}

/* Frees the file. Returns whether it had a palette. */
static bool assert_libpng_reads_back(const fb_image *image, fb_buffer file) {
    png_image read = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&read, file.data, file.size));
    bool indexed = read.format & PNG_FORMAT_FLAG_COLORMAP;
    read.format &= ~PNG_FORMAT_FLAG_COLORMAP;
    assert_int_equal(PNG_IMAGE_SIZE(read), image->stride * (size_t)image->height);
    uint8_t *texels = test_malloc(PNG_IMAGE_SIZE(read));
    assert_true(png_image_finish_read(&read, NULL, texels, 0, NULL));
    assert_int_equal(read.warning_or_error, 0);
    assert_true(memcmp(texels, image->texels, PNG_IMAGE_SIZE(read)) == 0);
    test_free(texels);
    free(file.data);
    return indexed;
}

static fb_buffer write_fast(const fb_image *image, unsigned threads) {
    fb_buffer file = {0};
    assert_int_equal(fb_write_png(image, threads, &file, NULL), FB_OK);
    return file;
}

static fb_buffer write_smallest(const fb_image *image) {
    fb_buffer file = {0};
    assert_int_equal(fb_write_smallest_png(image, false, &file, NULL), FB_OK);
    return file;
}

static void any_image_survives_compression(void **state) {
    static const int32_t channels[] = {1, 3, 4}, sides[] = {2, 9, 70, 900};
    static const uint32_t flats[] = {1, 20, 700, 5000000};
    uint64_t seed = 1;
    for (unsigned turn = 0; turn < 192; turn++) {
        fb_image image;
        int32_t width = 1 + (int32_t)next_random(&seed) % sides[turn / 3 % 4];
        int32_t height = 1 + (int32_t)next_random(&seed) % sides[turn / 12 % 4];
        assert_true(fb_image_create(&image, width, height, channels[turn % 3]));
        paint_image(&image, flats[turn / 48], &seed);
        assert_libpng_reads_back(&image, write_fast(&image, 1 + turn % 4));
        if (width * height < 10000) assert_libpng_reads_back(&image, write_smallest(&image));
        free(image.texels);
    }
}

static void an_alpha_is_read_back_as_white_rgba(void **state) {
    static const int32_t sides[] = {2, 9, 70, 900};
    static const uint32_t flats[] = {1, 20, 150, 5000000};
    uint64_t seed = 1;
    for (unsigned turn = 0; turn < 128; turn++) {
        fb_image alpha, white;
        int32_t width = 1 + (int32_t)next_random(&seed) % sides[turn % 4];
        int32_t height = 1 + (int32_t)next_random(&seed) % sides[turn / 4 % 4];
        assert_true(fb_image_create(&alpha, width, height, 1));
        assert_true(fb_image_create(&white, width, height, 4));
        paint_image(&alpha, flats[turn / 16 % 4], &seed);
        for (int32_t i = 0; i < 4 * width * height; i++) white.texels[i] = i % 4 < 3 ? UINT8_MAX : alpha.texels[i / 4];
        fb_buffer file = {0};
        fb_png_options options = {1 + turn % 3, .patchable = turn >= 64, .as_alpha = true};
        assert_int_equal(fb_write_png_with_options(&alpha, options, &file, NULL), FB_OK);
        assert_libpng_reads_back(&white, file);
        free(alpha.texels);
        free(white.texels);
    }
}

/* Each texel is one of so many colours: grey if there are three channels, and of any hue and alpha if four. */
static fb_image make_speckled_image(int32_t width, int32_t height, int32_t channels, uint32_t colors, uint64_t *seed) {
    fb_image image;
    assert_true(fb_image_create(&image, width, height, channels));
    for (int32_t i = 0; i < width * height; i++) {
        uint32_t color = next_random(seed) % colors * (channels == 3 ? 0x010101 : 2654435761U);
        for (int32_t channel = 0; channel < channels; channel++)
            image.texels[i * channels + channel] = (uint8_t)(color >> 8 * channel);
    }
    return image;
}

static void repeated_grey_texels_are_matched(void **state) {
    uint64_t seed = 1;
    for (int32_t width = 40; width < 4000; width = 3 * width + 1) {
        fb_image image = make_speckled_image(width, 60000 / width, 3, 256, &seed);
        for (int32_t y = 0; y < image.height; y++)
            memset(fb_image_get_texel(&image, 0, y), 0, 12); /* A clear margin. */
        fb_buffer file = write_fast(&image, 2);
        /* Byte by byte, noise would shrink only by its margin. */
        assert_true(file.size < image.stride * (size_t)image.height * 7 / 10);
        assert_libpng_reads_back(&image, file);
        free(image.texels);
    }
}

static void up_to_256_colors_get_a_palette(void **state) {
    static const uint32_t colors[] = {2, 3, 4, 5, 16, 17, 256, 257};
    uint64_t seed = 1;
    for (int32_t i = 0; i < 8; i++) {
        fb_image image = make_speckled_image(121 + i, 100, 4, colors[i], &seed);
        assert_int_equal(assert_libpng_reads_back(&image, write_smallest(&image)), colors[i] <= 256);
        free(image.texels);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_image_survives_compression), cmocka_unit_test(an_alpha_is_read_back_as_white_rgba),
        cmocka_unit_test(repeated_grey_texels_are_matched), cmocka_unit_test(up_to_256_colors_get_a_palette)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
