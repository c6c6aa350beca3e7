"""Distance fields against FreeType's rendering."""
import re

import numpy as np
import pytest

from support.baked import bake
from support.oracles.fidelity import get_glyph_texels, measure_fidelity
from support.paths import (DEJAVU, INTER, LATO, LATO_HAIRLINE, LIBERTINE, NOTO_ARABIC, NOTO_CJK, NOTO_SANS, ROBOTO,
                           find_font)

ASCII = {"ranges": "20-7e"}
KINDS = ["sdf", "psdf", "msdf", "mtsdf"]


def bake_field(path, charset, **params):
    defaults = {"type": "msdf", "size": 32, "range": 4, "charset": charset, "formats": ["json"], "kerning": False}
    return bake(path, {"face": 0, **defaults, **params})


def bake_and_measure(path, charset, **params):
    baked = bake_field(path, charset, **params)
    return measure_fidelity(path, baked.read_layout(), baked.read_pages(), params.get("variation"))


def assert_clean(report):
    assert report.glyphs > 0
    assert (report.defects, report.seams) == ([], [])
    assert report.distance_error <= 0.05


# The last column is the shape error of msdf-atlas-gen 1.3 at the same size and range.
@pytest.mark.plain
@pytest.mark.parametrize("path, ranges, params, peer_error", [
    (ROBOTO, "20-17f", {}, 0.0079),
    (DEJAVU, "20-7e", {}, 0.0051),
    (INTER, "20-7e", {}, 0.0064),
    (INTER, "20-7e", {"variation": {"wght": 900}}, 0.0031),
    (LIBERTINE, "20-7e", {}, 0.0234),
], ids=["roboto", "dejavu", "inter", "inter-black", "libertine"])
def test_latin_has_no_defects_and_is_as_accurate_as_the_peer(path, ranges, params, peer_error):
    report = bake_and_measure(path, {"ranges": ranges}, **params)
    assert_clean(report)
    assert report.shape_error <= 1.1 * peer_error


@pytest.mark.plain
def test_at_most_five_of_a_thousand_ideographs_have_an_artifact():
    report = bake_and_measure(NOTO_CJK, {"ranges": "4e00-51e7"})
    assert report.glyphs == 1000
    assert len({*report.defects, *report.seams}) <= 5
    assert report.shape_error <= 1.1 * 0.0085
    assert report.distance_error <= 0.05


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("path, text", [(INTER, "PQRe#&"), (ROBOTO, "Çç")], ids=["inter", "roboto"])
def test_overlapping_contours_leave_no_seam(path, text, kind):
    assert_clean(bake_and_measure(path, {"text": text}, type=kind))


@pytest.mark.parametrize("size", [24, 32])
def test_channels_do_not_clash(size):
    assert_clean(bake_and_measure(DEJAVU, {"text": "$"}, size=size))


@pytest.mark.parametrize("size, distance_range", [(24, 2), (48, 8), (128, 16)])
@pytest.mark.parametrize("path, text", [
    (LIBERTINE, "Wg&"), (NOTO_ARABIC, "شكي"), (find_font("NotoSansDevanagari-Regular.ttf"), "कऋॐ"), (NOTO_CJK, "永直"),
], ids=["serif", "arabic", "devanagari", "cjk"])
def test_other_scripts_sizes_and_ranges(path, text, size, distance_range):
    assert_clean(bake_and_measure(path, {"text": text}, size=size, range=distance_range))


def test_alpha_of_mtsdf_is_the_sdf_and_its_colour_is_the_msdf():
    sdf, msdf, mtsdf = (bake_field(ROBOTO, {"text": "BEHOSaegos0123589"}, type=kind).read_pages()[0]
                        # None needs artifact correction, which does not apply to alpha.
                        for kind in ("sdf", "msdf", "mtsdf"))
    assert np.array_equal(mtsdf[..., :3], msdf)
    assert np.array_equal(mtsdf[..., 3], sdf[..., 0])


def test_the_check_sees_a_hole_a_seam_and_a_shift():
    baked = bake_field(ROBOTO, {"text": "I"}, size=64)
    layout = baked.read_layout()

    def measure_after_corruption(corrupt):
        pages = [page.copy() for page in baked.read_pages()]
        corrupt(get_glyph_texels(layout["glyphs"][0], layout, pages))
        return measure_fidelity(ROBOTO, layout, pages)

    def set_middle(value):
        return lambda texels: texels[texels.shape[0] // 2, texels.shape[1] // 2].fill(value)

    assert_clean(measure_after_corruption(lambda texels: None))
    assert measure_after_corruption(set_middle(0)).defects == ["I"]
    faint = measure_after_corruption(set_middle(118))
    assert (faint.defects, faint.seams) == ([], ["I"])
    shifted = measure_after_corruption(lambda texels: np.copyto(texels, np.roll(texels, 1, axis=1)))
    assert shifted.shape_error > 0.2
    assert shifted.distance_error > 0.5


@pytest.mark.parametrize("kind", ["sdf", "msdf"])
@pytest.mark.parametrize("path, charset, size", [(LATO_HAIRLINE, ASCII, 32), (NOTO_CJK, {"ranges": "5100-513f"}, 16)],
                         ids=["hairline", "small-cjk"])
def test_thin_strokes_are_reported_with_a_sufficient_size(path, charset, size, kind):
    message = bake_field(path, charset, type=kind, size=size).warnings["thin_strokes"]
    serving = int(re.search(r"size (\d+) would avoid that", message)[1])
    assert size < serving <= 6 * size
    assert "thin_strokes" not in bake_field(path, charset, type=kind, size=serving).warnings


def test_the_serving_size_really_holds_a_hairline():
    message = bake_field(LATO_HAIRLINE, {"text": "HEos"}).warnings["thin_strokes"]
    serving = int(re.search(r"size (\d+) would avoid that", message)[1])
    before, after = (bake_and_measure(LATO_HAIRLINE, {"text": "HEos"}, size=size) for size in (32, serving))
    assert_clean(after)
    assert after.shape_error < before.shape_error / 3


@pytest.mark.parametrize("path", [ROBOTO, DEJAVU, INTER, LATO, NOTO_SANS, LIBERTINE], ids=lambda path: path.stem)
def test_text_fonts_get_no_warning(path):
    assert bake_field(path, ASCII).warnings == {}
