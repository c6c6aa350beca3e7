#include "kerning_oracle.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define FONTS "/usr/share/fonts/"
#define ROBOTO FONTS "truetype/roboto/unhinted/RobotoTTF/Roboto-Regular.ttf"
#define DEJAVU FONTS "truetype/dejavu/DejaVuSans.ttf"
#define INTER FONTS "truetype/inter-vf/Inter.var.ttf"
#define NOTO(name) FONTS "truetype/noto/Noto" name "-Regular.ttf"
#define NOTO_CJK FONTS "opentype/noto/NotoSansCJK-Regular.ttc"

/* For tables written out as 16-bit words. */
#define TAG(a, b, c, d) (a) << 8 | (b), (c) << 8 | (d)
#define WORDS(...) (const int32_t[]){__VA_ARGS__}, sizeof((const int32_t[]){__VA_ARGS__}) / sizeof(int32_t)
/* A GPOS table up to its one lookup, which is the `kern` feature of every script but Hebrew. */
#define GPOS_BEFORE_LOOKUP                                                                                             \
    1, 0, 10, 30, 44, 1, TAG('D', 'F', 'L', 'T'), 8, 4, 0, 0, 0xffff, 1, 0, 1, TAG('k', 'e', 'r', 'n'), 8, 0, 1, 0, 1, 4
enum { DEJAVU_A = 36, DEJAVU_T = 55, DEJAVU_V = 57 };

static uint32_t get_glyph(hb_font_t *font, uint32_t codepoint) {
    uint32_t glyph = 0;
    assert_true(hb_font_get_nominal_glyph(font, codepoint, &glyph));
    return glyph;
}

/* Takes font, and returns one with these words as a table. */
static hb_font_t *replace_table(hb_font_t *font, const char *tag, const int32_t *words, size_t count) {
    uint8_t *bytes = fb_allocate(count, 2);
    for (size_t i = 0; i < 2 * count; i++) bytes[i] = (uint32_t)words[i / 2] >> (i % 2 ? 0 : 8);
    hb_font_t *result = create_font_with_table(font, tag, bytes, 2 * count);
    free(bytes);
    hb_font_destroy(font);
    return result;
}

static hb_font_t *set_weight(hb_font_t *font, float weight) {
    hb_font_set_variations(font, &(hb_variation_t){HB_TAG('w', 'g', 'h', 't'), weight}, 1);
    return font;
}

static fb_kerning_pairs collect_pairs(hb_font_t *font, charset set) {
    fb_kerning_pairs pairs = {0};
    assert_int_equal(fb_kerning_collect(font, HB_LANGUAGE_INVALID, set.items, set.count, &pairs, NULL), FB_OK);
    return pairs;
}

static int32_t get_amount(hb_font_t *font, uint32_t first, uint32_t second) {
    fb_kerning_character both[] = {{first, get_glyph(font, first)}, {second, get_glyph(font, second)}};
    fb_kerning_pairs pairs = collect_pairs(font, (charset){.items = both, .count = 2});
    int32_t amount = 0;
    for (size_t i = 0; i < pairs.count; i++)
        if (pairs.items[i].first == 0 && pairs.items[i].second == 1) amount = pairs.items[i].amount;
    free(pairs.items);
    return amount;
}

/* Takes font. Returns the number of pairs, of which there must be some. */
static size_t assert_matches_shaping(hb_font_t *font, const char *ranges) {
    charset set = make_charset(font, ranges);
    fb_kerning_pairs pairs = collect_pairs(font, set);
    comparison result = compare_with_shaping(font, set, pairs);
    free(pairs.items);
    free(set.items);
    hb_font_destroy(font);
    assert_int_equal(result.differences, 0);
    assert_true(result.agreeing_pairs > 0);
    return pairs.count;
}

static void ascii_has_the_known_pairs(void **state) {
    (void)state;
    assert_int_equal(assert_matches_shaping(open_font(ROBOTO), "20-7e"), 434);
    assert_int_equal(assert_matches_shaping(open_font(NOTO("Sans")), "20-7e"), 322);
    assert_int_equal(assert_matches_shaping(open_font(INTER), "20-7e"), 810);
    assert_int_equal(assert_matches_shaping(open_font(DEJAVU), "20-7e"), 220);
    hb_font_t *font = open_font(ROBOTO);
    assert_int_equal(get_amount(font, 'A', 'V'), -87);
    assert_int_equal(get_amount(font, 'V', 'A'), -75);
    hb_font_destroy(font);
}

