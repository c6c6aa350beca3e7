"""Lists of outlines and shadows, miters, spread, inner shadows and bevels, against FreeType's stroker and SciPy."""
from ctypes import byref

import freetype
import numpy as np
import pytest
from scipy import ndimage

from support.baked import bake, get_bake_error
from support.paths import LATO_HAIRLINE, ROBOTO
from support.reference import open_face

from bake.rendering.test_effects import (BORDER, CHARSET, SIZE, bake_glyph_canvases, render_dilated_reference,
                                         render_reference)


def render_stroked(character, font, width):
    """The outer border by FreeType's stroker, whose miters are cut off at two widths."""
    face = open_face(font, SIZE)
    face.load_char(character, freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP)
    glyph, stroker = face.glyph.get_glyph(), freetype.Stroker()
    stroker.set(round(width * 64), freetype.FT_STROKER_LINECAP_BUTT, freetype.FT_STROKER_LINEJOIN_MITER, 2 << 16)
    assert freetype.FT_Glyph_StrokeBorder(byref(glyph._FT_Glyph), stroker._FT_Stroker, False, True) == 0
    drawn = glyph.to_bitmap(freetype.FT_RENDER_MODE_NORMAL, freetype.Vector(0, 0), True)
    bitmap, top, left = drawn.bitmap, BORDER + SIZE - drawn.top, BORDER + drawn.left
    canvas = np.zeros((SIZE + 2 * BORDER,) * 2)
    canvas[top:top + bitmap.rows, left:left + bitmap.width] = np.reshape(bitmap.buffer, (bitmap.rows, bitmap.pitch))
    # The stroker leaves a hole where a counter closes.
    canvas[render_dilated_reference(character, font, width, 3) == 255] = 255
    return canvas


@pytest.mark.parametrize("font, width, worst_error", [(ROBOTO, 2, 0.5), (ROBOTO, 4.5, 0.5), (LATO_HAIRLINE, 4, 0.8)])
def test_miters_are_those_of_freetypes_stroker(font, width, worst_error):
    mitered, rounded = (bake_glyph_canvases(font, outline={"width": width, "join": join})
                        for join in ("miter", "round"))
    for character in "A/i&":
        expected = render_stroked(character, font, width)
        assert np.abs(mitered[character][..., 3] - expected).max() / 255 < worst_error, character
    assert np.abs(rounded["/"][..., 3] - render_stroked("/", font, width)).max() / 255 > 0.9
    assert np.abs(mitered["O"] - rounded["O"])[..., 3].max() < 32


def test_a_mono_miter_is_a_square_pen():
    plain = bake_glyph_canvases(type="mono")
    for character, texels in bake_glyph_canvases(type="mono", outline={"width": 3, "join": "miter"}).items():
        assert (texels[..., 3] == ndimage.maximum_filter(plain[character][..., 3], 7)).all(), character


def test_each_outline_fills_the_band_up_to_its_width():
    outlines = [{"width": 5, "color": "#0000ff"}, {"width": 2, "color": "#00ff00"}]
    for character, texels in bake_glyph_canvases(color="#ff0000", outline=outlines).items():
        fill, (narrow, wide) = render_reference(character), (render_dilated_reference(character, ROBOTO, width, 6)
                                                             for width in (2, 5))
        shares = texels[..., :3] * texels[..., 3:] / 255
        assert np.abs(shares - np.dstack([fill, narrow - fill, wide - narrow])).max() < 0.45 * 255, character


def test_the_first_shadow_lies_on_top():
    shadows = [{"x": 3, "color": "#ff0000"}, {"x": 5, "y": 1, "color": "#0000ff"}]
    for character, texels in bake_glyph_canvases(color="#00ff00", shadow=shadows).items():
        fill = render_reference(character) / 255
        first = np.roll(fill, 3, 1) * (1 - fill)
        second = np.roll(fill, (1, 5), (0, 1)) * (1 - fill - first)
        assert np.abs(texels[..., :3] * texels[..., 3:] / 255 - np.dstack([first, fill, second]) * 255).max() < 2


