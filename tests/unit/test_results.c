/* A bake's results through the public API, against HarfBuzz's reading of the font and the bake's own files. */
#include "fontbake.h"

#include <hb.h>
#include <jansson.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define ROBOTO "/usr/share/fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-Regular.ttf"
#define TWO_SIZES                                                                                                      \
    "{\"type\": \"sdf\", \"size\": [24, 16], \"notdef\": true, \"y_origin\": \"top\", \"formats\": [\"json\", "        \
    "\"layout\"], \"charset\": {\"text\": \"VA \\u4e2d\\u3042\"}, \"missing\": \"report\", \"page\": {\"size\": [32, " \
    "40]}}"

typedef fb_code bake_fn(const fb_params *, const fb_font *const *, size_t, const fb_runner *, fb_atlas **, fb_error *);

/* The atlas outlives its font and its parameters. */
static fb_atlas *run(bake_fn *bake, const char *json, fb_code expected) {
    hb_blob_t *blob = hb_blob_create_from_file(ROBOTO);
    fb_font *font = NULL;
    fb_params *params = NULL;
    fb_atlas *atlas = NULL;
    assert_int_equal(fb_font_create(hb_blob_get_data(blob, NULL), hb_blob_get_length(blob), NULL, &font, NULL), FB_OK);
    assert_int_equal(fb_params_parse(json, strlen(json), &params, NULL), FB_OK);
    assert_int_equal(fb_params_set_font(params, fb_font_id(font), NULL), FB_OK);
    assert_int_equal(bake(params, (const fb_font *[]){font}, 1, NULL, &atlas, NULL), expected);
    fb_params_destroy(params);
    fb_font_destroy(font);
    hb_blob_destroy(blob);
    return atlas;
}

static const fb_file *first_file(const fb_atlas *atlas, const char *format) {
    const fb_file *file = NULL;
    for (size_t i = 0; (file = fb_atlas_file(atlas, i)) && strcmp(file->format, format) != 0;) i++;
    assert_non_null(file);
    return file;
}

static json_t *parse_file(const fb_file *file) { return json_loadb((const char *)file->data, file->size, 0, NULL); }

static void metrics_and_kerning_are_the_fonts(void **state) {
    hb_blob_t *blob = hb_blob_create_from_file(ROBOTO);
    hb_face_t *face = hb_face_create(blob, 0);
    hb_font_t *font = hb_font_create(face);
    hb_buffer_t *pair = hb_buffer_create();
    hb_buffer_add_utf8(pair, "AV", 2, 0, 2);
    hb_buffer_guess_segment_properties(pair);
    hb_shape(font, pair, NULL, 0);
    double em = hb_face_get_upem(face);
    hb_font_extents_t extents;
    hb_font_get_h_extents(font, &extents);

    fb_atlas *atlas = run(fb_bake, "{\"type\": \"sdf\", \"charset\": {\"text\": \"AV\"}}", FB_OK);
    const fb_baked_glyph *glyph = fb_atlas_glyph(atlas, 0, fb_atlas_glyph_count(atlas) - 2);
    assert_int_equal(glyph->codepoint, 'A');
    assert_int_equal(glyph->index, hb_buffer_get_glyph_infos(pair, NULL)[0].codepoint);
    assert_float_equal(glyph->advance, hb_font_get_glyph_h_advance(font, glyph->index) / em, 1e-6);
    assert_float_equal(fb_atlas_size(atlas, 0)->ascender, extents.ascender / em, 1e-6);
    assert_float_equal(fb_atlas_size(atlas, 0)->descender, extents.descender / em, 1e-6);
    uint32_t first = 0, second = 0;
    double amount = fb_atlas_kerning(atlas, 0, &first, &second);
    assert_true(first == 'A' && second == 'V' && amount < 0);
    assert_float_equal(glyph->advance + amount, hb_buffer_get_glyph_positions(pair, NULL)[0].x_advance / em, 1e-6);
    assert_true(fb_atlas_kerning(atlas, fb_atlas_kerning_count(atlas), &first, &second) == 0);
    fb_atlas_destroy(atlas);
    hb_buffer_destroy(pair);
    hb_font_destroy(font);
    hb_face_destroy(face);
    hb_blob_destroy(blob);
}

static void rectangles_and_pages_are_those_of_the_files(void **state) {
    fb_atlas *atlas = run(fb_bake, TWO_SIZES, FB_OK);
    json_t *file = parse_file(first_file(atlas, "json"));
    assert_int_equal(fb_atlas_glyph_count(atlas), 4);
    for (size_t i = 1; i < 4; i++) {
        const fb_baked_glyph *glyph = fb_atlas_glyph(atlas, 0, i);
        double page, x, y, right, bottom, left, top;
        assert_false(json_unpack(json_array_get(json_object_get(file, "glyphs"), i), "{sF s{sF sF sF sF} s{sF sF}}",
                                 "page", &page, "atlasBounds", "left", &x, "top", &y, "right", &right, "bottom",
                                 &bottom, "planeBounds", "left", &left, "top", &top));
        assert_true(glyph->page == page && glyph->x == x - 0.5 && glyph->y == y - 0.5);
        assert_true(glyph->width == right - x + 1 && glyph->height == bottom - y + 1);
        assert_true(glyph->left == left * 16 - 0.5 && glyph->top == 0.5 - top * 16);
    }
    assert_int_equal(fb_atlas_glyph(atlas, 1, 0)->width, 0);
    assert_true(fb_atlas_glyph(atlas, 1, 1)->width > fb_atlas_glyph(atlas, 0, 1)->width);
    assert_int_equal(fb_atlas_glyph(atlas, 1, 3)->codepoint, FB_NO_CODEPOINT);
    assert_true(fb_atlas_size(atlas, 0)->pixels == 16 && fb_atlas_size(atlas, 1)->pixels == 24);
    assert_true(!fb_atlas_size(atlas, 2) && !fb_atlas_glyph(atlas, 2, 0) && !fb_atlas_glyph(atlas, 0, 4));
    uint32_t width = 0, height = 0;
    fb_atlas_page_size(atlas, &width, &height);
    assert_true(width == 32 && height == 40);
    json_t *heading = json_object_get(file, "atlas");
    assert_int_equal(fb_atlas_page_count(atlas), json_array_size(json_object_get(heading, "pages")));
    size_t count = 0;
    const uint32_t *missing = fb_atlas_missing(atlas, &count);
    assert_true(count == 2 && missing[0] == 0x3042 && missing[1] == 0x4e2d);

    char *text = NULL;
    assert_int_equal(fb_atlas_json(atlas, 2, &text, NULL), FB_INVALID);
    assert_int_equal(fb_atlas_json(atlas, 0, &text, NULL), FB_OK);
    json_t *bare = json_loads(text, 0, NULL);
    json_object_del(heading, "pages");
    assert_true(json_equal(bare, file));
    fb_free(text);
    json_decref(bare);
    json_decref(file);
    fb_atlas_destroy(atlas);
}

