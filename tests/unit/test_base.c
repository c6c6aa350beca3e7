#include "base/buffer.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/utf8.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static void numbers_are_plain_decimals_that_read_back(void **state) {
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},       {-0.0, "0"},      {-1e-20, "0"},    {12.3, "12.3"},
                 {-128, "-128"}, {0.001, "0.001"}, {100.5, "100.5"}, {-87 / 2048.0, "-0.04248046875"}};
    char text[FB_NUMBER_TEXT_SIZE];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(fb_format_number(cases[i].value, text), strlen(cases[i].text));
        assert_string_equal(text, cases[i].text);
    }
    for (int units = -70000; units < 70000; units += 7) {
        double value = units / 2816.0;
        fb_format_number(value, text);
        assert_true(fabs(strtod(text, NULL) - value) < 1e-13);
    }
}

static void every_character_survives_utf8_and_no_surrogate_does(void **state) {
    for (uint32_t codepoint = 0; codepoint <= FB_MAX_CODEPOINT; codepoint++) {
        char text[5];
        uint32_t decoded = 0;
        size_t length = fb_utf8_encode(codepoint, text);
        bool surrogate = codepoint >= 0xd800 && codepoint <= 0xdfff;
        assert_int_equal(fb_utf8_decode(text, length, &decoded), surrogate ? 0 : length);
        assert_int_equal(decoded, surrogate ? 0 : codepoint);
    }
}

static void only_a_whole_leading_byte_order_mark_is_skipped(void **state) {
    assert_int_equal(fb_utf8_bom_size("\xef\xbb\xbf", 3), 3);
    assert_int_equal(fb_utf8_bom_size("\xef\xbb\xbf", 2), 0);
    assert_int_equal(fb_utf8_bom_size(" \xef\xbb\xbf", 4), 0);
    assert_int_equal(fb_utf8_bom_size(NULL, 0), 0);
}

static void an_error_message_is_always_printable_utf8(void **state) {
    fb_error err;
    fb_error_set(&err, FB_INVALID, "/a\n", "%s", "\xc3\xa9\x1b\xc0\xaf\xe4\xb8");
    assert_string_equal(err.field, "/a?");
    assert_string_equal(err.message, "\xc3\xa9?????");
}

static fb_code fail_from_500(void *counts, unsigned worker, size_t index, fb_error *err) {
    ((int *)counts)[index]++;
    return index < 500 ? FB_OK : fb_fail(err, FB_LIMIT, "", "%zu", index);
}

static void a_loop_reports_its_lowest_failure_on_any_number_of_threads(void **state) {
    for (unsigned threads = 1; threads <= 9; threads++) {
        int counts[1000] = {0};
        fb_error err;
        assert_int_equal(fb_loop_run(&(fb_loop){1000, 7, threads, fail_from_500, NULL, counts}, &err), FB_LIMIT);
        assert_string_equal(err.message, "500");
        for (size_t i = 0; i <= 500; i++) assert_int_equal(counts[i], 1);
    }
}

static fb_code fail_at_500_without_a_message(void *unused, unsigned worker, size_t index, fb_error *err) {
    return index == 500 ? FB_NO_MEMORY : FB_OK;
}

static fb_code recover_from_a_failure(void *unused, unsigned worker, size_t index, fb_error *err) {
    fb_error_set(err, FB_NO_ROOM, "", "a first try");
    return FB_OK;
}

static void a_loop_goes_by_the_codes_that_its_turns_return(void **state) {
    for (unsigned threads = 1; threads <= 9; threads++) {
        fb_loop loop = {.count = 1000, .grain = 7, .threads = threads, .turn = fail_at_500_without_a_message};
        fb_error err = {0};
        assert_int_equal(fb_loop_run(&loop, &err), FB_NO_MEMORY);
        assert_int_equal(err.code, FB_NO_MEMORY);
        assert_string_equal(err.message, "the bake failed: no_memory");
        loop.turn = recover_from_a_failure;
        assert_int_equal(fb_loop_run(&loop, &err), FB_OK);
    }
}

static bool stop_at_a_tenth(void *counts, double share) { return share < 0.1; }

static void a_watcher_can_cancel_a_loop(void **state) {
    int counts[100] = {0};
    assert_int_equal(fb_loop_run(&(fb_loop){100, 1, 1, fail_from_500, stop_at_a_tenth, counts}, NULL), FB_CANCELLED);
    assert_int_equal(counts[9], 1);
    assert_int_equal(counts[10], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_plain_decimals_that_read_back),
        cmocka_unit_test(every_character_survives_utf8_and_no_surrogate_does),
        cmocka_unit_test(only_a_whole_leading_byte_order_mark_is_skipped),
        cmocka_unit_test(an_error_message_is_always_printable_utf8),
        cmocka_unit_test(a_loop_reports_its_lowest_failure_on_any_number_of_threads),
        cmocka_unit_test(a_loop_goes_by_the_codes_that_its_turns_return),
        cmocka_unit_test(a_watcher_can_cancel_a_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
