"""The n64 format, decoded from its documented layout and compared with FreeType."""
import math
import struct
from collections import namedtuple

import numpy as np
import pytest

from support import bmfont
from support.baked import bake, get_bake_error
from support.paths import DEJAVU, NOTO_CJK, ROBOTO
from support.reference import open_face, render_coverage

MODEL = {"target": "n64", "size": 20, "page": {"size": [96, 85]}, "notdef": True,
         "charset": {"ranges": "20,41-5a,61-7a,21,2c,2e,3a,2018,2019,201c,201d"}}
LINE = "\u201cJump, quickly!\u201d"
CHANNEL_BITS = {"i4": [4], "i8": [8], "ia4": [3, 1], "ia8": [4, 4], "ia16": [8, 8], "rgba16": [5, 5, 5, 1],
                "rgba32": [8, 8, 8, 8]}
Glyph = namedtuple("Glyph", "width height left top x y texture advance")


class Font:
    """Textures are [row, column, channel], each channel as stored."""

    def __init__(self, data, pixels):
        characters, glyphs, textures = struct.unpack_from(">3H", data)
        start, offset = 6 + 4 * characters, 6 + 4 * characters + 8 * glyphs
        self.characters = dict(struct.iter_unpack(">2H", data[6:start]))
        self.glyphs = [Glyph(*fields) for fields in struct.iter_unpack(">2B2b4B", data[start:offset])]
        self.textures = []
        for _ in range(textures):
            gap = -(offset + 4) % 8
            assert not any(data[offset:offset + gap])
            offset = self.read_texture(data, offset + gap, CHANNEL_BITS[pixels])
        assert offset == len(data)

    def read_texture(self, data, offset, depths):
        width, height = struct.unpack_from(">2H", data, offset)
        size = math.ceil(width * sum(depths) / 64) * 8 * height
        assert size <= 4096
        rows = np.unpackbits(np.frombuffer(data, np.uint8, size, offset + 4)).reshape(height, -1)
        bits = rows[:, :width * sum(depths)].reshape(height, width, -1)
        channels = np.split(bits, np.cumsum(depths)[:-1], axis=2)
        self.textures.append(np.dstack([part @ (1 << np.arange(part.shape[2])[::-1]) for part in channels]))
        return offset + 4 + size

    def get_sprite(self, codepoint):
        """The glyph's last channel, its offset from the pen, and its advance."""
        glyph = self.glyphs[self.characters.get(codepoint, 0)]
        texels = self.textures[glyph.texture][glyph.y:glyph.y + glyph.height, glyph.x:glyph.x + glyph.width, -1]
        return texels, glyph.left, glyph.top, glyph.advance


def draw(text, sprite):
    canvas, pen = np.zeros((32, 240), int), 4
    for character in text:
        texels, left, top, advance = sprite(ord(character))
        view = canvas[22 + top:, pen + left:][:texels.shape[0], :texels.shape[1]]
        np.maximum(view, texels, out=view)
        pen += advance
    return canvas


def quantise(texels, bits):
    return np.rint(texels / 255 * (2 ** np.array(bits) - 1)).astype(int)


def test_the_model_case_holds_its_characters_on_full_textures():
    baked = bake(ROBOTO, MODEL)
    font = Font(baked.files["atlas.n64font"], "i4")
    characters = "abcdefghijklmnopqrstuvwxyz"
    assert list(font.characters) == sorted(map(ord, characters + characters.upper() + " !,.:\u2018\u2019\u201c\u201d"))
    assert sorted(font.characters.values()) == list(range(1, 62))
    assert {texture.shape for texture in font.textures} == {(85, 96, 1)}
    assert "#define ATLAS_PIXEL_FORMAT FONTBAKE_I4\n" in baked.files["atlas.h"].decode()


@pytest.mark.parametrize("pixels", CHANNEL_BITS)
def test_a_line_drawn_from_the_file_is_freetypes(pixels):
    page = MODEL["page"] if pixels == "i4" else {"size": [27, 33]}
    params = {**MODEL, "pixels": pixels, "page": page, "hinting": "full"}
    font = Font(bake(DEJAVU, params).files["atlas.n64font"], pixels)
    face = open_face(DEJAVU, 20)

    def render_reference(codepoint):
        texels = quantise(render_coverage(face, codepoint, "full"), CHANNEL_BITS[pixels][-1])
        return texels, face.glyph.bitmap_left, -face.glyph.bitmap_top, face.glyph.advance.x // 64

    text = LINE + "\u4e2d"  # Neither has the last, so both draw the box.
    assert len(font.textures) > 1
    assert font.get_sprite(0x4e2d)[0].any()
    assert np.array_equal(draw(text, font.get_sprite), draw(text, render_reference))


