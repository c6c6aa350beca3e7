"""Defaults that depend on the text and the fonts: missing characters, line height, a field's size and outlines."""
import json

import pytest

from support.baked import bake, get_bake_error
from support.bmfont import index_chars, read_fnt
from support.paths import DEJAVU, LATO_HAIRLINE, NOTO_ARABIC, ROBOTO, find_font

THAI = find_font("NotoSansThai-Regular.ttf")
TALL_THAI = "ที่นี่ ผู้ใหญ่ ปุ่ม"
HAIRLINE_FIELD = {"type": "msdf", "charset": {"text": "Hamburgefonstiv"}}


def get_lock_flags(directory, baked):
    path = directory / "previous.lock"
    path.write_bytes(baked.files["atlas.lock"])
    return "--lock", path


def get_line_metrics(baked, name="atlas.fnt"):
    common = read_fnt(baked.files[name])["common"][0]
    return common["lineHeight"], common["base"]


def get_size(baked):
    return baked.read_layout()["atlas"]["size"]


@pytest.mark.parametrize("params", [
    {"charset": {"text": "A中"}}, {"charset": {"required": "41,4e2d"}}, {"strings": {"a": "A中"}},
    {"charset": {"ranges": "41,4e2d"}, "strings": {"a": "中"}}])
def test_a_missing_character_of_text_fails_unless_missing_is_report(params):
    assert "U+4E2D" in get_bake_error(ROBOTO, params)
    assert bake(ROBOTO, {**params, "missing": "report"}).manifest["missing"] == [0x4E2D]


def test_a_missing_character_of_a_text_file_fails(tmp_path):
    (tmp_path / "ja.txt").write_text("A\n中")
    assert "ja.txt:2" in get_bake_error(ROBOTO, {}, "--text-file", tmp_path / "ja.txt")


@pytest.mark.parametrize("part", [{"ranges": "4e2d"}, {"spec": '"中"'}, {"presets": ["kana"]}])
def test_a_missing_character_of_a_range_or_preset_is_reported(part):
    assert "missing_characters" in bake(ROBOTO, {"charset": {"text": "A", **part}}).warnings


def test_the_name_of_a_placeholder_is_not_required():
    baked = bake(THAI, {"target": "love", "strings": {"a": "กิน{count}คน"}})
    assert ord("c") in baked.manifest["missing"]


def test_the_manifests_parameters_give_the_same_bake():
    first = bake(ROBOTO, {**HAIRLINE_FIELD, "size": 32})
    assert bake(ROBOTO, first.manifest["params"]).files == first.files


@pytest.mark.parametrize("scales", [[1], [1, 2]])
def test_an_unset_line_height_holds_a_fallbacks_ink(scales):
    baked = bake(ROBOTO, {"charset": {"text": "Agที่ปุ"}, "strings": {"s": TALL_THAI}, "scales": scales},
                 "--fallback", THAI)
    assert "lines_touch" not in baked.warnings
    for size in baked.manifest["sizes"]:
        descriptor = read_fnt(baked.files[size["stem"] + ".fnt"])
        inked = [char for char in index_chars(descriptor).values() if char["height"] > 0]
        assert min(char["yoffset"] for char in inked) >= -1
        assert max(char["yoffset"] + char["height"] for char in inked) <= descriptor["common"][0]["lineHeight"] + 1


@pytest.mark.parametrize("kind", ["bitmap", "msdf"])
def test_an_explicit_line_height_is_kept_with_a_warning(kind):
    params = {"type": kind, "size": 32, "charset": {"text": "Ag"}, "strings": {"s": TALL_THAI}}
    explicit = bake(ROBOTO, {**params, "line_height": 38}, "--fallback", THAI)
    [warning] = explicit.manifest["warnings"]
    assert warning["code"] == "lines_touch"
    assert get_line_metrics(explicit)[0] == 38
    required = warning["values"]["required_line_height"], warning["values"]["required_base"]
    assert get_line_metrics(bake(ROBOTO, params, "--fallback", THAI)) == required


