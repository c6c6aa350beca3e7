"""Expected values from FreeType and hb-shape, and fonts altered with fontTools."""
import json
import subprocess

import freetype
import numpy as np
from fontTools.ttLib import TTFont

HINTING_FLAGS = {
    "light": freetype.FT_LOAD_TARGET_LIGHT,
    "none": freetype.FT_LOAD_NO_HINTING,
    "full": freetype.FT_LOAD_TARGET_NORMAL,
    "auto": freetype.FT_LOAD_FORCE_AUTOHINT,
    "strong": freetype.FT_LOAD_FORCE_AUTOHINT | freetype.FT_LOAD_TARGET_MONO,
}


def open_face(path, size, index=0):
    face = freetype.Face(str(path), index)
    face.set_char_size(round(size * 64))
    return face


def render_coverage(face, codepoint, hinting="light"):
    """FreeType's rendering, as [row, column]. face.glyph has its bearings."""
    face.load_char(chr(codepoint), HINTING_FLAGS[hinting] | freetype.FT_LOAD_NO_BITMAP)
    face.glyph.render(freetype.FT_RENDER_MODE_NORMAL)
    bitmap = face.glyph.bitmap
    return np.array(bitmap.buffer, np.uint8).reshape(bitmap.rows, bitmap.pitch)[:, :bitmap.width]


def hb_shape(path, text, *flags):
    """The shaped glyphs of each line, in font units."""
    output = subprocess.run(["hb-shape", "--output-format=json", "--no-glyph-names", *flags, str(path)],
                            input=text, capture_output=True, text=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def rename_font(path, family, directory):
    """A copy of the font with another family name."""
    font = TTFont(path)
    for record in font["name"].names:
        if record.nameID in (1, 16) and record.isUnicode():
            record.string = family
    font["name"].removeNames(platformID=1)
    font.save(directory / "renamed.ttf")
    return directory / "renamed.ttf"
