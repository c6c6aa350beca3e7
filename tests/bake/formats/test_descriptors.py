"""The pages, the descriptors and the manifest agree with each other and with their formats."""
import hashlib
import json
import re

import jsonschema
import numpy as np
import pytest
from fontTools.pens.boundsPen import BoundsPen
from fontTools.ttLib import TTFont

from support import reference
from support.baked import bake, get_bake_error
from support.bmfont import crop_char, index_chars, read_fnt, read_xml
from support.paths import LIBERTINE, ROBOTO, ROOT

FNT_KEYS = {
    "info": "face size bold italic charset unicode stretchH smooth aa padding spacing outline",
    "common": "lineHeight base scaleW scaleH pages packed alphaChnl redChnl greenChnl blueChnl",
    "page": "id file",
    "chars": "count",
    "char": "id x y width height xoffset yoffset xadvance page chnl",
    "kernings": "count",
    "kerning": "first second amount",
}


def test_fnt_has_exactly_the_lines_that_engines_parse_by_position():
    data = bake(ROBOTO).files["atlas.fnt"]
    tags = read_fnt(data)
    assert {tag: {" ".join(line) for line in lines} for tag, lines in tags.items()} == {
        tag: {keys} for tag, keys in FNT_KEYS.items()}
    assert list(tags) == list(FNT_KEYS)
    assert data.startswith(b'info face="Roboto" size=32 ')
    assert b"  " not in data
    assert data.split(b"\n")[1].endswith(b"packed=0 alphaChnl=0 redChnl=4 greenChnl=4 blueChnl=4")


@pytest.mark.parametrize("kind", ["bitmap", "msdf"])
def test_xml_and_fnt_hold_the_same_values(kind):
    baked = bake(ROBOTO, {"type": kind})
    xml = read_xml(baked.files["atlas.xml"])
    field = xml.pop("distanceField", None)
    assert xml == read_fnt(baked.files["atlas.fnt"])
    assert field == ([{"fieldType": "msdf", "distanceRange": 4}] if kind == "msdf" else None)
    assert xml["info"][0]["padding"] == ("2,2,2,2" if kind == "msdf" else "0,0,0,0")


@pytest.mark.parametrize("kind, inset", [("bitmap", 0), ("msdf", 0.5)])
def test_json_and_fnt_give_the_same_quads(kind, inset):
    baked = bake(ROBOTO, {"type": kind, "size": 24.5, "y_origin": "top"})
    tags = read_fnt(baked.files["atlas.fnt"])
    for glyph in baked.read_layout()["glyphs"][1:]:
        char, plane = index_chars(tags)[glyph["unicode"]], glyph["planeBounds"]
        assert glyph["atlasBounds"] == {"left": char["x"] + inset, "right": char["x"] + char["width"] - inset,
                                        "top": char["y"] + inset, "bottom": char["y"] + char["height"] - inset}
        assert plane["left"] * 24.5 == pytest.approx(char["xoffset"] + inset)
        assert plane["top"] * 24.5 == pytest.approx(char["yoffset"] - tags["common"][0]["base"] + inset)
        assert (plane["right"] - plane["left"]) * 24.5 == pytest.approx(char["width"] - 2 * inset)
        assert (plane["bottom"] - plane["top"]) * 24.5 == pytest.approx(char["height"] - 2 * inset)


def test_y_origin_flips_the_numbers_and_not_the_page():
    up, down = bake(ROBOTO, {"type": "msdf"}), bake(ROBOTO, {"type": "msdf", "y_origin": "top"})
    assert up.files["atlas_0.png"] == down.files["atlas_0.png"]
    face, metrics = reference.open_face(ROBOTO, 32), up.read_layout()["metrics"]
    assert metrics == {"emSize": 1, "lineHeight": face.height / 2048, "ascender": face.ascender / 2048,
                       "descender": face.descender / 2048, "underlineY": face.underline_position / 2048,
                       "underlineThickness": face.underline_thickness / 2048}
    assert down.read_layout()["metrics"] == {
        **metrics, **{key: -metrics[key] for key in ("ascender", "descender", "underlineY")}}
    height = up.read_layout()["atlas"]["height"]
    for a, b in zip(up.read_layout()["glyphs"][1:], down.read_layout()["glyphs"][1:]):
        for side in ("top", "bottom"):
            assert a["planeBounds"][side] == -b["planeBounds"][side]
            assert a["atlasBounds"][side] == height - b["atlasBounds"][side]


