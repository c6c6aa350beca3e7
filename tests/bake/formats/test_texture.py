"""Compressed KTX2 pages. WebGL2 decodes them, and ktx-parse reads their containers."""
import base64
import itertools
import json
import math
import subprocess

import pytest

from support.baked import bake, get_bake_error
from support.bmfont import read_fnt
from support.levels import assert_levels_follow_from_the_smallest, read_ktx2, read_mip_levels
from support.oracles.fidelity import decode, measure_fidelity
from support.paths import DEJAVU, FONTBAKE, LIBERTINE, ROBOTO
from support.webgl_texture import decode_in_webgl

TEXTURES = ["bc4", "eac"]
FEW = {"type": "sdf", "charset": {"text": "Hamburgefonstiv&@38"}}
GRAY = {**FEW, "type": "bitmap", "pixels": "gray"}


def bake_and_decode(cases):
    bakes = [bake(font, {**params, "texture": texture}) for font, params in cases for texture in TEXTURES]
    return zip(bakes, decode_in_webgl([baked.files["atlas_0.ktx2"] for baked in bakes]))


@pytest.mark.parametrize("texture, vk_format, model", [("bc4", 139, 131), ("eac", 153, 161)])
def test_the_container_describes_blocks_of_half_a_byte_a_texel(texture, vk_format, model):
    baked = bake(ROBOTO, {**FEW, "texture": texture, "mipmaps": 2})
    data = baked.files["atlas_0.ktx2"]
    container = read_ktx2(data)
    [block] = container["dataFormatDescriptor"]
    assert (container["vkFormat"], container["typeSize"]) == (vk_format, 1)
    assert (block["colorModel"], block["transferFunction"], block["flags"]) == (model, 1, 0)
    assert (block["texelBlockDimension"], block["bytesPlane"]) == ([3, 3, 0, 0], [8] + [0] * 7)
    assert [(s["bitOffset"], s["bitLength"], s["channelType"], s["sampleLower"], s["sampleUpper"])
            for s in block["samples"]] == [(0, 63, 0, 0, 2**32 - 1)]
    assert [2 * len(base64.b64decode(level)) for level in container["levels"]] == [x.size
                                                                                   for x in read_mip_levels(baked)]
    assert_levels_follow_from_the_smallest(data, 3, 8)


@pytest.mark.slow
@pytest.mark.plain
def test_a_decoded_field_draws_nearly_as_well_as_the_plain_page():
    cases = [(font, {"type": "sdf", "formats": ["json"], "range": distance_range})
             for font, distance_range in [(ROBOTO, 4), (DEJAVU, 4), (LIBERTINE, 4), (ROBOTO, 8)]]
    results = bake_and_decode(cases)
    for font, params in cases:
        plain = bake(font, params)
        allowed = 1.3 * measure_fidelity(font, plain.read_layout(), plain.read_pages()).shape_error
        for texture, (baked, levels) in zip(TEXTURES, results):
            assert measure_fidelity(font, baked.read_layout(), levels[:1]).shape_error <= allowed, (font, texture)


@pytest.mark.slow
@pytest.mark.plain
def test_every_decoded_level_is_close_to_its_png():
    cases = [{**FEW, "mipmaps": 2, "range": 8}, {**FEW, "type": "psdf"},
             {**GRAY, "mipmaps": 2}, {**GRAY, "type": "mono"}]
    for baked, levels in bake_and_decode([(ROBOTO, params) for params in cases]):
        kind = baked.manifest["params"].get("type", "bitmap")
        for decoded, exact in zip(levels, read_mip_levels(baked), strict=True):
            errors = abs(decoded - exact)
            assert errors[exact > 0].mean() < (0.5 if kind == "mono" else 16), baked.manifest["params"]
            if kind in ("bitmap", "mono"):
                assert errors[exact == 0].max() == 0, "clear texels stay clear"


@pytest.mark.slow
@pytest.mark.plain
def test_the_edge_and_a_shaders_outline_stay_in_place_wherever_the_range_lies():
    middles = [0, -2, 1]
    results = bake_and_decode([(ROBOTO, {**FEW, "formats": ["json"], "range": 8, "range_middle": m}) for m in middles])
    for (middle, texture), (baked, [decoded]) in zip(itertools.product(middles, TEXTURES), results, strict=True):
        exact, drawn = (decode(page, 8) + middle for page in (read_mip_levels(baked)[0], decoded))
        for level, share_of_ink in [(0, 0.025), (-2, 0.14)]:
            assert ((exact > level) != (drawn > level)).sum() < share_of_ink * (exact > 0).sum(), (middle, texture)


