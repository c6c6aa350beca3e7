"""Diagnostics as data: the reference page, every fix, and the items of warnings and errors in each interface."""
import json
import re

import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.ttLib import TTFont

from api.baking.test_parts import post_files
from api.storage.test_inputs import put
from support.baked import bake, get_bake_error, run_fontbake
from support.paths import DEJAVU, EMOJI, LATO_HAIRLINE, NOTO_ARABIC, ROBOTO, ROOT, find_font
from support.service.daemon import Daemon


def read_reference():
    """Maps each documented code to its value names, and whether it has a fix."""
    page = (ROOT / "docs/reference/diagnostics.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|(.*)\|$", page, re.MULTILINE)
    return {code: (set(re.findall(r"`(\w+)`", values)), bool(fix.strip())) for code, values, fix in rows}


REFERENCE = read_reference()
CODE_LITERAL = re.compile(r'\.code = "(\w+)"')
SOURCES = {path: path.read_text() for path in (ROOT / "lib").rglob("*.c") if CODE_LITERAL.search(path.read_text())}


def test_the_page_lists_the_codes_of_the_library():
    assert set(REFERENCE) == {code for text in SOURCES.values() for code in CODE_LITERAL.findall(text)}


def test_every_documented_value_is_in_the_source():
    for code, (names, _) in REFERENCE.items():
        text = "".join(text for text in SOURCES.values() if f'.code = "{code}"' in text)
        assert {name for name in names if f'"{name}"' not in text and f"{{{name}}}" not in text} == set(), code


def test_every_value_of_a_message_is_documented():
    for path, text in SOURCES.items():
        documented = set().union(*(REFERENCE[code][0] for code in CODE_LITERAL.findall(text)))
        # The message of an fb_rule is a template too, but its placeholders are not values of a diagnostic.
        diagnostics = re.sub(r"^const fb_rule .*?};$", "", text, flags=re.MULTILINE | re.DOTALL)
        templates = "".join(re.findall(r'\.message = ((?:\s*"(?:[^"\\]|\\.)*")+)', diagnostics))
        assert set(re.findall(r"\{([a-z_]+)(?:[?}]| of )", templates)) - documented - {"cause", "id"} == set(), path


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("daemon")).start()
    yield daemon
    daemon.stop()


def merge_patch(target, patch):
    """RFC 7396."""
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        result[key] = merge_patch(result.get(key), value)
    return {key: value for key, value in result.items() if value is not None}


def create_damaged_font(service, directory):
    data, table = bytearray(ROBOTO.read_bytes()), TTFont(ROBOTO).reader.tables["GPOS"]
    data[table.offset:table.offset + table.length] = b"\xff" * table.length
    return {"font": service.add_font(bytes(data))}


def create_heavily_kerned_font(service, directory):
    face = TTFont(ROBOTO)
    for table in face["cmap"].tables:
        if table.isUnicode():
            table.cmap.update({0xE100 + number: face.getGlyphName(100) for number in range(1500)})
    name = face.getGlyphName(100)
    addOpenTypeFeaturesFromString(face, f"feature kern {{ pos [A {name}] [A {name}] -99; }} kern;")
    face.save(directory / "font.ttf")
    return {"font": service.add_font(directory / "font.ttf"), "charset": {"text": "A", "glyphs": [100]}}


def create_lock(service, directory):
    lock = service.bake_files(ROBOTO, {"stable": True, "size": 96}).files["atlas.lock"]
    return {"lock": put(service, lock).json["id"]}


def add_thai_fallback(service, directory):
    return {"fallback": [{"font": service.add_font(find_font("NotoSansThai-Regular.ttf"))}]}


def make_text_params(text):
    return {"charset": {"text": text}}


SIZINGS = {
    "one size": {},
    "sizes": {"size": [20, 32]},
    "scales": {"scales": [0.5, 1]},
    "scale_lengths": {"scales": [0.5, 1], "scale_lengths": True},
    "size_by cap": {"size_by": "cap"},
    "size_by line": {"size_by": "line", "scales": [1, 2]},
    "auto": {"size": "auto", "type": "msdf"},
}
ALL, ONE = list(SIZINGS), ["one size"]
FIXED = [name for name in SIZINGS if name != "auto"]
ONE_LAYOUT = ["one size", "scale_lengths", "size_by cap"]  # All sizes share the layout of strings.
ARABIC = {"strings": {"a": "مرحبا"}, **make_text_params("1")}
WIDE = {"strings": {"a": "Unabhängigkeitserklärung", "b": {"text": "Donaudampfschiff", "wrap": 30}}, "wrap": 60}

