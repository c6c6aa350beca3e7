/* Distance fields of shapes whose distances are known, and of outlines that no font should have. */
#include "base/array.h"
#include "field/field.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MAX_POINTS = 40000, SIDE = 40, RANGE = 8 };

/* Shapes are given in pixels, at one pixel to the em, and drawn in one box. */
static const fb_box box = {0, SIDE, SIDE, SIDE};
static fb_point points[MAX_POINTS];
static uint8_t verbs[MAX_POINTS];
static fb_outline outline = {.points = points, .verbs = verbs};

typedef struct test_outline {
    uint8_t texels[SIDE][SIDE][4];
    fb_field_report report;
    fb_code code;
} test_outline;

static void clear_outline(void) { outline.point_count = outline.verb_count = 0; }

static void add_verb(fb_verb verb, float x, float y) {
    verbs[outline.verb_count++] = verb;
    points[outline.point_count++] = (fb_point){x, y};
}

/* Swapping left and right turns it the other way round. */
static void add_rectangle(float left, float bottom, float right, float top) {
    add_verb(FB_VERB_MOVE, left, bottom);
    add_verb(FB_VERB_LINE, right, bottom);
    add_verb(FB_VERB_LINE, right, top);
    add_verb(FB_VERB_LINE, left, top);
}

static test_outline draw_field(void) {
    test_outline result = {0};
    const fb_field_options options = {.kind = FB_FIELD_MTSDF, .size_px = 1, .range_px = RANGE};
    const fb_image target = {&result.texels[0][0][0], SIDE, SIDE, 4, sizeof result.texels[0]};
    fb_field_scratch *scratch = fb_field_scratch_create();
    assert_non_null(scratch);
    result.code = fb_field_draw(scratch, &outline, &options, box, &target, &result.report, NULL);
    fb_field_scratch_destroy(scratch);
    return result;
}

static int get_median(const uint8_t *t) {
    return t[0] + t[1] + t[2] - FB_MIN(t[0], FB_MIN(t[1], t[2])) - FB_MAX(t[0], FB_MAX(t[1], t[2]));
}

static void assert_encodes(int value, float distance) {
    assert_float_equal(value, fminf(fmaxf(127.5f + distance * 255 / RANGE, 0), 255), 1);
}

/* The outline must come out as the square from 10.2 to 30.2: mitred in the colours, and round in alpha. */
static void assert_is_the_square(void) {
    const test_outline result = draw_field();
    assert_int_equal(result.code, FB_OK);
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            const float x = fabsf((float)column + 0.5f - 20.2f) - 10,
                        y = fabsf((float)(SIDE - row) - 0.5f - 20.2f) - 10;
            const float mitred = -fmaxf(x, y);
            assert_encodes(get_median(result.texels[row][column]), mitred);
            assert_encodes(result.texels[row][column][3], x > 0 && y > 0 ? -hypotf(x, y) : mitred);
        }
    }
}

static void a_square_has_exact_distances_in_both_orientations(void **state) {
    (void)state;
    clear_outline();
    add_rectangle(10.2f, 10.2f, 30.2f, 30.2f);
    assert_is_the_square();
    clear_outline();
    add_rectangle(30.2f, 10.2f, 10.2f, 30.2f);
    assert_is_the_square();
}

static void parts_that_overlap_or_touch_are_one_shape(void **state) {
    (void)state;
    const float pairs[][2][4] = {
        {{10.2f, 10.2f, 24, 30.2f}, {16, 10.2f, 30.2f, 30.2f}},       /* Overlapping, with collinear sides. */
        {{10.2f, 10.2f, 20, 30.2f}, {20, 10.2f, 30.2f, 30.2f}},       /* Touching. */
        {{10.2f, 10.2f, 20, 30.2f}, {20.001f, 10.2f, 30.2f, 30.2f}},  /* Separated by a rounding error. */
        {{10.2f, 10.2f, 20, 30.2f}, {30.2f, 10.2f, 20, 30.2f}},       /* Touching, one of them mirrored. */
        {{10.2f, 10.2f, 30.2f, 30.2f}, {10.2f, 10.2f, 30.2f, 30.2f}}, /* Twice the same. */
        {{10.2f, 10.2f, 30.2f, 30.2f}, {15, 15, 25, 25}},             /* One within the other. */
        {{10.2f, 10.2f, 30.2f, 30.2f}, {5, 20, 35, 20}},              /* Crossed by a contour without area. */
    };
    for (size_t i = 0; i < FB_COUNT_OF(pairs); i++) {
        clear_outline();
        for (int k = 0; k < 2; k++) add_rectangle(pairs[i][k][0], pairs[i][k][1], pairs[i][k][2], pairs[i][k][3]);
        assert_is_the_square();
    }
}

static uint32_t next_random(uint32_t *seed) { return (*seed = *seed * 1664525 + 1013904223) >> 8; }

/* A self-crossing polygon. On a coarse grid, many of its sides touch and coincide. */
static void make_random_contours(uint32_t seed, size_t corners, uint32_t grid) {
    clear_outline();
    for (size_t i = 0; i < corners; i++) {
        const float x = (float)(next_random(&seed) % grid), y = (float)(next_random(&seed) % grid);
        add_verb(i == 0 ? FB_VERB_MOVE : FB_VERB_LINE, 4 + x * 32 / (float)grid, 4 + y * 32 / (float)grid);
    }
}

static bool is_ink(double x, double y) {
    int winding = 0;
    for (size_t i = 0; i < outline.point_count; i++) {
        const fb_point a = points[i], b = points[(i + 1) % outline.point_count];
        if ((a.y <= y) != (b.y <= y) && a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x) > x) winding += b.y > a.y ? 1 : -1;
    }
    return winding != 0;
}