def test_a_project_compresses_its_pages(tmp_path):
    style = {**FEW, "texture": "eac"}
    (tmp_path / "fontbake.json").write_text(json.dumps(
        {"out": "out/{style}", "defaults": {"font": str(ROBOTO)}, "styles": {"body": style}}))
    subprocess.run([FONTBAKE, "build"], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "out/body/atlas_0.ktx2").read_bytes() == bake(ROBOTO, style).files["atlas_0.ktx2"]


def assert_no_block_is_shared(baked, mipmaps=0, spacing=0):
    """Nor does a glyph, with the gap after it, reach into another's block."""
    side, gap = 4 << mipmaps, max(spacing, 1 << mipmaps if mipmaps else 0)
    assert all(page["width"] % side == page["height"] % side == 0 for page in baked.manifest["pages"])
    rects = {(c["page"], c["x"], c["y"], c["width"], c["height"]) for name, data in baked.files.items()
             if name.endswith(".fnt") for c in read_fnt(data)["char"] if c["width"]}
    blocks = [(page, column, row) for page, x, y, width, height in rects
              for column in range(x // side, math.ceil((x + width + gap) / side))
              for row in range(y // side, math.ceil((y + height + gap) / side))]
    assert len(rects) > 10
    assert len(blocks) == len(set(blocks))
    return rects


@pytest.mark.parametrize("params", [
    {}, {"spacing": 0}, {"spacing": 5}, {"mipmaps": 2}, {"layout": "grid"}, {"layout": "grid", "mipmaps": 1},
    {"size": [12, 20]}, {"page": {"size": [64, 64]}}, {"page": {"multiple_of": 6}}, {**GRAY, "padding": 1},
    {"gutter": 1}, {"size": "fit", "page": {"size": [64, 64]}}])
def test_glyphs_never_share_a_block(params):
    baked = bake(ROBOTO, {**FEW, "texture": "bc4", "formats": ["fnt"], "spacing": 1, **params})
    assert_no_block_is_shared(baked, params.get("mipmaps", 0), params.get("spacing", 1))


def test_a_lock_keeps_glyphs_on_their_blocks_or_is_set_aside(tmp_path):
    params, lock = {**FEW, "formats": ["fnt"], "stable": True}, tmp_path / "atlas.lock"
    more = {**params, "texture": "eac", "charset": {"text": FEW["charset"]["text"] + "XYZ"}}
    first = bake(ROBOTO, {**params, "texture": "eac"})
    lock.write_bytes(first.files["atlas.lock"])
    second = bake(ROBOTO, more, "--lock", lock)
    assert not second.warnings
    assert assert_no_block_is_shared(first) < assert_no_block_is_shared(second)
    lock.write_bytes(bake(ROBOTO, params).files["atlas.lock"])
    rebaked = bake(ROBOTO, more, "--lock", lock)
    assert "texture" in rebaked.warnings["lock_set_aside"]
    assert assert_no_block_is_shared(rebaked)


@pytest.mark.parametrize("texture", TEXTURES)
def test_the_bytes_do_not_depend_on_threads(texture):
    params = {**FEW, "texture": texture}
    assert bake(ROBOTO, params, "--threads", 1).files == bake(ROBOTO, params, "--threads", 5).files


@pytest.mark.parametrize("params, words", [
    ({"type": "msdf"}, "one channel"), ({"type": "bitmap"}, "pixels gray"), ({"pixels": "rgba"}, "pixels gray"),
    ({**GRAY, "outline": {"width": 1, "mode": "layer"}}, "gray has none"), ({"formats": ["n64"]}, "n64"),
    ({"target": "pixi"}, "PixiJS cannot"), ({"target": "libgdx"}, "libGDX cannot"),
    ({"page": {"size": [126, 128]}}, "128x128"), ({"mipmaps": 2, "page": {"size": [120, 128]}}, "divide by 16")])
def test_what_cannot_be_compressed_is_rejected(params, words):
    assert words in get_bake_error(ROBOTO, {**FEW, "texture": "bc4", **params})
