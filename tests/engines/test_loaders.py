"""The targets whose engines are followed by their sources: libGDX, Cocos2d-x, Defold, MonoGame.Extended, the n64."""
import json

import numpy as np
import pytest

from support.baked import bake, get_bake_error
from support.bmfont import crop_char
from support.inputs.icons import encode_png, make_noise
from support.oracles.hb_view import ABOVE, BELOW, LEFT, count_stray_pixels, render_expected_line
from support.oracles.loaders import LOADERS, Defold, LibGdx, Plain
from support.paths import DEJAVU, NOTO_ARABIC, ROBOTO

LAYER = {"outline": {"width": 3, "mode": "layer"}}
BOTH = ("atlas.fnt", "atlas.outline.fnt")


@pytest.fixture
def icons(tmp_path):
    (tmp_path / "icon.png").write_bytes(encode_png(make_noise(12, 50)))
    return [{"image": str(tmp_path / "icon.png"), "code": "E000", "offset": [4, 0]}]


@pytest.mark.parametrize("params", [
    {}, {"type": "sdf", "range": 8}, {"type": "msdf", "range": 3}, {"layout": "grid"}, {"padding": [1, 2, 3, 4]},
    {"outline": {"width": 2}, "shadow": {"y": 3}}, {"charset": {"text": "Q"}}, {"charset": {"text": "(1)"}},
    {"charset": {"text": "ace"}, "notdef": True}])
def test_libgdx_finds_the_height_of_robotos_capitals(params):
    baked = bake(ROBOTO, {"target": "libgdx", "charset": {"text": "AMgj("}, **params})
    assert LibGdx(baked.files["atlas.fnt"]).cap_height == 22


def test_libgdx_finds_the_same_descent_in_a_grid():
    packed, grid = (LibGdx(bake(ROBOTO, {"target": "libgdx", "layout": layout}).files["atlas.fnt"])
                    for layout in ("packed", "grid"))
    assert packed.descent == grid.descent < -5


def test_kerning_past_libgdxs_byte_is_cut_and_does_not_change_its_sign():
    params = {"size": 1024, "charset": {"text": "LT.P"}}
    true = Plain(bake(ROBOTO, {**params, "formats": ["fnt"]}).files["atlas.fnt"]).pairs
    baked = bake(ROBOTO, {**params, "target": "libgdx"})
    loaded = LibGdx(baked.files["atlas.fnt"])
    assert true[ord("P"), ord(".")] == -162
    assert "U+0050 U+002E from -162" in baked.warnings["kerning_clamped"]
    assert {pair: loaded.get_kerning(pair, 0) for pair in true} == {pair: max(true[pair], -128) for pair in true}
    assert not bake(ROBOTO, {**params, "target": "libgdx", "size": 512}).warnings


@pytest.mark.parametrize("target", ["raylib", "cocos", "defold"])
def test_lost_kerning_is_reported_only_if_the_characters_have_some(target):
    params = {"target": target, "size": 1024, "charset": {"text": "P."}}
    assert "U+0050 U+002E, which the font moves by -162 px" in bake(ROBOTO, params).warnings["kerning_lost"]
    assert not bake(ROBOTO, {"target": target, "charset": {"text": "0123456789"}}).warnings


@pytest.mark.parametrize("params", [{}, {"spacing": 200}])
def test_monogame_adds_no_spacing_to_letters_or_lines(params):
    baked = bake(ROBOTO, {"target": "monogame", "charset": {"text": "0"}, **params})
    loaded = LOADERS["monogame"](baked.files["atlas.fnt"])
    assert [pen for _, pen in loaded.lay_out("000")] == [0, 18, 36]  # hmtx: 1151 in 2048, at 32 px.
    assert loaded.line_spacing == 0


def test_defold_finds_the_fonts_line_height_whatever_the_characters():
    loaded = Defold(bake(ROBOTO, {"target": "defold", "charset": {"text": "1 2"}}).files["atlas.fnt"])
    assert (loaded.baseline, loaded.line_height) == (30, 38)  # hhea: 1900 and -500 in 2048.


@pytest.mark.parametrize("layout", ["packed", "grid"])
@pytest.mark.parametrize("target", LOADERS)
def test_both_layers_get_the_same_baseline_and_pens(target, layout, icons):
    params = {"target": target, "layout": layout, "charset": {"text": "AVÅj ("}, "icons": icons, **LAYER}
    files = bake(ROBOTO, params).files
    front, back = (LOADERS[target](files[name]) for name in BOTH)
    assert front.baseline == back.baseline
    assert target != "defold" or front.line_height == back.line_height
    for line in ["jAVÅ", "\ue000 A", " ("]:
        assert [pen for _, pen in front.lay_out(line)] == [pen for _, pen in back.lay_out(line)]


