#include "base/array.h"
#include "pack/pack.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const fb_pack_options free_pages = {.max_side = 4096, .shape = FB_SHAPE_FREE, .multiple_of = 1};

static int32_t random_between(uint64_t *seed, int32_t low, int32_t high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (int32_t)((*seed >> 33) % (uint64_t)(high - low + 1));
}

static fb_rect *make_random_rects(uint64_t *seed, size_t count, int32_t min_side, int32_t max_side) {
    fb_rect *rects = fb_allocate(count, sizeof *rects);
    for (size_t i = 0; i < count; i++) {
        rects[i].width = random_between(seed, min_side, max_side);
        rects[i].height = random_between(seed, min_side, max_side);
    }
    return rects;
}

static fb_pack_options make_random_options(uint64_t *seed) {
    fb_pack_options options = {0};
    options.max_side = random_between(seed, 16, 400);
    options.shape = (fb_page_shape)random_between(seed, FB_SHAPE_FREE, FB_SHAPE_POT_SQUARE);
    options.multiple_of = 1 << random_between(seed, 0, 4);
    if (options.shape < FB_SHAPE_POT)
        options.multiple_of = random_between(seed, 0, 1) ? 1 : random_between(seed, 2, 12);
    options.max_count = random_between(seed, 0, 3);
    options.spacing = random_between(seed, 0, 3);
    if (random_between(seed, 0, 3) == 0) {
        options.width = random_between(seed, 16, 300);
        options.height = random_between(seed, 16, 300);
    }
    return options;
}

static void assert_pages_allowed(fb_pages pages, const fb_pack_options *options) {
    if (options->width > 0) {
        assert_int_equal(pages.width, options->width);
        assert_int_equal(pages.height, options->height);
        return;
    }
    int32_t longer = FB_MAX(pages.width, pages.height), shorter = FB_MIN(pages.width, pages.height);
    bool square = options->shape == FB_SHAPE_SQUARE || options->shape == FB_SHAPE_POT_SQUARE;
    assert_in_range(longer, 1, options->max_side);
    assert_true(longer <= (square ? 1 : 2) * shorter);
    assert_true(longer % options->multiple_of == 0 && shorter % options->multiple_of == 0);
    if (options->shape >= FB_SHAPE_POT) assert_true((longer & (longer - 1)) == 0 && (shorter & (shorter - 1)) == 0);
}

/* Paints each rectangle and the spacing to its right and below it: no texel may be painted twice. */
static void assert_placed_apart(const fb_rect *rects, size_t count, int32_t spacing, fb_pages pages) {
    size_t width = (size_t)pages.width + spacing, height = (size_t)pages.height + spacing;
    uint8_t *painted = fb_allocate(width * height, (size_t)pages.count);
    for (size_t i = 0; i < count; i++) {
        fb_rect rect = rects[i];
        assert_in_range(rect.page, 0, pages.count - 1);
        assert_true(rect.x >= 0 && rect.x + rect.width <= pages.width);
        assert_true(rect.y >= 0 && rect.y + rect.height <= pages.height);
        for (int32_t y = rect.y; y < rect.y + rect.height + spacing; y++) {
            uint8_t *row = painted + (rect.page * height + y) * width + rect.x;
            assert_null(memchr(row, 1, (size_t)rect.width + spacing));
            memset(row, 1, (size_t)rect.width + spacing);
        }
    }
    free(painted);
}

static fb_pages pack_and_check(fb_rect *rects, size_t count, fb_pack_options options) {
    fb_pages pages;
    assert_int_equal(fb_pack(rects, count, &options, &pages, NULL), FB_OK);
    assert_pages_allowed(pages, &options);
    assert_in_range(pages.count, 1, options.max_count > 0 ? options.max_count : INT32_MAX);
    assert_placed_apart(rects, count, options.spacing, pages);
    return pages;
}

static double get_occupancy(const fb_rect *rects, size_t count, fb_pages pages) {
    double area = 0;
    for (size_t i = 0; i < count; i++) area += rects[i].width * rects[i].height;
    return area / pages.width / pages.height / pages.count;
}

static void assert_suggestion_is_correct(fb_rect *rects, size_t count, fb_pack_options options, fb_pages advice) {
    assert_pages_allowed(advice, &options);
    bool oversized = false;
    for (size_t i = 0; i < count; i++) oversized |= rects[i].width > advice.width || rects[i].height > advice.height;
    assert_int_equal(advice.count == 0, oversized);
    if (oversized) return;
    assert_true(options.max_count > 0 && advice.count > options.max_count);
    options.max_count = advice.count;
    assert_int_equal(pack_and_check(rects, count, options).count, advice.count);
}

