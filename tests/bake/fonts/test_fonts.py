"""Web fonts, symbol fonts, variations, features and fallback."""
import numpy as np
import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables import otTables
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable
from fontTools.varLib import builder
from fontTools.varLib.featureVars import addFeatureVariations

from support.baked import bake, get_bake_error
from support.bmfont import crop_char, index_chars, read_fnt
from support.paths import DEJAVU, INTER, LIBERTINE, NOTO_CJK, NOTO_SANS, ROBOTO, find_font
from support.reference import hb_shape, open_face, render_coverage

AWESOME = find_font("fontawesome-webfont.ttf")


def subset_to_ascii(path):
    """The font cut down to ASCII, which makes it quick to save."""
    small, subsetter = TTFont(path), Subsetter(Options(layout_features=["*"], name_IDs=["*"], legacy_kern=True))
    subsetter.populate(unicodes=range(0x20, 0x7f))
    subsetter.subset(small)
    return small


def save_font(made, path):
    made.save(path)
    return path


def get_glyphs(baked):
    return {glyph.get("unicode"): glyph for glyph in baked.read_layout()["glyphs"]}


def get_kerning(baked):
    return {chr(pair["unicode1"]) + chr(pair["unicode2"]): pair["advance"] for pair in baked.read_layout()["kerning"]}


@pytest.mark.parametrize("path, params", [
    (ROBOTO, {}), (LIBERTINE, {"type": "msdf"}), (INTER, {"variation": {"wght": 900}, "features": ["tnum"]})])
def test_web_fonts_bake_like_the_font_inside_them(path, params, tmp_path):
    small = subset_to_ascii(path)
    plain = bake(save_font(small, tmp_path / "plain"), params)
    assert plain.manifest["kerning_count"] > 100
    for small.flavor in ("woff", "woff2"):
        assert bake(save_font(small, tmp_path / small.flavor), params).manifest["files"] == plain.manifest["files"]
        whole = (tmp_path / small.flavor).read_bytes()
        (tmp_path / "cut").write_bytes(whole[:-200])
        assert "damaged" in get_bake_error(tmp_path / "cut", params)


def test_an_icon_font_bakes_by_its_private_use_code_points():
    baked = bake(AWESOME, {"charset": {"ranges": "f015"}})
    char = index_chars(read_fnt(baked.files["atlas.fnt"]))[0xf015]
    assert np.array_equal(crop_char(baked.read_pages(), char)[..., 3], render_coverage(open_face(AWESOME, 32), 0xf015))


def test_a_symbol_map_answers_to_bytes_and_to_private_use_code_points(tmp_path):
    symbols, table = subset_to_ascii(ROBOTO), CmapSubtable.newSubtable(4)
    table.platformID, table.platEncID, table.language = 3, 0, 0
    table.cmap = {0xf000 + code: name for code, name in symbols.getBestCmap().items()}
    symbols["cmap"].tables = [table]
    path = save_font(symbols, tmp_path / "symbols.ttf")
    found = get_glyphs(bake(path, {"charset": {"ranges": "41,f041"}}))
    assert found[0x41]["index"] == found[0xf041]["index"] == symbols.getGlyphID(table.cmap[0xf041])
    assert sorted(get_glyphs(bake(path, {"charset": "all"}))) == sorted(table.cmap)


def test_line_metrics_follow_the_variation(tmp_path):
    varied = subset_to_ascii(INTER)
    record, mvar = otTables.MetricsValueRecord(), otTables.MVAR()
    record.ValueTag, record.VarIdx = "hasc", 0
    regions = builder.buildVarRegionList([{"wght": (0, 1, 1)}], [axis.axisTag for axis in varied["fvar"].axes])
    mvar.VarStore = builder.buildVarStore(regions, [builder.buildVarData([0], [[300]])])
    mvar.Version, mvar.Reserved, mvar.ValueRecordSize, mvar.ValueRecord = 0x10000, 0, 8, [record]
    varied["MVAR"] = newTable("MVAR")
    varied["MVAR"].table = mvar
    path = save_font(varied, tmp_path / "varied.ttf")
    regular, black = (bake(path, {"variation": {"wght": weight}}).read_layout()["metrics"] for weight in (400, 900))
    for metric in ("ascender", "lineHeight"):
        assert black[metric] - regular[metric] == pytest.approx(300 / 2816)


def test_glyphs_that_a_variable_font_swaps_along_an_axis_are_swapped(tmp_path):
    varied = subset_to_ascii(INTER)
    names = varied.getBestCmap()
    addFeatureVariations(varied, [([{"wght": (0.5, 1)}], {names[ord("$")]: names[ord("S")]})])
    path = save_font(varied, tmp_path / "varied.ttf")
    for weight, drawn in ((400, "$"), (900, "S")):
        dollar = get_glyphs(bake(path, {"variation": {"wght": weight}}))[0x24]
        assert dollar["index"] == varied.getGlyphID(names[ord(drawn)])


