"""The `lvgl` format, compared with lv_font_conv's output and with FreeType's and HarfBuzz's results."""
import functools
import math

import numpy as np
import pytest

from support.baked import bake, get_bake_error
from support.oracles.lvgl import LvglFont, convert_font
from support.paths import DEJAVU, EMOJI, NOTO_CJK, ROBOTO, find_font
from support.reference import hb_shape, open_face, rename_font, render_coverage


def bake_lvgl(font, *flags, **params):
    return LvglFont(bake(font, {"target": "lvgl", **params}, *flags).files["atlas.c"].decode())


@functools.cache
def convert_ascii(bpp, compress):
    return convert_font(ROBOTO, "0x20-0x7e", 24, bpp, *([] if compress else ["--no-compress"]))


@functools.cache
def bake_ascii(bpp, compress):
    return bake_lvgl(ROBOTO, size=24, charset={"ranges": "20-7e"}, lvgl={"bpp": bpp, "compress": compress})


def get_edges(glyph):
    return np.array([glyph.ofs_x, glyph.ofs_y, glyph.ofs_x + glyph.box_w, glyph.ofs_y + glyph.box_h])


def get_kerned_advance(font, kerning, left, right):
    return math.floor(font.get_glyph(left).adv_w / 16 + kerning.get((left, right), 0) + 0.5)


def crop_to_ink(image):
    rows, columns = np.nonzero(image)
    return image[rows.min():rows.max() + 1, columns.min():columns.max() + 1]


def list_pixels(font):
    return {codepoint: image.tolist() for codepoint, image in font.decode_glyphs().items()}


def test_the_reader_decompresses_lv_font_convs_bitmaps():
    assert list_pixels(convert_ascii(4, True)) == list_pixels(convert_ascii(4, False))


def test_glyph_metrics_match_lv_font_conv():
    actual, expected = bake_ascii(4, False), convert_ascii(4, False)
    assert actual.glyph_ids == expected.glyph_ids
    for codepoint in expected.glyph_ids:
        assert abs(actual.get_glyph(codepoint).adv_w - expected.get_glyph(codepoint).adv_w) <= 1
        assert abs(get_edges(actual.get_glyph(codepoint)) - get_edges(expected.get_glyph(codepoint))).max() <= 1


@pytest.mark.parametrize("member", ["base_line", "underline_position", "underline_thickness"])
def test_line_metrics_are_within_a_pixel_of_lv_font_convs(member):
    assert abs(bake_ascii(4, False).get_member(member) - convert_ascii(4, False).get_member(member)) <= 1


def test_kerned_advances_match_lv_font_conv():
    actual, expected = bake_ascii(4, False), convert_ascii(4, False)
    actual_kerning, expected_kerning = actual.read_kerning(), expected.read_kerning()
    assert expected_kerning[ord("A"), ord("V")] < 0
    for (left, right), amount in expected_kerning.items():
        expected_advance = expected.get_glyph(left).adv_w / 16 + amount
        assert abs(get_kerned_advance(actual, actual_kerning, left, right) - expected_advance) <= 0.5 + 2 / 16


@pytest.mark.parametrize("bpp, compress", [(1, False), (4, False), (4, True), (8, False)])
def test_data_is_no_larger_than_lv_font_convs(bpp, compress):
    assert bake_ascii(bpp, compress).data_bytes <= convert_ascii(bpp, compress).data_bytes


@pytest.mark.parametrize("bpp, compress, more", [
    (2, False, {}), (2, True, {}), (4, False, {"padding": 3}), (4, True, {"layout": "grid"}),
    (4, True, {"size": 200}), (8, False, {"pixels": "gray"}), (8, False, {"formats": ["lvgl", "c"]})])
def test_bitmaps_are_freetypes_coverage(bpp, compress, more):
    params = {"size": 24, "charset": {"text": "Ag@█"}, "lvgl": {"bpp": bpp, "compress": compress}, **more}
    font = bake_lvgl(DEJAVU, **params)
    assert font.required_options == (["LV_USE_FONT_COMPRESSED"] if compress else [])
    images, face = font.decode_glyphs(), open_face(DEJAVU, params["size"])
    for character in "Ag@█":
        expected = render_coverage(face, ord(character)) >> 8 - bpp
        assert images[ord(character)].tolist() == crop_to_ink(expected).tolist()


def test_one_bit_and_type_mono_imply_each_other():
    assert bake_lvgl(ROBOTO, lvgl={"bpp": 1}).source == bake_lvgl(ROBOTO, type="mono").source


@pytest.mark.parametrize("params, has_classes", [
    ({"size": 24, "charset": {"text": "AVTo"}}, 0),
    ({"size": 24, "charset": {"ranges": "20-17f"}}, 1),
    ({"size": 200, "charset": {"text": "AVTo"}}, 1)])
def test_kerned_advances_are_harfbuzzs(params, has_classes):
    font = bake_lvgl(ROBOTO, **params)
    assert font.get_member("kern_classes") == has_classes
    kerning = font.read_kerning()
    for text in ["AV", "To", "VA", "oo"]:
        expected = hb_shape(ROBOTO, text)[0][0]["ax"] / 2048 * params["size"]
        assert abs(get_kerned_advance(font, kerning, *map(ord, text)) - expected) < 0.7


