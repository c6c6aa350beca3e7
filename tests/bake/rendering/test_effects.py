"""Colour, outlines and shadows, against FreeType and SciPy."""
import numpy as np
import pytest
from scipy import ndimage

from support.baked import bake
from support.bmfont import crop_char, index_chars, read_fnt
from support.paths import LATO_HAIRLINE, ROBOTO
from support.reference import open_face, render_coverage

TEXT = "AOg&i/%"
CHARSET = {"text": TEXT}
SIZE = 40
BORDER = 40


def bake_glyph_canvases(font=ROBOTO, **params):
    """Each character's texels as floats, on a canvas where the pen is always at the same position."""
    baked = bake(font, {"size": SIZE, "hinting": "none", "charset": CHARSET, **params})
    tags, pages = read_fnt(baked.files[f"{baked.stem}.fnt"]), baked.read_pages()
    canvases = {}
    for character in TEXT:
        char = index_chars(tags)[ord(character)]
        top, left = BORDER + SIZE + char["yoffset"] - tags["common"][0]["base"], BORDER + char["xoffset"]
        canvases[character] = np.zeros((SIZE + 2 * BORDER, SIZE + 2 * BORDER, pages[0].shape[2]))
        canvases[character][top:top + char["height"], left:left + char["width"]] = crop_char(pages, char)
    return canvases


def render_reference(character, font=ROBOTO, scale=1):
    """FreeType's coverage on the same canvas."""
    face = open_face(font, SIZE * scale)
    ink = render_coverage(face, ord(character), "none")
    top, left = (BORDER + SIZE) * scale - face.glyph.bitmap_top, BORDER * scale + face.glyph.bitmap_left
    canvas = np.zeros(((SIZE + 2 * BORDER) * scale,) * 2)
    canvas[top:top + ink.shape[0], left:left + ink.shape[1]] = ink
    return canvas


