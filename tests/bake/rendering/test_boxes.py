"""Uneven and narrow ranges, gutters and a grid's cells. The literal bounds are what msdf-atlas-gen gives for Roboto."""
import json
from pathlib import Path

import numpy as np
import pytest
from fontTools.pens.areaPen import AreaPen
from fontTools.ttLib import TTFont
from PIL import Image

from support.baked import bake, get_bake_error, run_fontbake
from support.paths import ROBOTO

UNEVEN = {"type": "sdf", "range": 8, "range_middle": -2, "formats": ["json"], "charset": {"text": "L"}}


@pytest.fixture(autouse=True)
def in_an_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(flags):
    return run_fontbake("msdf-atlas-gen", "-font", ROBOTO, "-nokerning", "-json", "a.json", *flags.split())


def generate_atlas(flags):
    """The atlas, and the letter R's bounds in pixels from the pen and in texels."""
    result = run(flags)
    assert result.returncode == 0, result.stderr
    layout = json.loads(Path("a.json").read_text())
    glyph = next(glyph for glyph in layout["glyphs"] if glyph["unicode"] == ord("R"))
    plane = [round(edge * layout["atlas"]["size"], 6) for edge in glyph["planeBounds"].values()]
    return layout["atlas"], plane, list(glyph["atlasBounds"].values())


@pytest.mark.parametrize("flags, width, middle, plane, texels", [
    ("-apxrange -6 2", 8, -2, [-3.5, -6.5, 25.5, 29.5], [0.5, 3.5, 29.5, 39.5]),
    ("-aemrange -0.05 0.2", 8, 2.4, [0.5, -2.5, 21.5, 24.5], [0.5, 0.5, 21.5, 27.5]),
    ("-pxrange 0.5", 0.5, 0, [1.5, -0.5, 19.5, 23.5], [0.5, 3.5, 18.5, 27.5]),
    ("-apxpadding 1 2 3 4", 2, 0, [0.5, -3.5, 23.5, 28.5], [0.5, 3.5, 23.5, 35.5]),
    ("-aempadding 0.125 0 0.25 0 -aouterpxpadding 1 2 3 4", 2, 0, [-2.5, -1.5, 28.5, 24.5], [1.5, 5.5, 32.5, 31.5])])
def test_ranges_and_paddings_give_that_tools_bounds(flags, width, middle, plane, texels):
    atlas, *bounds = generate_atlas(f"-size 32 -type sdf -chars 82 -pxalign on {flags}")
    assert (atlas["distanceRange"], atlas["distanceRangeMiddle"], bounds) == (width, middle, [plane, texels])


@pytest.mark.parametrize("flags, page, grid, texels", [
    ("-size 24 -uniformcell 32 40 -uniformcols 10 -uniformorigin on", (320, 400), [32, 40, 10, 10, 0.229, 0.521],
     [288.5, 200.5, 319.5, 239.5]),
    ("-size 32 -uniformcols 16 -dimensions 640 320", (640, 320), [40, 53, 16, 6, 0.516], [40.5, 108.5, 79.5, 160.5]),
    ("-size 32 -uniformcellconstraint pots -uniformcols 8", (512, 768), [64, 64, 8, 12, 0.672],
     [64.5, 320.5, 127.5, 383.5]),
    ("-size 32 -uniformcellconstraint square4 -uniformorigin off -uniformcols 12", (480, 320), [40, 40, 12, 8],
     [40.5, 120.5, 79.5, 159.5]),
    ("-size 20 -uniformcell 32 32 -dimensions 512 512", (512, 512), [32, 32, 16, 6, 0.475],
     [32.5, 384.5, 63.5, 415.5])])
def test_grids_have_that_tools_cells(flags, page, grid, texels):
    atlas, _, bounds = generate_atlas(flags)
    assert ((atlas["width"], atlas["height"]), bounds) == (page, texels)
    assert list(atlas["grid"].values()) == pytest.approx(grid, abs=0.001)


@pytest.mark.parametrize("flags", ["", "-empadding 0.1 -aemrange -0.2 0.1"])
def test_a_cell_without_a_size_gets_the_largest_that_it_holds(flags):
    size = generate_atlas(f"-uniformcell 48 48 -uniformcols 16 {flags}")[0]["size"]
    larger = run(f"-uniformcell 48 48 -uniformcols 16 {flags} -size {size + 0.25}")
    assert larger.returncode == 1
    assert "-uniformcell: at size" in larger.stderr


