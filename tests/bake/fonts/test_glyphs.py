"""Glyph images and metrics, against FreeType and the fonts' own numbers."""
import numpy as np
import pytest

from support import reference
from support.baked import bake, get_bake_error
from support.bmfont import crop_char, index_chars, read_fnt
from support.paths import DEJAVU, INTER, LIBERTINE, NOTO_CJK, NOTO_SANS, ROBOTO


def get_glyphs(baked):
    return {glyph["unicode"]: glyph for glyph in baked.read_layout()["glyphs"]}


def get_kerning(baked):
    return {chr(pair["unicode1"]) + chr(pair["unicode2"]): pair["advance"] for pair in baked.read_layout()["kerning"]}


@pytest.mark.parametrize("hinting", reference.HINTING_FLAGS)
@pytest.mark.parametrize("font, size", [(ROBOTO, 32), (DEJAVU, 13), (LIBERTINE, 20.5)])
def test_bitmaps_are_freetypes_texel_for_texel(font, size, hinting):
    baked = bake(font, {"size": size, "hinting": hinting, "charset": "latin-1"})
    tags, pages, face = read_fnt(baked.files["atlas.fnt"]), baked.read_pages(), reference.open_face(font, size)
    assert len(tags["char"]) + len(baked.manifest["missing"]) == 191
    for char in tags["char"]:
        expected = reference.render_coverage(face, char["id"], hinting)
        if not expected.any():
            assert (char["x"], char["y"], char["width"], char["height"]) == (0, 0, 0, 0)
            continue
        assert np.array_equal(crop_char(pages, char)[..., 3], expected), char
        assert char["xoffset"] == face.glyph.bitmap_left
        assert char["yoffset"] == tags["common"][0]["base"] - face.glyph.bitmap_top
        if hinting in ("full", "auto", "strong"):
            assert char["xadvance"] * 64 == face.glyph.advance.x
    assert (pages[0][..., :3] == 255).all()


def test_freetypes_environment_variable_does_not_change_the_output():
    params = {"hinting": "full", "size": 14}
    altered = bake(DEJAVU, params, env={"FREETYPE_PROPERTIES": "truetype:interpreter-version=35"})
    assert altered.files == bake(DEJAVU, params).files


def test_ink_may_overhang_the_pen():
    chars = index_chars(read_fnt(bake(ROBOTO, {"hinting": "none", "charset": {"text": "j\u0301"}}).files["atlas.fnt"]))
    assert chars[ord("j")]["xoffset"] == -2
    assert (chars[0x301]["xadvance"], chars[0x301]["xoffset"]) == (0, -11)


@pytest.mark.parametrize("padding", [0, 3, [1, 2, 3, 4]])
def test_padding_moves_neither_the_baseline_nor_the_advance(padding):
    up, right, down, left = padding if isinstance(padding, list) else [padding] * 4
    baked = bake(ROBOTO, {"hinting": "none", "padding": padding, "charset": {"text": "H"}})
    tags = read_fnt(baked.files["atlas.fnt"])
    char = tags["char"][0]
    assert tags["common"][0]["base"] == 30
    assert (char["xadvance"], char["xoffset"], char["yoffset"]) == (23, 2 - left, 7 - up)
    assert (char["width"], char["height"]) == (19 + left + right, 23 + up + down)
    ink = reference.render_coverage(reference.open_face(ROBOTO, 32), ord("H"), "none")
    expected = np.pad(ink, ((up, down), (left, right)))
    assert np.array_equal(crop_char(baked.read_pages(), char)[..., 3], expected)


@pytest.mark.parametrize("kind", ["bitmap", "msdf"])
def test_empty_glyphs_have_an_advance_and_no_box(kind):
    baked = bake(ROBOTO, {"type": kind, "padding": 2, "charset": {"ranges": "20,2009,200b"}})
    glyphs = baked.read_layout()["glyphs"]
    assert [glyph["advance"] * 2048 for glyph in glyphs] == [508, 418, 0]
    assert not any("planeBounds" in glyph or "atlasBounds" in glyph for glyph in glyphs)
    assert baked.read_pages()[0].shape[:2] == (1, 1)