def test_a_lock_keeps_the_line_from_shrinking(tmp_path):
    params = {"stable": True, "charset": {"text": "Agก"}}
    tall = bake(ROBOTO, {**params, "strings": {"s": TALL_THAI}}, "--fallback", THAI)
    assert get_line_metrics(bake(ROBOTO, params, "--fallback", THAI)) < get_line_metrics(tall)
    previous = tall
    for _ in range(2):
        previous = bake(ROBOTO, params, "--fallback", THAI, *get_lock_flags(tmp_path, previous))
        assert get_line_metrics(previous) == get_line_metrics(tall)


def test_a_field_without_a_size_stays_at_32_where_that_is_sound():
    assert bake(ROBOTO, HAIRLINE_FIELD).files["atlas_0.png"] == \
        bake(ROBOTO, {**HAIRLINE_FIELD, "size": 32}).files["atlas_0.png"]


def test_a_field_without_a_size_grows_until_it_is_sound():
    assert "thin_strokes" in bake(LATO_HAIRLINE, {**HAIRLINE_FIELD, "size": 32}).warnings
    grown = bake(LATO_HAIRLINE, HAIRLINE_FIELD)
    assert not grown.warnings
    assert get_size(grown) > 32
    assert grown.files["atlas_0.png"] == \
        bake(LATO_HAIRLINE, {**HAIRLINE_FIELD, "size": get_size(grown)}).files["atlas_0.png"]


def test_a_lock_keeps_the_size_of_a_field(tmp_path):
    first = bake(LATO_HAIRLINE, {**HAIRLINE_FIELD, "stable": True})
    second = bake(LATO_HAIRLINE, {**HAIRLINE_FIELD, "charset": {"text": "H."}}, *get_lock_flags(tmp_path, first))
    assert get_size(second) == get_size(first)


@pytest.mark.parametrize("length", [{"tracking": 1}, {"line_height": 40}, {"scales": [1, 2]}])
def test_a_field_with_pixel_lengths_asks_for_a_size(length):
    assert "set size" in get_bake_error(LATO_HAIRLINE, {**HAIRLINE_FIELD, **length})
    assert "thin_strokes" not in bake(ROBOTO, {**HAIRLINE_FIELD, **length}).warnings


@pytest.mark.parametrize("more", [{}, {"scales": [0.5, 1]}, {"size": [16, 24]}, {"size_by": "cap"}])
def test_the_fix_of_thin_strokes_removes_it_in_one_step(more):
    params = {"type": "msdf", "size": 12, **more}
    light = find_font("Lato-Light.ttf")
    fix = bake(light, params).manifest["warnings"][0]["fix"]
    assert not bake(light, {**params, **fix}).warnings


@pytest.mark.parametrize("outline", [{"width": 2}, [{"width": 1}, {"width": 3, "color": "#ff0000"}]])
def test_an_outline_that_cuts_joins_needs_a_mode(outline):
    params = {"charset": {}, "strings": {"s": "مستقبل جميل"}}
    assert "cuts the joins between Arabic letters" in get_bake_error(NOTO_ARABIC, {**params, "outline": outline})
    explicit = json.loads(json.dumps(outline).replace('"width"', '"mode": "baked", "width"'))
    [warning] = bake(NOTO_ARABIC, {**params, "outline": explicit}).manifest["warnings"]
    patch = warning["fix"]["outline"]
    layered = outline | patch if isinstance(outline, dict) else patch
    assert not bake(NOTO_ARABIC, {**params, "outline": layered}).warnings


def test_isolated_letters_in_the_charset_do_not_hide_cut_joins():
    params = {"size": 12, "outline": {"width": 2}, "charset": {"text": "مرحبا"}, "strings": {"s": "مرحبا"}}
    assert "cuts the joins between Arabic letters" in get_bake_error(DEJAVU, params)
