"""`wrap`: where the lines of shaped strings break, with widths compared with hb-shape."""
import json
import math

import pytest
from fontTools.ttLib import TTFont

from support.baked import bake, get_bake_error
from support.paths import DEJAVU, ROBOTO, ROOT, find_font
from support.reference import hb_shape

THAI = find_font("NotoSansThai-Regular.ttf")
SIZE = 20


def wrap_text(path, text, width, **params):
    baked = bake(path, {"charset": {}, "size": SIZE, "wrap": width, "strings": {"a": text}, **params})
    return baked, read_lines(baked)


def read_lines(baked, name="a"):
    return json.loads(baked.files["atlas.strings.json"])["strings"][name]["lines"]


def split_text_by_lines(text, lines):
    """Each line's part of the text, in reading order."""
    starts = [min(glyph["cluster"] for glyph in line["glyphs"]) for line in lines]
    return [text.encode()[start:end].decode().rstrip(" \u200b") for start, end in zip(starts, [*starts[1:], None])]


def measure_width_px(path, text):
    return sum(glyph["ax"] for glyph in hb_shape(path, text)[0]) * SIZE / TTFont(path, lazy=True)["head"].unitsPerEm


@pytest.mark.parametrize("path, text", [
    (ROBOTO, "A quick waltz, AVATAR of the office, vexed five boxing wizards  today"),
    (DEJAVU, "كان يا ما كان في قديم الزمان ملك يحكم مملكة بعيدة"),
    (find_font("NotoSansDevanagari-Regular.ttf"), "यह एक लंबा वाक्य है जिसे कई पंक्तियों में बाँटना होगा"),
])
def test_each_line_is_full_and_shaped_as_if_alone(path, text):
    baked, lines = wrap_text(path, text, 150)
    parts = split_text_by_lines(text, lines)
    assert len(parts) > 2
    assert " ".join(parts).split() == text.split()
    assert not baked.warnings
    for line, part in zip(lines, parts):
        assert [glyph["index"] for glyph in line["glyphs"]] == [glyph["g"] for glyph in hb_shape(path, part)[0]]
        assert line["width"] * SIZE == pytest.approx(measure_width_px(path, part), abs=1e-3)
        assert line["width"] * SIZE <= 150
    assert all(measure_width_px(path, f"{part} {after.split()[0]}") > 150 for part, after in zip(parts, parts[1:]))


def test_lines_break_in_reading_order_and_keep_their_paragraphs_direction():
    text = "שלום one two אב"
    _, lines = wrap_text(DEJAVU, text, measure_width_px(DEJAVU, "שלום one") + 1)
    assert split_text_by_lines(text, lines) == ["שלום one", "two אב"]
    assert [line["direction"] for line in lines] == ["rtl", "rtl"]
    assert [glyph["cluster"] for glyph in lines[1]["glyphs"]] == [19, 17, 16, 13, 14, 15]


def test_a_long_thai_paragraph_breaks_between_words():
    words = ["ฉันชอบ", "กินข้าว"] * 300
    text = "".join(words)
    assert split_text_by_lines(text, wrap_text(THAI, text,
                                               max(measure_width_px(THAI, word) for word in words[:2]) + 1)[1]) == words


@pytest.mark.parametrize("path, text, width, expected", [
    (DEJAVU, "a bcdefg", 45, ["a", "bcd", "efg"]),
    (DEJAVU, "q\u0301q\u0323\u0301q", 1, ["q\u0301", "q\u0323\u0301", "q"]),
    (ROBOTO, "fifi", 1, ["f", "i", "f", "i"]),
    (THAI, "เกม", 1, ["เก", "ม"]),
    (find_font("NotoSansKhmer-Regular.ttf"), "ម្តង", 1, ["ម្ត", "ង"]),
])
def test_a_word_wider_than_wrap_is_cut_between_grapheme_clusters(path, text, width, expected):
    assert split_text_by_lines(text, wrap_text(path, text, width)[1]) == expected


@pytest.mark.parametrize("scales", [{}, {"scales": [2, 3], "scale_lengths": True}])
def test_the_fix_of_a_cut_word_is_its_width(scales):
    strings = {"a": "an unbreakable word", "b": {"text": "no hyphenation", "wrap": 50}}
    [warning] = bake(ROBOTO, {"size": SIZE, "wrap": 60, "strings": strings, **scales}).manifest["warnings"]
    assert warning["fix"] == {"wrap": math.ceil(measure_width_px(ROBOTO, "unbreakable")),
                              "strings": {"b": {"wrap": math.ceil(measure_width_px(ROBOTO, "hyphenation"))}}}