/* A texel's distance implies a disc that is all on its side. */
static void assert_disc_is_on_one_side(const uint8_t *texel, double x, double y) {
    const double distance = (texel[3] - 127.5) * RANGE / 255;
    if (fabs(distance) < 0.1) return;
    /* A repair may move a texel within half a texel of the edge across it. */
    if (fabs(distance) > 0.5) assert_true(distance > 0 ? get_median(texel) >= 127 : get_median(texel) <= 128);
    for (int turn = 0; turn < 6; turn++) {
        const double radius = fabs(distance) - 0.05;
        assert_int_equal(is_ink(x + radius * cos(turn + 0.1), y + radius * sin(turn + 0.1)), distance > 0);
    }
}

static void random_contours_are_filled_by_the_non_zero_rule(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 200; seed++) {
        make_random_contours(seed, 4 + seed % 12, seed % 2 ? 4 : 1000);
        const test_outline result = draw_field();
        assert_int_equal(result.code, FB_OK);
        for (int row = 0; row < SIDE; row++)
            for (int column = 0; column < SIDE; column++)
                assert_disc_is_on_one_side(result.texels[row][column], column + 0.5, SIDE - row - 0.5);
    }
}

static void every_instruction_set_draws_random_contours_identically(void **state) {
    (void)state;
    const char *const sets[] = {"sse2", "avx2", "avx512"};
    for (uint32_t seed = 0; seed < 50; seed++) {
        make_random_contours(seed, 30, seed % 2 ? 8 : 1000);
        setenv("FONTBAKE_SIMD", "scalar", 1);
        assert_string_equal(fb_simd_name(), "scalar");
        const test_outline reference = draw_field();
        for (size_t i = 0; i < FB_COUNT_OF(sets); i++) {
            setenv("FONTBAKE_SIMD", sets[i], 1);
            const test_outline result = draw_field();
            assert_memory_equal(result.texels, reference.texels, sizeof result.texels);
        }
    }
    unsetenv("FONTBAKE_SIMD");
}

static void contours_without_area_draw_nothing(void **state) {
    (void)state;
    clear_outline();
    add_verb(FB_VERB_MOVE, 3, 3);
    add_rectangle(9, 9, 9, 9);
    add_rectangle(5, 20, 35, 20);
    add_rectangle(10, 10, 30, 30);
    add_rectangle(30, 10, 10, 30);
    const test_outline result = draw_field(), empty = {0};
    assert_int_equal(result.code, FB_OK);
    assert_memory_equal(result.texels, empty.texels, sizeof result.texels);
}

static void out_of_range_outlines_are_rejected(void **state) {
    (void)state;
    const float coordinates[] = {1e30f, -INFINITY, NAN};
    for (size_t i = 0; i < FB_COUNT_OF(coordinates); i++) {
        clear_outline();
        add_rectangle(0, 0, coordinates[i], 10);
        assert_int_equal(draw_field().code, FB_LIMIT);
    }
    make_random_contours(1, 3000, 1000); /* A million crossings. */
    assert_int_equal(draw_field().code, FB_LIMIT);
    make_random_contours(1, MAX_POINTS, 1000);
    assert_int_equal(draw_field().code, FB_LIMIT);
}

static void a_stroke_between_texel_centres_is_reported(void **state) {
    (void)state;
    clear_outline();
    add_rectangle(5, 19.9f, 35, 20.1f);
    add_rectangle(5, 10.4f, 35, 10.6f);
    fb_field_scratch *scratch = fb_field_scratch_create();
    uint8_t texels[SIDE * SIDE];
    const fb_image target = {texels, SIDE, SIDE, 1, SIDE};
    fb_field_report report;
    assert_int_equal(fb_field_draw(scratch, &outline,
                                   &(fb_field_options){.kind = FB_FIELD_SDF, .size_px = 1, .range_px = 4}, box, &target,
                                   &report, NULL),
                     FB_OK);
    fb_field_scratch_destroy(scratch);
    /* 30 texels of hairline, counted 0.3 wide. The stroke on a row of centres survives. */
    assert_float_equal(report.thinness, 9, 0.5);
    assert_float_equal(report.suggested_size_px, 6, 0);
}

static void the_box_has_texel_centres_half_a_range_beyond_the_ink(void **state) {
    (void)state;
    const fb_outline ink = {.point_count = 4, .min = {0.25f, -0.125f}, .max = {0.515625f, 0.75f}};
    const fb_box found =
        fb_field_get_box(&ink, &(fb_field_options){.kind = FB_FIELD_MSDF, .size_px = 32, .range_px = 4});
    assert_memory_equal(&found, (&(fb_box){.left = 5, .top = 27, .width = 14, .height = 34}), sizeof found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_has_exact_distances_in_both_orientations),
        cmocka_unit_test(parts_that_overlap_or_touch_are_one_shape),
        cmocka_unit_test(random_contours_are_filled_by_the_non_zero_rule),
        cmocka_unit_test(every_instruction_set_draws_random_contours_identically),
        cmocka_unit_test(contours_without_area_draw_nothing),
        cmocka_unit_test(out_of_range_outlines_are_rejected),
        cmocka_unit_test(a_stroke_between_texel_centres_is_reported),
        cmocka_unit_test(the_box_has_texel_centres_half_a_range_beyond_the_ink),
    };
    return cmocka_run_group_tests_name("field", tests, NULL, NULL);
}
