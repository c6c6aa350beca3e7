/* A bake can be cancelled while it compresses a page. */
#include "fontbake.h"

#include <hb.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define ROBOTO "/usr/share/fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-Regular.ttf"

/* One page by itself is reported only at its start and its end. */
enum { LAST_REPORT = 4 };

static bool stop_within_the_page(void *user, const char *stage, double done) {
    int *reports = user;
    return strcmp(stage, "encode") != 0 || ++*reports < LAST_REPORT;
}

static void compression_is_cancelled_midway(void **state) {
    static const char json[] = "{\"type\": \"sdf\", \"texture\": \"bc4\"}";
    hb_blob_t *blob = hb_blob_create_from_file(ROBOTO);
    fb_font *font = NULL;
    fb_params *params = NULL;
    fb_runner *runner = NULL;
    fb_atlas *atlas = NULL;
    int reports = 0;
    assert_int_equal(fb_font_create(hb_blob_get_data(blob, NULL), hb_blob_get_length(blob), NULL, &font, NULL), FB_OK);
    assert_int_equal(fb_params_parse(json, strlen(json), &params, NULL), FB_OK);
    assert_int_equal(fb_params_set_font(params, fb_font_id(font), NULL), FB_OK);
    assert_int_equal(fb_runner_create(&runner, NULL), FB_OK);
    fb_runner_set_threads(runner, 1);
    fb_runner_set_progress(runner, stop_within_the_page, &reports);
    assert_int_equal(fb_bake(params, (const fb_font *[]){font}, 1, runner, &atlas, NULL), FB_CANCELLED);
    assert_int_equal(reports, LAST_REPORT);
    fb_runner_destroy(runner);
    fb_params_destroy(params);
    fb_font_destroy(font);
    hb_blob_destroy(blob);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(compression_is_cancelled_midway)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
