"""Marks of a plain charset in raylib, which takes an advance of 0 to mean the glyph's width."""
import pytest

from support.baked import bake
from support.oracles.raylib import Font
from support.paths import find_font

WORDS = [("NotoSansThai-Regular.ttf", "กินดี", "กนด"), ("NotoSans-Regular.ttf", "n\u0303u\u0308x", "nux")]
LAYER = {"outline": {"width": 3, "mode": "layer"}}


@pytest.mark.parametrize("name, word, characters", WORDS)
@pytest.mark.parametrize("params, descriptor", [({}, "atlas.fnt"), (LAYER, "atlas.fnt"), (LAYER, "atlas.outline.fnt")])
def test_a_mark_moves_the_pen_by_one_pixel_and_not_by_its_width(name, word, characters, params, descriptor):
    ours, for_love = (Font(bake(find_font(name), {"target": target, "charset": {"text": word}, **params}).files,
                           descriptor)
                      for target in ("raylib", "love"))
    marks = len(word) - len(characters)
    assert ours.get_pen_positions(word)[-1] == ours.measure(word) == ours.measure(characters) + marks
    assert for_love.get_pen_positions(word)[-1] > for_love.measure(characters) + 8 * marks


def test_a_character_without_ink_or_advance_still_has_no_width():
    files = bake(find_font("NotoSans-Regular.ttf"), {"target": "raylib", "charset": {"text": "a\u200b"}, **LAYER}).files
    for descriptor in ("atlas.fnt", "atlas.outline.fnt"):
        assert Font(files, descriptor).get_pen_positions("\u200b") == [0, 0]
