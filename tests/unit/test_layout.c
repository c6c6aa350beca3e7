/* Laying out text, on a made-up atlas whose numbers can be added up by hand. */
#include "text/layout_file.h"

#include <jansson.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SPACE, LETTER, MARK, BOX, GLYPH_COUNT };

/* At 10 px every advance is 10.4 but the mark's, "AV" kerns by -2.5, and the baseline is at 8.4 in lines of 12.4. */
static fb_buffer make_layout(bool notdef) {
    fb_character characters[] = {{' ', SPACE},  {'A', LETTER},    {'V', LETTER},   {0xa0, SPACE},
                                 {0x301, MARK}, {0x3002, LETTER}, {0x4e2d, LETTER}};
    fb_glyph_id ids[GLYPH_COUNT] = {{0}};
    fb_kerning_pair pair = {1, 2, -250};
    fb_placement small[] = {{.advance_em = 1.04},
                            {.advance_em = 1.04, .box = {1, 7, 8, 7}, .x = 2, .y = 3},
                            {.box = {-5, 9, 2, 2}, .x = 12},
                            {.advance_em = 1.04, .box = {0, 7, 6, 7}, .x = 20}};
    fb_placement large[] = {
        small[SPACE], {.advance_em = 1.04, .box = {2, 14, 16, 14}, .page = 1}, small[MARK], small[BOX]};
    fb_params params = {.style.notdef = notdef,
                        .atlas.name = "made",
                        .style.strings = {&(fb_string){.id = "id", .text = "AA\nA"}, 1, 0}};
    params.resolved.channels = 4;
    fb_shaped_glyph placed[] = {
        {.glyph = LETTER}, {.x = 1, .y = 0.5, .glyph = LETTER, .offset = 1}, {.glyph = LETTER, .offset = 3}};
    fb_shaped_line lines[] = {{.width = 2, .glyphs_end = 2}, {.width = 1, .glyphs_end = 3, .right_to_left = true}};
    fb_baked_font font = {
        .params = &params,
        .faces = {{.units_per_em = 1000, .ascender = 0.84, .line_height = 1.24}},
        .repertoire = {{characters, FB_COUNT_OF(characters), 0}, {ids, GLYPH_COUNT, 0}, .unmapped_start = BOX},
        .kerning = {&pair, 1, 0},
        .strikes = {{.size_px = 10, .glyphs = small}, {.size_px = 20, .glyphs = large}},
        .strike_count = 2,
        .atlas = &(fb_atlas_data){.page_count = 11, .page_width = 32, .page_height = 32},
    };
    font.repertoire.shaped =
        (fb_shaped){.lines_ends = {&(uint32_t){2}, 1, 0}, .lines = {lines, 2, 0}, .glyphs = {placed, 3, 0}};
    font.strikes[0].face = font.strikes[1].face = font.faces[0];
    fb_buffer layout = {0};
    fb_write_layout_file(&font, &layout);
    return layout;
}

typedef struct fixture {
    fb_typeface *typeface;
    fb_text *text;
} fixture;

static fixture open_text(bool notdef) {
    fixture self = {0};
    fb_buffer layout = make_layout(notdef);
    assert_int_equal(fb_typeface_create(layout.data, layout.size, &self.typeface, NULL), FB_OK);
    free(layout.data);
    assert_int_equal(fb_text_create(self.typeface, &self.text, NULL), FB_OK);
    return self;
}

static void close_text(fixture self) {
    fb_text_destroy(self.text);
    fb_typeface_destroy(self.typeface);
}

static void lay_out(fb_text *text, const char *string) {
    assert_int_equal(fb_text_lay_out(text, string, strlen(string), NULL), FB_OK);
}

static void assert_corner(const fb_text *text, size_t index, float x, float y) {
    assert_float_equal(fb_text_quad(text, index)->x, x, 1e-4);
    assert_float_equal(fb_text_quad(text, index)->y, y, 1e-4);
}

