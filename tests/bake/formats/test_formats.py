"""csv and BMFont's binary and JSON forms, and how every descriptor represents texels, grids and the missing glyph."""
import csv
import json

import pytest
from fontTools.ttLib import TTFont

from support import bmfont
from support.arfont import read_arfont
from support.baked import bake, get_bake_error
from support.paths import DEJAVU, ROBOTO, find_font
from support.reference import hb_shape, rename_font


def read_csv_rows(baked):
    return [list(map(float, row)) for row in csv.reader(baked.files["atlas.csv"].decode().splitlines())]


@pytest.mark.parametrize("kind", ["bitmap", "msdf"])
@pytest.mark.parametrize("origin, sides", [("bottom", "left bottom right top"), ("top", "left top right bottom")])
def test_csv_has_the_ten_columns_of_each_json_glyph(kind, origin, sides):
    baked = bake(ROBOTO, {"type": kind, "y_origin": origin, "notdef": True, "formats": ["json", "csv"]})
    assert read_csv_rows(baked) == [
        [glyph.get("unicode", -1), glyph["advance"],
         *(glyph.get(box, {}).get(side, 0) for box in ("planeBounds", "atlasBounds") for side in sides.split())]
        for glyph in baked.read_layout()["glyphs"]]


def test_csv_is_rejected_for_several_pages():
    assert "csv has no column for the page" in get_bake_error(ROBOTO, {"formats": ["csv"], "page": {"size": [64, 64]}})


@pytest.mark.parametrize("path, params", [
    (ROBOTO, {"page": {"size": [64, 48]}, "padding": [1, 2, 3, 4], "spacing": 2, "notdef": True}),
    (find_font("Roboto-Italic.ttf"), {"type": "mono", "kerning": False}),
    (find_font("Roboto-Bold.ttf"), {"outline": {"width": 2, "mode": "channel"}}),
    (DEJAVU, {"type": "msdf", "size": 20.5, "charset": {"text": "AVj\U0001f600"}}),
])
def test_the_binary_form_reports_what_the_text_form_reports(path, params):
    files = bake(path, {**params, "formats": ["fnt", "fnt-binary"]}).files
    text = bmfont.read_fnt(files["atlas.fnt"])
    for char in text["char"]:
        char.pop("letter", None)
    assert bmfont.read_binary(files["atlas.bin.fnt"]) == text


@pytest.mark.parametrize("params, words", [
    ({"padding": 250, "shadow": {"x": 10}, "charset": {"text": "A"}}, "padding 260"),
    ({"size": 4, "layout": "grid", "page": {"size": [12, 8]}, "charset": {"ranges": "20-7e,a0-24f"}}, "page count"),
])
def test_values_too_large_for_the_binary_form_are_rejected(params, words):
    message = get_bake_error(ROBOTO, {**params, "formats": ["fnt-binary"]})
    assert words in message
    assert "fnt-binary" in message


def test_the_json_form_is_the_text_form_with_fractions():
    files = bake(ROBOTO, {"type": "msdf", "size": 20.5, "formats": ["fnt", "fnt-json"], "notdef": True}).files
    text, form = bmfont.read_fnt(files["atlas.fnt"]), json.loads(files["atlas.fnt.json"])
    assert form["pages"] == ["atlas_0.png"]
    assert form["distanceField"] == {"fieldType": "msdf", "distanceRange": 4}
    assert form["info"] == {**text["info"][0], "size": 20.5, "padding": [2] * 4, "spacing": [1, 1]}
    assert form["common"] == pytest.approx(text["common"][0], abs=0.5)
    assert form["chars"] == [pytest.approx(char, abs=0.5) for char in text["char"]]
    (alone,), (kerned, _) = hb_shape(ROBOTO, "A\nAV")
    assert next(char for char in form["chars"] if char["id"] == 65)["xadvance"] == alone["ax"] * 20.5 / 2048
    assert {"first": 65, "second": 86, "amount": (kerned["ax"] - alone["ax"]) * 20.5 / 2048} in form["kernings"]


def test_any_font_name_survives_in_the_json_and_binary_forms(tmp_path):
    name = '3 "a" \\ b=\u00e9'
    files = bake(rename_font(ROBOTO, name, tmp_path), {"formats": ["fnt-json", "fnt-binary"]}).files
    assert json.loads(files["atlas.fnt.json"])["info"]["face"] == name
    assert bmfont.read_binary(files["atlas.bin.fnt"])["info"][0]["face"] == name


def test_the_missing_glyph_box_has_no_character():
    baked = bake(DEJAVU, {"notdef": True, "type": "sdf", "charset": {"text": "A"}})
    character, box = baked.read_layout()["glyphs"]
    assert (character["unicode"], box["index"], "unicode" in box) == (65, 0, False)
    assert box["advance"] == TTFont(DEJAVU)["hmtx"][".notdef"][0] / 2048
    chars = bmfont.index_chars(bmfont.read_xml(baked.files["atlas.xml"]))
    assert list(chars) == [65, -1]
    assert bmfont.crop_char(baked.read_pages(), chars[-1]).max() > 127


