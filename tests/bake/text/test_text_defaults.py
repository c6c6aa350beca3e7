"""What translation files and presets decide when no option is set."""
import json

import pytest

from support.baked import bake, get_bake_error, run_fontbake
from support.bmfont import index_chars, read_fnt
from support.paths import DEJAVU, NOTO_CJK, ROBOTO

QUICK = {"size": 8, "kerning": False}
HAN_GLYPHS = {"ja": 27873, "zh": 27874}  # Of U+76F4, from hb-shape with the JP and SC faces.


def write_file(directory, name, content):
    (directory / name).write_text(content)
    return "--text-file", directory / name


def make_po(language, text):
    return f'msgid ""\nmsgstr "Language: {language}\\n"\n\nmsgid "a"\nmsgstr "{text}"\n'


def get_han_glyph(layout):
    return next(glyph["index"] for glyph in layout["glyphs"] if glyph.get("unicode") == ord("直"))


def test_a_keyed_file_that_needs_shaping_is_preshaped_and_keeps_its_characters(tmp_path):
    baked = bake(DEJAVU, QUICK, *write_file(tmp_path, "a.json", '{"a": "سلام"}'),
                 *write_file(tmp_path, "b.json", '{"b": "Latin"}'))
    texts = json.loads(baked.files["atlas.text.json"])
    assert set(map(ord, texts["a"] + "سلام")) <= set(index_chars(read_fnt(baked.files["atlas.fnt"])))
    assert min(texts["a"]) >= "\ue000"
    assert texts["b"] == "Latin"
    assert not baked.warnings


@pytest.mark.parametrize("name", ["a.txt", "a.json"])
def test_no_shape_gives_only_the_characters(tmp_path, name):
    flags = write_file(tmp_path, name, '"سلام"' if name == "a.txt" else '{"a": "\\"سلام"}')
    params = {**QUICK, "target": "love"}
    expected = bake(DEJAVU, {**params, "missing": "fail", "charset": {"presets": ["ascii"], "text": "سلام"}})
    assert bake(DEJAVU, {**params, "missing": "fail"}, *flags, "--no-shape").files == expected.files


def test_a_file_without_ids_that_needs_shaping_is_rejected(tmp_path):
    assert "a.txt: line 2: Arabic must be shaped" in get_bake_error(DEJAVU, QUICK,
                                                                    *write_file(tmp_path, "a.txt", "a\nسلام"))


@pytest.mark.parametrize("params, is_preshaped", [
    ({}, True), ({"formats": ["fnt-binary"]}, True), ({"formats": ["fnt-json"]}, True), ({"formats": ["json"]}, False),
    ({"preshape": False}, False)])
def test_strings_are_preshaped_with_a_bmfont_format(params, is_preshaped):
    baked = bake(DEJAVU, {**QUICK, "strings": {"a": "سلام"}, **params})
    assert ("atlas.text.json" in baked.files) == is_preshaped
    assert bake(DEJAVU, {**baked.manifest["params"], "font": str(DEJAVU)}).files == baked.files


@pytest.mark.parametrize("params, region", [({}, "zh"), ({"language": "ja"}, "ja"), ({"language": "chs"}, "zh"),
                                            ({"language": "und", "face": 0}, "ja")])
def test_the_language_comes_from_the_file_unless_it_is_given(tmp_path, params, region):
    flags = (*write_file(tmp_path, "en.po", make_po("en", "a")), *write_file(tmp_path, "a.po", make_po("zh_CN", "直")))
    assert get_han_glyph(bake(NOTO_CJK, {**QUICK, **params}, *flags).read_layout()) == HAN_GLYPHS[region]


@pytest.mark.parametrize("presets, language", [(["chinese-traditional", "ascii"], "zh-Hant"), (["korean"], "ko"),
                                               (["japanese", "korean"], None)])
def test_the_language_comes_from_the_preset(presets, language):
    assert bake(ROBOTO, {**QUICK, "charset": {"presets": presets}}).manifest["params"].get("language") == language


def test_files_of_two_regions_leave_the_region_unknown(tmp_path):
    flags = [flag for name in ("zh_CN", "zh_TW") for flag in write_file(tmp_path, f"{name}.po", make_po(name, "直"))]
    assert "the region is unknown" in get_bake_error(NOTO_CJK, QUICK, *flags)


def test_a_project_key_that_names_no_region_is_rejected_and_an_explicit_face_is_not(tmp_path):
    write_file(tmp_path, "a.json", '{"a": "直"}')
    languages = {"chs": {"fallback": [str(NOTO_CJK)]}, "cht": {"fallback": [{"font": str(NOTO_CJK), "face": 0}]}}
    (tmp_path / "fontbake.json").write_text(json.dumps(
        {"styles": {"body": {**QUICK, "font": str(ROBOTO), "texts": ["a.json"]}}, "languages": languages}))
    result = run_fontbake("build", tmp_path / "fontbake.json")
    assert "body/chs: failed" in result.stdout
    assert "body/cht: baked" in result.stdout
    assert "2 (SC)" in result.stderr


@pytest.mark.parametrize("target, suffix", [("love", "lua"), ("defold", "lua"), ("pixi", "mjs"), ("phaser", "mjs"),
                                            ("three", "mjs")])
def test_a_language_without_shaping_gets_the_module_and_the_same_pages(tmp_path, target, suffix):
    flags = write_file(tmp_path, "de.json", '{"quit": "Schließen"}')
    baked, plain = (bake(DEJAVU, {**QUICK, "target": target}, *flags, *more) for more in ([], ["--no-shape"]))
    assert baked.files.keys() - plain.files.keys() == {"atlas.text.json", f"atlas.text.{suffix}"}
    assert baked.files["atlas_0.png"] == plain.files["atlas_0.png"]
