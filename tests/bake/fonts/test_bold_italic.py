"""`embolden` and `slant`."""
import json
import math

import freetype
import numpy as np
import pytest

from support.baked import bake, get_bake_error
from support.bmfont import index_chars, read_fnt
from support.glyph_images import find_glyph, get_glyph_image
from support.paths import EMOJI, LIBERTINE, NOTO_ARABIC, NOTO_SANS, ROBOTO, TERMINUS
from support.reference import hb_shape, open_face


def render_with_freetype(path, character, size, embolden, slant):
    face = open_face(path, size)
    face.load_char(character, freetype.FT_LOAD_NO_HINTING)
    outline = freetype.byref(face.glyph._FT_GlyphSlot.contents.outline)
    freetype.FT_Outline_Embolden(outline, round(embolden * 64))
    shear = freetype.Matrix(0x10000, round(math.tan(math.radians(slant)) * 0x10000), 0, 0x10000)
    freetype.FT_Outline_Transform(outline, freetype.byref(shear))
    face.glyph.render(freetype.FT_RENDER_MODE_NORMAL)
    bitmap = face.glyph.bitmap
    return np.array(bitmap.buffer).reshape(bitmap.rows, bitmap.pitch), face.glyph.bitmap_left, face.glyph.bitmap_top


@pytest.mark.parametrize("font", [ROBOTO, LIBERTINE])
@pytest.mark.parametrize("embolden, slant", [(1.5, 0), (0, 12), (2, -20)])
def test_bitmaps_are_freetypes(font, embolden, slant):
    baked = bake(font, {"size": 40, "hinting": "none", "embolden": embolden, "slant": slant,
                        "charset": {"text": "Hg&"}})
    for character in "Hg&":
        image, *corner = get_glyph_image(baked, character)
        expected, *expected_corner = render_with_freetype(font, character, 40, embolden, slant)
        assert corner == expected_corner
        assert np.abs(image[..., 3] - expected).max() <= 4


