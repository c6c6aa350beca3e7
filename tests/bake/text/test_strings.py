"""Shaped strings, compared with hb-shape."""
import json

import jsonschema
import pytest
from fontTools.ttLib import TTFont

from support.baked import bake, get_bake_error
from support.bmfont import read_fnt
from support.paths import DEJAVU, EMOJI, INTER, NOTO_ARABIC, ROBOTO, ROOT, TERMINUS, find_font
from support.reference import hb_shape

HEBREW = find_font("NotoSansHebrew-Regular.ttf")
DEVANAGARI = find_font("NotoSansDevanagari-Regular.ttf")
THAI = find_font("NotoSansThai-Regular.ttf")
SCHEMA = json.loads((ROOT / "schema/strings.schema.json").read_text())


def shape_text(fonts, text, **params):
    """The bake and the text's lines, once the file has met its schema and every glyph is found in the atlas."""
    flags = [flag for path in fonts[1:] for flag in ("--fallback", path)]
    baked = bake(fonts[0], {"charset": {}, "size": 16, "strings": {"a": text}, **params}, *flags)
    document = json.loads(baked.files["atlas.strings.json"])
    jsonschema.validate(document, SCHEMA)
    lines = document["strings"]["a"]["lines"]
    in_atlas = {(glyph.get("font", 0), glyph["index"]) for glyph in baked.read_layout()["glyphs"]}
    assert all(set(get_glyph_ids(line)) <= in_atlas for line in lines)
    return baked, lines


def get_glyph_ids(line):
    return [(glyph.get("font", 0), glyph["index"]) for glyph in line["glyphs"]]


def assert_runs(line, fonts, runs, *flags):
    """runs are (font, text, direction), from left to right."""
    expected_ids, positions, pen = [], [], 0
    for number, text, direction in runs:
        em = get_units_per_em(fonts[number])
        for glyph in hb_shape(fonts[number], text, f"--direction={direction}", "--language=und",
                              "--remove-default-ignorables", *flags)[0]:
            expected_ids.append((number, glyph["g"]))
            positions += [pen + glyph["dx"] / em, glyph["dy"] / em]
            pen += glyph["ax"] / em
    assert get_glyph_ids(line) == expected_ids
    assert [glyph[axis] for glyph in line["glyphs"] for axis in "xy"] == pytest.approx(positions, abs=1e-6)
    assert line["width"] == pytest.approx(pen, abs=1e-6)


def get_units_per_em(path):
    return TTFont(path, lazy=True)["head"].unitsPerEm


def test_joined_forms_and_ligatures():
    _, [line] = shape_text([NOTO_ARABIC], "ببب")
    assert [(glyph["index"], glyph["cluster"]) for glyph in line["glyphs"]] == [(101, 4), (104, 2), (102, 0)]
    assert get_glyph_ids(shape_text([ROBOTO], "fi")[1][0]) == [(0, 1831)]


@pytest.mark.parametrize("path, text, direction", [
    (ROBOTO, "AVATAR office, Vie\u0323\u0302t 11", "ltr"),
    (NOTO_ARABIC, "السَّلَامُ عَلَيْكُمْ، می\u200cخواهم", "rtl"),
    (HEBREW, "שָׁלוֹם עוֹלָם", "rtl"),
    (DEVANAGARI, "हिन्दी क्षत्रिय कर्म र्\u200dय", "ltr"),
    (THAI, "น้ำที่ป่า กตัญญู", "ltr"),
])
def test_a_script_matches_hb_shape(path, text, direction):
    baked, [line] = shape_text([path], text)
    assert_runs(line, [path], [(0, text, direction)])
    assert line["direction"] == direction
    assert not baked.warnings


@pytest.mark.parametrize("fonts, text, direction, runs", [
    ([DEJAVU], "go שלום now", "ltr", [(0, "go ", "ltr"), (0, "שלום", "rtl"), (0, " now", "ltr")]),
    ([DEJAVU], "שלב 12 (abc)!", "rtl",
     [(0, ")!", "rtl"), (0, "abc", "ltr"), (0, " (", "rtl"), (0, "12", "ltr"), (0, "שלב ", "rtl")]),
    ([DEJAVU], "\u200fabc!", "rtl", [(0, "!", "rtl"), (0, "abc", "ltr")]),
    ([ROBOTO, NOTO_ARABIC], "مرحبا بك Tom", "rtl", [(0, "Tom", "ltr"), (1, "مرحبا بك ", "rtl")]),
    ([ROBOTO, DEVANAGARI], "a (कि कि) b", "ltr", [(0, "a (", "ltr"), (1, "कि कि", "ltr"), (0, ") b", "ltr")]),
    ([ROBOTO, DEJAVU], "ab\u20d7c", "ltr", [(0, "a", "ltr"), (1, "b\u20d7", "ltr"), (0, "c", "ltr")]),
])
def test_runs_by_direction_script_and_font(fonts, text, direction, runs):
    _, [line] = shape_text(fonts, text)
    assert_runs(line, fonts, runs)
    assert line["direction"] == direction


