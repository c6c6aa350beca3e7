"""Apple's kerning tables, in each format, for one pair of glyphs."""
import struct

from fontTools.ttLib.tables.DefaultTable import DefaultTable

FORMATS = [("kerx", 0), ("kerx", 1), ("kerx", 2), ("kerx", 6), ("kern", 1), ("kern", 3)]


def make_kerx_subtable(kind, left, right):
    """Moves one pair of glyphs together by 200 units."""
    def make_single_glyph_lookup(glyph, value):
        return struct.pack(">4H", 8, glyph, 1, value)
    if kind == 0:
        body = struct.pack(">4IHHh", 1, 6, 0, 0, left, right, -200)
    elif kind == 2:
        body = struct.pack(">4I", 4, 28, 36, 44) + make_single_glyph_lookup(left, 2)
        body += make_single_glyph_lookup(right, 1) + struct.pack(">4h", 0, 0, 0, -200)
    elif kind == 6:
        body = (struct.pack(">IHH4I", 0, 2, 2, 36, 44, 52,
                            0) + make_single_glyph_lookup(left, 2) + make_single_glyph_lookup(right, 1)
                + struct.pack(">4h", 0, 0, 0, -200))
    else:
        classes = struct.pack(">10H", 6, 4, 2, 8, 1, 0, left, 4, right, 5)
        states = struct.pack(">18H", *[0, 0, 0, 0, 1, 0] * 2, 0, 0, 0, 0, 1, 2)
        entries = struct.pack(">9H", 0, 0, 0xffff, 2, 0, 0xffff, 0, 0x8000, 0)
        body = struct.pack(">5I", 6, 20, 40, 76, 94) + classes + states + entries + struct.pack(">2h", -200, -1)
    return struct.pack(">3I", 12 + len(body), kind, 0) + body


def make_kern_subtable(kind, left, right):
    """The same for `kern`. The left glyph must have the lower index."""
    glyphs = range(right + 2 - right % 2)
    if kind == 3:
        classes = bytes(glyph == side for side in (left, right) for glyph in glyphs)
        body = struct.pack(">H4B2h", len(glyphs), 2, 2, 2, 0, 0, -200) + classes + bytes([0, 0, 0, 1])
    else:
        states = bytes([0, 0, 0, 0, 1, 0] * 2 + [0, 0, 0, 0, 1, 2])
        entries = struct.pack(">6H", 10, 0, 22, 0, 10, 0x8000 | 40)
        classes = struct.pack(">2H", 0, len(glyphs)) + bytes({left: 4, right: 5}.get(glyph, 1) for glyph in glyphs)
        body = struct.pack(">5H", 6, 44, 10, 28, 40) + states + entries + struct.pack(">2h", -200, -1) + classes
    return struct.pack(">IHH", 8 + len(body), kind, 0) + body


def replace_kerning_table(face, tag, kind, left, right):
    """Gives a TTFont that table in place of its own kerning."""
    for other in {"GPOS", "GSUB", "kern"} & set(face.keys()):
        del face[other]
    version, subtable = (2, make_kerx_subtable) if tag == "kerx" else (1, make_kern_subtable)
    glyphs = (face.getGlyphID(face.getBestCmap()[ord(character)]) for character in (left, right))
    face[tag] = DefaultTable(tag)
    face[tag].data = struct.pack(">HHI", version, 0, 1) + subtable(kind, *glyphs)
    return face
