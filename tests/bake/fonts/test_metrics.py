"""Line metrics, tracking, equal digits, size_by, a fallback's scale and offset, and glyphs chosen by index."""
import hashlib
import json
import re
import subprocess

import numpy as np
import pytest
from fontTools.ttLib import TTFont

from support.baked import bake, get_bake_error
from support.paths import EMOJI, INTER, NOTO_ARABIC, NOTO_CJK, NOTO_SANS, ROBOTO, TERMINUS, find_font

LIBERATION = find_font("LiberationSans-Regular.ttf")
THAI = find_font("NotoSansThai-Regular.ttf")
KINDS = ["bitmap", "msdf"]


def read_records(baked, kind, stem="atlas"):
    lines = baked.files[f"{stem}.fnt"].decode().splitlines()
    return [{key: float(value) for key, value in re.findall(r"(\w+)=(-?[\d.]+)", line)}
            for line in lines if line.startswith(f"{kind} ")]


def get_glyphs(baked, stem=None):
    return {chr(glyph["unicode"]): glyph for glyph in baked.read_layout(stem)["glyphs"] if "unicode" in glyph}


def read_shaped_line(baked):
    return json.loads(baked.files["atlas.strings.json"])["strings"]["s"]["lines"][0]


def shape_with_harfbuzz(path, text, *flags):
    """hb-shape's glyphs as (index, x in em, cluster), and the width."""
    output = subprocess.check_output(["hb-shape", "--output-format=json", "--no-glyph-names", *flags, path, text])
    em, pen, result = TTFont(path, lazy=True)["head"].unitsPerEm, 0, []
    for glyph in json.loads(output):
        result.append((glyph["g"], (pen + glyph["dx"]) / em, glyph["cl"]))
        pen += glyph["ax"]
    return result, pen / em


def make_fallback_arguments(path, params, **placing):
    entry = {"font": hashlib.sha256(path.read_bytes()).hexdigest(), **placing}
    return ROBOTO, {**params, "fallback": [entry]}, "--fallback", path


@pytest.mark.parametrize("kind", KINDS)
def test_line_height_and_base_leave_glyphs_on_the_baseline(kind):
    params = {"type": kind, "charset": {"text": "Hg"}}
    plain, baked = bake(ROBOTO, params), bake(ROBOTO, {**params, "line_height": 50, "base": 40})
    common = read_records(baked, "common")[0]
    assert (common["lineHeight"], common["base"]) == (50, 40)
    lowered = 40 - read_records(plain, "common")[0]["base"]
    assert [c["yoffset"] for c in read_records(baked, "char")] == [c["yoffset"] + lowered
                                                                   for c in read_records(plain, "char")]
    assert (baked.read_layout()["metrics"]["lineHeight"], baked.read_layout()["metrics"]["ascender"]) == (50 / 32,
                                                                                                          40 / 32)


def test_lengths_follow_scales_only_when_asked():
    params = {"charset": {"text": "H"}, "scales": [1, 2], "line_height": 40, "base": 30, "tracking": 2}
    assert "lines_shared" in bake(ROBOTO, params).warnings
    baked = bake(ROBOTO, {**params, "scale_lengths": True, "strings": {"s": "HH"}})
    common = read_records(baked, "common", "atlas-64")[0]
    assert (common["lineHeight"], common["base"], baked.warnings) == (80, 60, {})
    assert get_glyphs(baked, "atlas-64")["H"]["advance"] == get_glyphs(baked, "atlas-32")["H"]["advance"]
    assert "/tracking" in get_bake_error(ROBOTO, {**params, "strings": {"s": "HH"}})


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("path", [ROBOTO, LIBERATION])
def test_size_by_line_is_the_windows_cell(path, kind):
    baked = bake(path, {"type": kind, "size_by": "line", "charset": {"text": "H"}})
    common, tables = read_records(baked, "common")[0], TTFont(path, lazy=True)
    assert (read_records(baked, "info")[0]["size"], common["lineHeight"], common["base"]) == (32, 32, 26)
    cell_em = (tables["OS/2"].usWinAscent + tables["OS/2"].usWinDescent) / tables["head"].unitsPerEm
    assert baked.read_layout()["atlas"]["size"] == pytest.approx(32 / cell_em, abs=1 / 64)


