"""Glyphs chosen by index bring their characters, and are still found by index where a format has no other name."""
import re
import struct

import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.ttLib import TTFont

from support.baked import bake
from support.paths import ROBOTO

TABLES = TTFont(ROBOTO, lazy=True)
INDEX = {chr(code): TABLES.getGlyphID(name) for code, name in TABLES.getBestCmap().items()}
NAMELESS = min(set(range(INDEX["z"], len(TABLES.getGlyphOrder()))) - set(INDEX.values()))
CHOSEN = sorted([INDEX[character] for character in "A!é€ÀŒ"] + [NAMELESS])
PARAMS = {"size": 12, "notdef": True, "charset": {"text": "z", "glyphs": CHOSEN}}


@pytest.mark.parametrize("layout", ["packed", "grid"])
def test_characters_move_no_cell_and_change_no_csv_row(layout):
    params = {**PARAMS, "layout": layout, "formats": ["csv", "json"]}
    named, bare = bake(ROBOTO, params), bake(ROBOTO, {**params, "glyph_characters": False})
    codes = [int(row.split(b",")[0]) for row in named.files["atlas.csv"].splitlines()]
    assert codes == [ord("z"), -1] + [-1 - index for index in CHOSEN]
    assert all(named.files[name] == bare.files[name] for name in ("atlas.csv", "atlas_0.png"))
    listed = [(glyph.get("unicode"), glyph["index"]) for glyph in named.read_layout()["glyphs"]]
    assert listed == [(ord(character), INDEX[character]) for character in sorted("zA!é€ÀŒ")] + [
        (None, 0), (None, NAMELESS)]


def test_a_c_header_has_both_codes():
    header = bake(ROBOTO, {**PARAMS, "formats": ["c"]}).files["atlas.h"].decode()
    table = header.split("atlas_glyphs[] = {")[1].split("};")[0]
    rows = {int(code): rest for code, rest in re.findall(r"\{(-?\d+), (.*)\}", table)}
    assert all(rows[ord(character)] == rows[-1 - INDEX[character]] for character in "A!é€ÀŒ")


def test_n64_characters_name_their_glyphs_on_both_sides_of_the_box():
    data = bake(ROBOTO, {**PARAMS, "target": "n64"}).files["atlas.n64font"]
    positions = dict(struct.iter_unpack(">HH", data[6:6 + 4 * struct.unpack_from(">H", data)[0]]))
    chosen = {ord(character): 3 + CHOSEN.index(INDEX[character]) for character in "A!é€ÀŒ"}
    assert positions == {ord(" "): 1, ord("z"): 2, **chosen}


def test_the_characters_of_glyphs_go_unkerned_rather_than_past_the_limit(tmp_path):
    face = TTFont(ROBOTO)
    for table in face["cmap"].tables:
        if table.isUnicode():
            table.cmap.update({0xE100 + number: face.getGlyphName(NAMELESS) for number in range(1500)})
    glyphs = f"A V {face.getGlyphName(NAMELESS)}"
    addOpenTypeFeaturesFromString(face, f"@all = [{glyphs}]; feature kern {{ pos @all @all -99; }} kern;")
    face.save(tmp_path / "font.ttf")
    baked = bake(tmp_path / "font.ttf", {"size": 8, "charset": {"text": "AV", "glyphs": [NAMELESS]}})
    assert "kerning_left_out" in baked.warnings
    assert len(baked.read_layout()["kerning"]) == 4
