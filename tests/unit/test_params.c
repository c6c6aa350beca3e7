#include "fontbake.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define FONT_ID "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
#define COUNT(array) (sizeof(array) / sizeof *(array))

static fb_code canonicalise(const char *json, size_t size, char **canonical, fb_error *err) {
    fb_params *params = NULL;
    fb_code code = fb_params_parse(json, size, &params, err);
    if (code == FB_OK) code = fb_params_set_font(params, FONT_ID, err);
    if (code == FB_OK) code = fb_params_canonical(params, canonical, err);
    fb_params_destroy(params);
    return code;
}

static char *canonical_of(const char *json) {
    char *canonical = NULL;
    fb_error err = {0};
    if (canonicalise(json, strlen(json), &canonical, &err) != FB_OK) fail_msg("%s: %s", json, err.message);
    return canonical;
}

static void requests_that_mean_the_same_have_one_canonical_form(void **state) {
    static const char *const pairs[][2] = {
        {"{}", "\xef\xbb\xbf\r\n{ }\r\n"},
        {"{}", "{\"type\":\" Bitmap \",\"size\":32.0,\"range\":4,\"charset\":\"ASCII\",\"padding\":[0,0,0,0],"
               "\"page\":{\"shape\":\"free\"},\"formats\":[\"xml\",\"fnt\",\"json\",\"xml\"],\"variation\":{}}"},
        {"{}", "{\"font\":\"0123456789ABCDEF0123456789abcdef0123456789abcdef0123456789abcdef\"}"},
        {"{\"size\":20,\"spacing\":2}", "{\"spacing\":2.0,\"size\":2e1}"},
        {"{\"charset\":{\"ranges\":\"41-43\",\"required\":\"41-43\"}}",
         "{\"charset\":{\"text\":\"\\ufeffCB\\r\\n\\tAB\"}}"},
        {"{\"charset\":{\"ranges\":\"41-43\"},\"missing\":\"report\"}",
         "{\"charset\":{\"text\":\"CAB\"},\"missing\":\"report\"}"},
        {"{\"charset\":{\"ranges\":\"41-43\"}}", "{\"charset\":{\"ranges\":\" u+0043 ,\\r\\n0x41 - 42,\"}}"},
        {"{\"charset\":\"latin-1\"}", "{\"charset\":{\"presets\":[\"ascii\"],\"ranges\":\"A0-FF\"}}"},
        {"{\"type\":\"msdf\"}", "{\"type\":\"msdf\",\"hinting\":\"none\"}"},
        {"{\"size\":[12,24],\"color\":\"#ff0000\"}", "{\"size\":[24,12,24.0],\"color\":\" #FF0000ff\",\"scales\":[1]}"},
        {"{}", "{\"size\":[32],\"pixels\":\"rgba\",\"outline\":{\"width\":0},\"shadow\":{}}"},
        {"{\"target\":\"n64\"}", "{\"target\":\"N64\",\"spacing\":0,\"formats\":[\"n64\"],\"pixels\":\"i4\","
                                 "\"page\":{\"size\":[128,64]}}"},
        {"{\"padding\":2}", "{\"padding\":[2,2,2,2]}"},
        {"{\"variation\":{\"wght\":700,\"slnt\":0}}", "{\"variation\":{\"slnt\":-0.0,\"wght\":700.0}}"},
    };
    for (size_t i = 0; i < COUNT(pairs); i++) {
        char *first = canonical_of(pairs[i][0]), *second = canonical_of(pairs[i][1]);
        assert_string_equal(first, second);
        fb_free(first);
        fb_free(second);
    }
}

static const char sample[] = "{\"charset\":{\"ranges\":\"20,41-5a,d7ff,e000\"},\"font\":\"" FONT_ID "\","
                             "\"formats\":[\"json\"],\"name\":\"ui\",\"padding\":[1,2,3,4],"
                             "\"page\":{\"max_count\":2,\"size\":[64,32]},\"size\":12.3,\"type\":\"msdf\"}";

static void the_canonical_form_is_its_own_canonical_form(void **state) {
    char *canonical = canonical_of(sample);
    assert_string_equal(canonical, sample);
    fb_free(canonical);
}

/* From: printf 'engine\n{}' | sha256sum */
static void the_key_hashes_the_fingerprint_and_the_parameters(void **state) {
    char key[FB_HASH_SIZE];
    fb_bake_key("{}", "engine", key);
    assert_string_equal(key, "d2177ea4c63f5f7d5957d55fb1788016465989c066c93cb1f9092a7626f990ff");
}

