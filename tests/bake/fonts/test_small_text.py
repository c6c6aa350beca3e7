"""Strong hinting, gamma, multiples of a bitmap font's sizes, and an outline font's own bitmaps."""
import json

import freetype
import numpy as np
import pytest

from support import reference
from support.baked import bake, get_bake_error, run_fontbake
from support.glyph_images import find_glyph, get_glyph_image
from support.inputs.bdf import make_bdf
from support.paths import EMOJI, LATO, LIBERTINE, ROBOTO, TERMINUS, ZEN_HEI, find_font

LIBERATION = find_font("LiberationSans-Regular.ttf")
SHARP = 2  # The face that has bitmaps.


def make_params(size, text, **more):
    return {"size": size, "charset": {"text": text}, "formats": ["json", "fnt"], **more}


def get_alpha(baked, character, stem=None):
    return get_glyph_image(baked, character, stem)[0][..., -1]


def get_ink_coordinates(baked, character):
    image, left, top = get_glyph_image(baked, character)
    return {(left + x, top - y) for y, x in np.argwhere(image[..., -1])}


@pytest.mark.parametrize("path, size", [(LIBERATION, 11), (LATO, 12), (ROBOTO, 14), (LIBERTINE, 16)])
def test_strong_hinting_puts_stems_on_whole_pixels(path, size):
    def get_stem_levels(hinting):
        image = get_alpha(bake(path, make_params(size, "l", hinting=hinting)), "l")
        return set(image[len(image) // 2]) - {0}
    assert min(get_stem_levels("strong")) >= 250 > min(get_stem_levels("full"))


def test_gamma_is_a_power_of_the_coverage():
    plain = reference.render_coverage(reference.open_face(ROBOTO, 200), ord("@"))
    assert len(np.unique(plain)) > 250
    for gamma in (0.25, 0.7, 1.8, 4):
        baked = bake(ROBOTO, make_params(200, "@", gamma=gamma))
        assert np.array_equal(get_alpha(baked, "@"), np.round(255 * (plain / 255) ** (1 / gamma)))


def test_gamma_bends_a_bitmap_fonts_greys_and_leaves_colour_alone(tmp_path):
    (tmp_path / "grey.bdf").write_bytes(make_bdf(2, ("E4", "1B")))
    assert get_alpha(bake(tmp_path / "grey.bdf", make_params(8, "A", gamma=0.5)), "A")[0].tolist() == [255, 113, 28, 0]
    plain, bent = (bake(EMOJI, make_params(20, "😀", gamma=gamma)).files["atlas_0.png"] for gamma in (1, 2))
    assert plain == bent


@pytest.mark.parametrize("more, cause", [
    ({"type": "mono", "gamma": 2}, "gamma"), ({"type": "sdf", "gamma": 2}, "gamma"), ({"gamma": 0}, "0.25"),
    ({"type": "sdf", "hinting": "strong"}, "never hinted"),
    ({"type": "sdf", "embedded_bitmaps": "always"}, "outlines")])
def test_what_cannot_apply_is_rejected(more, cause):
    assert cause in get_bake_error(ROBOTO, make_params(12, "A", **more))


@pytest.mark.parametrize("own, multiple", [(18, 2), (24, 2), (14, 3), (32, 32)])
def test_a_multiple_repeats_each_texel_of_the_largest_size_that_divides_it(own, multiple):
    small, large = (bake(TERMINUS, make_params(size, "gЖ ")) for size in (own, own * multiple))
    for character in "gЖ":
        (image, left, top), (enlarged, *corner) = get_glyph_image(small, character), get_glyph_image(large, character)
        assert np.array_equal(enlarged[..., -1], image[..., -1].repeat(multiple, 0).repeat(multiple, 1))
        assert corner == [left * multiple, top * multiple]
    assert find_glyph(large, " ")["advance"] == find_glyph(small, " ")["advance"]
    assert large.read_layout()["metrics"] == small.read_layout()["metrics"]


@pytest.mark.parametrize("more", [{"type": "mono"}, {"type": "mono", "hinting": "auto"},
                                  {"embedded_bitmaps": "always"}])
def test_an_outline_fonts_own_bitmaps(more):
    baked = bake(ZEN_HEI, make_params(12, "中国A ", face=SHARP, **more))
    assert [len(get_ink_coordinates(baked, character)) for character in "中国"] == [35, 64]
    assert not baked.warnings
    face = reference.open_face(ZEN_HEI, 12, SHARP)
    for character in "中国A ":
        face.load_char(character)
        assert find_glyph(baked, character)["advance"] * 12 == pytest.approx(face.glyph.advance.x / 64, abs=1e-3)
        if character != " ":
            bitmap = face.glyph.bitmap
            assert bitmap.pixel_mode == freetype.FT_PIXEL_MODE_MONO
            bits = np.unpackbits(np.array(bitmap.buffer, np.uint8).reshape(bitmap.rows, -1), axis=1)[:, :bitmap.width]
            assert get_ink_coordinates(baked, character) == {(face.glyph.bitmap_left + x, face.glyph.bitmap_top - y)
                                                             for y, x in np.argwhere(bits)}


def test_outlines_serve_where_bitmaps_are_absent_or_unneeded():
    never = bake(ZEN_HEI, make_params(12, "中国", face=SHARP, type="mono", embedded_bitmaps="never"))
    # The font turns dropout control off, and the top strokes of both boxes cover no pixel centre.
    for character, row_from_top, stroke_length in [("中", 3, 9), ("国", 0, 10)]:
        pixels = get_ink_coordinates(never, character)
        top = max(y for _, y in pixels)
        assert sum(y == top - row_from_top for _, y in pixels) >= stroke_length
    for size, character, policy in [(12, "中", "auto"), (12, "é", "always"), (12.25, "中", "always"),
                                    (24, "中", "always")]:
        baked = bake(ZEN_HEI, make_params(size, character, face=SHARP, embedded_bitmaps=policy))
        expected = reference.render_coverage(reference.open_face(ZEN_HEI, size, SHARP), ord(character))
        assert np.array_equal(get_alpha(baked, character), expected)
        assert ("no_embedded_bitmaps" in baked.warnings) == (size != 12)


def test_info_lists_them_apart_from_a_bitmap_fonts_sizes():
    def list_embedded_sizes(path):
        faces = json.loads(run_fontbake("info", path).stdout)["faces"]
        return [face["embedded_sizes"] for face in faces]
    assert list_embedded_sizes(ZEN_HEI) == [[], [], [12, 13, 14, 15, 16]]
    assert list_embedded_sizes(TERMINUS) == list_embedded_sizes(EMOJI) == [[]]
