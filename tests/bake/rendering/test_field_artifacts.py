"""A field's artifact is corrected, or else the warning names the character and a sufficient size."""
import re

import pytest
from scipy.ndimage import label

from support.baked import bake
from support.oracles.fidelity import (compute_signed_distance, decode, get_glyph_texels, measure_fidelity, open_font,
                                      render_ink)
from support.paths import DEJAVU, find_font

ICONS = find_font("elusiveicons-webfont.ttf")


def bake_field(path, text, **params):
    return bake(path, {"type": "msdf", "face": 0, "size": 32, "charset": {"text": text}, "formats": ["json"],
                       **params})


def find_artifacts(path, baked):
    report = measure_fidelity(path, baked.read_layout(), baked.read_pages())
    assert report.glyphs == 1
    return report.defects + report.seams


@pytest.mark.parametrize("path, character", [
    (DEJAVU, "\u262f"), (find_font("GFSOlga.otf"), "\u03b8"), (find_font("ukai.ttc"), "\u7e69"),
    (find_font("Samyak-Gujarati.ttf"), "\u0a93"), (find_font("Asana-Math.otf"), "\U0001d7db"),
], ids=["ring", "theta", "lost-stroke", "seam", "pinhole"])
def test_an_artifact_that_texels_can_correct_is_corrected(path, character):
    baked = bake_field(path, character)
    assert find_artifacts(path, baked) == []
    assert "thin_strokes" not in baked.warnings


@pytest.mark.parametrize("kind", ["sdf", "psdf", "msdf", "mtsdf"])
def test_the_bowls_of_a_theta_are_closed(kind):
    path = find_font("GFSOlga.otf")
    baked = bake_field(path, "\u03b8", type=kind)
    layout = baked.read_layout()
    glyph, = (glyph for glyph in layout["glyphs"] if "atlasBounds" in glyph)
    drawn = decode(get_glyph_texels(glyph, layout, baked.read_pages())[..., :3], layout["atlas"]["distanceRange"]) > 0
    ink = render_ink(open_font(path, 32), glyph, 32, drawn.shape)
    assert label(drawn)[1] == label(ink)[1] == 1
    assert label(~drawn)[1] == label(~ink)[1] > 1
    assert abs(compute_signed_distance(ink)[drawn != ink]).max() <= 0.5


def test_bars_too_fine_to_correct_are_named_with_a_sufficient_size():
    baked = bake_field(ICONS, "\uf193")
    assert find_artifacts(ICONS, baked) == ["\uf193"]
    message = baked.warnings["thin_strokes"]
    assert "\uf193 (U+F193)" in message
    larger = bake_field(ICONS, "\uf193", size=int(re.search(r"size (\d+) would avoid that", message)[1]))
    assert find_artifacts(ICONS, larger) == []
    assert larger.warnings == {}
