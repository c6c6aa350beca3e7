/* Several fonts on shared pages, compared with a separate bake of each. */
#include "fontbake.h"

#include <hb.h>
#include <jansson.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define ROBOTO "/usr/share/fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-Regular.ttf"
#define FORMATS "'formats': ['json', 'ktx2'], 'y_origin': 'top', "

enum { KTX2_LEVEL_INDEX_OFFSET = 80 };

/* The JSON members are given with single quotes. */
static fb_params *parse_params(const char *atlas_options, const char *style, const fb_input_data inputs[2]) {
    char json[512];
    snprintf(json, sizeof json, "{" FORMATS "%s, %s}", atlas_options, style);
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
    fb_params *params = NULL;
    assert_int_equal(fb_params_parse(json, strlen(json), &params, NULL), FB_OK);
    assert_int_equal(fb_params_set_font(params, inputs[0].id, NULL), FB_OK);
    if (inputs[1].data) assert_int_equal(fb_params_set_lock(params, inputs[1].id, NULL), FB_OK);
    return params;
}

/* second_style and lock may be NULL. */
static fb_atlas *bake(const fb_font *font, const char *atlas_options, const char *style, const char *second_style,
                      const fb_file *lock) {
    fb_input_data inputs[2] = {fb_font_input(font)};
    if (lock) inputs[1] = (fb_input_data){.id = lock->sha256, .data = lock->data, .size = lock->size};
    fb_params *params = parse_params(atlas_options, style, inputs);
    if (second_style)
        assert_int_equal(fb_params_add_style(params, "bold", parse_params(atlas_options, second_style, inputs), NULL),
                         FB_OK);
    fb_atlas *atlas = NULL;
    assert_int_equal(fb_bake_inputs(params, inputs, lock ? 2 : 1, NULL, &atlas, NULL), FB_OK);
    fb_params_destroy(params);
    return atlas;
}

static const fb_file *find_file(const fb_atlas *atlas, const char *name) {
    const fb_file *file = NULL;
    for (size_t i = 0; (file = fb_atlas_file(atlas, i)) && strcmp(file->name, name) != 0;) i++;
    assert_non_null(file);
    return file;
}

static json_t *read_descriptor(const fb_atlas *atlas, const char *name) {
    const fb_file *file = find_file(atlas, name);
    return json_loadb((const char *)file->data, file->size, 0, NULL);
}

static int get_bound(const json_t *glyph, const char *edge) {
    return (int)json_number_value(json_object_get(json_object_get(glyph, "atlasBounds"), edge));
}

/* Of an RGBA page, relative to the glyph's top left corner. */
static const uint8_t *get_texel(const fb_atlas *atlas, const json_t *glyph, int x, int y) {
    const uint8_t *ktx2 = find_file(atlas, "atlas_0.ktx2")->data;
    uint32_t offset = 0, width = 0, height = 0;
    memcpy(&offset, ktx2 + KTX2_LEVEL_INDEX_OFFSET, sizeof offset);
    fb_atlas_page_size(atlas, &width, &height);
    return ktx2 + offset + 4 * ((size_t)(get_bound(glyph, "top") + y) * width + (size_t)(get_bound(glyph, "left") + x));
}

static void assert_font_equals_separate_bake(const fb_atlas *shared, const char *descriptor_name, fb_atlas *separate) {
    json_t *actual = read_descriptor(shared, descriptor_name), *expected = read_descriptor(separate, "atlas.json");
    assert_true(json_equal(json_object_get(actual, "kerning"), json_object_get(expected, "kerning")));
    const json_t *glyphs = json_object_get(actual, "glyphs");
    assert_int_equal(json_array_size(glyphs), fb_atlas_glyph_count(separate));
    size_t compared_count = 0;
    for (size_t i = 0; i < json_array_size(glyphs); i++) {
        const json_t *glyph = json_array_get(glyphs, i),
                     *reference = json_array_get(json_object_get(expected, "glyphs"), i);
        assert_true(json_equal(json_object_get(glyph, "advance"), json_object_get(reference, "advance")));
        for (int y = 0; y < get_bound(reference, "bottom") - get_bound(reference, "top"); y++)
            for (int x = 0; x < get_bound(reference, "right") - get_bound(reference, "left"); x++) {
                const uint8_t *texel = get_texel(shared, glyph, x, y),
                              *expected_texel = get_texel(separate, reference, x, y);
                assert_int_equal(texel[3], expected_texel[3]);
                if (texel[3] == 0) continue; /* Its colour is bled from whichever glyph is nearest. */
                assert_memory_equal(texel, expected_texel, 3);
                compared_count++;
            }
    }
    assert_true(compared_count > 0);
    json_decref(actual);
    json_decref(expected);
    fb_atlas_destroy(separate);
}

