"""`"size": "auto"`: the size and range that a distance field chooses for itself."""
import json

import jsonschema
import pytest

from support.baked import bake, get_bake_error, run_fontbake
from support.oracles.fidelity import measure_fidelity
from support.paths import DEJAVU, LATO_HAIRLINE, LIBERTINE, NOTO_ARABIC, NOTO_CJK, ROBOTO, ROOT, TERMINUS

AUTO = {"type": "msdf", "size": "auto", "charset": {"text": "aegmsw&@%"}, "kerning": False}
DENSE = {**AUTO, "charset": {"text": "一二三人大口日山川鬱"}, "language": "ja"}


def get_auto_size(font, params, *flags):
    return bake(font, params, *flags).manifest["auto_size"]


@pytest.mark.slow
def test_smaller_sizes_are_defective_and_the_chosen_one_is_not():
    params = {**AUTO, "charset": "ascii"}
    baked = bake(LATO_HAIRLINE, params)
    size = baked.manifest["auto_size"]["size"]
    assert size > 64
    assert baked.manifest["auto_size"]["outliers"] == []
    assert "thin_strokes" not in baked.warnings
    for smaller in [20, 32, 48, size - 12, size - 8, size - 4]:
        assert "thin_strokes" in bake(LATO_HAIRLINE, {**params, "size": smaller}).warnings, smaller


def test_hairlines_that_break_at_the_default_size_match_freetype_at_the_chosen_one():
    params = {**AUTO, "charset": {"ranges": "61-7a"}}
    usual, chosen = bake(LATO_HAIRLINE, {**params, "size": 32}), bake(LATO_HAIRLINE, params)
    before, after = (measure_fidelity(LATO_HAIRLINE, each.read_layout(), each.read_pages()) for each in (usual, chosen))
    assert after.defects == []
    assert after.shape_error < before.shape_error / 2


@pytest.mark.parametrize("more", [
    {}, {"type": "sdf", "target": "libgdx"}, {"type": "mtsdf", "range": 6, "padding": 2, "mipmaps": 1},
    {"target": "pixi", "strings": {"title": "Office"}}, {"effort": "best", "formats": ["json"]}, {"layout": "grid"},
    {"slant": 12, "equal_digits": True, "charset": {"text": "018"}}, {"formats": ["c", "layout", "fnt-json"]},
    {"page": {"size": [64, 64]}},
], ids=json.dumps)
def test_the_files_are_those_of_the_size_and_range_given(more):
    chosen = bake(LIBERTINE, {**AUTO, **more})
    choice = chosen.manifest["auto_size"]
    given = bake(LIBERTINE, {**AUTO, **more, "size": choice["size"], "range": choice["range"]})
    assert chosen.manifest["files"] == given.manifest["files"]
    assert chosen.manifest["sizes"] == given.manifest["sizes"]
    assert "thin_strokes" not in chosen.warnings
    assert "auto_size" not in given.manifest


def test_an_outlier_is_named_and_keeps_the_size_down():
    strict, lenient = get_auto_size(NOTO_CJK, DENSE), bake(NOTO_CJK, {**DENSE, "auto_size": {"outliers": 0.1}})
    choice = lenient.manifest["auto_size"]
    assert (strict["outliers"], choice["outliers"]) == ([], ["鬱"])
    assert choice["size"] < strict["size"]
    assert "thin_strokes" in lenient.warnings
    assert lenient.manifest["glyph_count"] == 10
    jsonschema.validate(lenient.manifest, json.loads((ROOT / "schema/manifest.schema.json").read_text()))


def test_threads_do_not_change_the_choice():
    params = {**AUTO, "charset": {"ranges": "20-17f"}, "auto_size": {"outliers": 0.1}}
    assert get_auto_size(LIBERTINE, params, "--threads", 1) == get_auto_size(LIBERTINE, params, "--threads", 4)


@pytest.mark.parametrize("width", [0.1, 0.4])
def test_the_field_reaches_just_past_the_effect(width):
    baked = bake(LIBERTINE, {**AUTO, "auto_size": {"effect_width": width}})
    atlas = baked.read_layout()["atlas"]
    assert atlas["distanceRange"] == baked.manifest["auto_size"]["range"]
    assert 1 <= atlas["distanceRange"] / 2 - width * atlas["size"] + 1e-6 < 1.5


def test_the_command_and_a_project_say_what_was_chosen(tmp_path):
    params = {**DENSE, "auto_size": {"outliers": 0.1}}
    output = f"chose size {get_auto_size(NOTO_CJK, params)['size']} and range 4, with 1 outlier: 鬱\n"
    assert output in run_fontbake("bake", NOTO_CJK, "--params", json.dumps(params), "--out", tmp_path / "out").stderr
    (tmp_path / "fontbake.json").write_text(json.dumps({"styles": {"world": {"font": str(NOTO_CJK), **params}}}))
    assert f"world: {output}" in run_fontbake("build", tmp_path / "fontbake.json").stderr


def test_the_daemon_chooses_the_same(daemon):
    assert daemon.bake_files(LIBERTINE, AUTO).files == bake(LIBERTINE, AUTO).files


@pytest.mark.parametrize("more, message", [
    ({"type": "bitmap"}, "is for distance fields"), ({"type": "sdf", "target": "n64"}, "n64"),
    ({"scales": [1, 2]}, "/scales"), ({"stable": True}, "/stable"), ({"size_by": "cap"}, "/size_by"),
    ({"embolden": 1}, "/embolden"), ({"tracking": 1}, "/tracking"), ({"line_height": 40}, "/line_height"),
    ({"strings": {"a": {"text": "a b", "wrap": 9}}}, 'size "auto" is found only after'),
    ({"fallback": [{"font": str(DEJAVU), "offset": 1}]}, "offset is in pixels"),
    ({"size": 32, "auto_size": {"outliers": 0}}, "/auto_size"), ({"auto_size": {"outliers": 5}}, "/auto_size/outliers"),
    ({"range": 8, "auto_size": {"effect_width": 0.1}}, "determines range"),
    ({"page": {"size": [32, 32], "max_count": 1}}, 'size "auto" chose'),
], ids=str)
def test_rejections(more, message):
    assert message in get_bake_error(ROBOTO, {**AUTO, **more})


def test_a_bitmap_font_is_rejected():
    assert "needs outlines" in get_bake_error(TERMINUS, AUTO)


@pytest.mark.slow
def test_glyphs_that_no_size_holds_are_named():
    params = {**AUTO, "charset": {"ranges": "41-5a,61-7a"}, "fallback": [{"font": str(LATO_HAIRLINE), "scale": 0.25}]}
    message = get_bake_error(NOTO_ARABIC, params)
    assert "even at size 256" in message
    assert "such as " in message
