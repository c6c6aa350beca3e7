/* The ICU wrapper: line break opportunities, language data, normalisation and encodings. */
#include "base/array.h"
#include "base/utf8.h"
#include "unicode/unicode.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MAX_TEXT_SIZE = 256 };

/* `expected` has a bar at each break opportunity. */
static void assert_line_breaks(const char *expected) {
    uint32_t codepoints[MAX_TEXT_SIZE] = {0};
    uint8_t boundaries[MAX_TEXT_SIZE];
    size_t count = 0;
    for (const char *at = expected; *at; count += codepoints[count] != '|')
        at += fb_utf8_decode(at, strlen(at), &codepoints[count]);
    assert_true(fb_find_boundaries(codepoints, count, boundaries));
    char actual[MAX_TEXT_SIZE] = "", *end = actual;
    for (size_t i = 0; i < count; i++) {
        if (boundaries[i] & FB_BOUNDARY_LINE) *end++ = '|';
        end += fb_utf8_encode(codepoints[i], end);
    }
    assert_string_equal(actual, expected);
}

static void test_line_break_opportunities(void **state) {
    assert_line_breaks("Could |not |read |slot.sav |so |ask |at |example.org");
    assert_line_breaks("សូម|ចុច|ប៊ូតុង|ណាមួយ|ដើម្បី|ចាប់ផ្តើម|លេង|ម្តង|ទៀត");
    assert_line_breaks("모험가는 |오래된 |동굴에서 |반짝이는 |보물상자를 |발견했습니다");
    assert_line_breaks("(보물)을 |100개");
    assert_line_breaks("well-|known |10\u00a0kg |(a) |b ! |c\u2060-\u2060d");
    assert_line_breaks("ฉัน|ชอบ|กิน|ข้าว|ที่|บ้าน");
    assert_line_breaks("กิน|๑๒|คน");
}

static void test_language_data(void **state) {
    fb_plural_category categories[FB_MAX_PLURAL_CATEGORIES];
    uint32_t digits[10];
    assert_true(fb_is_language_rtl("fa_IR.UTF-8"));
    assert_false(fb_is_language_rtl("ug-Cyrl"));
    assert_int_equal(fb_get_plural_categories("ar-EG", FB_PLURAL_CARDINAL, categories), 6);
    assert_string_equal(categories[3].condition, "n % 100 = 3..10");
    assert_int_equal(fb_get_plural_categories("sr@latin", FB_PLURAL_CARDINAL, categories), 3);
    assert_int_equal(fb_get_plural_categories("en", FB_PLURAL_ORDINAL, categories), 4);
    fb_get_language_digits("hi", FB_DIGITS_DEFAULT, digits);
    assert_int_equal(digits[9], '9');
    fb_get_language_digits("hi", FB_DIGITS_NATIVE, digits);
    assert_int_equal(digits[9], 0x96f);
}

static void test_nfc(void **state) {
    fb_buffer out = {0};
    fb_normalize_nfc("e\u0301", sizeof "e\u0301", &out);
    assert_string_equal(out.data, "\u00e9");
    free(out.data);
}

/* The expected texts are those of Python's codecs. */
static void test_encodings(void **state) {
    static const char *const cases[][3] = {{"CP949", "\x8c\x63", "똠"},         {"EUC-KR", "\xa2\xe6", "€"},
                                           {"CP950", "\xa3\xe1", "€"},          {"CP874", "\x85", "…"},
                                           {"Shift_JIS", "\x81\x60", "\u301c"}, {"CP932", "\x81\x60", "\uff5e"},
                                           {"EUC-JP", "\xa1\xf1", "\u00a2"},    {"CP437", "\xe6", "\u00b5"}};
    for (size_t i = 0; i < FB_COUNT_OF(cases); i++) {
        fb_buffer out = {0};
        assert_int_equal(fb_decode_to_utf8(cases[i][0], cases[i][1], strlen(cases[i][1]) + 1, &out), FB_DECODE_OK);
        assert_string_equal(out.data, cases[i][2]);
        free(out.data);
    }
    assert_int_equal(fb_decode_to_utf8("windows-1252", "\x81", 1, &(fb_buffer){0}), FB_DECODE_INVALID_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_line_break_opportunities),
                                       cmocka_unit_test(test_language_data), cmocka_unit_test(test_nfc),
                                       cmocka_unit_test(test_encodings)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
