/* Glyphs that bring their own colours. tests/bake/test_effects.py has the rest. */
#include "effects/effects.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static uint8_t red_and_faint_green[] = {200, 0, 0, 255, 0, 100, 0, 51};
static const fb_image glyph = {red_and_faint_green, 2, 1, 4, 8};
static const fb_color blue = {0, 0, 255, 255};

static bool paint(const fb_params *params, const fb_image *target) {
    const fb_painting painting = {.effects = &params->style.effects,
                                  .margin = params->resolved.margin,
                                  .is_premultiplied = fb_has_premultiplied_pages(params),
                                  .glyph = &glyph,
                                  .layers = FB_PAINT_ALL};
    return fb_paint_glyph(&painting, target);
}

static void a_color_glyph_is_not_tinted(void **state) {
    const fb_params params = {.style.effects.color.flat = {0, 0, 255, 128}};
    uint8_t texels[8] = {0};
    assert_true(paint(&params, &(fb_image){texels, 2, 1, 4, 8}));
    assert_memory_equal(texels, red_and_faint_green, 8);
}

static void a_color_glyph_is_premultiplied(void **state) {
    const fb_params params = {.style.effects.color.flat = blue, .atlas.alpha = FB_ALPHA_PREMULTIPLIED};
    uint8_t texels[8] = {0}, expected[] = {200, 0, 0, 255, 0, 20, 0, 51};
    assert_true(paint(&params, &(fb_image){texels, 2, 1, 4, 8}));
    assert_memory_equal(texels, expected, 8);
}

static void a_color_glyph_is_outlined_by_its_alpha(void **state) {
    const fb_params params = {.style.effects.outline = {.width = 1, .color.flat = blue},
                              .resolved.margin = {1, 1, 1, 1}};
    uint8_t texels[3][16] = {0}, expected[] = {0, 0, 255, 255, 200, 0, 0, 255, 0, 20, 204, 255, 0, 0, 255, 51};
    assert_true(paint(&params, &(fb_image){(uint8_t *)texels, 4, 3, 4, 16}));
    assert_memory_equal(texels[1], expected, 16);
}

static void a_gray_page_takes_a_color_glyphs_alpha(void **state) {
    const fb_params params = {.style.effects.color.flat = blue};
    uint8_t texels[2] = {0}, expected[] = {255, 51};
    assert_true(paint(&params, &(fb_image){texels, 2, 1, 1, 2}));
    assert_memory_equal(texels, expected, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_color_glyph_is_not_tinted),
        cmocka_unit_test(a_color_glyph_is_premultiplied),
        cmocka_unit_test(a_color_glyph_is_outlined_by_its_alpha),
        cmocka_unit_test(a_gray_page_takes_a_color_glyphs_alpha),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
