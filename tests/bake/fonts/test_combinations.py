"""Parameters that change each other's meaning."""
import numpy as np
import pytest

from support.baked import bake, get_bake_error
from support.glyph_images import get_glyph_image
from support.paths import ROBOTO, ROOT, ZEN_HEI

SHARP = 2  # The face that has bitmaps, of sizes 12 to 16.


def count_ink_per_row(baked, character):
    return np.count_nonzero(get_glyph_image(baked, character)[0][..., -1], axis=1).tolist()


def test_a_slant_keeps_every_stroke_of_a_fonts_own_bitmaps():
    params = {"face": SHARP, "type": "mono", "size": 12, "charset": {"text": "国"}}
    upright, slanted = bake(ZEN_HEI, params), bake(ZEN_HEI, {**params, "slant": 12})
    assert count_ink_per_row(slanted, "国") == count_ink_per_row(upright, "国")
    assert get_glyph_image(slanted, "国")[0].shape[1] > get_glyph_image(upright, "国")[0].shape[1]


@pytest.mark.parametrize("size, scale, has_bitmaps", [(24, 0.5, True), (12, 2, False)])
def test_a_fallbacks_bitmaps_are_searched_at_its_own_size(size, scale, has_bitmaps):
    baked = bake(ROBOTO, {"size": size, "embedded_bitmaps": "always", "charset": {"text": "国"}, "language": "zh",
                          "fallback": [{"font": str(ZEN_HEI), "face": SHARP, "scale": scale}]})
    assert (set(get_glyph_image(baked, "国")[0][..., -1].flat) == {0, 255}) == has_bitmaps
    assert ("no_embedded_bitmaps" in baked.warnings) != has_bitmaps


def test_equal_digits_rejects_an_icon_for_a_digit():
    icon = {"image": str(ROOT / "examples/icons/heart.png"), "code": "0031"}
    assert "the icon that replaces 1" in get_bake_error(ROBOTO, {"equal_digits": True, "icons": [icon]})
    assert not bake(ROBOTO, {"equal_digits": True, "icons": [{**icon, "code": "E000"}]}).warnings
