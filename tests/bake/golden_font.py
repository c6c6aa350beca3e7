"""The font of the portable golden cases, which leaves a font library nothing to decide.

Distance fields read its outlines in whole font units. For bitmaps, the corners of BLOCKS lie on whole pixels at
multiples of size 16, so that every rasteriser covers each pixel fully or not at all.
"""
import functools

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from support.inputs.small_fonts import serialize_font

PIXEL = 64  # Font units, at size 16.
BLOCKS = {  # Rectangles that do not touch, as left, bottom, right and top in pixels.
    ".notdef": [(1, 0, 7, 11)],
    "space": [],
    "A": [(0, 0, 2, 9), (3, 4, 6, 6), (7, 0, 9, 11)],
    "V": [(0, 5, 2, 11), (3, 0, 6, 3), (7, 4, 9, 11)],
    "f": [(1, 0, 3, 12), (4, 7, 6, 8)],
    "i": [(1, 0, 3, 7), (1, 9, 3, 11)],
    "j": [(-1, -3, 2, 7), (0, 9, 2, 10)],
    "f_i": [(1, 0, 3, 12), (5, 0, 7, 8)],
    "i.smcp": [(1, 0, 4, 8)],
    "star": [(0, 0, 9, 11)],
}
# Every preset needs a character, and these four share the glyph of A.
CHARACTERS = {" ": "space", "*": "star", **{character: character for character in "AVfijQ"},
              **dict.fromkeys("ΩЯあ가", "A")}
FEATURES = """
feature kern { pos A V -128; pos V A -64; pos f j 64; } kern;
feature smcp { sub i by i.smcp; } smcp;
feature liga { sub f i by f_i; } liga;
"""


def draw_polygon(pen, *points):
    pen.moveTo(points[0])
    for point in points[1:]:
        pen.lineTo(point)
    pen.closePath()


def make_block_glyph(rectangles):
    pen = TTGlyphPen(None)
    for rectangle in rectangles:
        left, bottom, right, top = (PIXEL * side for side in rectangle)
        draw_polygon(pen, (left, bottom), (left, top), (right, top), (right, bottom))
    return pen.glyph()


def make_curved_glyph():
    """A ring that a sharp tail overlaps. It is for distance fields alone."""
    pen = TTGlyphPen(None)
    for controls in ([(40, 0), (40, 700), (620, 700), (620, 0)], [(150, 110), (510, 110), (510, 590), (150, 590)]):
        pen.qCurveTo(*controls, None)
        pen.closePath()
    draw_polygon(pen, (310, 230), (420, 270), (690, -130))
    return pen.glyph()


@functools.cache
def make_blocks_font():
    """The bytes of a TrueType font with kerning, a ligature, a substitution, and colour layers for the asterisk."""
    glyphs = {name: make_block_glyph(rectangles) for name, rectangles in BLOCKS.items()} | {"Q": make_curved_glyph()}
    builder = FontBuilder(16 * PIXEL)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(character): name for character, name in CHARACTERS.items()})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({name: (10 * PIXEL, getattr(glyph, "xMin", 0)) for name, glyph in glyphs.items()})
    builder.setupHorizontalHeader(ascent=13 * PIXEL, descent=-4 * PIXEL)
    builder.setupNameTable({"familyName": "Blocks", "styleName": "Regular"})
    builder.setupPost(underlinePosition=-PIXEL, underlineThickness=PIXEL)
    builder.addOpenTypeFeatures(FEATURES)
    builder.setupCOLR({"star": [("A", 0), ("V", 1), ("i", 0xffff)]})
    builder.setupCPAL([[(1, 0.2, 0, 1), (0, 0.4, 0.8, 1)]])
    builder.font["head"].created = builder.font["head"].modified = 3_000_000_000
    builder.font.recalcTimestamp = False
    return serialize_font(builder.font)
