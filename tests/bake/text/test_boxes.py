"""`boxes`, `overflow` and `placeholder_values`. Expected widths come from the BMFont descriptor or from hb-shape."""
import json
import re

import pytest
from fontTools.ttLib import TTFont

from support.baked import bake, get_bake_error
from support.paths import DEJAVU, ROBOTO
from support.reference import hb_shape

SIZE = 20
ARABIC = "كان يا ما كان في قديم الزمان ملك يحكم مملكة بعيدة"
LOVE = {"target": "love", "size": SIZE, "formats": ["fnt", "messages"]}


def bake_messages(params, *flags, font=DEJAVU):
    baked = bake(font, {**LOVE, **params}, *flags)
    return baked, {message["id"]: message for message in json.loads(baked.files["atlas.messages.json"])["messages"]}


def read_texts(baked):
    return json.loads(baked.files["atlas.text.json"])


def measure_with_descriptor(baked, line):
    descriptor = baked.files["atlas.fnt"].decode()
    advances = {chr(int(code)): int(advance)
                for code, advance in re.findall(r"char id=(\d+) .*xadvance=(\d+)", descriptor)}
    kernings = {(chr(int(first)), chr(int(second))): int(amount)
                for first, second, amount in re.findall(r"first=(\d+) second=(\d+) amount=(-?\d+)", descriptor)}
    return sum(advances[character] for character in line) + sum(kernings.get(pair, 0) for pair in zip(line, line[1:]))


def find_warning(baked, code):
    return next(warning for warning in baked.manifest["warnings"] if warning["code"] == code)


@pytest.mark.parametrize("target", ["love", "raylib"])
@pytest.mark.parametrize("member, text", [("messages", "AVATAR, Toy"), ("strings", "AVATAR, Toy"), ("strings", ARABIC)])
def test_a_text_overflows_by_one_pixel_of_the_descriptor(target, member, text):
    params = {"target": target, member: {"a": text}}
    baked, _ = bake_messages(params)
    width = measure_with_descriptor(baked, read_texts(baked)["a"])
    fitting, _ = bake_messages({**params, "boxes": [{"ids": "a", "width": width, "max_lines": 1}]})
    assert "text_overflow" not in fitting.warnings
    overflowing, _ = bake_messages({**params, "boxes": [{"ids": "a", "width": width - 1, "max_lines": 1}]})
    item, = find_warning(overflowing, "text_overflow")["items"]
    assert item["id"] == "a"
    assert item["message"] == f"is {width} px wide in a box of {width - 1}"


def test_a_string_without_preshape_has_its_shaped_width():
    _, messages = bake_messages({"target": "n64", "formats": ["n64", "messages"], "strings": {"a": ARABIC}})
    units = sum(glyph["ax"] for glyph in hb_shape(DEJAVU, ARABIC)[0])
    assert messages["a"]["width"] == pytest.approx(units * SIZE / TTFont(DEJAVU)["head"].unitsPerEm, abs=0.01)


def test_the_last_matching_box_applies():
    ids = ["button.ok", "button.é", "button.ok.tip", "files[one]", "a*b", "axb", "other"]
    boxes = [{"ids": "button.*", "width": 1}, {"ids": ["button.?", "files"], "width": 2}, {"ids": "a\\*b", "width": 3},
             {"ids": "*.tip"}, {"ids": "menu.*", "width": 4}]
    baked, messages = bake_messages({"messages": dict.fromkeys(ids, "x"), "boxes": boxes})
    assert [messages[name].get("box", {}).get("width") for name in ids] == [1, 2, None, 2, 3, None, None]
    assert [item["id"] for item in find_warning(baked, "box_unused")["items"]] == ["menu.*"]


@pytest.mark.parametrize("member", ["messages", "strings"])
@pytest.mark.parametrize("text, box, expected", [
    ("one two six", {"width": 50, "max_lines": 2}, "has 3 lines in a box of 2"),
    ("one\ntwo", {"height": 45}, "is 46 px high in a box of 45")])
def test_each_limit_is_reported(member, text, box, expected):
    baked, _ = bake_messages({member: {"a": text}, "boxes": [{"ids": "*", **box}]})
    assert find_warning(baked, "text_overflow")["items"][0]["message"] == expected


@pytest.mark.parametrize("target, member, expected", [
    ("love", "messages", "word_too_wide"), ("pixi", "strings", "word_too_wide"), ("pixi", "messages", "text_overflow")])
def test_a_word_that_is_wider_than_its_box_is_reported(target, member, expected):
    baked, _ = bake_messages({"target": target, member: {"a": "a Donaudampfschiff"},
                              "boxes": [{"ids": "*", "width": 100}]})
    assert list(baked.warnings) == [expected]
    width = find_warning(baked, expected)["items"][0]["values"]["width"]
    assert width == pytest.approx(measure_with_descriptor(baked, "Donaudampfschiff"), abs=3)


def test_a_wrapped_string_fits_with_its_rounded_advances():
    text = "little mill will fill till it is still " * 3 + "."
    widths = {str(width): width for width in range(60, 200)}
    baked, _ = bake_messages({"strings": dict.fromkeys(widths, text), "box_widths": widths})
    assert "text_overflow" not in baked.warnings
    for name, wrapped in read_texts(baked).items():
        assert wrapped.replace("\n", " ") == text
        assert max(measure_with_descriptor(baked, line) for line in wrapped.split("\n")) <= widths[name]