static void every_script_is_kerned_as_shaping_kerns_it(void **state) {
    (void)state;
    assert_matches_shaping(open_font(ROBOTO), "2c-2e 41 54 56 ad c0-cf 300-303 391-3c9 2206");
    assert_matches_shaping(open_font(NOTO("Sans")), "22 2c-2e 41 54 410-44f");
    assert_matches_shaping(open_font(NOTO("SansArabic")), "20-21 60c 621-652 660-669");
    assert_matches_shaping(open_font(NOTO("SansHebrew")), "20-2f 5b0-5f4");
    assert_matches_shaping(open_font(NOTO("SansGrantha")), "11315-11320 1133e-1134d");
    assert_matches_shaping(open_font(NOTO("SansTamil")), "b83-bcd");
    assert_matches_shaping(open_font(NOTO_CJK), "3001-3002 3041-3060 30a1-30d0 4e00-4e03");
}

static void variable_fonts_are_kerned_at_their_coordinates(void **state) {
    (void)state;
    hb_font_t *font = set_weight(open_font(INTER), 900);
    assert_int_equal(get_amount(font, 'A', 'V'), -296);
    assert_matches_shaping(font, "20-7e");
    assert_matches_shaping(set_weight(open_font(INTER), 237), "20-7e");
}

static void a_feature_variation_replaces_the_lookups_within_its_range(void **state) {
    (void)state;
    hb_font_t *font = open_font(INTER);
    int32_t a = get_glyph(font, 'A'), v = get_glyph(font, 'V');
    // clang-format off
    font = replace_table(font, "GPOS", WORDS(
        1, 1, 14, 34, 46, 0, 82,
        1, TAG('D', 'F', 'L', 'T'), 8, 4, 0, 0, 0xffff, 1, 0,
        1, TAG('k', 'e', 'r', 'n'), 8, 0, 0,                      /* No lookups by default. */
        1, 4, 2, 0, 1, 8, 1, 12, 4, 0, 1, 18, 1, 1, a, 1, v, -70,
        1, 0, 0, 1, 0, 16, 0, 30,
        1, 0, 6, 1, 0, 0x2000, 0x4000,                            /* In the upper half of the first axis, */
        1, 0, 1, 0, 0, 12, 0, 1, 0));                             /* the feature has the lookup. */
    // clang-format on
    assert_int_equal(get_amount(font, 'A', 'V'), 0);
    assert_int_equal(get_amount(set_weight(font, 900), 'A', 'V'), -70);
    assert_matches_shaping(font, "41 56");
}

static void both_value_records_count_and_the_first_matching_subtable_decides(void **state) {
    (void)state;
    // clang-format off
    hb_font_t *font = replace_table(open_font(DEJAVU), "GPOS", WORDS(
        GPOS_BEFORE_LOOKUP, 2, 0, 2, 10, 50,
        1, 12, 5, 5, 1, 18, 1, 1, DEJAVU_A, 2, DEJAVU_T, 0, 0, 0, 0, DEJAVU_V, 3, -50, -20, 1000,
        2, 18, 4, 0, 0, 0, 1, 1, -9, 1, 1, DEJAVU_A));            /* A before anything. */
    // clang-format on
    assert_int_equal(get_amount(font, 'A', 'V'), -50 - 3 - 20);
    assert_int_equal(get_amount(font, 'A', 'T'), 0);
    assert_int_equal(get_amount(font, 'A', 'B'), -9);
    assert_matches_shaping(font, "41-56");
}

static void a_contextual_rule_of_two_glyphs_kerns(void **state) {
    (void)state;
    // clang-format off
    hb_font_t *font = replace_table(open_font(DEJAVU), "GPOS", WORDS(
        1, 0, 10, 30, 44, 1, TAG('D', 'F', 'L', 'T'), 8, 4, 0, 0, 0xffff, 1, 0,
        1, TAG('k', 'e', 'r', 'n'), 8, 0, 1, 0, 2, 6, 44,
        8, 0, 1, 8, 3, 1, 18, 1, 24, 0, 1, 0, 1, 1, 1, DEJAVU_A, 1, 1, DEJAVU_V, /* V after A */
        1, 0, 1, 8, 1, 8, 1, -33, 1, 1, DEJAVU_V));                              /* moves left. */
    // clang-format on
    assert_int_equal(get_amount(font, 'A', 'V'), -33);
    assert_int_equal(assert_matches_shaping(font, "41-56"), 1);
}

static void a_mark_that_a_contextual_rule_attaches_is_not_kerned(void **state) {
    (void)state;
    hb_font_t *font = open_font(NOTO("SansTamil"));
    assert_int_equal(get_amount(font, 0xb85, 0xb82), 0);
    hb_font_destroy(font);
}

