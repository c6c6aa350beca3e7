"""`family`. Expected images come from separate bakes of each style, and expected widths from hb-shape."""
import json

import numpy as np
import pytest

from support.baked import bake, get_bake_error, run_fontbake
from support.bmfont import crop_char, index_chars, read_fnt
from support.paths import DEJAVU, ROBOTO, find_font
from support.reference import hb_shape

BOLD = find_font("Roboto-Bold.ttf")
SIZE = 24
FAMILY = {"bold": {"font": str(BOLD)}, "italic": {"slant": 12}, "bold_italic": {"font": str(BOLD), "slant": 12}}
BASE = {"size": SIZE, "formats": ["fnt"], "charset": {"text": "ab "}}


def read_chars(baked, stem="atlas"):
    return index_chars(read_fnt(baked.files[f"{stem}.fnt"]))


def read_texts(baked, stem="atlas"):
    return json.loads(baked.files[f"{stem}.text.json"])


def crop_glyph(baked, character, stem="atlas"):
    return crop_char(baked.read_pages(), read_chars(baked, stem)[ord(character)])


def get_rectangle(char):
    return char["page"], char["x"], char["y"], char["width"], char["height"]


def list_rectangles(baked, text, stem="atlas"):
    chars = read_chars(baked, stem)
    return [get_rectangle(chars[ord(character)]) for character in text]


def measure_text(baked, text):
    chars = read_chars(baked)
    return sum(chars[ord(character)]["xadvance"] for character in text)


def measure_with_hb_shape(font, text, size):
    return sum(glyph["ax"] for glyph in hb_shape(font, text)[0]) * size / 2048


@pytest.mark.parametrize("name, font, params", [("bold", BOLD, {}), ("italic", ROBOTO, {"slant": 12})])
def test_a_member_has_the_glyphs_of_a_separate_bake(name, font, params):
    family, separate = bake(ROBOTO, {**BASE, "family": FAMILY}), bake(font, {**BASE, **params})
    assert np.array_equal(crop_glyph(family, "a", f"atlas.{name}"), crop_glyph(separate, "a"))


def test_the_manifest_parameters_reproduce_the_bake():
    family = {"big": {"size": 40, "charset": {"text": "1"}, "outline": {"color": "#ff0000"}, "strings": None},
              "plain": {"outline": None, "charset": None}}
    first = bake(ROBOTO, {**BASE, "outline": {"width": 1}, "strings": {"a": "a<big>1</big>"}, "family": family})
    assert bake(ROBOTO, first.manifest["params"]).files == first.files
    assert set(read_chars(first, "atlas.big")) == {ord("1")}


@pytest.mark.parametrize("text, stem", [
    ("<b>a</b>", "atlas.bold"), ("[b]a[/b]", "atlas.bold"), ("<em>a</em>", "atlas.italic"), ("<b>a", "atlas.bold"),
    ("<i><b>a</b></i>", "atlas.bold_italic"), ("<bold_italic>a</bold_italic>", "atlas.bold_italic"),
    ("<b><i></b></i>a", "atlas")])
def test_a_tag_selects_the_rectangle_of_a_member(text, stem):
    baked = bake(ROBOTO, {**BASE, "family": FAMILY, "strings": {"id": text}})
    assert list_rectangles(baked, read_texts(baked)["id"]) == list_rectangles(baked, "a", stem)


def test_other_markup_stays_in_the_text():
    baked = bake(ROBOTO, {**BASE, "family": FAMILY, "strings": {"id": "<u>a <b>b</b></u> {count} <b>%d</b>"}})
    assert "".join(filter(str.isascii, read_texts(baked)["id"])) == "<u>a </u> {count} %d"
    assert list(baked.warnings) == ["placeholder_unstyled"]


def test_a_larger_member_has_the_width_of_hb_shape():
    family = {"bold": {"font": str(BOLD), "size": 2 * SIZE}}
    baked = bake(ROBOTO, {**BASE, "hinting": "none", "family": family, "strings": {"id": "<b>AVATAR Today</b>"}})
    expected = measure_with_hb_shape(BOLD, "AVATAR Today", 2 * SIZE)
    assert measure_text(baked, read_texts(baked)["id"]) == pytest.approx(expected, abs=1.5)


def test_wrap_and_boxes_measure_the_member():
    text = "wide words"
    width = round(measure_with_hb_shape(ROBOTO, text, SIZE)) + 4
    params = {**BASE, "family": {"big": {"size": 30}}, "strings": {"plain": text, "tagged": f"<big>{text}</big>"}}
    texts = read_texts(bake(ROBOTO, {**params, "wrap": width}))
    assert {key: value.count("\n") for key, value in texts.items()} == {"plain": 0, "tagged": 1}
    warning, = bake(ROBOTO, {**params, "boxes": [{"ids": "*", "width": width, "max_lines": 1}]}).manifest["warnings"]
    assert [item["id"] for item in warning["items"]] == ["tagged"]