def test_spread_grows_the_shadow_before_the_blur():
    for character, texels in bake_glyph_canvases(shadow={"spread": 3, "blur": 4, "y": 2}).items():
        fill = render_reference(character)
        shade = np.roll(ndimage.gaussian_filter(render_dilated_reference(character, ROBOTO, 3, 6), 2), 2, 0)
        assert np.abs(texels[..., 3] - (fill + shade * (1 - fill / 255))).max() < 12, character


@pytest.mark.parametrize("spread, tolerance", [(0, 2), pytest.param(1, 25, marks=pytest.mark.slow)])
def test_an_inner_shadow_darkens_the_glyph_and_keeps_its_shape(spread, tolerance):
    for character, texels in bake_glyph_canvases(shadow={"x": 1, "y": 2, "blur": 2, "spread": spread,
                                                         "inner": True}).items():
        opening = fill = render_reference(character)
        if spread:
            fine = np.clip(ndimage.distance_transform_edt(render_reference(character, scale=12) >= 128) - 12 * spread,
                           0, 1)
            opening = fine.reshape(len(fill), 12, -1, 12).mean(axis=(1, 3)) * 255
        light = np.roll(ndimage.gaussian_filter(opening, 1), (2, 1), (0, 1))
        assert (texels[..., 3] == fill).all()
        assert np.abs(texels[..., 0] - light)[fill > 0].max() < tolerance, character


@pytest.mark.parametrize("angle", [0, 120, -90])
def test_a_bevel_is_lit_on_the_side_of_the_light(angle):
    bevel = {"width": 1, "angle": angle, "highlight": "#ff0000", "shade": "#0000ff"}
    texels, fill = bake_glyph_canvases(color="#00ff00", bevel=bevel)["O"], render_reference("O")
    fine = ndimage.distance_transform_edt(render_reference("O", scale=7) >= 128)
    depth = fine[3::7, 3::7] / 7
    down, right = (slope[3::7, 3::7] for slope in np.gradient(ndimage.gaussian_filter(fine, 2)))
    facing = (down * np.sin(np.radians(angle)) - right * np.cos(np.radians(angle))) / (np.hypot(down, right) + 1e-9)
    slope, flat = (depth > 0.2) & (depth < 0.6), depth > 1.75
    assert (texels[..., 3] == fill).all()
    assert np.abs((texels[..., 0] - texels[..., 2]) / 255 - facing)[slope].mean() < 0.08
    assert flat.any()
    assert (texels[flat][:, :3] == (0, 255, 0)).all()


@pytest.mark.parametrize("one, other", [
    ({"outline": [{"width": 2}], "shadow": [{"x": 1}]}, {"outline": {"width": 2}, "shadow": {"x": 1}}),
    ({"outline": [], "shadow": []}, {}),
    ({"outline": [{"width": 3}, {"width": 1, "color": "#ff0000"}]},
     {"outline": [{"width": 1, "color": "#ff0000"}, {"width": 3}]})])
def test_lists_that_look_the_same_are_the_same_bake(one, other):
    assert bake(ROBOTO, {"charset": CHARSET, **one}).files == bake(ROBOTO, {"charset": CHARSET, **other}).files


@pytest.mark.parametrize("params, words", [
    ({"outline": [{"width": 2}, {"width": 2}]}, "one hides the other"),
    ({"outline": [{"width": 2}, {"color": "#ff0000"}]}, "needs a width"),
    ({"outline": [{"width": 1, "mode": "channel"}, {"width": 2}]}, "holds one outline"),
    ({"outline": [{"width": width} for width in range(1, 10)]}, "at most 8 outlines"),
    ({"outline": {"join": "miter"}}, "needs a width"),
    ({"shadow": [{"x": 1}, {"inner": True}]}, "needs an offset"),
    ({"bevel": {"angle": 10}}, "needs a width"),
    ({"bevel": {"width": 1}, "type": "sdf"}, "bevel cannot be baked"),
    ({"bevel": {"width": 1}, "pixels": "gray"}, "bevel needs texels with alpha"),
    ({"bevel": {"width": 1, "shade": "#ff0000"}, "formats": ["n64"], "pixels": "ia8"}, "only greys")])
def test_effects_that_would_not_show_are_rejected(params, words):
    assert words in get_bake_error(ROBOTO, params)
