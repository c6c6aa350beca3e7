"""A small font of each format, cut from Debian's, for tests that corrupt them."""
import gzip
import io
import subprocess

from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.ttLib import TTCollection, TTFont

from support.paths import DEJAVU, EMOJI, INTER, LATO, LIBERTINE, NOTO_ARABIC, NOTO_SANS, ROBOTO, find_font

TEXT = "AVTfioé.Γسلام😀"

BDF = b"""STARTFONT 2.1
FONT -test-box-medium-r-normal--16-160-72-72-c-80-iso10646-1
SIZE 16 72 72
FONTBOUNDINGBOX 8 2 0 0
STARTPROPERTIES 5
PIXEL_SIZE 16
FONT_ASCENT 14
FONT_DESCENT 2
CHARSET_REGISTRY "ISO10646"
CHARSET_ENCODING "1"
ENDPROPERTIES
CHARS 1
STARTCHAR A
ENCODING 65
SWIDTH 500 0
DWIDTH 8 0
BBX 8 2 0 0
BITMAP
FF
81
ENDCHAR
ENDFONT
"""


def subset(path):
    command = ["hb-subset", path, "--output-file", "/dev/stdout",
               "--unicodes", ",".join(f"{ord(character):x}" for character in TEXT)]
    return subprocess.run(command, capture_output=True, check=True).stdout


def open_font(data):
    return TTFont(io.BytesIO(data), recalcTimestamp=False)


def serialize_font(face):
    file = io.BytesIO()
    face.save(file)
    return file.getvalue()


def convert_flavor(data, flavor):
    face = open_font(data)
    face.flavor = flavor
    return serialize_font(face)


def add_color_layers(data):
    face = open_font(data)
    names = face.getBestCmap()
    face["COLR"] = buildCOLR({names[ord("A")]: [(names[ord("V")], 0), (names[ord("o")], 0xffff)]})
    face["CPAL"] = buildCPAL([[(1, 0, 0, 1)]])
    return serialize_font(face)


def add_kern_table(data):
    face, table = open_font(data), TTFont(DEJAVU)["kern"]
    names = set(face.getGlyphOrder())
    for part in table.kernTables:
        part.kernTable = {pair: amount for pair, amount in part.kernTable.items() if names.issuperset(pair)}
    face["kern"] = table
    del face["GPOS"]
    return serialize_font(face)


def make_small_fonts():
    """Their bytes, by a name. All can be baked at size 16."""
    roboto, cff = subset(ROBOTO), subset(LIBERTINE)
    collection = TTCollection()
    collection.fonts = [open_font(roboto), open_font(cff)]
    pcf = find_font("ter-u16n_iso-8859-1.pcf.gz").read_bytes()
    return {"truetype": roboto, "cff": cff, "hinted": subset(LATO), "contexts": subset(NOTO_SANS),
            "arabic": subset(NOTO_ARABIC), "variable": subset(INTER), "kern": add_kern_table(subset(DEJAVU)),
            "color-bitmaps": subset(EMOJI), "layers": add_color_layers(roboto),
            "collection": serialize_font(collection),
            "woff": convert_flavor(roboto, "woff"), "woff2": convert_flavor(roboto, "woff2"),
            "bdf": BDF, "pcf": gzip.decompress(pcf), "pcf-gz": pcf}
