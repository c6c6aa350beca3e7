"""Several sizes, monochrome, the size that fits, and grids."""
import freetype
import numpy as np
import pytest

from support.baked import bake, get_bake_error
from support.bmfont import crop_char, index_chars, read_fnt
from support.paths import DEJAVU, INTER, LIBERTINE, NOTO_CJK, ROBOTO
from support.reference import open_face, render_coverage

PAGE = {"size": [512, 512]}


def read_chars(baked, stem="atlas"):
    return index_chars(read_fnt(baked.files[f"{stem}.fnt"]))


def test_each_size_times_scale_is_baked_once_on_shared_pages():
    baked = bake(ROBOTO, {"size": [12, 24], "scales": [1, 2]})
    assert [tuple(entry.values()) for entry in baked.manifest["sizes"]] == [
        (12, 1, 12, "atlas-12"), (12, 2, 24, "atlas-24"), (24, 1, 24, "atlas-24"), (24, 2, 48, "atlas-48")]
    assert sorted(name for name in baked.files if name.endswith(".fnt")) == [f"atlas-{n}.fnt" for n in (12, 24, 48)]
    pages = baked.read_pages()
    assert len(pages) == 1
    for size in (12, 24, 48):
        face, found = open_face(ROBOTO, size), read_chars(baked, f"atlas-{size}")
        for codepoint in range(0x21, 0x7f):
            assert np.array_equal(crop_char(pages, found[codepoint])[..., 3], render_coverage(face, codepoint))


def test_each_size_of_a_field_is_the_field_of_that_size_alone():
    together = bake(ROBOTO, {"type": "msdf", "size": [12.5, 40]})
    for size, stem in ((12.5, "atlas-12_5"), (40, "atlas-40")):
        alone = bake(ROBOTO, {"type": "msdf", "size": size})
        assert np.array_equal(crop_char(together.read_pages(), read_chars(together, stem)[ord("g")]),
                              crop_char(alone.read_pages(), read_chars(alone)[ord("g")]))


@pytest.mark.parametrize("hinting, flags", [
    ("light", 0), ("full", 0), ("auto", freetype.FT_LOAD_FORCE_AUTOHINT), ("none", freetype.FT_LOAD_NO_HINTING)])
def test_mono_is_freetypes_monochrome_with_its_advances(hinting, flags):
    baked = bake(DEJAVU, {"type": "mono", "size": 13, "hinting": hinting})
    face, pages = open_face(DEJAVU, 13), baked.read_pages()
    for codepoint, char in read_chars(baked).items():
        face.load_char(chr(codepoint), flags | freetype.FT_LOAD_TARGET_MONO | freetype.FT_LOAD_RENDER)
        assert abs(char["xadvance"] - face.glyph.advance.x / 64) <= (0.51 if hinting == "none" else 0)
        if char["width"]:
            bitmap = face.glyph.bitmap
            bits = np.unpackbits(np.array(bitmap.buffer, np.uint8).reshape(bitmap.rows, bitmap.pitch), axis=1)
            assert np.array_equal(crop_char(pages, char)[..., 3], bits[:, :bitmap.width] * 255)


def test_a_size_that_the_fonts_hints_round_is_warned_of():
    rounded, whole = (bake(DEJAVU, {"size": size, "hinting": "full"}) for size in (12.6, 13))
    assert np.array_equal(rounded.read_pages()[0], whole.read_pages()[0])
    assert "12.6 is drawn as 13" in rounded.warnings["size_rounded"]
    assert not whole.warnings
    assert not bake(DEJAVU, {"size": 12.6}).warnings


@pytest.mark.parametrize("font, params, step", [
    (ROBOTO, {}, 1), (DEJAVU, {}, 1), (LIBERTINE, {"type": "msdf"}, 0.25), (INTER, {"outline": {"width": 3}}, 1)])
def test_fit_finds_the_largest_size_and_fills_the_page(font, params, step):
    fitted = bake(font, {**params, "size": "fit", "page": PAGE})
    size = fitted.manifest["sizes"][0]["pixels"]
    assert size % step == 0
    assert len(fitted.read_pages()) == 1
    assert fitted.manifest["occupancy"] >= 0.9
    assert np.array_equal(fitted.read_pages()[0], bake(font, {**params, "size": size, "page": PAGE}).read_pages()[0])
    assert "2 pages" in get_bake_error(font, {**params, "size": size + step, "page": {**PAGE, "max_count": 1}})