static void snapping_rounds_each_advance_and_kerning_amount(void **state) {
    fixture self = open_text(false);
    lay_out(self.text, "AV A\r\nV");
    assert_int_equal(fb_text_quad_count(self.text), 4);
    assert_corner(self.text, 1, 8.9F, 1.4F);
    assert_corner(self.text, 2, 29.7F, 1.4F);
    assert_corner(self.text, 3, 1, 13.8F);
    assert_int_equal(fb_text_quad(self.text, 3)->offset, 6);
    fb_text_set_snap(self.text, true);
    lay_out(self.text, "AV A\n\tV");
    assert_corner(self.text, 1, 8, 1);
    assert_corner(self.text, 2, 28, 1);
    assert_corner(self.text, 3, 41, 13);
    assert_true(fb_text_measures(self.text)->width == 50 && fb_text_measures(self.text)->height == 24);
    close_text(self);
}

static void a_size_is_served_by_the_next_larger_strike(void **state) {
    static const double sizes[] = {5, 10, 11, 20, 60}, scales[] = {0.5, 1, 0.55, 1, 3};
    fixture self = open_text(false);
    for (size_t i = 0; i < FB_COUNT_OF(sizes); i++) {
        assert_int_equal(fb_text_set_size(self.text, sizes[i], NULL), FB_OK);
        lay_out(self.text, "A");
        assert_true(fb_text_scale(self.text) == scales[i]);
        assert_int_equal(fb_text_quad(self.text, 0)->page, sizes[i] > 10);
        assert_float_equal(fb_text_quad(self.text, 0)->width, (0.8 * sizes[i]), 1e-4);
    }
    assert_int_equal(fb_text_set_size(self.text, NAN, NULL), FB_INVALID);
    assert_int_equal(fb_text_set_wrap_width(self.text, -1, NULL), FB_INVALID);
    close_text(self);
}

static void lines_wrap_where_a_reader_expects(void **state) {
    static const struct {
        double width;
        const char *string, *lines; /* The line of each quad. */
    } cases[] = {
        {40, "AA A AA", "00011"},    {40, "AAAA    AAAA", "00001111"},
        {40, "A AAAAAA", "0111122"}, {40, "  AAAA", "0011"},
        {40, "A A\u00a0A", "011"},   {40, "AA\u200bAAA", "00111"},
        {40, "AA中中中", "00001"},   {40, "中中中中。", "00011"},
        {1, "A\u0301AV", "0012"},    {40, "A\n\nA\rA", "023"},
        {17, "AVAV", "0011"},
    };
    fixture self = open_text(false);
    fb_text_set_snap(self.text, true);
    for (size_t i = 0; i < FB_COUNT_OF(cases); i++) {
        char lines[16] = "";
        assert_int_equal(fb_text_set_wrap_width(self.text, cases[i].width, NULL), FB_OK);
        lay_out(self.text, cases[i].string);
        for (size_t quad = 0; quad < fb_text_quad_count(self.text); quad++)
            lines[quad] = (char)('0' + (int)(fb_text_quad(self.text, quad)->y + 1) / 12);
        assert_string_equal(lines, cases[i].lines);
        assert_true(fb_text_measures(self.text)->width <= fmax(cases[i].width, 10));
    }
    close_text(self);
}

static json_t *load_line_breaks(void) {
    json_t *shared = json_load_file("tests/unit/line_breaks.json", 0, NULL);
    assert_non_null(shared);
    return shared;
}

