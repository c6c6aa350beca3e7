"""Gradients and tiled images, against FreeType's coverage painted with Pillow."""
import json

import numpy as np
import pytest
from PIL import Image, ImageColor

from support.baked import bake, get_bake_error
from support.paths import NOTO_ARABIC, NOTO_CJK, NOTO_SANS, ROBOTO, TERMINUS
from support.reference import open_face, render_coverage

SIZE = 64
CANVAS, PEN = (192, 192), (48, 112)
SUNSET = {"gradient": ["#fff0a0", "#ff8000"]}
RED_TO_BLUE = {"gradient": ["#ff0000", "#0000ff"], "from": 100, "to": -60}


def measure_cap_height(path=ROBOTO):
    face = open_face(path, SIZE)
    render_coverage(face, ord("H"), "light")
    return face.glyph.bitmap_top


def render_gradient(stops, top, bottom):
    """A canvas of the gradient, which runs between two heights above the baseline."""
    positions = (top - (PEN[1] - np.arange(CANVAS[1]) - 0.5)) / (top - bottom)
    colors = np.array([ImageColor.getcolor(color, "RGBA") for _, color in stops], float)
    colors[:, :3] *= colors[:, 3:] / 255
    column = np.stack([np.interp(positions, [at for at, _ in stops], channel) for channel in colors.T], axis=1)
    column[:, :3] *= 255 / np.maximum(column[:, 3:], 1e-9)
    return Image.fromarray(column.round().astype(np.uint8)[:, None]).resize(CANVAS, Image.NEAREST)


def paint_reference(character, paint, path=ROBOTO):
    face = open_face(path, SIZE)
    ink = Image.fromarray(render_coverage(face, ord(character), "light").astype(np.uint8))
    mask, result = Image.new("L", CANVAS), Image.new("RGBa", CANVAS)
    mask.paste(ink, (PEN[0] + face.glyph.bitmap_left, PEN[1] - face.glyph.bitmap_top))
    result.paste(paint.convert("RGBa"), mask=mask)
    return np.asarray(result, int)


def draw_on_canvas(baked, glyph, rise=0):
    """A glyph of the json descriptor on the canvas, as straight RGBA."""
    box, plane = glyph["atlasBounds"], glyph["planeBounds"]
    sprite = Image.fromarray(baked.read_pages()[glyph["page"]]).crop(
        (int(box["left"]), int(box["top"]), int(box["right"] + 0.5), int(box["bottom"] + 0.5)))
    canvas = Image.new("RGBA", CANVAS)
    canvas.paste(sprite, (PEN[0] + int(np.floor(plane["left"] * SIZE + 0.01)),
                          PEN[1] + int(np.floor(plane["top"] * SIZE + 0.01)) - rise))
    return canvas


def find_glyph(baked, character):
    return next(glyph for glyph in baked.read_layout()["glyphs"] if glyph.get("unicode") == ord(character))


def bake_text(text, path=ROBOTO, *flags, **params):
    return bake(path, {"size": SIZE, "y_origin": "top", "charset": {"text": text}, **params}, *flags)


def assert_painted(baked, character, paint, path=ROBOTO):
    ours = np.asarray(draw_on_canvas(baked, find_glyph(baked, character)).convert("RGBa"), int)
    assert np.abs(ours - paint_reference(character, paint, path)).max() <= 2, character


def assert_solid_texels_match(canvas, paint, least=10):
    ours = np.asarray(canvas, int)
    solid = ours[..., 3] == 255
    assert solid.sum() >= least
    assert np.abs(ours - np.asarray(paint, int))[solid].max() <= 1


@pytest.mark.parametrize("more", [{}, {"padding": [3, 0, 1, 5]}, {"layout": "grid"}])
def test_a_gradient_runs_from_the_cap_height_to_the_baseline(more):
    baked = bake_text("HxgÅ,'", color=SUNSET, **more)
    for character in "HxgÅ,'":
        assert_painted(baked, character, render_gradient(list(enumerate(SUNSET["gradient"])), measure_cap_height(), 0))