static void any_input_is_packed_validly_or_rejected_with_a_correct_suggestion(void **state) {
    (void)state;
    uint64_t seed = 1;
    int packed = 0, rejected = 0;
    for (int round = 0; round < 300; round++) {
        fb_pack_options options = make_random_options(&seed);
        options.thorough = round % 15 == 1;
        size_t count = (size_t)random_between(&seed, 0, round % 20 == 0 ? 3000 : round % 2 ? 150 : 12);
        fb_rect *rects = make_random_rects(&seed, count, 1, random_between(&seed, 1, 48));
        fb_rect *again = memcpy(fb_allocate(count, sizeof *rects), rects, count * sizeof *rects);
        fb_pages pages;
        if (fb_pack(rects, count, &options, &pages, NULL) == FB_OK) {
            fb_pages pages_again = pack_and_check(again, count, options);
            assert_memory_equal(&pages, &pages_again, sizeof pages);
            assert_memory_equal(rects, again, count * sizeof *rects);
            packed++;
        } else {
            assert_suggestion_is_correct(rects, count, options, pages);
            rejected++;
        }
        free(rects);
        free(again);
    }
    assert_true(packed > 100 && rejected > 30);
}

static void assert_pages_equal(fb_pages pages, int32_t width, int32_t height, int32_t count) {
    assert_int_equal(pages.width, width);
    assert_int_equal(pages.height, height);
    assert_int_equal(pages.count, count);
}

static fb_pages pack_cells(size_t count, int32_t side, fb_pack_options options) {
    uint64_t seed = 0;
    fb_rect *cells = make_random_rects(&seed, count, side, side);
    fb_pages pages = pack_and_check(cells, count, options);
    free(cells);
    return pages;
}

static void no_rectangles_give_one_minimal_page(void **state) {
    (void)state;
    assert_pages_equal(pack_cells(0, 1, free_pages), 1, 1, 1);
    assert_pages_equal(pack_cells(0, 1, (fb_pack_options){.max_side = 64, .multiple_of = 4, .spacing = 2}), 4, 4, 1);
}

static void spacing_is_not_kept_along_the_border(void **state) {
    (void)state;
    assert_pages_equal(pack_cells(4, 10, (fb_pack_options){.width = 23, .height = 23, .spacing = 3}), 23, 23, 1);
    assert_pages_equal(pack_cells(4, 10, (fb_pack_options){.width = 22, .height = 23, .spacing = 3}), 22, 23, 2);
}

static void equal_cells_get_the_smallest_page_of_each_shape(void **state) {
    (void)state;
    fb_pack_options options = free_pages;
    fb_pages pages = pack_cells(95, 10, options);
    assert_int_equal(pages.width * pages.height, 120 * 80);
    options.shape = FB_SHAPE_SQUARE;
    assert_pages_equal(pack_cells(95, 10, options), 100, 100, 1);
    options.shape = FB_SHAPE_POT;
    pages = pack_cells(72, 10, options);
    assert_int_equal(pages.width * pages.height, 128 * 64);
    options.shape = FB_SHAPE_POT_SQUARE;
    assert_pages_equal(pack_cells(72, 10, options), 128, 128, 1);
}

static void several_pages_are_the_fewest_and_then_the_smallest(void **state) {
    (void)state;
    fb_pack_options options = {.max_side = 100, .shape = FB_SHAPE_SQUARE, .multiple_of = 1};
    assert_pages_equal(pack_cells(128, 10, options), 80, 80, 2);
}

static void options_that_allow_no_page_give_no_room(void **state) {
    (void)state;
    fb_rect rect = {.width = 1, .height = 1};
    fb_pack_options options = {.max_side = 4096, .shape = FB_SHAPE_POT, .multiple_of = 3};
    fb_pages pages;
    assert_int_equal(fb_pack(&rect, 1, &options, &pages, NULL), FB_NO_ROOM);
    assert_pages_equal(pages, 0, 0, 0);
}

static void many_rectangles_fill_large_pages_and_thousands_of_small_ones(void **state) {
    (void)state;
    enum { COUNT = 30000 };
    uint64_t seed = 2;
    fb_rect *rects = make_random_rects(&seed, COUNT, 4, 40);
    assert_true(get_occupancy(rects, COUNT, pack_and_check(rects, COUNT, free_pages)) >= 0.98);
    fb_pages pages = pack_and_check(rects, COUNT, (fb_pack_options){.width = 64, .height = 64});
    assert_true(pages.count > 3000 && get_occupancy(rects, COUNT, pages) >= 0.9);
    free(rects);
}

static void assert_ascii_fills_its_page(FT_Face face, int32_t size, int32_t margin) {
    fb_rect rects['~' - ' '];
    assert_int_equal(FT_Set_Pixel_Sizes(face, 0, size), 0);
    for (size_t i = 0; i < FB_COUNT_OF(rects); i++) {
        assert_int_equal(FT_Load_Char(face, '!' + i, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT), 0);
        const FT_Bitmap *bitmap = &face->glyph->bitmap;
        rects[i] = (fb_rect){.width = bitmap->width + margin, .height = bitmap->rows + margin};
    }
    double full = get_occupancy(rects, FB_COUNT_OF(rects), pack_and_check(rects, FB_COUNT_OF(rects), free_pages));
    if (full < 0.95) fail_msg("%s at %d px with margin %d fills %.3f", face->family_name, size, margin, full);
}

