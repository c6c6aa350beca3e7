"""The parameter `language`, the presets for typed text, and characters that no font need have."""
import subprocess
from unicodedata import normalize

import pytest
from fontTools.ttLib import TTFont

from support.baked import bake, get_bake_error
from support.paths import DEJAVU, LATO, NOTO_CJK, ROBOTO, ROOT, find_font
from support.reference import hb_shape

SERIF = find_font("NotoSerif-Italic.ttf")


def get_glyph_indices(baked):
    return {chr(glyph["unicode"]): glyph["index"] for glyph in baked.read_layout()["glyphs"] if "unicode" in glyph}


def get_requested_characters(charset):
    ranges = bake(ROBOTO, {"charset": charset, "size": 4, "kerning": False}).manifest["params"]["charset"]["ranges"]
    ends = [[int(end, 16) for end in part.split("-")] for part in ranges.split(",")]
    return {chr(code) for part in ends for code in range(part[0], part[-1] + 1)}


@pytest.mark.parametrize("given, canonical", [("pt_br", "pt-BR"), (" ZH-hans-cn ", "zh-Hans-CN"), ("iw", "he"),
                                              ("es-419", "es-419"), ("de-CH-1996-x-AB", "de-CH-1996-x-ab")])
def test_tags_have_one_spelling(given, canonical):
    assert bake(ROBOTO, {"language": given, "charset": {"text": "a"}}).manifest["params"]["language"] == canonical


@pytest.mark.parametrize("tag", ["", "english", "en-", "en-USA", "de-DE-Latn", "en-x", "jp", "de DE", 7, "en" * 40])
def test_what_is_no_tag_is_rejected(tag):
    assert "language" in get_bake_error(ROBOTO, {"language": tag})


@pytest.mark.parametrize("path, language, text, glyphs", [(SERIF, "sr", "бгдпт", [2372, 2373, 2374, 2375, 2376]),
                                                          (NOTO_CJK, "zh-Hans", "直骨", [27874, 45133])])
def test_local_forms_reach_characters_fallbacks_and_strings(path, language, text, glyphs):
    params = {"language": language, "charset": {"text": text}}
    assert list(get_glyph_indices(bake(path, params)).values()) == glyphs
    assert list(get_glyph_indices(bake(find_font("NotoSansArabic-Regular.ttf"), params, "--fallback",
                                       path)).values()) == glyphs
    shaped = bake(path, {"language": language, "charset": {}, "strings": {"one": text}, "formats": ["json"]})
    assert sorted(glyph["index"] for glyph in shaped.read_layout()["glyphs"]) == glyphs


def test_local_forms_are_kerned_as_harfbuzz_kerns_them():
    text = "бгдптАУТ.,"
    layout = bake(SERIF, {"language": "sr", "charset": {"text": text}}).read_layout()
    advances = {chr(glyph["unicode"]): glyph["advance"] for glyph in layout["glyphs"]}
    kerning = {chr(pair["unicode1"]) + chr(pair["unicode2"]): pair["advance"] for pair in layout["kerning"]}
    pairs = [a + b for a in text[:-2] for b in text]
    assert kerning
    for pair, glyphs in zip(pairs, hb_shape(SERIF, "\n".join(pairs), "--language=sr"), strict=True):
        assert advances[pair[0]] + kerning.get(pair, 0) == pytest.approx(glyphs[0]["ax"] / 1000), pair


def test_han_text_on_a_regional_collection_needs_a_region_or_a_face():
    han = {"charset": {"text": "骨"}}
    assert "2 (SC)" in get_bake_error(ROBOTO, han, "--fallback", NOTO_CJK)
    assert "the region is unknown" in get_bake_error(NOTO_CJK, {"strings": {"one": "骨"}, "language": "de"})
    for params in (han | {"language": "ja"}, han | {"face": 2}, han | {"face": 0}, {"charset": {"text": "あ"}}):
        assert not bake(NOTO_CJK, params).warnings


@pytest.mark.parametrize("preset, encoding, ideographs", [
    ("japanese", "SHIFT_JIS", 6355), ("chinese-simplified", "GB2312", 6763), ("chinese-traditional", "BIG5", 13051),
    ("korean", "EUC-KR", 4620)])
def test_national_presets_have_the_ideographs_and_syllables_that_iconv_encodes(preset, encoding, ideographs):
    block = {chr(code) for code in [*range(0x4e00, 0xa000), *range(0xac00, 0xd7a4)]}
    encoded = subprocess.run(["iconv", "-c", "-f", "UTF-8", "-t", encoding], input="".join(block).encode(),
                             capture_output=True).stdout
    known = set(subprocess.check_output(["iconv", "-f", encoding, "-t", "UTF-8"], input=encoded).decode())
    ours = get_requested_characters(preset) & block
    assert ours <= known
    assert len(known - ours) < 20  # glibc's Big5 has a vendor's additions.
    assert sum(character < "\ua000" for character in ours) >= ideographs


def test_the_national_table_is_what_its_generator_writes():
    table = ROOT / "lib/charset/national_table.c"
    assert subprocess.check_output([ROOT / "scripts/make-national-sets"]) == table.read_bytes()


def test_vietnamese_has_every_vowel_with_every_tone():
    small = "đ" + "".join(normalize("NFC", vowel + tone) for vowel in "aăâeêioôơuưy"
                          for tone in ["", *"\u0300\u0301\u0303\u0309\u0323"])
    assert get_requested_characters("vietnamese") == set(small + small.upper() + "₫") | set(map(chr, range(0x20, 0x7f)))


@pytest.mark.parametrize("text", ["❤\ufe0f", "\u2068a\u2069", "a\x07\x85\U000e0100"])
def test_invisible_characters_are_never_missing(text):
    for params in ({"charset": {"text": text}}, {"strings": {"one": text}}):
        assert bake(DEJAVU, params | {"missing": "fail"}).manifest["missing"] == []
    assert "invisible" in get_bake_error(ROBOTO, {"charset": {"ranges": "e0100"}})


@pytest.mark.parametrize("kind", ["bitmap", "msdf"])
def test_absent_spaces_are_as_wide_as_harfbuzz_makes_them(kind, tmp_path):
    spaces = "\xa0\u2007\u202f"
    missing = TTFont(LATO)
    for table in missing["cmap"].tables:
        table.cmap = {code: name for code, name in table.cmap.items() if chr(code) not in spaces}
    missing.save(path := tmp_path / "lacking.ttf")
    baked = bake(path, {"type": kind, "charset": {"text": "a" + spaces}, "missing": "fail"})
    expected = [glyphs[0]["ax"] / missing["head"].unitsPerEm for glyphs in hb_shape(path, "\n".join(spaces))]
    assert [glyph["advance"] for glyph in baked.read_layout()["glyphs"][1:]] == pytest.approx(expected)


def test_whole_blocks_are_not_taken_for_decomposed_text():
    assert "decomposed_text" not in bake(NOTO_CJK, {"charset": {"ranges": "1100-11ff,ac00-ac40"}, "size": 8}).warnings