static void measuring_foretells_the_bake(void **state) {
    const char *cases[] = {TWO_SIZES, "{\"size\": \"fit\", \"page\": {\"size\": [64, 64]}}"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fb_atlas *baked = run(fb_bake, cases[i], FB_OK), *measured = run(fb_measure, cases[i], FB_OK);
        char *expected = NULL, *found = NULL;
        assert_int_equal(fb_atlas_json(baked, 0, &expected, NULL), FB_OK);
        assert_int_equal(fb_atlas_json(measured, 0, &found, NULL), FB_OK);
        assert_string_equal(found, expected);
        assert_string_equal(fb_atlas_key(measured), fb_atlas_key(baked));
        assert_true(!fb_atlas_file_count(measured) && !fb_atlas_manifest(measured) && !fb_atlas_layout(measured));
        fb_free(expected);
        fb_free(found);
        fb_atlas_destroy(baked);
        fb_atlas_destroy(measured);
    }
    assert_null(run(fb_measure, "{\"page\": {\"size\": [64, 64], \"max_count\": 1}}", FB_NO_ROOM));
}

static void the_layout_format_is_the_layout_file(void **state) {
    fb_atlas *atlas = run(fb_bake, TWO_SIZES, FB_OK);
    const fb_file *file = first_file(atlas, "layout");
    assert_string_equal(file->name, "atlas.layout");
    assert_string_equal(file->sha256, fb_atlas_layout(atlas)->sha256);
    fb_typeface *typeface = NULL;
    assert_int_equal(fb_typeface_create(file->data, file->size, &typeface, NULL), FB_OK);
    char page[FB_PAGE_NAME_SIZE];
    fb_typeface_page_name(typeface, 0, page);
    assert_string_equal(page, first_file(atlas, "png")->name);
    fb_typeface_destroy(typeface);
    fb_atlas_destroy(atlas);
}

static void an_outline_layer_has_glyphs_and_its_quads_come_first(void **state) {
    fb_atlas *atlas = run(fb_bake, "{\"outline\": {\"width\": 3, \"mode\": \"layer\"}, \"size\": [16, 24]}", FB_OK);
    const fb_baked_glyph *glyph = fb_atlas_glyph(atlas, 1, 'A' - ' ');
    const fb_baked_glyph *outline = fb_atlas_outline_glyph(atlas, 1, 'A' - ' ');
    assert_int_equal(outline->codepoint, 'A');
    assert_int_equal(outline->width, glyph->width + 6);
    assert_null(fb_atlas_outline_glyph(atlas, 2, 0));

    const fb_file *file = fb_atlas_layout(atlas);
    fb_typeface *typeface = NULL;
    fb_text *text = NULL;
    assert_int_equal(fb_typeface_create(file->data, file->size, &typeface, NULL), FB_OK);
    assert_int_equal(fb_text_create(typeface, &text, NULL), FB_OK);
    assert_int_equal(fb_text_set_size(text, 24, NULL), FB_OK);
    assert_int_equal(fb_text_lay_out(text, "A\nV", 3, NULL), FB_OK);
    assert_int_equal(fb_text_quad_count(text), 4);
    for (size_t i = 0; i < 4; i++) assert_int_equal(fb_text_quad(text, i)->outline, i < 2);
    assert_int_equal(fb_text_quad(text, 0)->texel_x, outline->x);
    assert_int_equal(fb_text_quad(text, 2)->texel_x, glyph->x);
    assert_float_equal(fb_text_quad(text, 1)->x, fb_text_quad(text, 3)->x - 3, 1e-4);
    fb_text_destroy(text);
    fb_typeface_destroy(typeface);
    fb_atlas_destroy(atlas);

    atlas = run(fb_measure, "{\"outline\": {\"width\": 3}}", FB_OK);
    assert_null(fb_atlas_outline_glyph(atlas, 0, 0));
    fb_atlas_destroy(atlas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metrics_and_kerning_are_the_fonts),
        cmocka_unit_test(rectangles_and_pages_are_those_of_the_files),
        cmocka_unit_test(measuring_foretells_the_bake),
        cmocka_unit_test(the_layout_format_is_the_layout_file),
        cmocka_unit_test(an_outline_layer_has_glyphs_and_its_quads_come_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
