"""A target turns `preshape` on implicitly, which must not change a bake whose text never needed it."""
import json

import pytest

from support.baked import bake, get_bake_error
from support.bmfont import index_chars, read_fnt
from support.paths import DEJAVU, ROBOTO

PLURAL = "You have {n, plural, one {# golden coin} other {# golden coins}} left"


def read_texts(baked):
    return json.loads(baked.files["atlas.text.json"])


def test_plain_strings_are_shaped_as_without_it_and_printed_as_they_are():
    strings = {"plural": PLURAL, "fluent": "{ $n ->\n [one] a\n *[other] b }", "words": "{0:été|étés}",
               "like tags": "[locked] <Empty> 50%off {n}", "deep": "<b>" * 33 + "a" + "</b>" * 33}
    params = {"target": "love", "size": [8, 12], "strings": strings}
    baked = bake(ROBOTO, params)
    assert read_texts(baked) == strings
    assert not baked.warnings
    assert baked.files["atlas.strings.json"] == bake(ROBOTO, {**params, "preshape": False}).files["atlas.strings.json"]
    assert read_texts(bake(ROBOTO, {**params, "placeholders": ["default"]})) == strings


@pytest.mark.parametrize("source, wrap", [(PLURAL, 100), ("{n, plural, other {q\u0301}}", 0), ("a\ufdd0", 0)])
def test_a_plural_that_loses_its_wrapping_or_marks_is_named(source, wrap):
    baked = bake(ROBOTO, {"target": "love", "wrap": wrap, "missing": "report",
                          "strings": {"coins": source, "fine": "a b"}})
    assert read_texts(baked)["coins"] == source
    assert baked.warnings["string_left_whole"].splitlines()[1:] == ["  coins"]
    assert len(json.loads(baked.files["atlas.strings.json"])["strings"]["coins"]["lines"]) == 1


def test_a_plural_that_needs_shaping_is_still_rejected():
    assert "/strings/a" in get_bake_error(DEJAVU, {"target": "love", "strings": {"a": "{n, plural, other {# אב}}"}})


@pytest.mark.parametrize("more", [{}, {"notdef": True}, {"features": ["smcp"]}])
def test_the_cells_of_a_grid_keep_their_order(more):
    params = {"target": "love", "layout": "grid", "charset": {"text": "xyz"}, "strings": {"a": "a q\u0301"}, **more}
    baked = bake(ROBOTO, params)
    chars = index_chars(read_fnt(baked.files["atlas.fnt"]))
    assert set(map(ord, read_texts(baked)["a"])) <= chars.keys()
    assert sorted("axyz",
                  key=lambda character: (chars[ord(character)]["y"], chars[ord(character)]["x"])) == list("xyza")
    requested = bake(ROBOTO, {**params, "charset": {"text": "a"}})
    assert len({glyph["index"] for each in (baked, requested) for glyph in each.read_layout()["glyphs"]
                if glyph.get("unicode") == ord("a")}) == 1