# The code, the font, the parameters, the sizings to try, and a function that stores further inputs.
FIX_CASES = [
    ("missing_characters", ROBOTO, make_text_params("a龍"), ONE, None),
    ("word_too_wide", ROBOTO, {**make_text_params("a"), **WIDE}, ONE_LAYOUT, None),
    ("thin_strokes", LATO_HAIRLINE, {**make_text_params("ae"), "type": "msdf", "size": 24}, FIXED, None),
    ("no_embedded_bitmaps", ROBOTO, {"embedded_bitmaps": "always"}, FIXED, None),
    ("outline_covers_ink", ROBOTO, {"charset": {"presets": ["ascii"]}, "outline": {"width": 8}}, FIXED, None),
    ("outline_covers_ink", ROBOTO, {"charset": {"presets": ["ascii"]}, "outline": [{"width": 8}]}, ONE, None),
    ("outline_covers_ink", NOTO_ARABIC, {**ARABIC, "outline": [{"width": 2}, {"width": 3}]}, ONE, None),
    ("size_rounded", DEJAVU, {"size": 12.6, "hinting": "full"}, ["one size", "scales", "scale_lengths"], None),
    ("lines_touch", ROBOTO, {"strings": {"s": "ที่นี่ ผู้ใหญ่ ปุ่ม"}, "line_height": 30}, FIXED, add_thai_fallback),
    ("lines_shared", ROBOTO, {"line_height": 40}, ["sizes", "scales", "size_by line"], None),
    ("negative_advance", ROBOTO, {"tracking": -30}, FIXED, None),
    ("tracking_skipped", NOTO_ARABIC, {**ARABIC, "tracking": 2}, ONE_LAYOUT, None),
    ("missing_feature", ROBOTO, {"features": ["swsh", "smcp"]}, ALL, None),
    ("unused_feature", ROBOTO, {"features": ["liga"]}, ALL, None),
    ("kerning_left_out", ROBOTO, {"size": 8}, ONE, create_heavily_kerned_font),
    ("kerning_not_in_font", find_font("NimbusRoman-Regular.t1"), {}, ONE, None),
    ("damaged_kerning", ROBOTO, {}, ONE, create_damaged_font),
    ("kerning_ignored", ROBOTO, {"target": "raylib", "kerning": True}, ONE, None),
    ("needs_blend_mode", ROBOTO, {"target": "love", "alpha": "premultiplied"}, ONE, None),
    ("notdef_ignored", ROBOTO, {"target": "raylib", "notdef": True}, ONE, None),
    ("lock_set_aside", ROBOTO, {"size": 20}, ONE, create_lock),
    ("lock_wasteful", ROBOTO, {"size": 96}, ONE, create_lock),
    ("color_unstyled", EMOJI, {**make_text_params("😀"), "slant": 12, "embolden": 1}, ONE, None),
    ("too_many_pages", ROBOTO, {**make_text_params("ABCDEFGHKMNW"), "page": {"size": [80, 80], "max_count": 1}},
     ["sizes", "scales", "size_by line"], None),
    ("too_many_pages", ROBOTO, {"charset": {"presets": ["ascii"]}, "page": {"size": [128, 128], "max_count": 1}},
     ["auto"], None),
    ("cell_too_small", ROBOTO, {"layout": "grid", "grid": {"cell": [4, 4]}}, ONE, None),
    ("arguments_reordered", ROBOTO, {"strings": {"a": "%s \u200f %d"}, "direction": "rtl"}, ONE, None),
]


def get_diagnostics(reply, code):
    records = [reply.json["diagnostic"]] if "diagnostic" in reply.json else reply.json.get("warnings", [])
    return [record for record in records if record["code"] == code]


def test_every_documented_fix_has_a_case():
    assert {code for code, (_, has_fix) in REFERENCE.items() if has_fix} == {case[0] for case in FIX_CASES}


@pytest.mark.parametrize("code, main_font, params, add_inputs", [
    pytest.param(code, main_font, {**params, **SIZINGS[sizing]}, add_inputs, id=f"{code}, {sizing}")
    for code, main_font, params, sizings, add_inputs in FIX_CASES for sizing in sizings])
def test_a_fix_removes_its_diagnostic_in_one_step(service, tmp_path, code, main_font, params, add_inputs):
    params = {"font": service.add_font(main_font), **make_text_params("ag"), **params,
              **(add_inputs(service, tmp_path) if add_inputs else {})}
    before = service.post("/v1/atlases", params)
    records = get_diagnostics(before, code)
    assert records, before.body
    for record in records:
        assert set(record["values"]) <= REFERENCE[code][0]
        assert not re.search(r"\{[a-z_]+[ ?}]", record["message"])
        after = service.post("/v1/atlases", merge_patch(params, record["fix"]))
        assert after.status in (200, 201), after.body
        assert [other for other in get_diagnostics(after, code) if other["severity"] == record["severity"]] == []