@pytest.mark.parametrize("hinting", ["light", "full", "auto"])
def test_size_by_cap_is_the_height_of_the_h(hinting):
    sizes = list(range(8, 32))
    baked = bake(LIBERATION, {"size": sizes, "size_by": "cap", "hinting": hinting, "charset": {"text": "H"}})
    misses = [read_records(baked, "char", f"atlas-{size}")[0]["height"] - size for size in sizes]
    assert set(misses) <= {-1, 0, 1}
    assert misses.count(0) > len(sizes) * 2 / 3
    assert ("size_rounded" in baked.warnings) == any(misses)


def test_size_by_is_rejected_where_it_cannot_hold():
    assert "bitmap font" in get_bake_error(TERMINUS, {"size": 16, "size_by": "line"})
    assert "pixels per em" in get_bake_error(ROBOTO, {"size": 1000, "size_by": "cap"})


@pytest.mark.parametrize("kind", KINDS)
def test_tracking_widens_letters_and_keeps_marks_on_them(kind):
    params = {"type": kind, "size": [16, 32], "charset": {"text": "a \u0301"}}
    plain, baked = bake(ROBOTO, params), bake(ROBOTO, {**params, "tracking": 3})
    for size in params["size"]:
        before, after = get_glyphs(plain, f"atlas-{size}"), get_glyphs(baked, f"atlas-{size}")
        assert [(after[c]["advance"] - before[c]["advance"]) * size for c in "a \u0301"] == pytest.approx([3, 3, 0])
        drawn = [found["a"]["advance"] + found["\u0301"]["planeBounds"]["left"] for found in (before, after)]
        assert drawn[0] == pytest.approx(drawn[1], abs=1e-5)


def test_tracking_in_strings_follows_clusters_and_parts_ligatures():
    text = "fix\u0301y"
    baked = bake(NOTO_SANS, {"tracking": 4, "charset": {}, "strings": {"s": text}})
    expected, width = shape_with_harfbuzz(NOTO_SANS, text, "--features=-liga")
    assert [glyph["index"] for glyph in read_shaped_line(baked)["glyphs"]] == [index for index, _, _ in expected]
    assert [glyph["x"] for glyph in read_shaped_line(baked)["glyphs"]] == pytest.approx(
        [x + gaps / 8 for (_, x, _), gaps in zip(expected, [0, 1, 2, 2, 3])], abs=1e-5)
    assert read_shaped_line(baked)["width"] == pytest.approx(width + 4 / 8, abs=1e-5)


def test_tracking_does_not_open_joins():
    baked = bake(NOTO_ARABIC, {"tracking": 4, "charset": {"text": "\ufee3\u0640"}, "strings": {"s": "مرحبا"},
                               "preshape": False})
    assert [glyph["x"] for glyph in read_shaped_line(baked)["glyphs"]] == pytest.approx(
        [x for _, x, _ in shape_with_harfbuzz(NOTO_ARABIC, "مرحبا")[0]], abs=1e-5)
    for character, glyph in get_glyphs(baked).items():
        assert glyph["advance"] == pytest.approx(shape_with_harfbuzz(NOTO_ARABIC, character)[1])
    assert "Arabic" in baked.warnings["tracking_skipped"]