@pytest.mark.plain
@pytest.mark.parametrize("target", LOADERS)
def test_preshaped_arabic_lies_within_a_pixel_of_hb_views(target):
    words = ["المرحلة", "تَسْتَسْلِمْ"]
    baked = bake(NOTO_ARABIC, {"target": target, "charset": {}, "strings": {"a": " ".join(words)}})
    loaded, pages = LOADERS[target](baked.files["atlas.fnt"]), baked.read_pages()
    placed = list(loaded.lay_out(json.loads(baked.files["atlas.text.json"])["a"]))
    image = np.zeros((ABOVE + BELOW, 320))
    for char, pen in placed:
        left, top = LEFT + pen - placed[0][1] + char["xoffset"], ABOVE - loaded.common["base"] + char["yoffset"]
        if char["width"]:
            area = image[top:top + char["height"], left:left + char["width"]]
            area += (1 - area) * crop_char(pages, char)[..., 3] / 255
    assert count_stray_pixels(image, render_expected_line([(NOTO_ARABIC, word) for word in words[::-1]], image)) == 0


@pytest.mark.parametrize("target, mode", [
    ("godot", "BLEND_MODE_PREMULT_ALPHA"), ("libgdx", "GL_ONE_MINUS_SRC_ALPHA"), ("raylib", "BLEND_ALPHA_PREMULTIPLY"),
    ("love", "setBlendMode"), ("monogame", "BlendState.AlphaBlend")])
def test_premultiplied_pages_come_with_the_engines_blend_mode(target, mode):
    params = {"target": target, "charset": {"text": "a"}}
    assert mode in bake(ROBOTO, {**params, "alpha": "premultiplied"}).warnings["needs_blend_mode"]
    assert not bake(ROBOTO, params).warnings


@pytest.mark.parametrize("target, ignored", [("raylib", True), ("cocos", True), ("defold", True), ("libgdx", False)])
def test_a_box_that_is_never_drawn_is_reported(target, ignored):
    baked = bake(ROBOTO, {"target": target, "charset": {"text": "a"}, "notdef": True})
    assert ("notdef_ignored" in baked.warnings) == ignored


@pytest.mark.parametrize("kind", ["bitmap", "sdf"])
def test_raylib_takes_gray_pages(kind):
    params = {"target": "raylib", "type": kind, "charset": {"text": "a"}}
    gray, rgba = bake(ROBOTO, {**params, "pixels": "gray"}).read_pages()[0], bake(ROBOTO, params).read_pages()[0]
    assert np.array_equal(gray, rgba[..., 3:])


@pytest.mark.parametrize("target, params, cause", [
    *((target, params, cause) for target in ("cocos", "defold", "monogame")
      for params, cause in [({"type": "sdf"}, "distance fields"), ({"pixels": "gray"}, "boxes"),
                            ({"formats": ["json"]}, "fnt format")]),
    *((target, params, cause) for target in ("cocos", "defold")
      for params, cause in [({"alpha": "premultiplied"}, "twice"), ({"page": {"max_size": 64}}, "one page"),
                            ({"formats": ["fnt-binary"]}, "fnt format")]),
    ("cocos", {"kerning": True}, "one character early"), ("cocos", {"charset": {"text": "\U0001d538"}}, "U+1D538"),
    ("monogame", {"notdef": True}, "throws"), ("monogame", {"charset": {"text": "\U0001d538"}}, "U+1D538"),
    ("monogame", {"charset": {"text": "a"}, "padding": 255, "outline": {"width": 1}}, "it is 256"),
    ("monogame", {"charset": {"ranges": "100-2af"}, "size": 12, "padding": 8, "page": {"size": [36, 36]}}, "256 pages"),
    ("n64", {"pixels": "rgba32", "page": {"size": [30, 34]}}, "30x32 would fit")])
def test_what_a_loader_would_get_wrong_is_rejected(target, params, cause):
    assert cause in get_bake_error(DEJAVU, {"target": target, **params})


@pytest.mark.parametrize("size", [[30, 32], [28, 36]])
def test_rgba32_textures_that_fit_both_halves_of_the_memory_are_baked(size):
    baked = bake(ROBOTO, {"target": "n64", "size": 12, "pixels": "rgba32", "page": {"size": size}})
    assert baked.read_pages()[0].shape[1::-1] == tuple(size)