@pytest.mark.parametrize("pixels, params, channels", [
    ("i4", {"type": "sdf"}, [0]),
    ("i8", {"type": "sdf"}, [0]),
    *((name, {"outline": {"width": 1}, "color": "#d0d0d0"}, [0, 3]) for name in ("ia4", "ia8", "ia16")),
    *((name, {"shadow": {"x": 1, "y": 1}, "color": "#ff8020"}, [0, 1, 2, 3]) for name in ("rgba16", "rgba32")),
])
def test_textures_are_the_pages_rounded(pixels, params, channels):
    baked = bake(ROBOTO, {"target": "n64", "size": 14, "pixels": pixels, **params})
    textures = Font(baked.files["atlas.n64font"], pixels).textures
    assert np.array_equal(textures, quantise(np.array(baked.read_pages())[..., channels], CHANNEL_BITS[pixels]))


@pytest.mark.parametrize("alpha", ["straight", "premultiplied"])
def test_one_bit_of_alpha_leaves_no_dark_edge(alpha):
    baked = bake(ROBOTO, {"target": "n64", "size": 14, "pixels": "ia4", "alpha": alpha})
    texels = np.array(Font(baked.files["atlas.n64font"], "ia4").textures).reshape(-1, 2)
    assert np.unique(texels, axis=0).tolist() == [[7 if alpha == "straight" else 0, 0], [7, 1]]


def test_a_blurred_coloured_shadow_gets_texels_that_hold_it():
    baked = bake(ROBOTO, {"target": "n64", "size": 12, "color": "#ff0000", "shadow": {"blur": 2}})
    assert b"PIXEL_FORMAT FONTBAKE_RGBA32\n" in baked.files["atlas.h"]


def test_each_size_has_a_file_that_agrees_with_its_bmfont():
    baked = bake(ROBOTO, {"size": [10, 15], "formats": ["n64", "fnt"]})
    for stem in ("atlas-10", "atlas-15"):
        font, tags = Font(baked.files[f"{stem}.n64font"], "i4"), bmfont.read_fnt(baked.files[f"{stem}.fnt"])
        for char in tags["char"][1:]:
            assert font.glyphs[font.characters[char["id"]]] == (
                char["width"], char["height"], char["xoffset"], char["yoffset"] - tags["common"][0]["base"],
                char["x"], char["y"], char["page"], char["xadvance"])


@pytest.mark.parametrize("path, params, words", [
    (ROBOTO, {"size": 320, "charset": {"text": "W"}}, ["U+0057 (W)", "width", "0 to 255"]),
    (ROBOTO, {"size": 200, "charset": {"text": "'"}}, ["U+0027", "y offset", "-128 to 127"]),
    (ROBOTO, {"size": 300, "charset": {"ranges": "2003"}}, ["U+2003", "advance"]),
    (DEJAVU, {"charset": {"ranges": "41,1f600"}}, ["U+1F600", "U+FFFF"]),
    (ROBOTO, {"size": 12, "page": {"size": [512, 16]}}, ["texture x", "256 a side"]),
    (NOTO_CJK, {"face": 0, "size": 28, "pixels": "rgba32", "charset": {"ranges": "4e00-4fff"}},
     ["texture count", "256"]),
    (ROBOTO, {"pixels": "ia4", "shadow": {"x": 1, "color": "#00000060"}}, ["one bit of alpha", "ia8"]),
    (ROBOTO, {"pixels": "rgba16", "shadow": {"blur": 2}}, ["one bit of alpha", "rgba32"]),
])
def test_what_the_records_cannot_hold_is_rejected_by_name(path, params, words):
    message = get_bake_error(path, {"target": "n64", **params})
    assert all(word in message for word in words), message


def test_fit_stops_where_a_field_is_full():
    params = {"target": "n64", "charset": {"text": "'"}}
    baked = bake(ROBOTO, {**params, "size": "fit"})
    assert Font(baked.files["atlas.n64font"], "i4").glyphs[1].top == -128  # It follows the space.
    assert "y offset" in get_bake_error(ROBOTO, {**params, "size": baked.manifest["sizes"][0]["pixels"] + 1})
