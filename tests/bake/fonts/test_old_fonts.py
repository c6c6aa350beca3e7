"""Fonts from before Unicode, and fonts with wrong metrics, blank glyphs or Apple's kerning."""
import json
import struct
import subprocess

import pytest
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable
from fontTools.ttLib.tables._g_l_y_f import Glyph

from support.baked import bake, get_bake_error
from support.inputs.apple_kerning import FORMATS, replace_kerning_table
from support.inputs.bdf import make_bdf
from support.inputs.small_fonts import open_font, serialize_font, subset
from support.paths import DEJAVU, ROBOTO, find_font


def write_font(directory, content):
    (directory / "font").write_bytes(content if isinstance(content, bytes) else serialize_font(content))
    return directory / "font"


def make_params(text, **more):
    return {"charset": {"text": text}, "formats": ["json"], **more}


def get_glyph_indices(baked):
    return {chr(glyph["unicode"]): glyph["index"] for glyph in baked.read_layout()["glyphs"] if "unicode" in glyph}


@pytest.fixture(name="small")
def small_font():
    return open_font(subset(ROBOTO))


@pytest.mark.parametrize("platform, encoding, codec, text", [
    (1, 0, "mac_roman", "Aéü"), (1, 7, "mac_cyrillic", "AЖя"), (3, 2, "shift_jis", "A日本"), (3, 4, "big5", "A中國")])
def test_an_old_character_map_is_read_by_its_encoding(tmp_path, small, platform, encoding, codec, text):
    names = [small.getBestCmap()[ord(character)] for character in "AéV"]
    table = CmapSubtable.newSubtable(6 if platform == 1 else 4)
    table.platformID, table.platEncID, table.language = platform, encoding, 0
    table.cmap = {int.from_bytes(character.encode(codec), "big"): name for character, name in zip(text, names)}
    small["cmap"].tables = [table]
    small["post"].formatType = 1.0
    expected = dict(zip(text, map(small.getGlyphID, names)))
    path = write_font(tmp_path, small)
    assert get_glyph_indices(bake(path, make_params(text, charset="all"))) == expected
    shaped = bake(path, make_params(text[0], strings={"s": text}))
    assert {glyph["index"] for glyph in shaped.read_layout()["glyphs"]} == set(expected.values())
    assert "missing_characters" not in shaped.warnings


def make_encoded_bdf(registry, number, code):
    return (make_bdf().replace(b"ISO8859", registry.encode()).replace(b'ENCODING "1"', f'ENCODING "{number}"'.encode())
            .replace(b"ENCODING 233", f"ENCODING {code}".encode()))


@pytest.mark.parametrize("registry, number, code, character", [
    ("iso8859", "15", 0xa4, "€"), ("IBM", "437", 0x82, "é"), ("JISX0208.1983", "0", 0x3021, "亜"),
    ("GB2312.1980", "0", 0x3021, "啊"), ("KSC5601.1987", "0", 0x3021, "가")])
def test_a_bdf_is_read_by_its_encoding(tmp_path, registry, number, code, character):
    assert get_glyph_indices(bake(write_font(tmp_path, make_encoded_bdf(registry, number, code)),
                                  make_params(character, size=8))) == {character: 2}


def test_an_unknown_encoding_is_rejected_by_name(tmp_path):
    assert "encoding is Mine-1" in get_bake_error(write_font(tmp_path, make_encoded_bdf("Mine", "1", 0xe9)),
                                                  make_params("é", size=8))


def make_windows_font(charset, code, width=8):
    """A FNT file of version 2 with one glyph, of 8 by 8 texels."""
    header = bytearray(118)
    struct.pack_into("<HI", header, 0, 0x200, 160)
    struct.pack_into("<4H", header, 68, 8, 72, 72, 7)
    struct.pack_into("<BHHBHHBB", header, 85, charset, 0, 8, 0, 8, 8, code, code)
    struct.pack_into("<I", header, 105, 134)
    return bytes(header) + struct.pack("<4H", width, 126, 8, 126) + b"\xf0" * 8 + b"W".ljust(26, b"\0")


@pytest.mark.parametrize("charset, code, character", [(0, 0x80, "€"), (204, 0xc6, "Ж"), (177, 0xe0, "א")])
def test_a_windows_font_is_read_by_its_character_set(tmp_path, charset, code, character):
    assert get_glyph_indices(bake(write_font(tmp_path, make_windows_font(charset, code)),
                                  make_params(character, size=8))) == {character: 1}