static void the_shared_cases_wrap_as_if_their_lines_were_typed(void **state) {
    json_t *shared = load_line_breaks(), *cases = json_object_get(shared, "cases");
    fixture wrapping = open_text(true), typed = open_text(true);
    fb_text_set_snap(wrapping.text, true);
    fb_text_set_snap(typed.text, true);
    assert_true(json_array_size(cases) > 0);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *item = json_array_get(cases, i);
        fb_text_set_wrap_width(wrapping.text, 10 * json_number_value(json_object_get(item, "width")), NULL);
        lay_out(wrapping.text, json_string_value(json_object_get(item, "text")));
        lay_out(typed.text, json_string_value(json_object_get(item, "wrapped")));
        bool same = fb_text_quad_count(wrapping.text) == fb_text_quad_count(typed.text);
        for (size_t quad = 0; same && quad < fb_text_quad_count(typed.text); quad++) {
            const fb_quad *got = fb_text_quad(wrapping.text, quad), *expected = fb_text_quad(typed.text, quad);
            same = got->x == expected->x && got->y == expected->y;
        }
        if (!same) fail_msg("%s", json_string_value(json_object_get(item, "about")));
    }
    close_text(wrapping);
    close_text(typed);
    json_decref(shared);
}

static void missing_characters_are_reported_and_broken_text_is_rejected(void **state) {
    for (int notdef = 0; notdef < 2; notdef++) {
        fixture self = open_text(notdef);
        size_t count = 0;
        lay_out(self.text, "\ufeffzAéz");
        const uint32_t *missing = fb_text_missing(self.text, &count);
        assert_true(count == 2 && missing[0] == 'z' && missing[1] == 0xe9);
        assert_int_equal(fb_text_quad_count(self.text), notdef ? 4 : 1);
        assert_int_equal(fb_text_quad(self.text, 0)->texel_x, notdef ? 20 : 2);
        assert_int_equal(fb_text_lay_out(self.text, "A\nA\xc3", 4, NULL), FB_UNREADABLE);
        assert_null(fb_text_quad(self.text, 0));
        close_text(self);
    }
}

static const void *junk_page(void *user, uint32_t page, size_t *size) {
    *size = 4;
    return "junk";
}

static void a_corrupt_page_is_rejected(void **state) {
    fixture self = open_text(false);
    uint8_t *png = NULL;
    lay_out(self.text, "A");
    assert_int_equal(fb_text_draw(self.text, junk_page, NULL, &png, &(size_t){0}, NULL), FB_UNREADABLE);
    assert_null(png);
    close_text(self);
}

static void a_shaped_string_is_placed_and_aligned_by_direction(void **state) {
    fixture self = open_text(false);
    assert_int_equal(fb_text_lay_out_string(self.text, "id", 2, NULL), FB_OK);
    assert_corner(self.text, 0, 1, 1.4F);
    assert_corner(self.text, 1, 11, -3.6F);
    assert_corner(self.text, 2, 11, 13.8F);
    assert_int_equal(fb_text_lay_out_string(self.text, "id", 1, NULL), FB_INVALID);
    assert_int_equal(fb_text_quad_count(self.text), 0);
    close_text(self);
}

static void assert_within_pages(fixture self) {
    uint32_t width = 0, height = 0;
    fb_typeface_page_size(self.typeface, &width, &height);
    for (size_t i = 0; i < fb_text_quad_count(self.text); i++) {
        const fb_quad *quad = fb_text_quad(self.text, i);
        assert_in_range(quad->texel_x + quad->texel_width, 1, width);
        assert_in_range(quad->texel_y + quad->texel_height, 1, height);
        assert_true(quad->page < fb_typeface_page_count(self.typeface) && isfinite(quad->x + quad->y));
    }
}

