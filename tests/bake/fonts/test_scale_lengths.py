"""`scale_lengths`: each scale gives what a bake of its own gives with the lengths multiplied by hand."""
import numpy as np
import pytest
from PIL import Image

from support.baked import bake, get_bake_error
from support.bmfont import crop_char, index_chars, read_fnt
from support.paths import NOTO_ARABIC, ROBOTO

LENGTHS = {
    "padding": lambda scale: {"padding": [2 * scale, 0, 4 * scale, 0]},
    "effects": lambda scale: {"outline": {"width": 1.5 * scale}, "shadow": {"x": scale, "y": -scale, "blur": scale}},
    "lists": lambda scale: {
        "outline": [{"width": scale, "color": "#ff0000"}, {"width": 2 * scale, "join": "miter"}],
        "shadow": [{"y": scale, "inner": True}, {"x": scale, "spread": scale}], "bevel": {"width": scale}},
    "gradient": lambda scale: {"color": {"gradient": ["#ffffff", "#ff0000"], "from": 12 * scale, "to": 2 * scale}},
    "metrics": lambda scale: {"line_height": 30 * scale, "base": 22 * scale, "tracking": 2 * scale},
    "embolden": lambda scale: {"embolden": scale, "slant": 10},
    "field": lambda scale: {"type": "msdf", "embolden": scale, "padding": 2 * scale},
}


def assert_same_font(baked, stem, alone, alone_stem="atlas"):
    ours, theirs = read_fnt(baked.files[f"{stem}.fnt"]), read_fnt(alone.files[f"{alone_stem}.fnt"])
    assert ours["info"] == theirs["info"]
    assert ours.get("kerning") == theirs.get("kerning")
    for key in ("lineHeight", "base"):
        assert ours["common"][0][key] == theirs["common"][0][key]
    for char, expected in zip(ours["char"], theirs["char"], strict=True):
        assert {**char, "x": 0, "y": 0} == {**expected, "x": 0, "y": 0}
        image, expected_image = crop_char(baked.read_pages(), char), crop_char(alone.read_pages(), expected)
        shown = expected_image[..., -1] > 0  # Clear texels take their neighbours' colours.
        assert np.array_equal(image[..., -1], expected_image[..., -1])
        assert np.array_equal(image[shown], expected_image[shown])


@pytest.mark.parametrize("name", LENGTHS)
def test_each_scale_is_a_bake_with_its_own_lengths(name):
    common = {"charset": {"text": "AVg1"}}
    baked = bake(ROBOTO, {**common, **LENGTHS[name](1), "size": 20, "scales": [1, 1.5, 2], "scale_lengths": True})
    for scale in (1, 1.5, 2):
        assert_same_font(baked, f"atlas-{20 * scale:g}",
                         bake(ROBOTO, {**common, **LENGTHS[name](scale), "size": 20 * scale}))


def test_icons_and_fallbacks_follow(tmp_path):
    Image.new("RGBA", (32, 32), "red").save(tmp_path / "icon.png")

    def make_params(scale):
        icon = {"image": str(tmp_path / "icon.png"), "code": "E000", "height": 8 * scale, "advance": 11 * scale,
                "offset": [scale, -2 * scale]}
        return {"size": 20 * scale, "charset": {"text": "A\u0645"}, "icons": [icon],
                "fallback": [{"font": str(NOTO_ARABIC), "scale": 1.5, "offset": [scale, 3 * scale]}]}

    baked = bake(ROBOTO, {**make_params(1), "scales": [1, 2], "scale_lengths": True})
    assert_same_font(baked, "atlas-40", bake(ROBOTO, make_params(2)))


def test_the_outline_layer_follows():
    def make_params(scale):
        return {"size": 20 * scale, "charset": {"text": "Ag"}, "outline": {"width": 2 * scale, "mode": "layer"}}

    baked = bake(ROBOTO, {**make_params(1), "scales": [1, 2], "scale_lengths": True})
    assert_same_font(baked, "atlas-40.outline", bake(ROBOTO, make_params(2)), "atlas.outline")


def test_without_the_option_lengths_stay():
    baked = bake(ROBOTO, {"size": 20, "scales": [1, 2], "outline": {"width": 2}, "charset": {"text": "A"}})
    assert read_fnt(baked.files["atlas-40.fnt"])["info"][0]["outline"] == 2


def test_whole_lengths_are_rounded():
    params = {"size": 20, "scales": [1.5], "charset": {"text": "A"}}
    plain, padded = (index_chars(read_fnt(bake(ROBOTO, {**params, **more}).files["atlas.fnt"]))[65]
                     for more in ({}, {"padding": 1, "scale_lengths": True}))
    assert padded["width"] == plain["width"] + 4


def test_rejections_name_the_scale():
    params = {"scales": [1, 2], "scale_lengths": True, "padding": 200}
    message = get_bake_error(ROBOTO, params)
    assert "at scale 2" in message
    assert "/padding" in message
    assert "bake sizes 16 and 32 separately" in get_bake_error(ROBOTO, {**params, "padding": 1, "size": [16, 32]})