def test_a_windows_glyph_without_width_is_missing_and_not_corrupt(tmp_path):
    assert "in no font: U+0041" in get_bake_error(write_font(tmp_path, make_windows_font(0, 0x41, width=0)),
                                                  make_params("A", size=8))


def test_the_sign_of_a_descent_does_not_matter(tmp_path, small):
    right = bake(write_font(tmp_path, small), make_params("A"))
    small["hhea"].descent *= -1
    flipped = bake(write_font(tmp_path, small), make_params("A"))
    assert flipped.read_layout()["metrics"] == right.read_layout()["metrics"]
    assert not flipped.warnings


def test_a_font_without_line_metrics_gets_lines_that_hold_its_glyphs(tmp_path, small):
    lines, os2 = small["hhea"], small["OS/2"]
    lines.ascent = lines.descent = lines.lineGap = os2.usWinAscent = os2.usWinDescent = 0
    os2.sTypoAscender = os2.sTypoDescender = os2.sTypoLineGap = 0
    baked, head = bake(write_font(tmp_path, small), make_params("A")), small["head"]
    assert list(baked.warnings) == ["no_line_metrics"]
    assert baked.read_layout()["metrics"]["lineHeight"] == pytest.approx((head.yMax - head.yMin) / 2048, abs=1 / 32)
    assert not bake(write_font(tmp_path, small), make_params("A", line_height=40, base=30)).warnings


def test_a_bitmap_font_without_line_metrics_gets_lines_of_its_size(tmp_path):
    flat = make_bdf().replace(b"ASCENT 7", b"ASCENT 0").replace(b"DESCENT 3", b"DESCENT 0")
    baked = bake(write_font(tmp_path, flat), make_params("A", size=8, formats=["fnt"]))
    assert list(baked.warnings) == ["no_line_metrics"]
    assert b"lineHeight=8 base=6" in baked.files["atlas.fnt"]


def test_type_1_reports_where_its_kerning_is():
    nimbus = find_font("NimbusRoman-Regular.t1")
    assert "Type 1 font, whose kerning is not in the file" in bake(nimbus,
                                                                   make_params("AV")).warnings["kerning_not_in_font"]
    assert not bake(nimbus, make_params("AV", kerning=False)).warnings


@pytest.mark.parametrize("kept", [20000, 200000])
def test_a_file_that_turns_to_zeros_is_rejected(tmp_path, kept):
    whole = ROBOTO.read_bytes()
    assert "only zeros after byte" in get_bake_error(write_font(tmp_path, whole[:kept].ljust(len(whole), b"\0")))


@pytest.mark.parametrize("kind", ["bitmap", "msdf"])
def test_characters_without_ink_are_named(tmp_path, small, kind):
    small["glyf"][small.getBestCmap()[ord("V")]] = Glyph()
    path = write_font(tmp_path, small)
    assert "no ink for U+0056," in bake(path, make_params("AV", type=kind)).warnings["blank_characters"]
    assert "no character has ink (U+0056)" in get_bake_error(path, make_params("V", type=kind, notdef=True))
    assert "no character has ink" in get_bake_error(path, make_params("\u200b", type=kind, strings={"s": "V"}))
    assert not bake(DEJAVU, make_params(" \u00a0\u2003\u200b\u2800", type=kind)).warnings


@pytest.mark.slow
@pytest.mark.parametrize("tag, kind", FORMATS)
def test_apple_tables_kern_thousands_of_characters(tmp_path, tag, kind):
    path = write_font(tmp_path, replace_kerning_table(TTFont(DEJAVU, recalcBBoxes=False), tag, kind, "A", "V"))

    def get_last_pen_position(text):
        shaped = json.loads(subprocess.check_output(["hb-shape", path, text, "--output-format=json"]))
        return sum(glyph["ax"] for glyph in shaped[:-1]) + shaped[-1]["dx"], shaped[0]["ax"]
    expected = get_last_pen_position("AV")[0] - get_last_pen_position("A")[1]
    baked = bake(path, {"size": 6, "charset": {"ranges": "20-52f,1d00-27ff"}, "formats": ["json"]})
    assert len(get_glyph_indices(baked)) > 2500
    assert expected < 0
    assert [(pair["unicode1"], pair["unicode2"], pair["advance"]) for pair in baked.read_layout()["kerning"]] == [
        (ord("A"), ord("V"), pytest.approx(expected / 2048, abs=1e-4))]