def test_a_pair_table_of_over_255_glyphs_has_16_bit_ids():
    font = bake_lvgl(DEJAVU, charset={"text": "AV", "ranges": "2800-28ff"})
    assert font.get_member("glyph_ids_size") == 1
    assert font.read_kerning()[ord("A"), ord("V")] < 0


def test_right_to_left_pairs_are_in_drawing_order():
    hebrew = find_font("NotoSansHebrew-Regular.ttf")
    baked = bake(hebrew, {"size": 200, "charset": {"ranges": "5d0-5ea"}, "formats": ["lvgl", "json"]})
    font = LvglFont(baked.files["atlas.c"].decode())
    pair = max(baked.read_layout()["kerning"], key=lambda pair: abs(pair["advance"]))
    first, second = pair["unicode1"], pair["unicode2"]
    expected = sum(glyph["ax"] for glyph in hb_shape(hebrew, chr(first) + chr(second))[0]) / 1000 * 200
    kerning = font.read_kerning()
    actual = get_kerned_advance(font, kerning, second, first) + get_kerned_advance(font, kerning, first, 0)
    assert abs(actual - expected) <= 1


def test_sparse_and_distant_code_points_are_mapped():
    codepoints = [0x20, 0x22, *range(0x41, 0x5B), 0x61, 0x2014, 0xFB01, 0x1D538, 0x1F600]
    font = bake_lvgl(DEJAVU, charset={"text": "".join(map(chr, codepoints))})
    assert font.glyph_ids == {codepoint: index + 1 for index, codepoint in enumerate(codepoints)}


@pytest.mark.parametrize("font, params, is_wide", [
    (ROBOTO, {"size": 200, "charset": {"text": "H"}}, False),
    (ROBOTO, {"size": 400, "charset": {"text": "H"}}, True),
    (ROBOTO, {"size": 200, "charset": {"text": "'"}}, False),
    (ROBOTO, {"size": 300, "charset": {"text": "'"}}, True),
    (ROBOTO, {"tracking": 250, "charset": {"text": "H"}}, True),
    (NOTO_CJK, {"face": 0, "size": 200, "charset": {"ranges": "9e00-9e27"}, "lvgl": {"bpp": 8}}, True)])
def test_a_font_that_needs_wide_records_requires_their_option(font, params, is_wide):
    assert bake_lvgl(font, **params).required_options == (["LV_FONT_FMT_TXT_LARGE"] if is_wide else [])


def test_the_line_contains_all_ink_unless_line_height_is_set():
    font = bake_lvgl(ROBOTO, charset={"text": "Ẳg"})
    glyph = font.get_glyph(ord("Ẳ"))
    assert font.get_member("line_height") - font.get_member("base_line") == glyph.ofs_y + glyph.box_h
    assert bake_lvgl(ROBOTO, charset={"text": "Ẳg"}, line_height=20).get_member("line_height") == 20


def test_each_size_has_its_own_identifier():
    files = bake(ROBOTO, {"target": "lvgl", "name": "my-ui", "size": [12.5, 16]}).files
    assert b"const lv_font_t my_ui_12_5_font = {" in files["my-ui-12_5.c"]
    assert b"const lv_font_t my_ui_16_font = {" in files["my-ui-16.c"]


def test_each_family_member_has_its_own_file():
    files = bake(ROBOTO, {"target": "lvgl", "family": {"bold": {"embolden": 1}}}).files
    assert b"const lv_font_t atlas_bold_font = {" in files["atlas.bold.c"]


def test_the_fonts_name_is_not_written_into_the_source(tmp_path):
    assert "#error" not in bake_lvgl(rename_font(ROBOTO, "A */ #error", tmp_path), charset={"text": "A"}).source


@pytest.mark.parametrize("font, params, expected", [
    (ROBOTO, {"type": "sdf"}, "cannot draw distance fields"),
    (ROBOTO, {"outline": {"width": 1}}, "cannot hold the colours of outline"),
    (ROBOTO, {"family": {"bold": {"shadow": {"x": 1}}}}, "cannot hold the colours of shadow"),
    (ROBOTO, {"color": "#ff0000"}, "cannot hold the colours of color"),
    (EMOJI, {"charset": {"text": "😀"}}, "U+1F600 is a colour glyph"),
    (ROBOTO, {"lvgl": {"bpp": 3}}, "must be 1, 2, 4 or 8, not 3"),
    (ROBOTO, {"lvgl": {"bpp": 8, "compress": True}}, "decompresses only 2 or 4 bits"),
    (ROBOTO, {"type": "mono", "lvgl": {"compress": True}}, "lvgl.bpp is 1"),
    (ROBOTO, {"charset": {"glyphs": "5"}}, "by code point"),
    (ROBOTO, {"target": "love", "lvgl": {"bpp": 2}}, "applies only to the lvgl format")])
def test_what_lvgl_cannot_hold_is_rejected(font, params, expected):
    assert expected in get_bake_error(font, {"target": "lvgl", **params})