@pytest.mark.parametrize("kind", KINDS)
def test_equal_digits_are_centred_and_not_kerned(kind):
    params = {"type": kind, "charset": {"text": "0123456789.AV"}, "strings": {"s": "1747.4"}}
    plain, baked = bake(INTER, params), bake(INTER, {**params, "equal_digits": True})
    before, after = get_glyphs(plain), get_glyphs(baked)
    widest = max(before[digit]["advance"] for digit in "0123456789")
    assert before["1"]["advance"] < widest
    assert {after[digit]["advance"] for digit in "0123456789"} == {widest}
    moved = after["1"]["planeBounds"]["left"] - before["1"]["planeBounds"]["left"]
    assert moved == pytest.approx((widest - before["1"]["advance"]) / 2, abs=1 / 32)
    kerned = [{chr(pair[side]) for pair in found.read_layout()["kerning"] for side in ("unicode1", "unicode2")}
              for found in (plain, baked)]
    assert "7" in kerned[0]
    assert "V" in kerned[1]
    assert not kerned[1] & set("0123456789")
    assert np.diff([glyph["x"] for glyph in read_shaped_line(baked)["glyphs"]]) == pytest.approx(
        [widest] * 4 + [before["."]["advance"]], abs=1e-5)
    assert get_glyphs(bake(INTER, {"equal_digits": True, "charset": {"text": "1"}}))["1"]["advance"] == widest


@pytest.mark.parametrize("kind", KINDS)
def test_a_fallback_is_scaled_and_moved(kind):
    params = {"type": kind, "charset": {"text": "ก"}, "strings": {"s": "กขค"}}
    baked, alone = bake(*make_fallback_arguments(THAI, params, scale=1.5, offset=[2, -3])), bake(THAI,
                                                                                                 {**params, "size": 48})
    ours, theirs = (get_glyphs(found)["ก"] for found in (baked, alone))
    assert ours["advance"] * 32 == pytest.approx(theirs["advance"] * 48)
    for side, shift in {"left": 2, "right": 2, "top": 3, "bottom": 3}.items():
        assert ours["planeBounds"][side] * 32 == pytest.approx(theirs["planeBounds"][side] * 48 + shift, abs=1e-3)
    assert np.abs(baked.read_pages()[0].astype(int) - alone.read_pages()[0]).mean() < 0.5
    assert read_shaped_line(baked)["width"] == pytest.approx(1.5 * shape_with_harfbuzz(THAI, "กขค")[1], abs=1e-5)


def test_a_bitmap_fallback_is_taken_at_its_scaled_size():
    params = {"size": 20, "charset": {"text": "╬"}}
    assert read_records(bake(*make_fallback_arguments(TERMINUS, params, scale=0.8)), "char")[0]["height"] == 16
    assert "without size 15" in get_bake_error(*make_fallback_arguments(TERMINUS, params, scale=0.75))


def test_fallbacks_that_fit_the_line_get_no_warning():
    params = {"language": "ja", "charset": {"presets": ["latin-1"], "text": "骨あ😀"}}
    assert not bake(ROBOTO, params, "--fallback", NOTO_CJK, "--fallback", EMOJI).warnings


def test_glyphs_chosen_by_index_keep_their_characters():
    tables = TTFont(ROBOTO, lazy=True)
    chosen = [tables.getGlyphID(tables.getBestCmap()[ord(character)]) for character in "AVa"]
    params = {"charset": {"glyphs": chosen}, "features": ["smcp"]}
    baked = bake(ROBOTO, params)
    assert [get_glyphs(baked)[character]["index"] for character in "AVa"] == chosen
    assert {chr(int(char["id"])) for char in read_records(baked, "char")} == set("AVa")
    assert read_records(baked, "kerning")
    assert read_records(bake(ROBOTO, {**params, "glyph_characters": False}), "chars") == [{"count": 0}]


def test_tracking_that_turns_an_advance_negative_is_warned_of():
    params = {"size": [16, 64], "charset": {"text": "iW"}}
    assert "of U+0069," in bake(ROBOTO, {**params, "tracking": -5}).warnings["negative_advance"]
    assert "negative_advance" not in bake(ROBOTO, {**params, "tracking": -3}).warnings