def render_dilated_reference(character, font, width, scale=12):
    distance = ndimage.distance_transform_edt(render_reference(character, font, scale) < 128)
    fine = np.clip(width * scale + 1 - distance, 0, 1)
    return fine.reshape(len(fine) // scale, scale, -1, scale).mean(axis=(1, 3)) * 255


# Errors are in pixels. Coverage does not encode where in a texel a hairline lies, so its outline is less exact.
@pytest.mark.parametrize("font, width, mean_error, worst_error", [
    (ROBOTO, 0.4, 0.05, 0.4), (ROBOTO, 1, 0.05, 0.4), (ROBOTO, 2.5, 0.05, 0.4), (ROBOTO, 14, 0.08, 0.4),
    (LATO_HAIRLINE, 2, 0.16, 0.75)])
def test_an_outline_reaches_its_width_from_the_true_edge(font, width, mean_error, worst_error):
    for character, texels in bake_glyph_canvases(font, outline={"width": width}).items():
        expected = render_dilated_reference(character, font, width)
        error = np.abs(texels[..., 3] - expected) / 255
        assert error[(expected > 0) & (expected < 255)].mean() < mean_error, character
        assert error.max() < worst_error, character


def test_fill_and_outline_meet_without_a_seam():
    for character, texels in bake_glyph_canvases(color="#ff0000", outline={"width": 2, "color": "#00ff00"}).items():
        fill = render_reference(character)
        assert (texels[fill > 0, 3] == 255).all()
        assert (texels[fill > 0, 0] == fill[fill > 0]).all()
        assert (texels[fill > 0, 1] == 255 - fill[fill > 0]).all()


@pytest.mark.parametrize("formats", [["fnt"], ["fnt", "ktx2"]])
@pytest.mark.parametrize("opacity", [128, 255])
def test_white_keeps_its_opacity(formats, opacity):
    for character, texels in bake_glyph_canvases(color=f"#ffffff{opacity:x}", formats=formats).items():
        fill = render_reference(character)
        assert (texels[fill > 0, :3] == 255).all()
        assert np.abs(texels[..., 3] - fill * (opacity / 255)).max() <= 0.5


def test_translucent_fill_and_outline_do_not_overlap():
    for character, texels in bake_glyph_canvases(color="#ffffff80", outline={"width": 2, "color": "#00000080"}).items():
        assert (texels[render_reference(character) > 0, 3] == 128).all()
    hollow = bake_glyph_canvases(color="#ffffff00", outline={"width": 2})["O"]
    assert (hollow[render_reference("O") == 255, 3] == 0).all()


def test_channel_mode_has_the_glyph_in_rgb_and_both_in_alpha():
    baked = bake_glyph_canvases(outline={"width": 3})
    for character, texels in bake_glyph_canvases(outline={"width": 3, "mode": "channel"}).items():
        assert (texels[..., :3] == render_reference(character)[..., None]).all()
        assert (texels[..., 3] == baked[character][..., 3]).all()


def test_a_mono_outline_is_hard_and_closed():
    plain = bake_glyph_canvases(type="mono")
    for character, texels in bake_glyph_canvases(type="mono", outline={"width": 1}).items():
        assert (texels[..., 3] == ndimage.maximum_filter(plain[character][..., 3], size=3)).all()
        assert set(np.unique(texels)) == {0, 255}


@pytest.mark.parametrize("x, y, blur, width", [(3, -2, 0, 0), (-1.25, 2.5, 0, 0), (0, 0, 6, 0), (9.5, 4, 3, 2)])
def test_a_shadow_is_the_glyph_and_outline_moved_and_blurred(x, y, blur, width):
    style = {"outline": {"width": width}, "alpha": "premultiplied"}
    above = bake_glyph_canvases(**style)
    for character, texels in bake_glyph_canvases(**style,
                                                 shadow={"x": x, "y": y, "blur": blur, "color": "#0000ffc0"}).items():
        mask = above[character][..., 3]
        shade = ndimage.shift(ndimage.gaussian_filter(mask, blur / 2), (y, x), order=1) * 0xc0 / 255 * (1 - mask / 255)
        assert np.abs(texels - above[character] - shade[..., None] * [0, 0, 1, 1]).max() < 1.5


def test_effects_and_padding_move_no_advance_and_no_baseline():
    plain = bake(ROBOTO).read_layout()
    styled = bake(ROBOTO,
                  {"outline": {"width": 6}, "shadow": {"x": 4, "blur": 3}, "padding": [1, 2, 3, 4]}).read_layout()
    assert [glyph["advance"] for glyph in styled["glyphs"]] == [glyph["advance"] for glyph in plain["glyphs"]]
    assert (styled["metrics"], styled["kerning"]) == (plain["metrics"], plain["kerning"])


@pytest.mark.parametrize("params", [{"layout": "grid"}, {"padding": [1, 2, 3, 4]}, {"mipmaps": 2}])
def test_a_glyph_looks_the_same_in_any_rectangle(params):
    style = {"outline": {"width": 1.5}, "shadow": {"x": -2, "y": 3, "blur": 2}, "alpha": "premultiplied"}
    expected = bake_glyph_canvases(**style)
    for character, texels in bake_glyph_canvases(**style, **params).items():
        assert (texels == expected[character]).all()


def test_color_is_straight_or_premultiplied():
    straight, premultiplied = (bake_glyph_canvases(color="#ff804080", alpha=alpha)["g"]
                               for alpha in ("straight", "premultiplied"))
    alpha = render_reference("g") * 128 / 255
    assert np.abs(straight[..., 3] - alpha).max() <= 0.5
    assert (straight[alpha > 0, :3] == (255, 128, 64)).all()
    assert np.abs(premultiplied - alpha[..., None] / 255 * (255, 128, 64, 255)).max() <= 0.51


def test_gray_bitmaps_hold_the_coverage():
    for character, texels in bake_glyph_canvases(pixels="gray").items():
        assert np.array_equal(texels, render_reference(character)[..., None])


@pytest.mark.parametrize("kind", ["sdf", "psdf"])
def test_an_rgba_field_is_white_with_the_distance_in_alpha(kind):
    [gray], [rgba] = (bake(ROBOTO, {"type": kind, "pixels": pixels}).read_pages() for pixels in ("gray", "rgba"))
    assert (rgba[..., :3] == 255).all()
    assert np.array_equal(rgba[..., 3:], gray)


@pytest.mark.parametrize("params", [{"outline": {"width": 2}}, {"type": "sdf"}, {"type": "mtsdf"}])
def test_a_grid_cell_without_ink_is_blank(params):
    baked = bake(ROBOTO, {"layout": "grid", "charset": {"text": " A"}, **params})
    chars = index_chars(read_fnt(baked.files[f"{baked.stem}.fnt"]))
    assert crop_char(baked.read_pages(), chars[32])[..., -1].max() == 0
    assert crop_char(baked.read_pages(), chars[65])[..., -1].max() > 128