static void real_glyphs_fill_95_percent_of_a_free_page(void **state) {
    (void)state;
    static const char *const fonts[] = {
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/truetype/lato/Lato-Regular.ttf",
        "/usr/share/fonts/opentype/linux-libertine/LinLibertine_R.otf",
    };
    FT_Library library;
    assert_int_equal(FT_Init_FreeType(&library), 0);
    for (size_t i = 0; i < FB_COUNT_OF(fonts); i++) {
        FT_Face face;
        assert_int_equal(FT_New_Face(library, fonts[i], 0, &face), 0);
        for (int32_t size = 12; size <= 96; size += 14) {
            assert_ascii_fills_its_page(face, size, 0);
            assert_ascii_fills_its_page(face, size, 5);
        }
    }
    FT_Done_FreeType(library);
}

/* Removes some of the rectangles, and makes some others new. */
static size_t change_rects(uint64_t *seed, fb_rect *rects, size_t count, size_t capacity) {
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        if (random_between(seed, 0, 9) > 0) rects[left++] = rects[i];
    for (int32_t added = random_between(seed, 0, 30); added > 0 && left < capacity; added--)
        rects[left++] = (fb_rect){random_between(seed, 1, 16), random_between(seed, 1, 16), .page = FB_UNPLACED};
    return left;
}

static void extending_moves_nothing_and_a_second_time_changes_nothing(void **state) {
    enum { MAX_RECTS = 200 };
    size_t grown = 0, added = 0;
    for (uint64_t round = 0, seed = 1; round < 300; round++) {
        fb_pack_options options = make_random_options(&seed);
        options.max_count = 0;
        fb_rect *rects = make_random_rects(&seed, MAX_RECTS, 1, 16), before[MAX_RECTS];
        size_t count = 20, kept = 0;
        fb_pages pages;
        fb_code code = fb_pack(rects, count, &options, &pages, NULL);
        for (int step = 0; step < 6 && code == FB_OK; step++) {
            count = change_rects(&seed, rects, count, MAX_RECTS);
            memcpy(before, rects, count * sizeof *rects);
            fb_pages old = pages;
            assert_true(fb_pack_allows(&options, pages.width, pages.height));
            code = fb_pack_extend(rects, count, &options, &pages, &kept, NULL);
            if (code != FB_OK) {
                assert_true(options.width == 0 &&
                            options.max_side < 32); /* The page can be smaller than a rectangle. */
                break;
            }
            assert_pages_allowed(pages, &options);
            assert_placed_apart(rects, count, options.spacing, pages);
            for (size_t i = 0; i < count; i++)
                if (before[i].page != FB_UNPLACED) assert_memory_equal(&before[i], &rects[i], sizeof *rects);
            grown += pages.height > old.height;
            added += pages.count > old.count;

            memcpy(before, rects, count * sizeof *rects);
            old = pages;
            assert_int_equal(fb_pack_extend(rects, count, &options, &pages, &kept, NULL), FB_OK);
            assert_int_equal(kept, count);
            assert_memory_equal(before, rects, count * sizeof *rects);
            assert_memory_equal(&old, &pages, sizeof pages);
        }
        free(rects);
    }
    assert_true(grown > 100 && added > 20);
}

static void extending_moves_rectangles_that_overlap_or_lie_off_the_page(void **state) {
    for (uint64_t round = 0, seed = 2; round < 100; round++) {
        fb_pack_options options = free_pages;
        options.spacing = random_between(&seed, 0, 3);
        fb_rect *rects = make_random_rects(&seed, 60, 1, 20);
        for (fb_rect *rect = rects; rect < rects + 60; rect++) {
            rect->x = random_between(&seed, 0, 70);
            rect->y = random_between(&seed, 0, 70);
            rect->page = random_between(&seed, 0, 1);
        }
        fb_pages pages = {64, 64, 2};
        size_t kept = 0;
        assert_int_equal(fb_pack_extend(rects, 60, &options, &pages, &kept, NULL), FB_OK);
        assert_in_range(kept, 1, 59);
        assert_placed_apart(rects, 60, options.spacing, pages);
        free(rects);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_input_is_packed_validly_or_rejected_with_a_correct_suggestion),
        cmocka_unit_test(no_rectangles_give_one_minimal_page),
        cmocka_unit_test(spacing_is_not_kept_along_the_border),
        cmocka_unit_test(equal_cells_get_the_smallest_page_of_each_shape),
        cmocka_unit_test(several_pages_are_the_fewest_and_then_the_smallest),
        cmocka_unit_test(options_that_allow_no_page_give_no_room),
        cmocka_unit_test(many_rectangles_fill_large_pages_and_thousands_of_small_ones),
        cmocka_unit_test(real_glyphs_fill_95_percent_of_a_free_page),
        cmocka_unit_test(extending_moves_nothing_and_a_second_time_changes_nothing),
        cmocka_unit_test(extending_moves_rectangles_that_overlap_or_lie_off_the_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