def test_tabular_figures_have_one_advance():
    found = get_glyphs(bake(INTER, {"features": ["tnum"], "charset": {"text": "10"}}))
    assert [glyph["advance"] * 2816 for glyph in found.values()] == pytest.approx([1824, 1824])


@pytest.mark.parametrize("path, features, em", [
    (INTER, ["tnum", "zero"], 2816), (INTER, ["ss01"], 2816), (ROBOTO, ["smcp"], 2048),
    (NOTO_SANS, ["smcp", "onum"], 1000)])
def test_features_give_the_glyphs_and_the_kerning_of_shaping(path, features, em):
    text, flag = "AVTavty.0147", "--features=" + ",".join([*features, "-liga", "-calt"])
    baked = bake(path, {"features": features, "charset": {"text": text}})
    alone = dict(zip(text, (line[0] for line in hb_shape(path, "\n".join(text), flag, "--script=latn"))))
    assert {chr(code): glyph["index"] for code, glyph in get_glyphs(baked).items()} == {c: alone[c]["g"] for c in text}
    assert get_glyphs(baked) != get_glyphs(bake(path, {"charset": {"text": text}}))
    assert not baked.warnings
    pairs = [a + b for a in text for b in text]
    for pair, line in zip(pairs, hb_shape(path, "\n".join(pairs), flag, "--script=latn")):
        expected = sum(glyph["ax"] for glyph in line) - sum(alone[c]["ax"] for c in pair)
        assert get_kerning(baked).get(pair, 0) * em == pytest.approx(expected), pair


def test_features_that_cannot_be_baked_are_warned_of(tmp_path):
    warnings = bake(ROBOTO, {"features": ["liga", "swsh", "SMCP"]}).warnings
    assert "swsh" in warnings["missing_feature"]
    assert warnings["unused_feature"].startswith("liga replaces")
    splitting = subset_to_ascii(ROBOTO)
    names = splitting.getBestCmap()
    addOpenTypeFeaturesFromString(splitting, "feature ss01 { sub %s by %s %s; } ss01;" % tuple(
        names[ord(c)] for c in "WVV"))
    baked = bake(save_font(splitting, tmp_path / "split.ttf"), {"features": ["ss01"]})
    assert "U+0057" in baked.warnings["feature_not_baked"]
    assert get_glyphs(baked)[0x57]["index"] == splitting.getGlyphID(names[0x57])
    assert "four letters" in get_bake_error(ROBOTO, {"features": ["-liga"]})


def test_a_fallback_shares_the_baseline_the_em_and_the_main_fonts_lines():
    baked = bake(ROBOTO, {"charset": {"text": "A\u4e2d"}, "language": "ja"}, "--fallback", NOTO_CJK)
    tags = read_fnt(baked.files["atlas.fnt"])
    assert baked.read_layout()["metrics"] == bake(ROBOTO).read_layout()["metrics"]
    assert not baked.warnings
    assert [glyph.get("font") for glyph in get_glyphs(baked).values()] == [None, 1]
    for codepoint, path in ((0x41, ROBOTO), (0x4e2d, NOTO_CJK)):
        face, char = open_face(path, 32), index_chars(tags)[codepoint]
        assert np.array_equal(crop_char(baked.read_pages(), char)[..., 3], render_coverage(face, codepoint))
        assert char["yoffset"] == tags["common"][0]["base"] - face.glyph.bitmap_top
    assert get_glyphs(baked)[0x4e2d]["advance"] == 1


def test_pairs_are_kerned_within_each_font_in_its_own_units(tmp_path):
    latin, cyrillic = "AV.", "\u0413\u0410\u0423\u0434"
    main = save_font(subset_to_ascii(DEJAVU), tmp_path / "latin.ttf")
    own, from_fallback = (get_kerning(bake(path, {"charset": {"text": text}})) for path, text in (
        (main, latin), (NOTO_SANS, cyrillic)))
    assert own
    assert from_fallback
    assert get_kerning(bake(main, {"charset": {"text": latin + cyrillic}}, "--fallback",
                            NOTO_SANS)) == own | from_fallback


def test_kerning_that_is_corrupt_is_warned_of(tmp_path):
    data, table = bytearray(ROBOTO.read_bytes()), TTFont(ROBOTO).reader.tables["GPOS"]
    data[table.offset:table.offset + table.length] = b"\xff" * table.length
    (tmp_path / "damaged.ttf").write_bytes(data)
    assert "GPOS" in bake(tmp_path / "damaged.ttf").warnings["damaged_kerning"]
