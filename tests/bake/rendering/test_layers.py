"""Mode layer, and the warning that recommends it."""
import json
import subprocess

import numpy as np
import pytest
from PIL import Image

from support.baked import bake, get_bake_error, run_fontbake
from support.bmfont import crop_char, index_chars, read_binary, read_fnt, read_xml
from support.paths import DEJAVU, LATO, LIBERTINE, NOTO_ARABIC, NOTO_CJK, ROBOTO, find_font

DEVANAGARI = find_font("NotoSansDevanagari-Regular.ttf")
ARABIC, HINDI = "مستقبل جميل", "नमस्ते भारत"
OUTLINE = {"width": 4, "color": "#0000ff"}
LAYER = {**OUTLINE, "mode": "layer"}
SHADOW = {"x": -3, "y": 2, "blur": 2, "color": "#00ff00c0"}
FEW = {"text": "AVTo g."}


def premultiply_alpha(texels):
    texels = np.asarray(texels) / 255
    return np.dstack([texels[..., :3] * texels[..., 3:], texels[..., 3]])


def draw_layers(baked, character, *stems):
    """A letter from each descriptor in turn, as an engine blends them."""
    canvas = np.zeros((100, 100, 4))
    for stem in stems:
        char = index_chars(read_fnt(baked.files[f"{stem}.fnt"]))[ord(character)]
        texels = premultiply_alpha(crop_char(baked.read_pages(), char))
        under = canvas[20 + char["yoffset"]:, 20 + char["xoffset"]:][:char["height"], :char["width"]]
        under[:] = texels + under * (1 - texels[..., 3:])
    return canvas


@pytest.mark.parametrize("params", [{}, {"type": "mono"}, {"layout": "grid"}, {"padding": 2, "mipmaps": 1},
                                    {"bevel": {"width": 2}, "shadow": [SHADOW, {"y": 2, "blur": 3, "inner": True}]},
                                    {"color": "#ff000080"}, {"color": "#00000000"},
                                    {"color": {"gradient": ["#ffff00", "#ff000040"]}}])
def test_a_lone_letter_drawn_twice_is_the_baked_one(params):
    params = {"charset": FEW, "color": "#ff0000", "shadow": SHADOW, **params}
    whole, layered = (bake(ROBOTO, {**params, "outline": outline}) for outline in (OUTLINE, LAYER))
    for character in "Ag.":
        expected = draw_layers(whole, character, "atlas")
        assert expected.any()
        assert np.abs(draw_layers(layered, character, "atlas.outline", "atlas") - expected).max() < 0.02


@pytest.mark.parametrize("suffix, read", [("fnt", read_fnt), ("xml", read_xml), ("bin.fnt", read_binary)])
def test_both_descriptors_have_the_pages_and_the_plain_fonts_metrics(suffix, read):
    params = {"charset": FEW, "formats": ["fnt", "xml", "fnt-binary"], "size": 20, "scales": [1, 2]}
    plain, layered = bake(ROBOTO, params), bake(ROBOTO, {**params, "outline": LAYER})
    assert [size["outline_stem"] for size in layered.manifest["sizes"]] == ["atlas-20.outline", "atlas-40.outline"]
    for stem in "atlas-20", "atlas-40":
        expected, glyphs = (read(baked.files[f"{stem}.{suffix}"]) for baked in (plain, layered))
        outlines = read(layered.files[f"{stem}.outline.{suffix}"])
        assert outlines["kerning"] == glyphs["kerning"] == expected["kerning"] != []
        assert outlines["page"] == glyphs["page"]
        assert outlines["common"] == glyphs["common"]
        assert [tags["info"][0]["face"] for tags in (glyphs, outlines)] == ["Roboto", "Roboto outline"]
        assert [tags["info"][0]["outline"] for tags in (glyphs, outlines)] == [0, 4]
        for code, char in index_chars(expected).items():
            for key, growth in {"xadvance": 0, "xoffset": -4, "yoffset": -4, "width": 8, "height": 8}.items():
                assert index_chars(glyphs)[code][key] == char[key]
                assert index_chars(outlines)[code][key] == char[key] + growth * (char["width"] > 0)