static void bad_parameters_are_rejected_with_the_field_and_the_cause(void **state) {
    static const char *const cases[][3] = {
        {"[]", "", "expected an object"},
        {"{\"sise\":1}", "/sise", "did you mean \"size\"?"},
        {"{\"a/b~\":1}", "/a~1b~0", "unknown key"},
        {"{\"page\":{\"maxsize\":1}}", "/page/maxsize", "did you mean \"max_size\"?"},
        {"{\"type\":\"mdsf\"}", "/type", "did you mean"},
        {"{\"size\":3.9}", "/size", "4 to 1024"},
        {"{\"size\":\"32\"}", "/size", "the string \"32\""},
        {"{\"spacing\":1.5}", "/spacing", "whole"},
        {"{\"kerning\":null}", "/kerning", "true or false"},
        {"{\"padding\":[1,2]}", "/padding", "[up, right, down, left]"},
        {"{\"page\":{\"size\":[64,16385]}}", "/page/size/1", "16384"},
        {"{\"page\":{\"size\":[64,64],\"shape\":\"pot\"}}", "/page/shape", "page.size"},
        {"{\"page\":{\"multiple_of\":3,\"shape\":\"pot\"}}", "/page/multiple_of", "power of two"},
        {"{\"formats\":[\"json\",\"yaml\"]}", "/formats/1", "yaml"},
        {"{\"formats\":[\"fnt\"],\"y_origin\":\"top\"}", "/y_origin", "json"},
        {"{\"range\":8}", "/range", "distance fields"},
        {"{\"type\":\"msdf\",\"hinting\":\"full\"}", "/hinting", "never hinted"},
        {"{\"name\":\"../x\"}", "/name", "a letter"},
        {"{\"font\":\"Roboto.ttf\"}", "/font", "64 hex digits"},
        {"{\"font\":\"1123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef\"}", "/font", "leave one"},
        {"{\"charset\":{}}", "/charset", "empty"},
        {"{\"charset\":\"latin1\"}", "/charset", "did you mean \"latin-1\"?"},
        {"{\"charset\":{\"ranges\":\"20,5a-41\"}}", "/charset/ranges", "character 4"},
        {"{\"charset\":{\"ranges\":\"110000\"}}", "/charset/ranges", "10ffff"},
        {"{\"charset\":{\"ranges\":\"d83d\"}}", "/charset/ranges", "surrogates"},
        {"{\"charset\":{\"ranges\":\"41-\"}}", "/charset/ranges", "hex"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *canonical = NULL;
        fb_error err = {0};
        assert_int_equal(canonicalise(cases[i][0], strlen(cases[i][0]), &canonical, &err), FB_INVALID);
        assert_null(canonical);
        assert_string_equal(err.field, cases[i][1]);
        if (!strstr(err.message, cases[i][2])) fail_msg("%s gave: %s", cases[i][0], err.message);
    }
}

static void json_cut_at_any_byte_is_unreadable(void **state) {
    for (size_t size = 1; size < sizeof sample - 1; size++) {
        char *canonical = NULL;
        fb_error err = {0};
        assert_int_equal(canonicalise(sample, size, &canonical, &err), FB_UNREADABLE);
        assert_non_null(strstr(err.message, "line 1"));
    }
}

static void a_key_given_twice_is_rejected(void **state) {
    static const char json[] = "{\"size\":12,\"size\":14}";
    char *canonical = NULL;
    assert_int_equal(canonicalise(json, sizeof json - 1, &canonical, NULL), FB_UNREADABLE);
}

static void parameters_past_the_limit_are_rejected(void **state) {
    char *json = test_calloc(FB_MAX_PARAMS_BYTES + 1, 1), *canonical = NULL;
    assert_int_equal(canonicalise(json, FB_MAX_PARAMS_BYTES + 1, &canonical, NULL), FB_TOO_LARGE);
    test_free(json);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_that_mean_the_same_have_one_canonical_form),
        cmocka_unit_test(the_canonical_form_is_its_own_canonical_form),
        cmocka_unit_test(the_key_hashes_the_fingerprint_and_the_parameters),
        cmocka_unit_test(bad_parameters_are_rejected_with_the_field_and_the_cause),
        cmocka_unit_test(json_cut_at_any_byte_is_unreadable),
        cmocka_unit_test(a_key_given_twice_is_rejected),
        cmocka_unit_test(parameters_past_the_limit_are_rejected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
