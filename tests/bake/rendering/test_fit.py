"""Fields baked with `"effort": "best"`, against FreeType's rendering."""
import csv
import json
import re

import freetype
import pytest
from PIL import Image

from support.baked import bake, run_fontbake
from support.oracles.fidelity import measure_fidelity
from support.paths import LIBERTINE, NOTO_CJK, ROBOTO, find_font

CHARACTERS = {"text": "aegkmsBQRW&4@"}


def bake_best(path, charset=CHARACTERS, **params):
    return bake(path, {"face": 0, "type": "msdf", "effort": "best", "charset": charset, "formats": ["json"], **params})


def bake_and_measure(path, charset=CHARACTERS, **params):
    baked = bake_best(path, charset, **params)
    return measure_fidelity(path, baked.read_layout(), baked.read_pages())


def measure_quad_shifts(baked):
    """How far each quad's left and top edges are from texel centres."""
    layout = baked.read_layout()
    return [round(glyph["planeBounds"][side] * layout["atlas"]["size"] % 1 - 0.5, 3)
            for glyph in layout["glyphs"] for side in ("left", "top")]


@pytest.mark.plain
@pytest.mark.parametrize("path, charset, kind", [
    *((ROBOTO, CHARACTERS, kind) for kind in ("sdf", "psdf", "msdf", "mtsdf")),
    (LIBERTINE, CHARACTERS, "msdf"), (NOTO_CJK, {"ranges": "4f60-4f6b"}, "msdf")])
def test_less_is_drawn_wrong_and_distances_stay_true(path, charset, kind):
    fast, best = (bake_and_measure(path, charset, type=kind, effort=effort) for effort in ("fast", "best"))
    assert best.shape_error <= 0.8 * fast.shape_error
    assert best.distance_error <= 0.05
    assert set(best.defects + best.seams) <= set(fast.defects + fast.seams)


@pytest.mark.parametrize("name, character", [("DoulosSIL-Regular.ttf", "\u2713"), ("dkgBd.ttf", "!")],
                         ids=["past-a-needle", "crack"])
def test_fitting_opens_no_hole_in_solid_ink(name, character):
    report = bake_and_measure(find_font(name), {"text": character})
    assert (report.glyphs, report.defects, report.seams) == (1, [], [])


@pytest.mark.plain
def test_moved_glyphs_are_drawn_at_their_positions():
    moved, unmoved = (bake_best(LIBERTINE, size=16, formats=formats) for formats in (["json", "csv"], ["json", "fnt"]))
    assert any(measure_quad_shifts(moved))
    errors = [measure_fidelity(LIBERTINE, baked.read_layout(), baked.read_pages()).shape_error
              for baked in (moved, unmoved)]
    assert errors[0] < errors[1]
    lefts = [float(row[2]) for row in csv.reader(moved.files["atlas.csv"].decode().splitlines())]
    assert lefts == pytest.approx([glyph["planeBounds"]["left"] for glyph in moved.read_layout()["glyphs"]])


@pytest.mark.parametrize("params", [{"formats": ["json", "fnt"]}, {"formats": ["json", "c"]}, {"layout": "grid"}])
def test_no_glyph_moves_where_positions_are_whole_texels(params):
    assert not any(measure_quad_shifts(bake_best(LIBERTINE, size=16, **params)))


def test_a_preview_puts_a_moved_glyph_back(tmp_path):
    """The right edge of the ink, in an image of 16 pixels to a texel, is where FreeType has it."""
    baked = bake_best(LIBERTINE, {"ranges": "d0-df"}, size=16)
    shift, glyph = max(zip(map(abs, measure_quad_shifts(baked)[::2]), baked.read_layout()["glyphs"]),
                       key=lambda pair: pair[0])
    assert shift >= 0.375
    text = chr(glyph["unicode"])
    params = {"type": "msdf", "effort": "best", "size": 16, "charset": {"text": text}, "formats": ["json"]}
    run = run_fontbake("preview", LIBERTINE, "--params", json.dumps(params), "--text", text, "--size", "256",
                       "--out", tmp_path / "text.png")
    pen = float(re.search(r"pen at ([-\d.]+)", run.stdout)[1])
    right = Image.open(tmp_path / "text.png").getchannel("A").point(lambda alpha: alpha > 127).getbbox()[2]
    face = freetype.Face(str(LIBERTINE))
    face.set_pixel_sizes(0, 256)
    face.load_char(text, freetype.FT_LOAD_NO_HINTING)
    assert right - pen == pytest.approx(face.glyph.outline.get_bbox().xMax / 64, abs=3)