@pytest.mark.parametrize("params, channels, alpha, color", [
    ({}, 4, 0, 4),
    ({"pixels": "gray"}, 1, 4, 0),
    ({"type": "sdf"}, 1, 4, 0),
    ({"type": "sdf", "pixels": "rgba"}, 4, 0, 4),
    ({"type": "msdf"}, 3, 4, 0),
    ({"type": "mtsdf"}, 4, 0, 0),
    ({"color": "#ff8000"}, 4, 0, 0),
    ({"alpha": "premultiplied"}, 4, 0, 0),
    ({"outline": {"width": 1}}, 4, 0, 0),
    ({"outline": {"width": 1, "mode": "channel"}}, 4, 1, 0),
])
def test_bmfont_reports_what_each_channel_holds(params, channels, alpha, color):
    baked = bake(ROBOTO, {**params, "charset": {"text": "A"}})
    common = bmfont.read_fnt(baked.files["atlas.fnt"])["common"][0]
    page = baked.read_pages()[0]
    assert page.shape[2] == channels
    assert [common[f"{name}Chnl"] for name in ("alpha", "red", "green", "blue")] == [alpha, color, color, color]
    assert (page[..., :3] == 255).all() == (color == 4)


def test_bmfont_declares_effects_as_padding():
    baked = bake(ROBOTO, {"padding": 1, "outline": {"width": 2}, "shadow": {"x": 3, "y": -1}})
    info = bmfont.read_fnt(baked.files["atlas.fnt"])["info"][0]
    assert (info["padding"], info["outline"]) == ("4,6,3,3", 2)


def test_mono_is_a_hard_mask():
    baked = bake(ROBOTO, {"type": "mono"})
    assert baked.read_layout()["atlas"]["type"] == "hardmask"
    assert bmfont.read_fnt(baked.files["atlas.fnt"])["info"][0]["smooth"] == 0


@pytest.mark.parametrize("kind, inset", [("bitmap", 0), ("sdf", 0.5)])
@pytest.mark.parametrize("origin", ["bottom", "top"])
def test_the_grid_alone_locates_every_glyph(kind, inset, origin):
    layout = bake(ROBOTO, {"type": kind, "layout": "grid", "y_origin": origin}).read_layout()
    grid, height = layout["atlas"]["grid"], layout["atlas"]["height"]
    assert grid["columns"] * grid["rows"] >= len(layout["glyphs"]) == 95
    for i, glyph in enumerate(layout["glyphs"]):
        row, column = divmod(i, grid["columns"])
        texels, plane = glyph["atlasBounds"], glyph["planeBounds"]
        top = texels["top"] if origin == "top" else height - texels["top"]
        assert (texels["left"], top) == (column * grid["cellWidth"] + inset, row * grid["cellHeight"] + inset)
        assert (-plane["left"], -plane[origin]) == (grid["originX"], grid["originY"])


@pytest.mark.parametrize("params, channels, image_type", [
    ({"type": "bitmap"}, 4, 3), ({"type": "bitmap", "pixels": "gray"}, 1, 2),
    ({"type": "sdf", "range_middle": -1}, 1, 4),
    ({"type": "msdf", "mipmaps": 1}, 3, 6)])
def test_arfont_holds_the_json_and_every_page(params, channels, image_type):
    baked = bake(ROBOTO, {"charset": {"text": "AVWTo. "}, "page": {"size": [56, 56]}, "formats": ["json", "arfont"],
                          **params})
    (variant,), images = read_arfont(baked.files["atlas.arfont"])
    layout, sides = baked.read_layout(), ["left", "bottom", "right", "top"]
    assert variant["types"] == (1, image_type)
    assert variant["metrics"][8] == params.get("range_middle", 0)
    assert variant["glyphs"] == [
        pytest.approx((glyph["unicode"], glyph["page"],
                       *(glyph.get(box, {}).get(side, 0) for box in ("planeBounds", "atlasBounds") for side in sides),
                       glyph["advance"], 0)) for glyph in layout["glyphs"]]
    assert variant["pairs"] == [pytest.approx((*pair.values(), 0)) for pair in layout["kerning"]] != []
    assert len(images) > 1
    assert images == [([8, 56, 56, channels, 8, image_type, 0, 0], baked.files[name])
                      for name in layout["atlas"]["pages"]]


def test_arfont_is_rejected_for_a_distance_in_alpha():
    assert "set pixels to gray" in get_bake_error(ROBOTO, {"type": "sdf", "pixels": "rgba", "formats": ["arfont"]})