def test_a_soft_hyphen_shows_only_at_a_break_and_has_width():
    text, hyphenated = "a ex\u00adtra\u00adlong", measure_width_px(DEJAVU, "a extra-")
    for width, first in [(hyphenated + 0.1, "a extra-"), (hyphenated - 0.1, "a ex-")]:
        line = wrap_text(DEJAVU, text, width)[1][0]
        assert [glyph["index"] for glyph in line["glyphs"]] == [glyph["g"] for glyph in hb_shape(DEJAVU, first)[0]]


def test_a_string_has_its_own_width_and_a_wide_word_is_named():
    baked = bake(ROBOTO, {"size": SIZE, "wrap": 60, "strings": {
        "all": "one two six", "own": {"text": "one two six", "wrap": 80}, "never": {"text": "one two six", "wrap": 0},
        "wide": "an unbreakable word", "ends": "one\n\n" + " " * 40}})
    counts = {name: len(read_lines(baked, name)) for name in ["all", "own", "never", "wide", "ends"]}
    assert counts == {"all": 3, "own": 2, "never": 1, "wide": 4, "ends": 3}
    assert list(baked.warnings) == ["word_too_wide"]
    assert [item["id"] for item in baked.manifest["warnings"][0]["items"]] == ["wide"]


def test_lao_breaks_between_words():
    lao, words = find_font("NotoSansLao-Regular.ttf"), ["ພາສາ", "ລາວ"]
    text = "".join(words)
    baked, lines = wrap_text(lao, text, measure_width_px(lao, text) - 1)
    assert split_text_by_lines(text, lines) == words
    assert not baked.warnings


@pytest.mark.parametrize("params", [
    {"tracking": 3}, {"embolden": 2}, {"size_by": "cap"},
    {"icons": [{"image": str(ROOT / "examples/icons/heart.png"), "code": "x", "advance": 40}]}])
def test_whatever_widens_a_line_counts(params):
    text = "one six two"
    baked, [whole] = wrap_text(ROBOTO, text, 0, **params)
    width = whole["width"] * baked.read_layout()["atlas"]["size"]
    assert len(wrap_text(ROBOTO, text, width + 0.01, **params)[1]) == 1
    assert split_text_by_lines(text, wrap_text(ROBOTO, text, width - 0.01, **params)[1]) == ["one six", "two"]


def test_scales_share_the_lines_of_scale_one():
    text = "one two six ten"
    assert wrap_text(ROBOTO, text, 80, scales=[1, 2], scale_lengths=True)[1] == wrap_text(ROBOTO, text, 80)[1]


@pytest.mark.parametrize("params, words", [
    ({"size": [16, 32]}, "each size alone"), ({"scales": [1, 2]}, "scale_lengths"),
    ({"size": "fit", "page": {"size": [64, 64]}}, "give a size"),
    ({"strings": {"a": {"text": "a", "warp": 1}}}, '"wrap": 200'),
    ({"strings": {"a": {"text": "a", "wrap": -1}}}, "from 0 to 65536")])
def test_rejections(params, words):
    assert words in str(get_bake_error(ROBOTO, {"wrap": 100, "strings": {"a": "b"}, **params}))


def test_preshaped_text_has_the_lines_and_keeps_its_spaces():
    baked = bake(THAI, {"size": SIZE, "target": "love", "strings": {
        "whole": "ฉันชอบ กินข้าว", "wrapped": {"text": "ฉันชอบ กินข้าว", "wrap": 70}}})
    text = json.loads(baked.files["atlas.text.json"])
    assert text["whole"].count(" ") == 1
    assert text["wrapped"].count("\n") == 1
    assert " " not in text["wrapped"]


def test_a_placeholder_is_a_word_of_its_own_in_thai():
    baked = bake(THAI, {"size": SIZE, "target": "love", "wrap": 30, "strings": {"a": "กิน{count}คน"}})
    assert json.loads(baked.files["atlas.text.json"])["a"].split("\n").count("{count}") == 1


def test_a_style_with_a_width_also_applies_to_a_language_without_strings():
    params = {"size": [8, 12], "target": "love"}
    assert bake(DEJAVU, {**params, "wrap": 100}).files["atlas-8.fnt"] == bake(DEJAVU, params).files["atlas-8.fnt"]
