"""BDF, PCF and OTB fonts are copied texel for texel."""
import gzip
import json

import freetype
import numpy as np
import pytest

from support.baked import bake, get_bake_error, run_fontbake
from support.glyph_images import find_glyph, get_glyph_image
from support.inputs.bdf import make_bdf
from support.paths import ROBOTO, TERMINUS, find_font

PCF = find_font("ter-u16n_unicode.pcf.gz")
SIZES = [12, 14, 16, 18, 20, 22, 24, 28, 32]


def save_font(directory, content):
    (directory / "font").write_bytes(content)
    return directory / "font"


def make_params(size, text="A", **more):
    return {"type": "bitmap", "size": size, "charset": {"text": text}, "formats": ["json", "fnt"], **more}


def assert_copied(baked, path, size, text, stem=None):
    face = freetype.Face(str(path))
    face.set_pixel_sizes(0, size)
    for character in text:
        face.load_char(character)
        bitmap = face.glyph.bitmap
        bits = np.unpackbits(np.array(bitmap.buffer, np.uint8).reshape(bitmap.rows, -1), axis=1)[:, :bitmap.width]
        expected = {(face.glyph.bitmap_left + x, face.glyph.bitmap_top - y) for y, x in np.argwhere(bits)}
        image, left, top = get_glyph_image(baked, character, stem)
        assert {(left + x, top - y) for y, x in np.argwhere(image[..., -1])} == expected
        assert set(np.unique(image[..., -1])) <= {0, 255}
        assert find_glyph(baked, character, stem)["advance"] * size == pytest.approx(face.glyph.advance.x / 64,
                                                                                     abs=1e-3)
    return face.size


@pytest.mark.parametrize("kind", ["bitmap", "mono"])
@pytest.mark.parametrize("path, sizes", [(TERMINUS, [12, 14, 22]), (PCF, [16])])
def test_texels_and_lines_are_each_strikes_own(path, sizes, kind):
    baked = bake(path, make_params(sizes, "Agé Ж", type=kind))
    for size in sizes:
        stem = f"atlas-{size}" if len(sizes) > 1 else "atlas"
        lines = assert_copied(baked, path, size, "AgéЖ", stem)
        descriptor = baked.files[f"{stem}.fnt"].decode()
        assert f"lineHeight={lines.height // 64} base={lines.ascender // 64} " in descriptor
        assert 'face="Terminus' in descriptor
        assert "planeBounds" not in find_glyph(baked, " ", stem)


@pytest.mark.parametrize("bits, rows, first_row", [
    (1, ("A0", "50"), [255, 0, 255, 0]), (2, ("E4", "1B"), [255, 170, 85, 0]),
    (4, ("F810", "018F"), [255, 136, 17, 0]), (8, ("FF800700", "000780FF"), [255, 128, 7, 0])])
def test_grey_levels(tmp_path, bits, rows, first_row):
    path = save_font(tmp_path, make_bdf(bits, rows))
    baked = bake(path, make_params(8, "é"))
    image, left, top = get_glyph_image(baked, "é")
    assert (image[..., -1].tolist(), left, top) == ([first_row, first_row[::-1]], 1, 1)
    assert b"lineHeight=10 base=7 " in baked.files["atlas.fnt"]
    hard = get_glyph_image(bake(path, make_params(8, type="mono")), "A")[0]
    assert hard[0, :, -1].tolist() == [255 * (value >= 128) for value in first_row]


@pytest.mark.parametrize("content",
                         [b"\xef\xbb\xbf" + make_bdf(), make_bdf().replace(b"\n", b"\r\n"), b"\n" + make_bdf(),
                          gzip.compress(make_bdf(), mtime=0)], ids=["mark", "crlf", "empty line", "gzip"])
def test_a_bdf_as_it_is_saved(tmp_path, content):
    clean, other = (bake(save_font(tmp_path, each), make_params(8)).files for each in (make_bdf(), content))
    assert (other["atlas.fnt"], other["atlas_0.png"]) == (clean["atlas.fnt"], clean["atlas_0.png"])


def test_cut_off_files_are_rejected(tmp_path):
    assert "cut off" in get_bake_error(save_font(tmp_path, PCF.read_bytes()[:5000]), make_params(16))
    assert "damaged" in get_bake_error(save_font(tmp_path, make_bdf()[:-22]), make_params(8, "é"))


@pytest.mark.parametrize("encoding, text", [("koi8-r", "AЖя"), ("iso-8859-2", "AŁř"), ("cp1251", "AЖ№")])
def test_a_stated_encoding_is_followed(encoding, text):
    assert_copied(bake(find_font(f"ter-u16n_{encoding}.pcf.gz"), make_params(16, text)), PCF, 16, text)


def test_other_sizes_and_fields_are_rejected():
    offer = ", ".join(map(str, SIZES))
    assert f"without size 15; it offers {offer}" in get_bake_error(TERMINUS, make_params(15))
    assert "without size 27" in get_bake_error(TERMINUS, make_params(18, scales=[1, 1.5]))
    assert "a distance field needs outlines" in get_bake_error(TERMINUS, make_params(16, type="msdf"))
    assert json.loads(run_fontbake("info", TERMINUS).stdout)["faces"][0]["sizes"] == SIZES


@pytest.mark.parametrize("side", [96, 300])
def test_fit_takes_the_largest_size_on_offer(side):
    page = {"charset": "ascii", "page": {"size": [side, side], "max_count": 1}}
    size = bake(TERMINUS, make_params("fit", **page)).read_layout()["atlas"]["size"]
    for larger in {own * multiple for own in SIZES for multiple in range(1, 9)} & set(range(size + 1, size * 3 // 2)):
        get_bake_error(TERMINUS, make_params(larger, **page))


def test_as_a_fallback_it_binds_only_if_used():
    assert_copied(bake(ROBOTO, make_params(16, "A╬"), "--fallback", TERMINUS), TERMINUS, 16, "╬")
    assert "without size 17" in get_bake_error(ROBOTO, make_params(17, "A╬"), "--fallback", TERMINUS)
    assert not bake(ROBOTO, make_params(33, type="msdf"), "--fallback", TERMINUS).warnings
