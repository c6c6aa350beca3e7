"""The ways to name characters, and text files."""
import json
import unicodedata

import pytest

from support.baked import bake, get_bake_error
from support.paths import DEJAVU, NOTO_CJK, ROBOTO

QUICK = {"size": 4, "kerning": False, "formats": ["json"]}


def get_canonical_charset(charset, *flags, font=DEJAVU):
    return bake(font, {**QUICK, "charset": charset}, *flags).manifest["params"].get("charset")


@pytest.fixture
def text_file(tmp_path):
    """text_file(name, contents) gives the flags for a new file."""
    def write(name, contents):
        (tmp_path / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return "--text-file", tmp_path / name

    return write


@pytest.mark.parametrize("charset, expected", [
    ("Latin-Extended", {"ranges": "20-7e,a0-17f,218-21b"}),
    ({"presets": ["cyrillic", "greek"]}, {"ranges": "386,388-38a,38c,38e-3a1,3a3-3ce,400-45f,490-491"}),
    ({"presets": ["kana", "hangul"], "text": "A"}, {"ranges": "41,3041-3096,30a1-30fc,ac00-d7a3", "required": "41"}),
    ({"spec": "[0x20, 126]"}, None),
    ({"spec": "\ufeff'A', 066;0X43\r\n[ 'x' ,'z' ] \"é😀\\\"\\s\r\n\" '\\'' '\\\\',"},
     {"ranges": "20,22,27,41-43,5c,78-7a,e9,1f600"}),
    ({"glyphs": [12, 3, 10, 11, 3]}, {"glyphs": "3,10-12"}),
    ({"glyphs": " 10 - 11,\r\n12, 3,", "presets": ["ascii"]}, {"glyphs": "3,10-12", "ranges": "20-7e"}),
    ({"glyphs": " All"}, {"glyphs": "all"}),
    ("all", {"presets": ["all"]}),
])
def test_a_charset_has_one_canonical_form_which_reads_back(charset, expected):
    assert get_canonical_charset(charset, font=ROBOTO) == expected
    assert get_canonical_charset(expected or "ascii", font=ROBOTO) == expected


@pytest.mark.parametrize("part, value, cause", [
    ("spec", '"\\e900"', "line 1, column 2 (\\e900\"): unknown escape"),
    ("spec", "'é',\r\n@include \"more.txt\"", "line 2, column 1 (@include \"mo): @include is not supported"),
    ("spec", "'AB'", "one character"),
    ("spec", "'", "one character"),
    ("spec", '65 "abc', "column 4 (\"abc): the string has no closing quote"),
    ("spec", '"abc\\', "unknown escape"),
    ("spec", "[65 90]", "expected a comma"),
    ("spec", "[65, 90", "expected ]"),
    ("spec", "['z', 'a']", "backwards"),
    ("spec", "4e00", "0x41 in hex"),
    ("spec", "0x", "0x41 in hex"),
    ("spec", "abc", "expected a character"),
    ("spec", "0xd83d", "surrogates"),
    ("spec", "99999999999999999999999", "0x10ffff"),
    ("glyphs", "3,0x10", "character 3"),
    ("glyphs", "9-3", "rising"),
    ("glyphs", "65536", "65535"),
    ("glyphs", [1.5], "/charset/glyphs/0"),
    ("glyphs", 7, "a list"),
])
def test_a_bad_part_is_rejected_with_its_location_and_cause(part, value, cause):
    message = get_bake_error(DEJAVU, {"charset": {part: value}})
    assert f"/charset/{part}" in message
    assert cause in message


def test_a_nul_in_the_parameters_is_named():
    assert "holds \\u0000 (NUL)" in get_bake_error(DEJAVU, {"charset": {"text": "a\0"}})


def test_text_files_add_to_the_default_or_to_nothing(text_file):
    flags = *text_file("de.txt", "\ufeffäb\r\n\tä"), *text_file("empty.txt", ""), *text_file("ru.md", "Яa")
    assert bake(DEJAVU, QUICK, *flags).manifest["params"]["charset"] == {
        "ranges": "20-7e,e4,42f", "required": "61-62,e4,42f"}
    assert get_canonical_charset({}, *flags) == {"ranges": "61-62,e4,42f", "required": "61-62,e4,42f"}
    reported = bake(DEJAVU, {**QUICK, "missing": "report"}, *text_file("en.txt", "Game over"))
    assert "charset" not in reported.manifest["params"]
    assert "the charset is empty" in get_bake_error(DEJAVU, {"charset": {}}, *text_file("blank.txt", "\r\n"))


def test_the_string_values_of_a_json_file_count(text_file):
    contents = "\ufeff" + json.dumps({"key": ["é\n\0", {"deep": "😀\"", "n": 10 ** 30}], "z": None}, indent=1)
    assert get_canonical_charset({}, *text_file("fr.JSON", contents))["ranges"] == "22,e9,1f600"


@pytest.mark.parametrize("name, contents, cause", [
    ("a.txt", "a\r\né".encode() + "é.".encode("latin-1"), "line 2, column 2: byte 0xE9 is not UTF-8"),
    ("a.txt", "a\rb\r€".encode()[:-1], "line 3, column 1: byte 0xE2"),
    ("a.json", '"abc"'.encode("utf-16-le"), "line 1, column 2: byte 0x00 is a NUL"),
    ("a.json", b'{\n"a": "b",\n]', "line 3, column 1: not valid JSON"),
    ("a.json", b"", "line 1, column 1: not valid JSON"),
    ("a.json", b'["\\ud83d"]', "line 1, column 9: not valid JSON: invalid Unicode"),
])
def test_a_bad_text_file_is_rejected_by_name_and_position(text_file, name, contents, cause):
    assert f"{name}: {cause}" in get_bake_error(DEJAVU, {}, *text_file(name, contents))


def test_a_text_file_has_a_limit(text_file):
    assert "64 MiB" in get_bake_error(DEJAVU, {}, *text_file("huge.txt", b"a" * ((64 << 20) + 1)))


@pytest.mark.parametrize("font, character", [(DEJAVU, "é"), (DEJAVU, "й"), (NOTO_CJK, "が"), (NOTO_CJK, "가")])
def test_decomposed_text_also_gets_its_composed_letter(text_file, font, character):
    decomposed = unicodedata.normalize("NFD", character)
    for charset, flags in [({}, text_file("nfd.txt", decomposed)), ({"text": decomposed}, ())]:
        baked = bake(font, {**QUICK, "charset": charset}, *flags)
        assert {chr(glyph["unicode"]) for glyph in baked.read_layout()["glyphs"]} == {character, *decomposed}
        assert not baked.warnings


def test_a_mark_in_composed_text_adds_no_letter():
    text = "бо\u0301льшую"
    baked = bake(DEJAVU, {**QUICK, "charset": {"text": text}})
    assert {chr(glyph["unicode"]) for glyph in baked.read_layout()["glyphs"]} == set(text)
    assert not baked.warnings


def test_the_size_flag_takes_lists_and_fit():
    assert bake(ROBOTO, {}, "--size", "12, 8.5").manifest["params"]["size"] == [8.5, 12]
    assert bake(ROBOTO, {"page": {"size": [64, 64]}}, "--size", "fit").manifest["params"]["size"] == "fit"