def test_every_descriptor_has_its_layer_and_both_headers_compile_together(tmp_path):
    formats = ["json", "csv", "fnt-json", "n64", "c"]
    files = bake(ROBOTO, {"charset": FEW, "size": 10, "formats": formats, "outline": {**LAYER, "width": 1}}).files
    for suffix in "json", "csv", "fnt.json", "n64font", "h":
        assert files[f"atlas.outline.{suffix}"] != files[f"atlas.{suffix}"]
    for name in "atlas.h", "atlas.outline.h":
        (tmp_path / name).write_bytes(files[name])
    (tmp_path / "main.c").write_text("""#include "atlas.h"
        #include "atlas.outline.h"
        int main(void) { return atlas_outline_font()->glyphs[1].width - atlas_font()->glyphs[1].width; }""")
    subprocess.run(["cc", "-Wall", "-Werror", "main.c", "-o", "main"], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "main"]).returncode == 2


def test_a_shadow_can_ask_for_the_layer_unless_it_is_inner():
    whole, layered = (bake(ROBOTO, {"charset": FEW, "shadow": {**SHADOW, "mode": mode}}) for mode in ("baked", "layer"))
    assert np.abs(draw_layers(layered, "g", "atlas.outline", "atlas") - draw_layers(whole, "g", "atlas")).max() < 0.02
    inner = {**SHADOW, "inner": True, "mode": "layer"}
    for shadow in inner, [SHADOW, inner]:
        assert "lies on the glyph" in get_bake_error(ROBOTO, {"shadow": shadow})


def test_a_lock_keeps_both_layers_in_place(tmp_path):
    params = {"outline": LAYER, "stable": True, "page": {"size": [256, 256]}}
    first = bake(ROBOTO, {**params, "charset": FEW})
    assert b"glyph U+0041.outline 32 " in first.files["atlas.lock"]
    (tmp_path / "atlas.lock").write_bytes(first.files["atlas.lock"])
    second = bake(ROBOTO, {**params, "charset": {"text": FEW["text"] + "@MW"}}, "--lock", tmp_path / "atlas.lock")
    assert not second.warnings
    for name in "atlas.fnt", "atlas.outline.fnt":
        before, after = (index_chars(read_fnt(baked.files[name])) for baked in (first, second))
        assert len(after) == len(before) + 3
        assert all(after[code] == char for code, char in before.items())


def sum_red_channel(directory, path, text, **params):
    """The red of a shaped string's preview, summed."""
    params = {"strings": {"s": text}, "color": "#ff0000", **params}
    image = directory / "preview.png"
    result = run_fontbake("preview", path, "--params", json.dumps(params), "--string", "s", "--out", image)
    assert result.returncode == 0, result.stderr
    return premultiply_alpha(Image.open(image))[..., 0].sum()


@pytest.mark.parametrize("path, text", [(NOTO_ARABIC, ARABIC), (DEVANAGARI, HINDI)])
def test_a_layer_leaves_joins_whole_where_a_baked_outline_cuts_them(tmp_path, path, text):
    plain = sum_red_channel(tmp_path, path, text)
    assert sum_red_channel(tmp_path, path, text, outline=LAYER, shadow=SHADOW) == pytest.approx(plain, rel=0.002)
    assert sum_red_channel(tmp_path, path, text, outline={**OUTLINE, "mode": "baked"}) < 0.95 * plain


@pytest.mark.parametrize("path, params, width", [
    (NOTO_ARABIC, {"strings": {"s": ARABIC}}, 1), (DEVANAGARI, {"strings": {"s": HINDI}}, 1),
    (DEJAVU, {"strings": {"a": "Start the game", "b": ARABIC}, "charset": "latin-1", "size": 16}, 1),
    (DEVANAGARI, {"charset": {"text": "कमलनगर"}}, 2), (ROBOTO, {"size": 44}, 8)])
def test_an_outline_that_covers_its_neighbours_is_reported(path, params, width):
    baked = bake(path, {**params, "outline": {"width": width, "mode": "baked"}})
    assert '"layer"' in baked.warnings["outline_covers_ink"]
    for mode in "layer", "channel":
        assert "outline_covers_ink" not in bake(path, {**params, "outline": {"width": width, "mode": mode}}).warnings


@pytest.mark.parametrize("path, params, width", [
    (ROBOTO, {"size": 44}, 1.5), (ROBOTO, {"charset": "latin-1"}, 2), (LATO, {"size": 16}, 1), (LIBERTINE, {}, 1),
    (DEJAVU, {"type": "mono", "size": 12}, 1), (ROBOTO, {"strings": {"s": "Turn the effects off"}}, 2),
    (NOTO_CJK, {"face": 0, "charset": {"text": "日本語の文字を表示する"}}, 1.5)])
def test_an_ordinary_outline_is_not_reported(path, params, width):
    assert "outline_covers_ink" not in bake(path, {**params, "outline": {"width": width}}).warnings
