"""An msdf on RGBA pages, the pages that targets choose, and the space that they add."""
import struct
import subprocess

import numpy as np
import pytest

from support.baked import bake, get_bake_error
from support.bmfont import read_fnt
from support.oracles.engines import read_png
from support.paths import ROBOTO

DIGITS = {"charset": {"text": "0123456789"}}
R8, RGB8, RGBA8, RGBA8_SRGB = 9, 23, 37, 43  # Vulkan's numbers.


@pytest.mark.parametrize("params", [{}, {"effort": "best"}, {"mipmaps": 2}, {"layout": "grid"}])
def test_an_rgba_msdf_is_the_rgb_one_made_opaque(params):
    rgb, rgba = (bake(ROBOTO, {**DIGITS, "type": "msdf", "formats": ["json", "fnt"], **params, **pixels})
                 for pixels in ({}, {"pixels": "rgba"}))
    for name in (name for name in rgb.files if name.endswith(".png")):
        assert np.array_equal(read_png(rgba.files[name]), read_png(rgb.files[name]))
    assert rgba.read_pages()[0].shape[2] == 4 or params == {"effort": "best"}  # That may have a palette.
    assert all(rgba.files[name] == rgb.files[name] for name in ("atlas.json", "atlas.fnt"))


@pytest.mark.parametrize("params, vulkan_format", [
    ({"type": "msdf"}, RGB8), ({"type": "msdf", "pixels": "rgba"}, RGBA8), ({"type": "sdf"}, R8),
    ({"target": "three", "type": "msdf"}, RGBA8), ({"target": "three", "color": "#c08040"}, RGBA8_SRGB),
    ({"target": "pixi", "type": "sdf"}, RGBA8), ({"target": "pixi", "color": "#c08040"}, RGBA8)])
def test_a_ktx2_page_has_a_format_that_the_targets_loader_has(params, vulkan_format):
    baked = bake(ROBOTO, {**DIGITS, "formats": ["xml", "fnt-json", "ktx2"], **params})
    assert struct.unpack_from("<I", baked.files["atlas_0.ktx2"], 12) == (vulkan_format,)
    assert bake(ROBOTO, baked.manifest["params"]).files == baked.files


@pytest.mark.parametrize("params, cause", [
    ({"type": "msdf", "pixels": "gray"}, "own channels"),
    ({"target": "pixi", "type": "sdf", "pixels": "gray", "formats": ["xml", "ktx2"]}, "no ktx2 page of one channel"),
    ({"target": "three", "type": "msdf", "page": {"max_count": 2}}, "from one page"),
    ({"target": "three", "type": "msdf", "page": {"size": [64, 64]}}, "three.js loads one page"),
    ({"target": "love", "charset": {"text": "中"}}, "nothing is left to bake"),
    ({"target": "love", "charset": {"ranges": "2060"}}, "nothing is left to bake")])
def test_rejections(params, cause):
    assert cause in get_bake_error(ROBOTO, params)


def test_threes_bitmaps_may_have_several_pages():
    assert len(bake(ROBOTO, {"target": "three", "page": {"size": [64, 64]}}).read_pages()) > 1


def bake_char_records(params):
    return {int(char["id"]): char for char in read_fnt(bake(ROBOTO, params).files["atlas.fnt"])["char"]}


@pytest.mark.parametrize("params", [DIGITS, {"charset": {"glyphs": [20, 21]}}])
def test_a_target_adds_the_space_and_moves_nothing_else(params):
    plain, targeted = (bake_char_records({**params, "formats": ["fnt"], **target})
                       for target in ({}, {"target": "love"}))
    assert int(targeted.pop(32)["xadvance"]) == 8
    assert targeted == plain  # Roboto's is 507 units of 2048.


def test_the_space_that_a_target_adds_to_a_grid_takes_the_cell_after_those_asked_for():
    cells = bake_char_records({**DIGITS, "layout": "grid", "target": "love", "page": {"size": [512, 64]}})
    plain = bake_char_records({**DIGITS, "layout": "grid", "formats": ["fnt"], "page": {"size": [512, 64]}})
    assert cells.pop(32)["xadvance"] == 8
    assert cells == plain


def test_three_warns_if_no_font_has_a_space(tmp_path):
    digits = tmp_path / "digits.ttf"
    subprocess.run(["hb-subset", ROBOTO, "--unicodes=30-39", "--output-file", digits], check=True)
    assert list(bake(digits, {**DIGITS, "target": "three"}).warnings) == ["no_space"]
    assert not bake(digits, {**DIGITS, "target": "three"}, "--fallback", ROBOTO).warnings
