#include "diagnostics/diagnostic.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static json_t *describe_error(const fb_error *error) {
    char *json = NULL;
    assert_int_equal(fb_error_describe(error, &json, NULL), FB_OK);
    json_t *record = json_loads(json, 0, NULL);
    fb_free(json);
    return record;
}

static void a_message_is_formatted_from_its_values(void **state) {
    static const char *const cases[][2] = {
        {"{one} file{one?|s}, {many} file{many?|s}", "1 file, 12 files"},
        {"{ratio} {size}", "0.25 32"},
        {"{names}; {names of many}", "a, b; a, b and 10 more"},
        {"{text} {unknown} {} {", "{one}\\n? {unknown} {} {"},
    };
    for (size_t i = 0; i < FB_COUNT_OF(cases); i++) {
        fb_error err;
        json_t *values = FB_JSON("{si si sf sf s[ss] ss}", "one", 1, "many", 12, "ratio", 0.25, "size", 32.0, "names",
                                 "a", "b", "text", "{one}\n\x1b");
        fb_error_set_diagnostic(&err, FB_INVALID,
                                (fb_diagnostic){.code = "test", .message = cases[i][0], .values = values});
        assert_string_equal(err.message, cases[i][1]);
    }
}

static void an_error_holds_only_complete_items(void **state) {
    char id[201], expected[512];
    snprintf(id, sizeof id, "%0200d", 7);
    fb_diagnostic_items items = {0};
    for (int i = 0; i < 500; i++) fb_add_item(&items, (fb_diagnostic_item){.id = id});
    fb_error err;
    fb_error_set_diagnostic(
        &err, FB_INVALID,
        (fb_diagnostic){.code = "test", .message = "bad", .items = &items, .fix = FB_JSON("{sn}", "wrap")});
    fb_prefix_error(&err, "at scale %d: ", 2);
    snprintf(expected, sizeof expected, "at scale 2: bad\n  %s\n  %s\n  and 498 more", id, id);
    assert_string_equal(err.message, expected);

    json_t *record = describe_error(&err);
    assert_int_equal(json_integer_value(json_object_get(record, "item_count")), 500);
    assert_in_range(json_array_size(json_object_get(record, "items")), 20, 40);
    assert_non_null(strstr(json_string_value(json_object_get(record, "message")), "7\n  and 480 more"));
    assert_true(json_is_null(json_object_get(json_object_get(record, "fix"), "wrap")));
    json_decref(record);
}

static void a_later_error_has_none_of_the_earlier_data(void **state) {
    fb_error err;
    fb_error_set_diagnostic(&err, FB_INVALID,
                            (fb_diagnostic){.code = "test", .message = "bad", .fix = FB_JSON("{sn}", "wrap")});
    fb_error_set(&err, FB_NO_ROOM, "/page", "full");
    json_t *record = describe_error(&err);
    json_t *expected = json_pack("{ss ss ss ss s{}}", "code", "no_room", "severity", "error", "message", "full",
                                 "field", "/page", "values");
    assert_true(json_equal(record, expected));
    json_decref(expected);
    json_decref(record);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_is_formatted_from_its_values),
        cmocka_unit_test(an_error_holds_only_complete_items),
        cmocka_unit_test(a_later_error_has_none_of_the_earlier_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
