"""A font need not have a name, and messages about it still identify the font."""
import pytest
from fontTools.subset import Subsetter
from fontTools.ttLib import TTFont

from support.baked import bake, get_bake_error
from support.inputs.bdf import make_bdf
from support.paths import EMOJI, ROBOTO

SMILE = "\U0001f600"


def rename_font(source, text, family, path):
    """The font cut down to text, with the style "Bold" and that family name, which may be None."""
    font, subsetter = TTFont(source), Subsetter()
    subsetter.populate(text=text)
    subsetter.subset(font)
    font["name"].names = []
    font["name"].setName("Bold", 2, 3, 1, 0x409)
    if family is not None:
        font["name"].setName(family, 1, 3, 1, 0x409)
    font.save(path)
    return path


@pytest.mark.parametrize("family, called", [(None, "the main font"), (" ", "the main font"), ("Ada", "Ada Bold")])
def test_corrupt_kerning(tmp_path, family, called):
    path = rename_font(ROBOTO, "AV", family, tmp_path / "font.ttf")
    data, table = bytearray(path.read_bytes()), TTFont(path).reader.tables["GPOS"]
    data[table.offset:table.offset + table.length] = b"\xff" * table.length
    path.write_bytes(data)
    assert f"the GPOS table of {called} is damaged" in bake(path).warnings["damaged_kerning"]


def test_a_fallback_font_with_colour_images(tmp_path):
    flags = "--fallback", rename_font(EMOJI, SMILE, None, tmp_path / "emoji.ttf")
    params = {"charset": {"text": SMILE}, "size": 200}
    assert "the pictures of the font at /fallback/0 are" in bake(ROBOTO, params, *flags).warnings["color_enlarged"]
    assert "U+1F600 in the font at /fallback/0 is a colour glyph" in get_bake_error(ROBOTO, {**params, "type": "sdf"},
                                                                                    *flags)


@pytest.mark.parametrize("params, message", [
    ({"size": 9}, "the main font is a bitmap font without size 9"),
    ({"size": 8, "type": "sdf"}, "the main font is a bitmap font, and"),
    ({"size": 8, "strings": {"a": "A"}}, "which the main font lacks"),
])
def test_a_bitmap_font(tmp_path, params, message):
    (tmp_path / "font.bdf").write_bytes(make_bdf().replace(b'FAMILY_NAME "Tiny"', b'FOUNDRY "Tiny"'))
    assert message in get_bake_error(tmp_path / "font.bdf", params)