@pytest.mark.parametrize("kind", ["sdf", "psdf", "msdf", "mtsdf"])
def test_a_fields_stem_gains_the_same_pixels_at_each_size(kind):
    def measure_stem_px(baked, size):
        image = get_glyph_image(baked, "l", f"atlas-{size}")[0]
        distances = (np.median(image[len(image) // 2, :, :3], axis=1) / 255 - 0.5) * 4
        return np.clip(distances + 0.5, 0, 1).sum()

    params = {"type": kind, "size": [32, 64], "charset": {"text": "l"}}
    plain, bold = bake(ROBOTO, params), bake(ROBOTO, {**params, "embolden": 2})
    for size in (32, 64):
        assert measure_stem_px(bold, size) - measure_stem_px(plain, size) == pytest.approx(2, abs=0.1)


def test_advances_grow_and_kerning_stays():
    params = {"size": 40, "charset": {"text": "AV \u0301"}}
    plain, styled = (read_fnt(bake(NOTO_SANS, {**params, **more}).files["atlas.fnt"])
                     for more in ({}, {"embolden": 2, "slant": 10}))
    gains = {chr(code): char["xadvance"] - index_chars(plain)[code]["xadvance"]
             for code, char in index_chars(styled).items()}
    assert gains == {"A": 2, "V": 2, " ": 2, "\u0301": 0}
    assert styled["kerning"] == plain["kerning"]
    assert (styled["info"][0]["bold"], styled["info"][0]["italic"]) == (1, 1)


@pytest.mark.parametrize("kind", ["bitmap", "sdf"])
def test_a_scaled_fallback_gains_the_same_pixels(kind):
    params = {"type": kind, "size": 20, "charset": {"text": "\u0627"},
              "fallback": [{"font": str(NOTO_ARABIC), "scale": 2}]}
    plain, bold = (index_chars(read_fnt(bake(ROBOTO, {**params, "embolden": embolden}).files["atlas.fnt"]))[0x627]
                   for embolden in (0, 4))
    assert bold["xadvance"] - plain["xadvance"] == 4
    assert bold["width"] - plain["width"] == pytest.approx(4, abs=1)


def test_a_gradient_starts_at_the_taller_capitals():
    params = {"size": 40, "embolden": 4, "charset": {"text": "H"}, "color": {"gradient": ["#000000", "#ffffff"]}}
    shades = get_glyph_image(bake(ROBOTO, params), "H")[0][:, 2, 0]
    assert shades == pytest.approx((np.arange(len(shades)) + 0.5) / len(shades) * 255, abs=2)


def test_strings_take_scales_of_a_rounded_em():
    params = {"strings": {"a": "ab"}, "size": 15, "size_by": "cap", "scales": [1, 2], "scale_lengths": True}
    plain, bold = bake(ROBOTO, params), bake(ROBOTO, {**params, "embolden": 1})
    gain_em = read_shaped_line(bold)["width"] - read_shaped_line(plain)["width"]
    assert gain_em * bold.read_layout("atlas-15")["atlas"]["size"] == pytest.approx(2, abs=0.01)


def read_shaped_line(baked):
    return json.loads(baked.files["atlas.strings.json"])["strings"]["a"]["lines"][0]


def measure_ink_centers(font, text, **more):
    """In pixels, from left to right."""
    baked = bake(font, {"type": "sdf", "size": 200, "charset": {"text": " "}, "strings": {"a": text}, **more})
    bounds = {glyph["index"]: glyph.get("planeBounds") for glyph in baked.read_layout()["glyphs"]}
    return np.array([(glyph["x"] + (bounds[glyph["index"]]["left"] + bounds[glyph["index"]]["right"]) / 2) * 200
                     for glyph in read_shaped_line(baked)["glyphs"]])


@pytest.mark.parametrize("font, text, characters", [(NOTO_SANS, "x\u0303q\u0323", [0, 0, 1, 1]),
                                                    (NOTO_ARABIC, "\u0645\u064e\u0644\u0650", [0, 0, 1, 1])])
def test_marks_move_with_their_letters(font, text, characters):
    moves = measure_ink_centers(font, text, embolden=8) - measure_ink_centers(font, text)
    assert moves == pytest.approx([4 + 8 * character for character in characters], abs=1.5)


def test_raised_marks_lean_with_the_line():
    text, pen = "Q\u0302\u0301", 0
    line = read_shaped_line(bake(NOTO_SANS, {"slant": 20, "strings": {"a": text}}))
    expected = hb_shape(NOTO_SANS, text)[0]
    assert any(glyph["dy"] for glyph in expected)
    for ours, glyph in zip(line["glyphs"], expected, strict=True):
        assert ours["x"] * 1000 == pytest.approx(pen + glyph["dx"] + glyph["dy"] * math.tan(math.radians(20)), abs=0.1)
        pen += glyph["ax"]


def test_strings_need_the_same_weight_at_every_size():
    params = {"embolden": 1, "strings": {"a": "ab"}, "size": 20}
    assert "bake each size alone" in get_bake_error(ROBOTO, {**params, "size": [20, 30]})
    scaled = bake(ROBOTO, {**params, "scales": [1, 2], "scale_lengths": True})
    width = sum(glyph["ax"] for glyph in hb_shape(ROBOTO, "ab")[0]) / 2048
    assert read_shaped_line(scaled)["width"] == pytest.approx(width + 2 / 20, abs=1e-5)


def test_a_weight_that_leaves_blots_is_rejected():
    assert "over a quarter of size 12" in get_bake_error(ROBOTO, {"size": [12, 48], "embolden": 4})


def test_a_bitmap_font_stays_crisp():
    params = {"size": 16, "charset": {"text": "H"}}
    plain, bold, italic = (bake(TERMINUS, {**params, **more}) for more in ({}, {"embolden": 1}, {"slant": 45}))
    ink = get_glyph_image(plain, "H")[0][..., 3]
    assert (get_glyph_image(bold, "H")[0][..., 3]
            == np.pad(ink, ((0, 0), (0, 1))) | np.pad(ink, ((0, 0), (1, 0)))).all()
    assert find_glyph(bold, "H")["advance"] * 16 == 9
    leaning = [np.pad(row, (len(ink) - 1 - y, y)) for y, row in enumerate(ink)]
    assert (get_glyph_image(italic, "H")[0][..., 3] == leaning).all()


def test_colour_glyphs_are_left_with_a_warning():
    params = {"charset": {"text": "😀"}}
    styled = bake(EMOJI, {**params, "slant": 12, "embolden": 1})
    assert "U+1F600" in styled.warnings["color_unstyled"]
    assert (get_glyph_image(styled, "😀")[0] == get_glyph_image(bake(EMOJI, params), "😀")[0]).all()