def test_stops_take_positions_and_opacity_and_the_ends_can_be_moved():
    stops = [[0.1, "#ff000000"], [0.4, "#00ff00"], [0.4, "#000080"], [1, "#ffffff80"]]
    baked = bake_text("Hg", color={"gradient": stops, "from": -10, "to": 50})
    for character in "Hg":
        assert_painted(baked, character, render_gradient(stops, -10, 50))


def test_the_ends_can_be_the_fonts_ascender_and_descender():
    face = open_face(ROBOTO, SIZE)
    ends = [SIZE * units / face.units_per_EM for units in (face.ascender, face.descender)]
    baked = bake_text("Åg", color={**SUNSET, "from": "ascender", "to": "descender"})
    for character in "Åg":
        assert_painted(baked, character, render_gradient(list(enumerate(SUNSET["gradient"])), *ends))


def test_a_fallback_takes_the_main_fonts_gradient():
    baked = bake_text("H竜", ROBOTO, "--fallback", NOTO_CJK, language="ja", color=SUNSET)
    assert_painted(baked, "竜", render_gradient(list(enumerate(SUNSET["gradient"])), measure_cap_height(), 0), NOTO_CJK)


def test_an_outline_takes_a_gradient():
    baked = bake_text("Hg", color="#00000000", outline={"width": 4, "color": RED_TO_BLUE})
    for character in "Hg":
        assert_solid_texels_match(draw_on_canvas(baked, find_glyph(baked, character)),
                                  render_gradient(list(enumerate(RED_TO_BLUE["gradient"])), 100, -60))


def test_an_image_is_tiled_from_the_pen_and_the_cap_height(tmp_path):
    tile = Image.fromarray(np.random.default_rng(1).integers(0, 256, (7, 5, 4), np.uint8))
    tile.save(tmp_path / "tile.png")
    paint = Image.new("RGBA", CANVAS)
    for y in range((PEN[1] - measure_cap_height()) % 7 - 7, CANVAS[1], 7):
        for x in range(PEN[0] % 5 - 5, CANVAS[0], 5):
            paint.paste(tile, (x, y))
    baked = bake_text("HjÅ", color={"image": str(tmp_path / "tile.png")})
    for character in "HjÅ":
        assert_painted(baked, character, paint)


def test_a_fallback_that_is_moved_stays_level():
    baked = bake_text("H竜", color=RED_TO_BLUE, fallback=[{"font": str(NOTO_CJK), "scale": 0.8, "offset": 9}],
                      language="ja", strings={"a": "竜"})
    assert json.loads(baked.files["atlas.strings.json"])["strings"]["a"]["lines"][0]["glyphs"][0]["y"] == 0
    assert_solid_texels_match(draw_on_canvas(baked, find_glyph(baked, "竜")),
                              render_gradient(list(enumerate(RED_TO_BLUE["gradient"])), 100, -60))


def test_both_layers_take_their_gradients():
    baked = bake_text("Hg", color=SUNSET, outline={"width": 4, "color": RED_TO_BLUE, "mode": "layer"})
    assert_painted(baked, "g", render_gradient(list(enumerate(SUNSET["gradient"])), measure_cap_height(), 0))
    for glyph in baked.read_layout("atlas.outline")["glyphs"]:
        assert_solid_texels_match(draw_on_canvas(baked, glyph),
                                  render_gradient(list(enumerate(RED_TO_BLUE["gradient"])), 100, -60))


def test_a_gradients_pixels_follow_the_scale():
    baked = bake_text("g", size=SIZE / 2, scales=[2], scale_lengths=True, color={**SUNSET, "from": 20, "to": -5})
    assert_painted(baked, "g", render_gradient(list(enumerate(SUNSET["gradient"])), 40, -10))


def get_atlas_bounds(baked, character):
    return find_glyph(baked, character)["atlasBounds"]


