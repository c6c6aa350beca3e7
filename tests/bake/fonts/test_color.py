"""Colour glyphs are drawn, or else named in a warning or a rejection."""
import io

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.sbixGlyph import Glyph
from fontTools.ttLib.tables.sbixStrike import Strike
from PIL import Image

from support.baked import bake, get_bake_error
from support.glyph_images import find_glyph, get_glyph_image
from support.paths import EMOJI, ROBOTO

SMILE = "\U0001F600"
RED, GREEN, BLUE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]


def make_params(size, text, **more):
    return {"type": "bitmap", "size": size, "charset": {"text": text}, "formats": ["json", "fnt"], **more}


def make_square_glyph(side):
    pen = TTGlyphPen(None)
    if side:
        pen.moveTo((0, 0))
        for point in (0, side), (side, side), (side, 0):
            pen.lineTo(point)
        pen.closePath()
    return pen.glyph()


def add_layers(builder):
    builder.setupCOLR({"A": [("large", 0), ("small", 0xffff)], "B": [("large", 0)]})
    builder.setupCPAL([[(1, 0, 0, 1)]])


def add_paint(builder):
    paint = {"Format": 10, "Glyph": "large", "Paint": {"Format": 2, "PaletteIndex": 0, "Alpha": 1}}
    builder.setupCOLR({"A": paint, "B": paint}, version=1)
    builder.setupCPAL([[(1, 0, 0, 1)]])


def add_svg(builder):
    builder.font["SVG "] = newTable("SVG ")
    builder.font["SVG "].docList = [('<svg><g id="glyph1"/><g id="glyph2"/></svg>', 1, 2)]


def add_sbix(builder, kind="PNG", tag="png "):
    builder.font["sbix"] = table = newTable("sbix")
    for size, color in (20, RED), (40, BLUE):
        table.strikes[size] = strike = Strike(ppem=size)
        data = io.BytesIO()
        Image.new("RGB", (size, size), tuple(color[:3])).save(data, kind)
        for name in "AB":
            strike.glyphs[name] = Glyph(glyphName=name, graphicType=tag, imageData=data.getvalue(),
                                        originOffsetX=size // 10, originOffsetY=-size // 5)


def add_jpeg(builder):
    add_sbix(builder, "JPEG", "jpg ")


def make_color_font(directory, add_color):
    """A and B are in colour, and only B has a plain outline too. C is plain."""
    sides = {".notdef": 0, "A": 0, "B": 500, "C": 500, "large": 800, "small": 400}
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(sides))
    builder.setupCharacterMap({ord(name): name for name in "ABC"})
    builder.setupGlyf({name: make_square_glyph(side) for name, side in sides.items()})
    builder.setupHorizontalMetrics({name: (1200, 0) for name in sides})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Squares", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    add_color(builder)
    builder.save(directory / "color.ttf")
    return directory / "color.ttf"


@pytest.mark.parametrize("size", [16, 40, 109, 200])
def test_emoji_keep_their_colour_area_and_position(size):
    font = TTFont(EMOJI)
    name = font.getBestCmap()[ord(SMILE)]
    source = font["CBDT"].strikeData[0][name]
    image, scale = np.asarray(Image.open(io.BytesIO(source.imageData)).convert("RGBA")), size / 109

    def compute_moments(image, left, top):
        alpha = image[..., 3] / 255
        y, x = np.indices(alpha.shape) + 0.5
        return (alpha.sum(), np.array([left + np.average(x, weights=alpha), top - np.average(y, weights=alpha)]),
                [np.average(image[..., channel], weights=alpha) for channel in range(3)])

    baked = bake(ROBOTO, make_params(size, "A" + SMILE, color="#00ff00"), "--fallback", EMOJI)
    area, center, color = compute_moments(*get_glyph_image(baked, SMILE))
    expected = compute_moments(image, source.metrics.BearingX, source.metrics.BearingY)
    assert area == pytest.approx(expected[0] * scale ** 2, rel=0.005)
    assert center == pytest.approx(expected[1] * scale, abs=0.05)
    assert color == pytest.approx(expected[2], abs=1)
    assert find_glyph(baked, SMILE)["advance"] == pytest.approx(font["hmtx"][name][0] / 2048, abs=1e-4)
    assert find_glyph(baked, SMILE)["color"] is True
    assert "color" not in find_glyph(baked, "A")
    assert list(baked.warnings) == (["color_enlarged"] if size == 200 else [])


def test_an_emoji_font_alone():
    baked, lines = bake(EMOJI, make_params(32, " " + SMILE)), TTFont(EMOJI)["hhea"]
    assert baked.read_layout()["metrics"]["lineHeight"] == pytest.approx((lines.ascent - lines.descent) / 2048,
                                                                         abs=1e-4)
    assert b"alphaChnl=0 redChnl=0 greenChnl=0 blueChnl=0" in baked.files["atlas.fnt"]
    assert find_glyph(baked, " ")["advance"] > 0


@pytest.mark.parametrize("more, cause", [
    ({"type": "msdf"}, "a distance field holds no colour"), ({"type": "mono"}, "mono holds no colour"),
    ({"pixels": "gray"}, "gray texels"), ({"outline": {"width": 1, "mode": "channel"}}, '"channel" holds no'),
    ({"formats": ["n64"]}, "n64 texels")])
def test_pages_without_colour(tmp_path, more, cause):
    for message in (get_bake_error(EMOJI, make_params(32, SMILE, **more)),
                    get_bake_error(ROBOTO, make_params(32, "A" + SMILE, **more), "--fallback", EMOJI)):
        assert "U+1F600 in Noto Color Emoji" in message
        assert cause in message
    assert not bake(ROBOTO, make_params(32, "A", **more), "--fallback", EMOJI).warnings
    assert cause in bake(make_color_font(tmp_path, add_layers), make_params(32, "B", **more)).warnings["color_dropped"]


def test_layers_take_the_foreground_colour(tmp_path):
    image, left, top = get_glyph_image(bake(make_color_font(tmp_path, add_layers),
                                            make_params(20, "A", color="#00ff00")), "A")
    expected = np.full((16, 16, 4), RED)
    expected[8:, :8] = GREEN
    assert (image.tolist(), left, top) == (expected.tolist(), 0, 16)


@pytest.mark.parametrize("size, color", [(10, RED), (20, RED), (30, BLUE)])
def test_sbix_shrinks_the_next_larger_strike(tmp_path, size, color):
    baked = bake(make_color_font(tmp_path, add_sbix), make_params(size, "AC", hinting="none"))
    image, left, top = get_glyph_image(baked, "A")
    assert (image.tolist(), left, top) == ([[color] * size] * size, size // 10, size * 4 // 5)
    assert get_glyph_image(baked, "C")[0].tolist() == [[[255] * 4] * (size // 2)] * (size // 2)
    assert not baked.warnings


@pytest.mark.parametrize("add_color, cause", [(add_paint, "COLRv1"), (add_svg, "SVG"), (add_jpeg, "JPEG")])
def test_colour_that_cannot_be_drawn(tmp_path, add_color, cause):
    path = make_color_font(tmp_path, add_color)
    message = get_bake_error(path, make_params(20, "A"))
    assert "U+0041" in message
    assert cause in message
    baked = bake(path, make_params(20, "BC"))
    assert "U+0042, as" in baked.warnings["color_dropped"]
    assert cause in baked.warnings["color_dropped"]
    assert get_glyph_image(baked, "B")[0][..., 3].max() == 255