@pytest.mark.parametrize("emoji", ["😀", "👩\u200d👩\u200d👧", "👍🏽", "🇯🇵🇧🇷", "1\ufe0f\u20e3", "❤\ufe0f"])
def test_emoji_sequences_stay_whole_in_the_colour_font(emoji):
    baked, [line] = shape_text([DEJAVU, EMOJI], f"❤ {emoji} 1")
    assert_runs(line, [DEJAVU, EMOJI], [(0, "❤ ", "ltr"), (1, emoji, "ltr"), (0, " 1", "ltr")])
    assert baked.manifest["missing"] == []


@pytest.mark.parametrize("path, params, flag", [
    (ROBOTO, {"kerning": False}, "--features=-kern"),
    (ROBOTO, {"features": ["smcp", "onum"]}, "--features=smcp,onum"),
    (INTER, {"variation": {"wght": 800}}, "--variations=wght=800"),
])
def test_parameters_apply(path, params, flag):
    baked, [line] = shape_text([path], "AVATAR To 17", **params)
    assert_runs(line, [path], [(0, "AVATAR To 17", "ltr")], flag)
    assert line != shape_text([path], "AVATAR To 17")[1][0]
    assert not baked.warnings


def test_line_ends_tabs_and_byte_order_marks():
    baked, lines = shape_text([ROBOTO], "\ufeffa\r\n\nb\tc\n")
    assert [len(line["glyphs"]) for line in lines] == [1, 0, 2, 0]
    assert not baked.warnings
    assert lines[2]["width"] == shape_text([ROBOTO], "b    c")[1][0]["width"]


def test_missing_characters():
    text = "a中\u200d\ufe0f\u2066bש"
    baked, [line] = shape_text([ROBOTO], text, charset={"text": "文中"}, missing="report")
    assert baked.manifest["missing"] == sorted(map(ord, "ש中文"))
    assert len(line["glyphs"]) == 2
    assert [index for _,
            index in get_glyph_ids(shape_text([ROBOTO], text, notdef=True, missing="report")[1][0])].count(0) == 2
    assert "U+4E2D" in get_bake_error(ROBOTO, {"strings": {"a": text}, "missing": "fail"})


def test_y_follows_the_origin():
    up, down = (shape_text([NOTO_ARABIC], "بَ", y_origin=origin)[1][0]["glyphs"][0]["y"]
                for origin in ("bottom", "top"))
    assert up == -down != 0


def test_ids_stay_text_and_their_order_is_nothing():
    strings = {key: "x" for key in ['"\\\n</script>', "", "é/~", "b", "a"]}
    first, second = (bake(ROBOTO, {"strings": dict(items)}) for items in (strings.items(), reversed(strings.items())))
    assert first.files == second.files
    assert list(json.loads(first.files["atlas.strings.json"])["strings"]) == sorted(strings)


def test_json_comes_with_strings_and_fnt_keeps_to_the_charset():
    baked, _ = shape_text([ROBOTO], "fix", formats=["fnt"], charset={"text": "x"}, preshape=False)
    assert [char["id"] for char in read_fnt(baked.files["atlas.fnt"])["char"]] == [ord("x")]


@pytest.mark.parametrize("path, params, words", [
    (ROBOTO, {"strings": ["a"]}, "texts by id"),
    (ROBOTO, {"strings": {"menu": {"a": "b"}}}, "/strings/menu"),
    (ROBOTO, {"strings": {"a": "x" * 65537}}, "65536 bytes"),
    (ROBOTO, {"strings": {"a": "\n"}, "charset": {}, "preshape": False}, "nothing is left"),
    (ROBOTO, {"strings": {"a": "中"}, "charset": {}, "missing": "report", "preshape": False}, "nothing is left"),
    (TERMINUS, {"strings": {"a": "x"}, "size": 16}, "Terminus"),
])
def test_rejections(path, params, words):
    assert words in get_bake_error(path, params)


def test_a_plain_charset_that_needs_shaping_is_warned_of():
    message = bake(DEJAVU, {"charset": {"text": "aبש"}}).warnings["needs_shaping"]
    assert "Hebrew, Arabic" in message
    assert "strings" in message
    assert not bake(DEJAVU, {"charset": {"text": "aЖ٣"}}).warnings