static void a_corrupt_layout_file_is_rejected_or_stays_within_its_pages(void **state) {
    fb_buffer layout = make_layout(true);
    fixture self = {0};
    size_t whole_count = 0;
    for (size_t size = 0; size < layout.size; size++) {
        if (fb_typeface_create(layout.data, size, &self.typeface, NULL) == FB_UNREADABLE) continue;
        fb_typeface_destroy(self.typeface);
        whole_count++;
    }
    assert_int_equal(whole_count, 1); /* The file as it would be without strings. */
    for (size_t bit = 0; bit < layout.size * 8; bit++) {
        layout.data[bit / 8] ^= 1 << bit % 8;
        fb_code code = fb_typeface_create(layout.data, layout.size, &self.typeface, NULL);
        layout.data[bit / 8] ^= 1 << bit % 8;
        if (code != FB_OK) continue;
        assert_true(bit >= 8 * sizeof(fb_layout_header));
        assert_int_equal(fb_text_create(self.typeface, &self.text, NULL), FB_OK);
        lay_out(self.text, "AV z中\u0301");
        assert_within_pages(self);
        if (fb_text_lay_out_string(self.text, "id", 2, NULL) == FB_OK) assert_within_pages(self);
        close_text(self);
    }
    free(layout.data);
}

static void a_layout_file_that_claims_billions_of_pages_is_rejected(void **state) {
    fb_buffer file = make_layout(false);
    fb_layout_face *face = (void *)(file.data + sizeof(fb_layout_header) + sizeof(fb_section_header));
    face->page_count = UINT32_MAX;
    fb_typeface *typeface = NULL;
    assert_int_equal(fb_typeface_create(file.data, file.size, &typeface, NULL), FB_UNREADABLE);
    free(file.data);
}

static void a_section_of_an_unknown_kind_is_skipped(void **state) {
    fb_buffer layout = make_layout(false);
    fb_buffer_append(&layout, &(fb_section_header){99, 1, 3}, sizeof(fb_section_header));
    fb_buffer_append(&layout, "new\0\0\0\0", FB_LAYOUT_ALIGNMENT);
    fb_typeface *typeface = NULL;
    char name[FB_PAGE_NAME_SIZE];
    assert_int_equal(fb_typeface_create(layout.data, layout.size, &typeface, NULL), FB_OK);
    fb_typeface_page_name(typeface, 3, name);
    assert_string_equal(name, "made_03.png");
    fb_typeface_destroy(typeface);
    free(layout.data);
}

static fb_code open_with_outlines(size_t count, fb_layout_glyph record) {
    fb_buffer layout = make_layout(false);
    fb_buffer_append(&layout, &(fb_section_header){FB_SECTION_OUTLINES, sizeof record, count},
                     sizeof(fb_section_header));
    for (size_t i = 0; i < count; i++) fb_buffer_append(&layout, &record, sizeof record);
    fb_typeface *typeface = NULL;
    fb_code code = fb_typeface_create(layout.data, layout.size, &typeface, NULL);
    fb_typeface_destroy(typeface);
    free(layout.data);
    return code;
}

static void an_outline_layer_must_be_whole_and_on_its_pages(void **state) {
    const size_t whole = (size_t)2 * GLYPH_COUNT;
    assert_int_equal(open_with_outlines(whole, (fb_layout_glyph){.width = 32}), FB_OK);
    assert_int_equal(open_with_outlines(whole, (fb_layout_glyph){.width = 33}), FB_UNREADABLE);
    assert_int_equal(open_with_outlines(whole - 1, (fb_layout_glyph){0}), FB_UNREADABLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(snapping_rounds_each_advance_and_kerning_amount),
        cmocka_unit_test(a_size_is_served_by_the_next_larger_strike),
        cmocka_unit_test(lines_wrap_where_a_reader_expects),
        cmocka_unit_test(the_shared_cases_wrap_as_if_their_lines_were_typed),
        cmocka_unit_test(missing_characters_are_reported_and_broken_text_is_rejected),
        cmocka_unit_test(a_shaped_string_is_placed_and_aligned_by_direction),
        cmocka_unit_test(a_corrupt_page_is_rejected),
        cmocka_unit_test(a_corrupt_layout_file_is_rejected_or_stays_within_its_pages),
        cmocka_unit_test(a_layout_file_that_claims_billions_of_pages_is_rejected),
        cmocka_unit_test(a_section_of_an_unknown_kind_is_skipped),
        cmocka_unit_test(an_outline_layer_must_be_whole_and_on_its_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