static hb_font_t *open_dejavu_without_gpos(void) { return replace_table(open_font(DEJAVU), "GPOS", NULL, 0); }

static void the_kern_table_is_used_where_gpos_does_not_kern(void **state) {
    (void)state;
    assert_matches_shaping(open_dejavu_without_gpos(), "20-7e c0-cf");

    hb_font_t *font = open_dejavu_without_gpos();
    int32_t alef = get_glyph(font, 0x5d0), bet = get_glyph(font, 0x5d1);
    font = replace_table(font, "kern", WORDS(0, 1, 0, 26, 1, 2, 0, 0, 0, DEJAVU_A, DEJAVU_V, -5, alef, bet, -41));
    assert_int_equal(get_amount(font, 0x5d1, 0x5d0), -41); /* Alef is on the left, so it is read second. */
    assert_int_equal(assert_matches_shaping(font, "41 56 5d0-5d2"), 2);
}

static void apple_tables_are_read_or_shaped(void **state) {
    (void)state;
    // clang-format off
    hb_font_t *font = replace_table(open_dejavu_without_gpos(), "kern", WORDS(
        1, 0, 0, 2,
        0, 22, 0, 0, 1, 0, 0, 0, DEJAVU_A, DEJAVU_T, -7,
        0, 32, 2, 0, 2, 16, 22, 28, DEJAVU_A, 1, 28, DEJAVU_V, 1, 2, 0, -60)); /* By class. */
    assert_int_equal(get_amount(font, 'A', 'T'), -7);
    assert_int_equal(get_amount(font, 'A', 'V'), -60);
    assert_matches_shaping(font, "41-56");

    font = replace_table(open_dejavu_without_gpos(), "kerx", WORDS(
        2, 0, 0, 1, 0, 34, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, DEJAVU_A, DEJAVU_V, -25));
    // clang-format on
    assert_int_equal(get_amount(font, 'A', 'V'), -25);
    assert_int_equal(assert_matches_shaping(font, "41-56"), 1);
}

static void the_given_glyphs_are_kerned_and_pairs_are_appended(void **state) {
    (void)state;
    hb_font_t *font = open_font(ROBOTO);
    fb_kerning_character set[] = {
        {'x', get_glyph(font, 'A')}, {'y', get_glyph(font, 'V')}, {'z', get_glyph(font, 'V')}};
    fb_kerning_pairs pairs = {0};
    assert_int_equal(fb_kerning_collect(font, HB_LANGUAGE_INVALID, NULL, 0, &pairs, NULL), FB_OK);
    assert_int_equal(fb_kerning_collect(font, HB_LANGUAGE_INVALID, set, 2, &pairs, NULL), FB_OK);
    assert_int_equal(fb_kerning_collect(font, HB_LANGUAGE_INVALID, set, 3, &pairs, NULL), FB_OK);
    const fb_kerning_pair expected[] = {{0, 1, -87}, {1, 0, -75}, {0, 1, -87}, {0, 2, -87}, {1, 0, -75}, {2, 0, -75}};
    assert_int_equal(pairs.count, FB_COUNT_OF(expected));
    assert_memory_equal(pairs.items, expected, sizeof expected);
    free(pairs.items);
    hb_font_destroy(font);
}

static void assert_rejected(hb_font_t *font, charset set, const char *cause) {
    fb_kerning_pairs pairs = {0};
    fb_error err = {0};
    assert_int_equal(fb_kerning_collect(font, HB_LANGUAGE_INVALID, set.items, set.count, &pairs, &err), FB_LIMIT);
    assert_non_null(strstr(err.message, cause));
    free(pairs.items);
    free(set.items);
    hb_font_destroy(font);
}

static void too_many_pairs_are_rejected(void **state) {
    (void)state;
    hb_font_t *font =
        replace_table(open_font(NOTO_CJK), "GPOS",
                      WORDS(GPOS_BEFORE_LOOKUP, 2, 0, 1, 8, 2, 18, 4, 0, 0, 0, 1, 1, -9, 2, 1, 0, 0xffff, 0));
    assert_rejected(font, make_charset(font, "4e00-53ff"), "2000000 kerning pairs");
}