def test_fit_uses_every_page_allowed():
    assert len(bake(ROBOTO, {"size": "fit", "page": {"size": [128, 128], "max_count": 3}}).read_pages()) == 3


def test_fit_stops_at_the_largest_size():
    baked = bake(ROBOTO, {"size": "fit", "page": PAGE, "charset": {"text": ". "}})
    assert baked.manifest["sizes"][0]["pixels"] == 1024


@pytest.mark.parametrize("font, params", [
    (ROBOTO, {}), (LIBERTINE, {"size": 20}), (DEJAVU, {"type": "msdf"}), (INTER, {"charset": "latin-1", "size": 48}),
    (NOTO_CJK, {"face": 0, "charset": {"ranges": "4e00-51e7"}})])
def test_free_pages_without_spacing_are_95_percent_full(font, params):
    baked = bake(font, {**params, "spacing": 0})
    rectangles = {(char["x"], char["y"], char["width"], char["height"]) for char in read_chars(baked).values()}
    assert sum(width * height for *_, width, height in rectangles) >= 0.95 * baked.read_pages()[0][..., 0].size


@pytest.mark.parametrize("font, ranges, params, side", [
    (ROBOTO, "20-17f", {}, 448), (DEJAVU, "20-7e", {}, 240), (INTER, "20-7e", {}, 240),
    (INTER, "20-7e", {"variation": {"wght": 900}}, 260), (LIBERTINE, "20-7e", {}, 220),
    (NOTO_CJK, "4e00-51e7", {"face": 0}, 1128)])
def test_msdf_pages_are_hardly_larger_than_msdf_atlas_gens(font, ranges, params, side):
    pages = bake(font, {**params, "type": "msdf", "spacing": 0, "charset": {"ranges": ranges}}).manifest["pages"]
    assert sum(page["width"] * page["height"] for page in pages) <= 1.05 * side * side


@pytest.mark.parametrize("page", [{}, {"size": [100, 120]}, {"shape": "pot"}])
def test_a_grid_has_equal_cells_in_order_with_one_baseline_and_clips_nothing(page):
    text = " AWfgj|\u00c5\u0301\u0394\u2206"
    baked = bake(ROBOTO, {"layout": "grid", "charset": {"text": text}, "page": page})
    found, face, pages = read_chars(baked), open_face(ROBOTO, 32), baked.read_pages()
    assert len({(char["width"], char["height"], char["xoffset"], char["yoffset"]) for char in found.values()}) == 1
    positions = [(char["page"], char["y"], char["x"]) for _, char in sorted(found.items())]
    assert positions == sorted(set(positions))
    base = read_fnt(baked.files["atlas.fnt"])["common"][0]["base"]
    for codepoint, char in found.items():
        ink, expected = render_coverage(face, codepoint), np.zeros((char["height"], char["width"]), np.uint8)
        top, left = base - face.glyph.bitmap_top - char["yoffset"], face.glyph.bitmap_left - char["xoffset"]
        expected[top:top + ink.shape[0], left:left + ink.shape[1]] = ink
        assert np.array_equal(crop_char(pages, char)[..., 3], expected)


@pytest.mark.parametrize("params, words", [
    ({"size": "fit"}, "needs a page"),
    ({"size": "fit", "page": {"size": [16, 16]}}, "even at the smallest size"),
    ({"size": "fit", "page": PAGE, "scales": [1, 2]}, "/scales"),
    ({"size": []}, "one or more"),
    ({"size": list(range(10, 43))}, "32 sizes"),
    ({"size": 600, "scales": [2]}, "1200 pixels"),
    ({"size": [12, 24], "layout": "grid"}, "one cell size"),
    ({"size": 64, "page": {"size": [128, 128], "max_count": 1}}, '"fit" finds'),
    ({"type": "msdf", "shadow": {"x": 2}}, "shader"),
    ({"target": "n64", "pixels": "i4", "shadow": {"x": 1}}, "ia4"),
    ({"target": "n64", "page": {"size": [96, 86]}}, "96x85 would fit"),
    ({"pixels": "gray", "outline": {"width": 1}}, "rgba"),
    ({"outline": {"color": "#ff0000"}}, "needs a width"),
    ({"outline": {"width": 2, "mode": "channel"}, "color": "#ff0000"}, '"baked"'),
    ({"color": "red"}, "#rrggbb"),
    ({"mipmaps": 3, "page": {"size": [100, 100]}}, "104x104"),
])
def test_what_cannot_work_is_rejected_with_what_would(params, words):
    assert words in get_bake_error(ROBOTO, params)