static void each_style_has_the_texels_of_a_separate_bake(void **state) {
    static const char *const cases[][3] = {
        {"'type': 'bitmap'", "'size': 20", "'size': 31, 'color': '#ff8000', 'charset': {'text': 'AVg'}"},
        {"'type': 'bitmap'", "'size': 20, 'color': '#0000ff'", "'size': 20, 'outline': {'width': 2}, 'slant': 12"},
        {"'type': 'mtsdf'", "'charset': {'text': 'AVg'}", "'size': 'auto', 'charset': {'text': 'AVg&'}"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fb_atlas *shared = bake(*state, cases[i][0], cases[i][1], cases[i][2], NULL);
        assert_font_equals_separate_bake(shared, "atlas.json", bake(*state, cases[i][0], cases[i][1], NULL, NULL));
        assert_font_equals_separate_bake(shared, "atlas.bold.json", bake(*state, cases[i][0], cases[i][2], NULL, NULL));
        fb_atlas_destroy(shared);
    }
}

static void fit_gives_all_styles_one_size_on_one_page(void **state) {
    const char *page = "'page': {'size': [256, 256]}";
    fb_atlas *separate = bake(*state, page, "'size': 'fit'", NULL, NULL);
    fb_atlas *shared = bake(*state, page, "'size': 'fit'", "'size': 'fit', 'slant': 12", NULL);
    json_t *bold = read_descriptor(shared, "atlas.bold.json");
    double size_px = fb_atlas_size(shared, 0)->pixels;
    assert_int_equal(fb_atlas_page_count(shared), 1);
    assert_true(size_px < fb_atlas_size(separate, 0)->pixels);
    assert_true(json_number_value(json_object_get(json_object_get(bold, "atlas"), "size")) == size_px);
    json_decref(bold);
    fb_atlas_destroy(separate);
    fb_atlas_destroy(shared);
}

static void a_lock_keeps_the_positions_of_the_second_style(void **state) {
    const char *second_style = "'embolden': 1, 'charset': {'text': 'AB'}";
    const char *options = "'stable': true, 'page': {'size': [128, 128]}";
    fb_atlas *before = bake(*state, options, "'charset': {'text': 'AB'}", second_style, NULL);
    fb_atlas *after =
        bake(*state, options, "'charset': {'text': '@ABW'}", second_style, find_file(before, "atlas.lock"));
    assert_string_equal(find_file(after, "atlas.bold.json")->sha256, find_file(before, "atlas.bold.json")->sha256);
    assert_int_equal(fb_atlas_warning_count(after), 0);
    fb_atlas_destroy(before);
    fb_atlas_destroy(after);
}

static void the_key_depends_on_the_second_style(void **state) {
    fb_atlas *first = bake(*state, "'spacing': 1", "'size': 8", "'size': 9", NULL);
    fb_atlas *second = bake(*state, "'spacing': 1", "'size': 8", "'size': 10", NULL);
    assert_string_not_equal(fb_atlas_key(first), fb_atlas_key(second));
    fb_atlas_destroy(first);
    fb_atlas_destroy(second);
}

static void different_atlas_options_and_invalid_names_are_rejected(void **state) {
    const fb_input_data inputs[2] = {fb_font_input(*state)};
    fb_params *params = parse_params("'spacing': 1", "'size': 8", inputs);
    fb_error err;
    assert_int_equal(fb_params_add_style(params, "bold", parse_params("'spacing': 2", "'size': 8", inputs), &err),
                     FB_INVALID);
    assert_string_equal(err.field, "/spacing");
    static const char *const names[] = {"", "../a", "outline"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_int_equal(fb_params_add_style(params, names[i], parse_params("'spacing': 1", "'size': 8", inputs), NULL),
                         FB_INVALID);
    fb_params_destroy(params);
}

int main(void) {
    hb_blob_t *blob = hb_blob_create_from_file(ROBOTO);
    fb_font *font = NULL;
    if (fb_font_create(hb_blob_get_data(blob, NULL), hb_blob_get_length(blob), NULL, &font, NULL) != FB_OK) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(each_style_has_the_texels_of_a_separate_bake, font),
        cmocka_unit_test_prestate(fit_gives_all_styles_one_size_on_one_page, font),
        cmocka_unit_test_prestate(a_lock_keeps_the_positions_of_the_second_style, font),
        cmocka_unit_test_prestate(the_key_depends_on_the_second_style, font),
        cmocka_unit_test_prestate(different_atlas_options_and_invalid_names_are_rejected, font),
    };
    int failure_count = cmocka_run_group_tests(tests, NULL, NULL);
    fb_font_destroy(font);
    hb_blob_destroy(blob);
    return failure_count;
}