@pytest.mark.parametrize("kind", ["bitmap", "msdf"])
@pytest.mark.parametrize("text", ["\u0394\u2206", "A\u0391"])
def test_equal_images_share_a_rectangle(kind, text):
    params = {"type": kind, "hinting": "none", "charset": {"text": text}}
    first, second = bake(ROBOTO, params).read_layout()["glyphs"]
    assert first["atlasBounds"] == second["atlasBounds"]


def test_characters_above_ffff_keep_their_number():
    baked = bake(DEJAVU, {"charset": {"ranges": "1f600"}})
    glyph = get_glyphs(baked)[128512]
    assert (glyph["index"], glyph["advance"]) == (5857, 2135 / 2048)
    assert read_fnt(baked.files["atlas.fnt"])["char"][0]["letter"] == "\U0001f600"


def test_absent_characters_are_listed_and_warned_of():
    baked = bake(ROBOTO, {"charset": {"text": "A中"}, "missing": "report"})
    assert baked.manifest["missing"] == [20013]
    assert baked.warnings == {"missing_characters": "1 character is in no font: U+4E2D"}
    assert list(get_glyphs(baked)) == [65]


@pytest.mark.parametrize("params", [{"charset": {"text": "中"}}, {"charset": {"text": "A中"}, "missing": "fail"}])
def test_absent_characters_can_stop_the_bake(params):
    assert "U+4E2D" in get_bake_error(ROBOTO, params)


@pytest.mark.parametrize("font, count", [(ROBOTO, 434), (NOTO_SANS, 322), (INTER, 810), (DEJAVU, 220)])
def test_ascii_has_all_its_kerning_pairs(font, count):
    baked = bake(font)
    assert baked.manifest["kerning_count"] == len(get_kerning(baked)) == count


def test_kerning_is_unrounded_in_json_and_rounded_in_fnt():
    baked = bake(ROBOTO)
    kerning = get_kerning(baked)
    assert (kerning["AV"], kerning["VA"]) == (-87 / 2048, -75 / 2048)
    tags = read_fnt(baked.files["atlas.fnt"])
    whole = {chr(pair["first"]) + chr(pair["second"]): pair["amount"] for pair in tags["kerning"]}
    assert whole == {pair: int(em * 32 + np.copysign(0.5, em)) for pair, em in kerning.items() if abs(em * 32) >= 0.5}
    assert tags["kernings"][0]["count"] == len(whole)


def test_kerning_can_be_left_out():
    baked = bake(ROBOTO, {"kerning": False})
    assert get_kerning(baked) == {}
    assert baked.files["atlas.fnt"].endswith(b"kernings count=0\n")


@pytest.mark.parametrize("kind", ["bitmap", "msdf"])
@pytest.mark.parametrize("variation", [{"wght": 900}, {"weight": 900}, " black "])
def test_advances_and_kerning_follow_the_variation(kind, variation):
    baked = bake(INTER, {"type": kind, "variation": variation, "charset": {"text": "AV"}})
    assert get_glyphs(baked)[65]["advance"] == pytest.approx(2240 / 2816, abs=1e-12)
    assert get_kerning(baked)["AV"] == pytest.approx(-296 / 2816, abs=1e-12)


@pytest.mark.parametrize("font, params, cause", [
    (INTER, {"variation": {"wgth": 700}}, '/variation/wgth: the font has no axis "wgth"; did you mean "wght"?'),
    (INTER, {"variation": {"wght": 1000}}, "runs from 100 to 900"),
    (INTER, {"variation": {"wght": 500, "Weight": 600}}, "one axis"),
    (INTER, {"variation": "Blak"}, 'did you mean "Black"?'),
    (ROBOTO, {"variation": {"wght": 700}}, "not a variable font"),
    (NOTO_CJK, {"face": 10}, "/face: there is no face 10: the font has 10"),
])
def test_a_face_or_variation_that_the_font_lacks_is_rejected(font, params, cause):
    assert cause in get_bake_error(font, params)


@pytest.mark.parametrize("face, index", [(0, 27873), (2, 27874)])
def test_each_face_of_a_collection_has_its_own_forms(face, index):
    assert get_glyphs(bake(NOTO_CJK, {"face": face, "charset": {"text": "直"}}))[ord("直")]["index"] == index