static void a_small_table_that_exceeds_the_work_budget_is_rejected(void **state) {
    (void)state;
    enum { REPEATS = 30000 };
    FB_ARRAY(int32_t) words = {0};
    const int32_t head[] = {GPOS_BEFORE_LOOKUP, 2, 0, REPEATS},
                  subtable[] = {1, 12, 4, 0, 1, 18, 1, 1, DEJAVU_A, REPEATS};
    for (size_t i = 0; i < FB_COUNT_OF(head); i++) assert_true(FB_PUSH(&words, head[i]));
    for (size_t i = 0; i < REPEATS; i++) assert_true(FB_PUSH(&words, 6 + 2 * REPEATS));
    for (size_t i = 0; i < FB_COUNT_OF(subtable); i++) assert_true(FB_PUSH(&words, subtable[i]));
    for (size_t i = 0; i < 2 * (size_t)REPEATS; i++) assert_true(FB_PUSH(&words, DEJAVU_A));
    hb_font_t *font = replace_table(open_font(DEJAVU), "GPOS", words.items, words.count);
    free(words.items);
    assert_rejected(font, make_charset(font, "41"), "too long");
}

static uint32_t next_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return *seed >> 33;
}

/* Cuts the table short or overwrites bytes, most of them near its start, where the offsets and counts are. */
static hb_font_t *create_corrupt_font(hb_font_t *font, const char *tag, uint64_t *seed) {
    hb_blob_t *table = hb_face_reference_table(hb_font_get_face(font), hb_tag_from_string(tag, 4));
    hb_blob_t *copy = hb_blob_copy_writable_or_fail(table);
    unsigned size = 0;
    char *bytes = hb_blob_get_data_writable(copy, &size);
    if (!size) abort();
    for (uint32_t left = next_random(seed) % 24; left > 0; left--) {
        uint32_t at = next_random(seed) % size;
        at >>= next_random(seed) % 10;
        bytes[at] = (char)next_random(seed);
    }
    hb_font_t *corrupt =
        create_font_with_table(font, tag, bytes, next_random(seed) % 4 ? size : next_random(seed) % size);
    hb_blob_destroy(copy);
    hb_blob_destroy(table);
    return corrupt;
}

/* Takes font. */
static void assert_survives_corruption(hb_font_t *font, const char *tag, const char *ranges) {
    charset set = make_charset(font, ranges);
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        hb_font_t *corrupt = create_corrupt_font(font, tag, &seed);
        fb_kerning_pairs pairs = {0};
        fb_code code = fb_kerning_collect(corrupt, HB_LANGUAGE_INVALID, set.items, set.count, &pairs, NULL);
        assert_true(code == FB_OK || code == FB_LIMIT);
        int64_t previous = -1;
        for (size_t i = 0; i < pairs.count; i++) {
            fb_kerning_pair pair = pairs.items[i];
            int64_t sort_key = (int64_t)pair.first << 32 | pair.second;
            assert_true(pair.first < set.count && pair.second < set.count && pair.amount && sort_key > previous);
            previous = sort_key;
        }
        free(pairs.items);
        hb_font_destroy(corrupt);
    }
    free(set.items);
    hb_font_destroy(font);
}

static void corrupt_tables_give_well_formed_pairs_or_an_error(void **state) {
    (void)state;
    assert_survives_corruption(open_font(ROBOTO), "GPOS", "20-7e 300-301");
    assert_survives_corruption(set_weight(open_font(INTER), 700), "GPOS", "20-7e");
    assert_survives_corruption(set_weight(open_font(INTER), 700), "GDEF", "41-5a");
    assert_survives_corruption(open_font(NOTO("SansDevanagari")), "GPOS", "915-920 93e-948");
    assert_survives_corruption(open_font(NOTO("SansHebrew")), "GPOS", "5b0-5b4 5d0-5ea");
    assert_survives_corruption(open_dejavu_without_gpos(), "kern", "41-5a 5d0-5d3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ascii_has_the_known_pairs),
        cmocka_unit_test(every_script_is_kerned_as_shaping_kerns_it),
        cmocka_unit_test(variable_fonts_are_kerned_at_their_coordinates),
        cmocka_unit_test(a_feature_variation_replaces_the_lookups_within_its_range),
        cmocka_unit_test(both_value_records_count_and_the_first_matching_subtable_decides),
        cmocka_unit_test(a_contextual_rule_of_two_glyphs_kerns),
        cmocka_unit_test(a_mark_that_a_contextual_rule_attaches_is_not_kerned),
        cmocka_unit_test(the_kern_table_is_used_where_gpos_does_not_kern),
        cmocka_unit_test(apple_tables_are_read_or_shaped),
        cmocka_unit_test(the_given_glyphs_are_kerned_and_pairs_are_appended),
        cmocka_unit_test(too_many_pairs_are_rejected),
        cmocka_unit_test(a_small_table_that_exceeds_the_work_budget_is_rejected),
        cmocka_unit_test(corrupt_tables_give_well_formed_pairs_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