@pytest.mark.parametrize("kind", ["sdf", "mtsdf"])
@pytest.mark.parametrize("width, middle", [(8, -2), (8, 2.5), (0.5, 0)])
def test_texels_hold_the_distance_to_a_stem(kind, width, middle):
    made = bake(ROBOTO, {**UNEVEN, "type": kind, "size": 64, "range": width, "range_middle": middle,
                         "y_origin": "top"})
    glyph = made.read_layout()["glyphs"][0]
    left, top, right = (int(glyph["atlasBounds"][side]) for side in ("left", "top", "right"))
    row = made.read_pages()[0][top + 20, left:right + 1, -1]
    corners = TTFont(ROBOTO)["glyf"]["L"]
    stem = [x * 64 / 2048 for x, y in corners.coordinates if y == corners.yMax]
    x = glyph["planeBounds"]["left"] * 64 + np.arange(len(row))
    inside = np.minimum(x - min(stem), max(stem) - x)
    assert np.abs(row - np.clip((inside - middle) / width + 0.5, 0, 1) * 255).max() <= 1.5


@pytest.mark.parametrize("size", [32, 128])
def test_a_preview_finds_the_edge_of_an_uneven_range(size):
    def measure_ink(middle):
        params = json.dumps({**UNEVEN, "range_middle": middle})
        result = run_fontbake("preview", ROBOTO, "--params", params, "--text", "L", "--size", size, "--out", "a.png")
        assert result.returncode == 0, result.stderr
        return int(np.asarray(Image.open("a.png").convert("RGBA"))[..., 3].sum())
    glyphs = TTFont(ROBOTO).getGlyphSet()
    glyphs["L"].draw(pen := AreaPen(glyphs))
    # Rounding to bytes moves a straight edge by up to 0.04 texels, on each side of a stroke that is 2.5 to 3 thick.
    assert [measure_ink(-2), measure_ink(0),
            measure_ink(2)] == pytest.approx([abs(pen.value) * (size / 2048) ** 2 * 255] * 3, rel=0.03)


@pytest.mark.parametrize("more", [{}, {"mipmaps": 2}, {"layout": "grid"}])
def test_gutters_are_on_the_page_and_belong_to_one_glyph(more):
    made = bake(ROBOTO, {"gutter": [1, 2, 3, 5], "spacing": 0, "y_origin": "top", **more})
    owners = np.zeros(made.read_pages()[0].shape[:2], int)
    for box in {tuple(glyph["atlasBounds"].values())
                for glyph in made.read_layout()["glyphs"] if "atlasBounds" in glyph}:
        left, bottom, right, top = box
        assert left >= 5
        assert top >= 1
        assert right + 2 <= owners.shape[1]
        assert bottom + 3 <= owners.shape[0]
        owners[top - 1:bottom + 3, left - 5:right + 2] += 1
    assert owners.max() == 1


def test_columns_continue_on_further_pages():
    made = bake(ROBOTO, {"layout": "grid", "grid": {"columns": 4, "cell": [40, 40]}, "page": {"max_size": 200}})
    assert [glyph["page"] for glyph in made.read_layout()["glyphs"]] == [index // 20 for index in range(95)]


@pytest.mark.parametrize("params, words", [
    ({**UNEVEN, "range_middle": -4}, "from -8 to 0"),
    ({**UNEVEN, "formats": ["json", "fnt"]}, "can state range_middle"),
    ({"type": "msdf", "range_middle": -1, "target": "pixi"}, "takes the value 0.5 for the edge"),
    ({**UNEVEN, "effort": "best"}, "requires range_middle 0"),
    ({**UNEVEN, "size": "auto"}, "requires range_middle 0"),
    ({"range_middle": 1}, "is for distance fields"),
    ({"gutter": 1, "stable": True}, "does not record gutters"),
    ({"grid": {"columns": 4}}, "choose that layout"),
    ({"layout": "grid", "grid": {"cell": [8, 8]}}, "those given are 8x8"),
    ({"layout": "grid", "grid": {"cell": [64, 64]}, "mipmaps": 1}, "blocks of 2 texels"),
    ({"layout": "grid", "grid": {"columns": 500}}, "a row of 500 cells"),
    ({"layout": "grid", "grid": {"columns": 1}, "page": {"max_size": 512, "max_count": 1}}, "page.max_count is 1")])
def test_what_cannot_work_is_rejected(params, words):
    assert words in get_bake_error(ROBOTO, params)
