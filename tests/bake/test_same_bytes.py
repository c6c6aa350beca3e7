"""A key names one result: output changes only with the bake revision, and never with how the bake is run."""
import json

import numpy as np
import pytest

from bake import golden, record_golden
from bake.golden_cases import CASES, INSTALLED, PORTABLE
from support.baked import bake, run_fontbake
from support.bmfont import crop_char, index_chars, read_fnt
from support.paths import INTER

# The cases with enough glyphs, pages or strips to share among threads, and one for each other kind of drawing.
THREADED = ["bitmap", "msdf", "mtsdf", "psdf", "sdf", "cjk", "hairline", "large", "colour-pictures", "mipmaps-mtsdf",
            "png-strips", "strings-bidi"]


def list_schema_rows(schema, path=""):
    """(path, choice) for each choice of the schema, and (path, None) for each parameter and member."""
    for choice in schema.get("enum", []):
        yield path, choice
    for name, member in schema.get("properties", {}).items():
        yield f"{path}/{name}", None
        yield from list_schema_rows(member, f"{path}/{name}")
    for part in [*schema.get("oneOf", []), *schema.get("anyOf", []), *schema.get("allOf", []), schema.get("items")]:
        if isinstance(part, dict):
            yield from list_schema_rows(part, path)
    if isinstance(schema.get("additionalProperties"), dict):
        yield from list_schema_rows(schema["additionalProperties"], f"{path}/*")


def list_used_rows(value, schema, path=""):
    """The rows that a value uses. A parameter that is set to its default is not used by that."""
    if value in schema.get("enum", []):
        yield path, value
    if isinstance(value, dict):
        for name, item in value.items():
            if member := schema.get("properties", {}).get(name):
                if item != member.get("default"):
                    yield f"{path}/{name}", None
                yield from list_used_rows(item, member, f"{path}/{name}")
            elif isinstance(schema.get("additionalProperties"), dict):
                yield from list_used_rows(item, schema["additionalProperties"], f"{path}/*")
    if isinstance(value, list) and isinstance(schema.get("items"), dict):
        for item in value:
            yield from list_used_rows(item, schema["items"], path)
    for part in [*schema.get("oneOf", []), *schema.get("anyOf", []), *schema.get("allOf", [])]:
        yield from list_used_rows(value, part, path)


def find_uncovered_rows(schema):
    used = {row for case in CASES.values() for row in list_used_rows(case.template, schema)}
    return sorted(f"{path} set to {json.dumps(choice) if choice is not None else 'other than its default'}"
                  for path, choice in set(list_schema_rows(schema)) - used)


def test_every_parameter_and_choice_has_a_case():
    missing = find_uncovered_rows(json.loads(run_fontbake("schema").stdout))
    assert not missing, f"Add cases to tests/bake/golden_cases.py with {'; '.join(missing)}. Then run {golden.RECORD}."


def test_a_new_parameter_member_or_choice_lacks_a_case():
    schema = json.loads(run_fontbake("schema").stdout)
    before = find_uncovered_rows(schema)
    schema["properties"]["novel"] = schema["properties"]["page"]["properties"]["novel"] = {"type": "number"}
    schema["properties"]["formats"]["items"]["enum"].append("novel")
    assert sorted(set(find_uncovered_rows(schema)) - set(before)) == [
        '/formats set to "novel"', "/novel set to other than its default", "/page/novel set to other than its default"]


def test_the_record_is_of_these_cases_and_this_revision():
    revision, recorded = golden.read_golden()
    assert not PORTABLE.keys() & INSTALLED.keys()
    assert (revision, set(recorded)) == (golden.bake_revision(), set(CASES)), f"Run {golden.RECORD}."


@pytest.mark.parametrize("name", CASES)
def test_output_changes_only_with_the_bake_revision(name):
    revision, recorded = golden.read_golden()
    assert revision == golden.bake_revision(), f"Run {golden.RECORD}."
    assert name in recorded, f"Run {golden.RECORD}."
    changed = golden.find_changed_files(name, recorded[name], golden.measure(name))
    assert not changed, golden.format_revision_error({name: changed})


def test_recording_adds_cases_freely_but_changes_them_only_for_a_raised_revision(monkeypatch, tmp_path):
    monkeypatch.setattr(golden, "GOLDEN", tmp_path / "golden.json")
    monkeypatch.setattr(golden, "bake_revision", lambda: "7")
    monkeypatch.setattr(record_golden, "CASES", ["grid"])
    right = {"grid": golden.measure("grid")}
    wrong = {"grid": {**right["grid"], "atlas.fnt": "0"}}
    for before in [("7", {}), ("6", wrong)]:
        golden.write_golden(*before)
        record_golden.record()
        assert golden.read_golden() == ("7", right)
    for before, message in [(("7", wrong), "grid: atlas.fnt"), (("8", right), "never used twice")]:
        golden.write_golden(*before)
        with pytest.raises(SystemExit, match=message):
            record_golden.record()
        assert golden.read_golden() == before


@pytest.mark.parametrize("name", THREADED)
def test_threads_and_instruction_sets_give_the_same_files(name):
    expected = CASES[name].bake("--threads", 1).files
    for threads, simd in [(2, "scalar"), (3, "sse2"), (5, "avx2"), (16, "avx512")]:
        assert CASES[name].bake("--threads", threads, env={"FONTBAKE_SIMD": simd}).files == expected, simd


@pytest.mark.parametrize("kind", ["bitmap", "sdf", "msdf", "mtsdf"])
def test_a_glyphs_texels_do_not_depend_on_the_rest_of_the_charset(kind):
    few, many = (bake(INTER, {"type": kind, "charset": charset}) for charset in ({"text": "&Qeÿ"}, "latin-1"))
    among_many = index_chars(read_fnt(many.files["atlas.fnt"]))
    for char in read_fnt(few.files["atlas.fnt"])["char"]:
        assert np.array_equal(crop_char(few.read_pages(), char), crop_char(many.read_pages(), among_many[char["id"]]))