LONG_ID = "menu." + "x" * 100
WIDE_PO = "".join(f'msgid "{LONG_ID}{number:03}"\nmsgstr "Donaudampfschiff"\n\n' for number in range(130))
WRAPPED = {"size": 12, "wrap": 40, **make_text_params("a")}


def assert_lists_wide_words(message, file_name):
    lines = message.split("\n")[1:22]
    for number, line in enumerate(lines[:20]):
        assert line.startswith(f"  {file_name}:{3 * number + 2}: {LONG_ID}{number:03}: its widest word needs ")
    assert lines[20] == "  and 110 more"


def test_the_command_lists_each_string_with_its_location(tmp_path):
    path = tmp_path / "de.po"
    path.write_text(WIDE_PO)
    result = run_fontbake("bake", ROBOTO, "--params", json.dumps(WRAPPED), "--text-file", path, "--shape",
                          "--out", tmp_path / "out")
    assert_lists_wide_words(result.stderr, path)
    manifest = (tmp_path / "out/atlas.manifest.json").read_text()
    assert "de.po" not in manifest
    [warning] = json.loads(manifest)["warnings"]
    assert (len(warning["items"]), warning["item_count"]) == (100, 130)


def test_build_lists_each_string_also_when_up_to_date(tmp_path):
    (tmp_path / "de.po").write_text(WIDE_PO)
    (tmp_path / "fontbake.json").write_text(json.dumps({
        "styles": {"body": {"font": str(ROBOTO), **WRAPPED}},
        "languages": {"de": {"texts": [{"file": "de.po", "shape": True}]}}}))
    for _ in range(2):
        stderr = run_fontbake("build", tmp_path / "fontbake.json").stderr
        assert_lists_wide_words(stderr.replace(f"{tmp_path}/", ""), "de.po")


def post_shaped(service, params, *texts, main_font=ROBOTO):
    parts = [("font", "f", main_font), ("params", "", params), *(("text", *text) for text in texts),
             ("text_options", "", {"shape": True})]
    return post_files(service, parts)


def test_the_service_locates_items_for_each_request(service):
    for name in ("de.po", "other.po"):
        manifest = post_shaped(service, WRAPPED, (name, WIDE_PO)).json
        assert_lists_wide_words(manifest["located_warnings"][0]["message"], name)
        assert "file" not in manifest["warnings"][0]["items"][0]


def test_ids_that_clash_are_located_in_their_own_files(service):
    texts = ("Map.de.json", '{"a": "Donaudampfschiff"}'), ("MapEditor.de.json", '{\n"a": "Schifffahrtsamt"}')
    [warning] = post_shaped(service, WRAPPED, *texts).json["located_warnings"]
    assert sorted((item["id"], item["file"], item["line"]) for item in warning["items"]) == [
        ("MapEditor|a", "MapEditor.de.json", 2), ("Map|a", "Map.de.json", 1)]


def test_a_failed_job_keeps_its_diagnostic_after_a_restart(daemon):
    problem = daemon.bake(ROBOTO, {"page": {"size": [64, 64], "max_count": 1}}).expect(422, "no_room").json
    assert problem["diagnostic"]["code"] == "too_many_pages"
    [job] = daemon.restart().list_items("jobs")
    assert job["error"]["diagnostic"] == problem["diagnostic"]


def test_the_command_takes_a_fix_as_further_parameters():
    params = {"target": "raylib", "notdef": True, **make_text_params("a")}
    [warning] = bake(ROBOTO, params).manifest["warnings"]
    assert bake(ROBOTO, params, "--params", json.dumps(warning["fix"])).manifest["warnings"] == []


def test_an_error_lists_each_string_with_its_location(service, tmp_path):
    text = json.dumps({f"{LONG_ID}{number:03}": "مرحبا %s و %d" for number in range(130)}, indent=0)
    params = {"formats": ["fnt"], "number_placeholders": False, "missing": "report"}
    problem = post_shaped(service, params, ("ar.json", text), main_font=NOTO_ARABIC).expect(422).json
    lines = problem["detail"].split("\n")[1:]
    assert [line.split(": ")[:2] for line in lines[:20]] == [
        [f"  ar.json:{number + 2}", f"{LONG_ID}{number:03}"] for number in range(20)]
    assert lines[20:] == ["  and 110 more"]
    assert problem["diagnostic"]["item_count"] == 130
    (tmp_path / "ar.json").write_text(text)
    stderr = get_bake_error(NOTO_ARABIC, params, "--text-file", tmp_path / "ar.json", "--shape")
    assert problem["detail"] in stderr.replace(f"{tmp_path}/", "")