@pytest.mark.parametrize("font", [ROBOTO, LIBERTINE])
def test_a_fields_quad_holds_the_whole_range_and_under_a_pixel_more(font):
    source = TTFont(font)
    outlines, em = source.getGlyphSet(), source["head"].unitsPerEm
    for glyph in bake(font, {"type": "msdf", "range": 5}).read_layout()["glyphs"][1:]:
        pen = BoundsPen(outlines)
        outlines[source.getGlyphName(glyph["index"])].draw(pen)
        for side, ink, outward in zip(("left", "bottom", "right", "top"), pen.bounds, (-1, -1, 1, 1)):
            assert 2.5 - 0.02 <= (glyph["planeBounds"][side] - ink / em) * 32 * outward < 3.5 + 0.02, glyph


@pytest.mark.parametrize("family", ['3 "Evil" <a>&=\n\x01 字', "é" * 300])
def test_a_font_name_stays_text(family, tmp_path):
    baked = bake(reference.rename_font(ROBOTO, family, tmp_path), {"charset": {"text": "A"}})
    line = baked.files["atlas.fnt"].split(b"\n")[0]
    assert len(line) < 255
    assert re.fullmatch(r'info face="[^\d"=][^"=\x00-\x1f]*" size=32 .*', line.decode())
    assert re.sub("[\n\x01]", "?", family).startswith(read_xml(baked.files["atlas.xml"])["info"][0]["face"])


def test_several_pages_hold_the_same_glyphs_and_have_names_of_one_length():
    one, many = bake(ROBOTO, {"size": 64}), bake(ROBOTO, {"size": 64, "page": {"size": [80, 80]}, "name": "Ui-x"})
    count = len(many.manifest["pages"])
    assert count > 10
    assert many.read_layout()["atlas"]["pages"] == [f"Ui-x_{i:02}.png" for i in range(count)]
    expected, one_page, pages = index_chars(read_fnt(one.files["atlas.fnt"])), one.read_pages(), many.read_pages()
    for char in read_fnt(many.files["Ui-x.fnt"])["char"]:
        assert np.array_equal(crop_char(pages, char), crop_char(one_page, expected[char["id"]]))


def test_overflow_reports_the_required_page_count():
    params = {"size": 64, "page": {"size": [128, 128], "max_count": 1}}
    needed = int(re.search(r"need (\d+) pages of 128x128", get_bake_error(ROBOTO, params))[1])
    params["page"]["max_count"] = needed
    assert len(bake(ROBOTO, params).manifest["pages"]) == needed


def test_a_glyph_larger_than_a_page_is_named():
    assert "U+0057 is " in get_bake_error(ROBOTO, {"size": 64, "charset": {"text": "W."}, "page": {"size": [32, 32]}})


def test_a_bake_past_the_texel_limit_is_rejected():
    params = {"type": "msdf", "size": 1024, "range": 256, "charset": {"ranges": "20-4ff"}}
    assert "256 Mi texels" in get_bake_error(ROBOTO, params)


def test_a_fields_page_has_no_colour_space_chunk():
    data = bake(ROBOTO, {"type": "msdf"}).files["atlas_0.png"]
    chunks, at = set(), 8
    while at < len(data):
        chunks.add(data[at + 4:at + 8])
        at += 12 + int.from_bytes(data[at:at + 4], "big")
    assert chunks == {b"IHDR", b"IDAT", b"IEND"}


def test_the_manifest_describes_the_files():
    baked = bake(ROBOTO, {"formats": ["fnt"], "spacing": 0, "charset": {"text": "ABC", "ranges": "4e2d"}})
    manifest = baked.manifest
    jsonschema.validate(manifest, json.loads((ROOT / "schema/manifest.schema.json").read_text()))
    jsonschema.validate(manifest["params"], json.loads((ROOT / "schema/params.schema.json").read_text()))
    assert manifest["params"]["font"] == hashlib.sha256(ROBOTO.read_bytes()).hexdigest()
    assert manifest["files"] == [
        {"name": name, "size": len(baked.files[name]), "sha256": hashlib.sha256(baked.files[name]).hexdigest()}
        for name in ("atlas_0.png", "atlas.fnt")]
    height, width, _ = baked.read_pages()[0].shape
    assert manifest["pages"] == [{"file": "atlas_0.png", "width": width, "height": height}]
    area = sum(char["width"] * char["height"] for char in read_fnt(baked.files["atlas.fnt"])["char"])
    assert manifest["occupancy"] == pytest.approx(area / width / height, abs=1e-4)