def test_equal_shapes_share_a_rectangle_only_at_equal_heights():
    plain, shaded = (bake_text("_‾AΑ", TERMINUS, size=16, **more) for more in ({}, {"color": SUNSET}))
    assert get_atlas_bounds(plain, "_") == get_atlas_bounds(plain, "‾")
    assert get_atlas_bounds(shaded, "_") != get_atlas_bounds(shaded, "‾")
    assert get_atlas_bounds(shaded, "A") == get_atlas_bounds(shaded, "Α")


def test_a_lock_keeps_equal_shapes_apart_and_in_place(tmp_path):
    def bake_with_lock(earlier, text, **params):
        (tmp_path / "atlas.lock").write_bytes(earlier.files["atlas.lock"])
        return bake_text(text, TERMINUS, size=16, lock=str(tmp_path / "atlas.lock"), **params)

    plain = bake_text("A_‾", TERMINUS, size=16, stable=True)
    first = bake_with_lock(plain, "A_‾", color=SUNSET)
    second = bake_with_lock(first, "AB_‾", color=SUNSET)
    assert not first.warnings
    assert not second.warnings
    assert get_atlas_bounds(first, "A") == get_atlas_bounds(plain, "A")
    assert get_atlas_bounds(first, "_") != get_atlas_bounds(first, "‾")
    assert all(get_atlas_bounds(second, character) == get_atlas_bounds(first, character) for character in "A_‾")


@pytest.mark.parametrize("path, text", [(NOTO_ARABIC, "بَ لَ سَ كِ يِ"), (NOTO_SANS, "x̣̂ X̣̂ b̂̂")])
def test_glyphs_that_a_string_raises_stay_level(path, text):
    baked = bake(path, {"size": SIZE, "y_origin": "top", "charset": {}, "strings": {"a": text}, "color": RED_TO_BLUE})
    glyphs = {glyph["index"]: glyph for glyph in baked.read_layout()["glyphs"]}
    assert len(glyphs) == len(baked.read_layout()["glyphs"])
    uses = json.loads(baked.files["atlas.strings.json"])["strings"]["a"]["lines"][0]["glyphs"]
    assert len({use["y"] for use in uses}) >= 3
    for use in uses:
        if "atlasBounds" in glyphs[use["index"]]:
            assert_solid_texels_match(draw_on_canvas(baked, glyphs[use["index"]], round(-use["y"] * SIZE)),
                                      render_gradient(list(enumerate(RED_TO_BLUE["gradient"])), 100, -60), least=1)


def test_even_pairs_and_plain_colours_are_one_atlas():
    pairs = {"gradient": [[0, "#FFF0A0"], [1, "#ff8000ff"]], "from": "cap", "to": 0}
    assert bake_text("A", color=pairs).files == bake_text("A", color=SUNSET).files


@pytest.mark.parametrize("params, words", [
    ({"color": {"gradient": ["#ffffff"]}}, "2 to 16 colours"),
    ({"color": {"gradient": ["#ffffff"] * 17}}, "2 to 16 colours"),
    ({"color": ["#ffffff", "#000000"]}, "gradient"),
    ({"color": {}}, "give a gradient or an image"),
    ({"color": {"gradient": [[0.6, "#ffffff"], [0.2, "#000000"]]}}, "in order"),
    ({"color": {"gradient": [[0, "#ffffff"], "#000000"]}}, "for every stop"),
    ({"color": {"gradient": [[0, "#ffffff"], [100, "#000000"]]}}, "100"),
    ({"color": {**SUNSET, "from": "baseline"}}, "same height"),
    ({"color": SUNSET, "type": "msdf"}, "distance field"),
    ({"color": {"gradient": ["#000000", "#ffffff"]}, "pixels": "gray"}, "needs texels with alpha"),
    ({"color": {"gradient": ["#ff0000", "#ffffff"]}, "formats": ["n64"], "pixels": "ia8"}, "only greys"),
    ({"outline": {"width": 2, "mode": "channel", "color": SUNSET}}, "two masks")])
def test_rejections(params, words):
    assert words in get_bake_error(ROBOTO, params)
