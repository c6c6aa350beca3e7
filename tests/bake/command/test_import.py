"""fontbake import. Expected lengths come from the font's tables and the two tools' rules."""
import json
import math
import re
import shutil
import subprocess

import pytest
from fontTools.ttLib import TTFont
from PIL import Image

from support.paths import FONTBAKE, find_font

LIBERATION = find_font("LiberationSans-Regular.ttf")
BMFC = ("fileVersion=1\nfontName=Liberation Sans\nfontSize=32\noutBitDepth=32\ntextureFormat=png\nalphaChnl=0\n"
        "redChnl=4\ngreenChnl=4\nblueChnl=4\nchars=32-126,196\nchars=8364\n")
HIERO = "font.name=Liberation Sans\nfont.size=40\nglyph.text=AH\\n\\é\0=\n"
EFFECT = "effect.class=com.badlogic.gdx.tools.hiero.unicodefont.effects."


class Imported:
    def __init__(self, directory, text, *flags):
        self.directory = directory
        shutil.copy(LIBERATION, directory / "own.ttf")
        (directory / "title.cfg").write_bytes(text if isinstance(text, bytes) else text.encode())
        self.result = self.run("import", "title.cfg", *flags)
        self.warned_keys = re.findall(r"warning: title.cfg:\d+: (.+?)=", self.result.stderr)

    def run(self, *arguments):
        return subprocess.run([FONTBAKE, *arguments], cwd=self.directory, capture_output=True, text=True)

    @property
    def style(self):
        assert self.result.returncode == 0, self.result.stderr
        return json.loads(self.result.stdout)["styles"]["title"]

    def build(self):
        (self.directory / "fontbake.json").write_text(self.result.stdout)
        built = self.run("build")
        assert built.returncode == 0, self.result.stderr + built.stderr
        lines = (self.directory / "build/fonts/title/title.fnt").read_text().splitlines()
        records = [{key: int(value) for key, value in re.findall(r"(\w+)=(-?\d+)", line)} for line in lines]
        return records[1], {record["id"]: record for record in records if "xadvance" in record}


def test_bmfont_keeps_its_lines_and_decimal_characters(tmp_path):
    imported = Imported(tmp_path, BMFC + "paddingUp=1\npaddingRight=2\npaddingDown=3\npaddingLeft=4\n")
    common, chars = imported.build()
    assert (common["lineHeight"], common["base"], common["scaleW"]) == (32, 26, 256)
    assert set(chars) == {*range(32, 127), 196, 8364}
    assert (imported.style["font"], imported.style["padding"], imported.warned_keys) == ("own.ttf", [1, 2, 3, 4], [])


def test_a_negative_size_is_the_em(tmp_path):
    common, chars = Imported(tmp_path, "fontSize=-18\n" + BMFC).build()
    assert (common["lineHeight"], common["base"], chars[ord("H")]["xadvance"]) == (20, 16, 13)


def test_what_is_left_out_is_named(tmp_path):
    imported = Imported(tmp_path, BMFC + "scaleH=120\nforceZero=0\nfourChnlPacked=1\nspacingVert=3\nnew=1\nfontSize=9")
    assert sorted(imported.warned_keys) == ["fontSize", "fourChnlPacked", "new", "scaleH"]
    assert "spacingHoriz (by default)" in imported.result.stderr


def test_an_icon_keeps_its_position(tmp_path):
    (tmp_path / "art").mkdir()
    Image.new("RGBA", (11, 7), "red").save(tmp_path / "art/a.png")
    imported = Imported(tmp_path, BMFC + 'icon="C:\\game\\Art\\A.png",57344,2,5,3\nicon="own.ttf",57345,0,0,0\n')
    icon = imported.build()[1][57344]
    assert [icon[key] for key in ("width", "height", "xoffset", "yoffset", "xadvance")] == [11, 7, 2, 5, 14]
    assert imported.warned_keys == ["icon"]


def test_a_family_is_found_in_its_style_or_asked_for(tmp_path):
    assert Imported(tmp_path, BMFC + "isBold=1").style["font"].endswith("/LiberationSans-Bold.ttf")
    made = Imported(tmp_path, BMFC + "isBold=1", "--font", "own.ttf")
    assert (made.style["embolden"], made.warned_keys) == (1, ["isBold"])
    lost = Imported(tmp_path, "fontName=No Such Family\n").result
    assert (lost.returncode, lost.stdout) == (1, "")
    assert '"No Such Family"' in lost.stderr
    assert "--font" in lost.stderr