def test_arabic_letters_join_across_a_tag():
    baked = bake(DEJAVU, {**BASE, "family": {"red": {"color": "#ff0000"}},
                          "strings": {"plain": "سلسبيل", "tagged": "سل<red>سب</red>يل"}})
    texts = read_texts(baked)
    plain, tagged = list_rectangles(baked, texts["plain"]), list_rectangles(baked, texts["tagged"])
    red = list_rectangles(baked, read_texts(baked, "atlas.red")["plain"], "atlas.red")
    assert tagged == plain[:2] + red[2:4] + plain[4:]


def test_a_lock_keeps_codes_and_rectangles_when_a_member_is_added(tmp_path):
    params = {**BASE, "stable": True, "page": {"size": [256, 256]}, "strings": {"old": "a<i>ab</i>"}}
    first = bake(ROBOTO, {**params, "family": {"gold": {"color": "#ffcc00"}, "italic": FAMILY["italic"]}})
    (tmp_path / "atlas.lock").write_bytes(first.files["atlas.lock"])
    second = bake(ROBOTO, {**params, "lock": str(tmp_path / "atlas.lock"),
                           "family": {**FAMILY, "gold": {"color": "#ffcc00"}},
                           "strings": {"new": "<b>ab</b><i>c</i>", **params["strings"]}})
    for stem in "atlas", "atlas.gold":
        text = read_texts(first, stem)["old"]
        assert read_texts(second, stem)["old"] == text
        assert list_rectangles(second, text, stem) == list_rectangles(first, text, stem)


def test_a_project_gives_translations_to_every_member(tmp_path):
    (tmp_path / "de.json").write_text('{"plain": "Größe", "tagged": "<b>ä</b>"}', encoding="utf-8")
    (tmp_path / "bold.ttf").write_bytes(BOLD.read_bytes())
    (tmp_path / "fontbake.json").write_text(json.dumps({
        "out": "out", "styles": {"ui": {"font": str(ROBOTO), "family": {"bold": {"font": "bold.ttf"}}}},
        "languages": {"de": {"texts": ["de.json"]}}}))
    result = run_fontbake("build", tmp_path / "fontbake.json")
    assert result.returncode == 0, result.stderr
    bold, regular = (index_chars(read_fnt((tmp_path / "out" / name).read_bytes()))
                     for name in ("atlas.bold.fnt", "atlas.fnt"))
    texts = json.loads((tmp_path / "out/atlas.text.json").read_bytes())
    assert set(map(ord, "ößä")) <= set(bold)
    assert texts["plain"] == "Größe"
    assert get_rectangle(regular[ord(texts["tagged"])]) == get_rectangle(bold[ord("ä")])


def test_a_catalog_with_a_tag_is_written_entirely(tmp_path):
    (tmp_path / "de.po").write_text('msgid "Hi"\nmsgstr "Hallo"\n\nmsgid "one"\nmsgstr "<b>a</b>"\n')
    baked = bake(ROBOTO, {**BASE, "family": FAMILY}, "--text", tmp_path / "de.po")
    catalog = baked.files["atlas.text.po"].decode()
    assert 'msgstr "Hallo"' in catalog
    assert f'msgstr "{read_texts(baked)["one"]}"' in catalog
    assert list_rectangles(baked, read_texts(baked)["one"]) == list_rectangles(baked, "a", "atlas.bold")


def test_the_service_gives_the_files_of_the_command(daemon):
    params = {**BASE, "strings": {"id": "a<b>b</b>"}}
    parts = [("font", ROBOTO), ('family"; filename="bold.ttf', BOLD)]
    named = {**params, "family": {"bold": {"font": "bold.ttf"}, "italic": {"slant": 12}}}
    expected = bake(ROBOTO, {**params, "family": {"bold": FAMILY["bold"], "italic": FAMILY["italic"]}})
    assert daemon.post_parts("/v1/atlases", [*parts, ("params", named)], archive="tar").files == expected.files
    assert daemon.post_parts("/v1/atlases", parts).expect(422).json["field"] == "/family"


@pytest.mark.parametrize("member, cause", [
    ({"type": "sdf"}, "/family/bold/type"), ({"family": {}}, "whole atlas"), ({"slnt": 1}, "/family/bold/slnt"),
    ({"strings": {"a": "b"}}, "strings of the main style"), ({"size": [20, 30]}, "one size for each size"),
    ({"outline": {"width": 1, "mode": "layer"}}, "has an outline layer"), ({"font": "absent.ttf"}, "absent.ttf"),
    ({"outline": {"width": 1, "mode": "channel"}}, "page format"), ({"charset": {"text": "骨"}}, 'member "bold"')])
def test_an_unusable_member_is_rejected_with_its_cause(member, cause):
    assert cause in get_bake_error(ROBOTO, {**BASE, "family": {"bold": member}, "strings": {"id": "<b>a</b>"}})


@pytest.mark.parametrize("name", ["Bold", "", "1", "text", "../a"])
def test_an_unusable_name_is_rejected(name):
    assert "style name" in get_bake_error(ROBOTO, {"family": {name: {}}})