@pytest.mark.parametrize("member", ["messages", "strings"])
def test_an_ellipsis_keeps_the_longest_prefix_that_fits(member):
    text = "Einstellungenspeichern"
    baked, _ = bake_messages({member: {"a": text, "b": "OK"}, "overflow": "ellipsis",
                              "boxes": [{"ids": "*", "width": 100, "max_lines": 1}]})
    candidates = [text[:length] + "…" for length in range(len(text))]
    expected = [candidate for candidate in candidates if measure_with_descriptor(baked, candidate) <= 100][-1]
    assert read_texts(baked) == {"a": expected, "b": "OK"}
    assert "text_overflow" not in baked.warnings


def test_an_ellipsis_is_on_the_left_of_right_to_left_text():
    baked, messages = bake_messages({"strings": {"a": ARABIC},
                                     "boxes": [{"ids": "a", "width": 150, "max_lines": 2, "overflow": "ellipsis"}]})
    assert ARABIC.startswith(messages["a"]["text"].removesuffix("…"))
    _, last_line = json.loads(baked.files["atlas.strings.json"])["strings"]["a"]["lines"]
    assert min(last_line["glyphs"], key=lambda glyph: glyph["x"])["index"] == TTFont(DEJAVU).getGlyphID("ellipsis")
    assert max(measure_with_descriptor(baked, line) for line in read_texts(baked)["a"].split("\n")) <= 150


@pytest.mark.parametrize("text, expected", [
    ("<b>bold words here</b> <i>and more</i>", r"<b>bold[ a-z]*…</b>"),
    ("{0} very long file|{0} very long files", r"\{0\} very…\|\{0\} very…"),
    ("e\u0301" * 20, "(e\u0301)+…"),
    ("Hello, %(player_name)s!", "Hello,…")])
def test_an_ellipsis_splits_no_token_or_cluster(text, expected):
    _, messages = bake_messages({"strings": {"a": text}, "placeholder_values": {"player_name": "Maximiliane"},
                                 "boxes": [{"ids": "a", "width": 100, "max_lines": 1, "overflow": "ellipsis"}]})
    assert re.fullmatch(expected, messages["a"]["text"])


def test_a_box_that_is_narrower_than_the_ellipsis_is_reported():
    baked, _ = bake_messages({"messages": {"a": "Hello"},
                              "boxes": [{"ids": "a", "width": 5, "max_lines": 1, "overflow": "ellipsis"}]})
    assert read_texts(baked) == {"a": "Hello"}
    assert "text_overflow" in baked.warnings


@pytest.mark.parametrize("text, expected", [
    ("%s", "Name"), ("%2$s", "Name"), ("{player}", "Żaneta"), ("%(player)s", "Żaneta"), ("$player", "Żaneta"),
    ("{gold_count}", "9999"), ("%d", "00"), ("<b>5</b>%%", "5%")])
def test_a_sample_value_is_found_by_text_name_or_pattern(text, expected):
    baked, messages = bake_messages({"messages": {"a": text},
                                     "placeholder_values": {"%s": "Name", "player": "Żaneta", ".+_count": "9999"}})
    assert messages["a"]["lines"][0]["text"] == expected
    assert messages["a"]["width"] == measure_with_descriptor(baked, expected)


def test_wrapping_uses_sample_values():
    params = {"strings": {"a": "Hello %s"}, "wrap": 150}
    assert read_texts(bake_messages(params)[0])["a"] == "Hello %s"
    assert read_texts(bake_messages({**params, "placeholder_values": {"%s": "Maximiliane"}})[0])["a"] == "Hello\n%s"


def bake_table(directory, table, params):
    (directory / "all.csv").write_text(table)
    return {**params, "formats": ["fnt", "messages"]}, "--text-file", directory / "all.csv", "--column", "de"


def test_a_table_gives_each_row_its_width(tmp_path):
    arguments = bake_table(tmp_path, "key;Width;de\na;180;A\nb;90,5 px;B\nc;;C\n",
                           {"boxes": [{"ids": "*", "width": 50, "max_lines": 1}]})
    _, messages = bake_messages(*arguments, "--width-column", "width")
    assert [tuple(message["box"].values()) for message in messages.values()] == [(180, 0, 1), (90.5, 0, 1), (50, 0, 1)]


@pytest.mark.parametrize("cell", ["wide", "-5", "1,024", "12 em"])
def test_an_invalid_width_names_its_line(tmp_path, cell):
    arguments = bake_table(tmp_path, f"key;width;de\na;180;A\nb;{cell};B\n", {})
    assert re.search(f"all.csv.*3.*{cell}", get_bake_error(ROBOTO, *arguments, "--width-column", "width"))


@pytest.mark.parametrize("params", [{}, {"target": "godot"}, {"target": "love", "preshape": False}])
def test_a_box_applies_to_a_file_for_any_target(tmp_path, params):
    (tmp_path / "de.json").write_text('{"apply": "Änderungen übernehmen"}')
    baked = bake(ROBOTO, {**params, "boxes": [{"ids": "apply", "width": 180, "max_lines": 1}]},
                 "--text-file", tmp_path / "de.json")
    assert "text_overflow" in baked.warnings


@pytest.mark.parametrize("params, expected", [
    ({"boxes": [{"width": 10}]}, 'a box needs "ids"'),
    ({"boxes": [{"ids": []}]}, "a glob"),
    ({"boxes": [{"ids": "a", "widht": 1}]}, "width"),
    ({"boxes": [{"ids": "a"}], "size": [16, 24]}, "one size"),
    ({"placeholder_values": {"*": "x"}}, "write .+"),
    ({"placeholder_values": {"%d": 5}}, "a string")])
def test_invalid_parameters_are_rejected(params, expected):
    assert expected in get_bake_error(ROBOTO, params)