def test_hiero_adds_its_padding_to_advances_and_lines(tmp_path):
    common, chars = Imported(tmp_path, HIERO + "pad.top=2\npad.left=3\npad.advance.x=-1\npad.advance.y=5\n").build()
    tables = TTFont(LIBERATION)
    lines, scale = tables["hhea"], 40 / tables["head"].unitsPerEm
    ascent = math.ceil(lines.ascent * scale)
    assert common["base"] == ascent
    assert common["lineHeight"] == ascent + math.ceil((lines.lineGap - lines.descent) * scale) + 7
    assert chars[ord("H")]["xadvance"] == round(tables["hmtx"]["H"][0] * scale) + 2
    assert {code for code in chars if code > 0} == set(map(ord, " AH\\é="))


def test_hiero_effects(tmp_path):
    effects = (f"{EFFECT}ShadowEffect\neffect.Opacity=0.6\neffect.Blur kernel size=5\n{EFFECT}OutlineEffect\n"
               f"effect.Width=3.0\neffect.Join=0\n{EFFECT}GradientEffect\neffect.Top color=ff0000\n")
    imported = Imported(tmp_path, HIERO + effects)
    imported.build()
    assert imported.style["shadow"] == {"x": 2, "y": 2, "blur": 2, "color": "#00000099"}
    assert imported.style["outline"] == {"width": 1.5, "color": "#000000", "join": "miter"}
    assert imported.style["color"] == {"gradient": ["#ff0000", "#0000ff"], "from": 28.5, "to": -8.5}
    assert imported.warned_keys == []
    assert Imported(tmp_path, HIERO + "render_type=2\n" + effects).warned_keys == ["effect.class"] * 3


def test_hiero_distance_field(tmp_path):
    imported = Imported(tmp_path, f"{HIERO}{EFFECT}DistanceFieldEffect\neffect.Spread=4.0\neffect.Scale=32\n")
    imported.build()
    assert (imported.style["type"], imported.style["range"], imported.warned_keys) == ("sdf", 8, [])


def test_a_file_as_windows_saves_it(tmp_path):
    saved = "\ufeff# é\r\n" + BMFC.upper().replace("=", " = ").replace("\n", " \r\n\r\n")
    assert Imported(tmp_path, saved).style == Imported(tmp_path, BMFC).style


def test_a_byte_order_mark_selects_utf16(tmp_path):
    assert Imported(tmp_path, BMFC.encode("utf-16")).style == Imported(tmp_path, BMFC).style


def test_a_decimal_comma_is_accepted(tmp_path):
    imported = Imported(tmp_path, BMFC + "widthPaddingFactor=0,00\n")
    assert imported.warned_keys == []
    assert imported.style == Imported(tmp_path, BMFC).style


WINDOWS_BMFC = ("# Größe\n" + BMFC + "fontFile=C:\\Users\\Jürgen\\Süß.ttf\n").encode("windows-1252")


def test_encoding_decodes_the_font_path(tmp_path):
    shutil.copy(LIBERATION, tmp_path / "Süß.ttf")
    assert Imported(tmp_path, WINDOWS_BMFC, "--encoding", "windows-1252").style["font"].endswith("Süß.ttf")


def test_encoding_is_required_only_for_a_value_that_is_needed(tmp_path):
    assert "--encoding" in Imported(tmp_path, WINDOWS_BMFC).result.stderr
    assert Imported(tmp_path, WINDOWS_BMFC, "--font", "own.ttf").style["font"] == "own.ttf"


@pytest.mark.parametrize("text, cause", [
    (BMFC + "chars=20-7e", "line 12: chars=20-7e"), (BMFC + "aa=x", "line 12: aa=x"),
    (BMFC.encode("utf-16-le"), "UTF-16"),
    (HIERO.encode("latin-1"), "line 3 is not UTF-8"), ("fontSize=2000\n" + BMFC, "/size"), ("", "neither"),
])
def test_a_bad_file_is_rejected_with_its_cause(tmp_path, text, cause):
    result = Imported(tmp_path, text).result
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
