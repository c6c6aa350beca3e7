"""Parameters on the command line: inputs by path, and several --params."""
import hashlib
import json
import subprocess

import pytest

from support.baked import bake, get_bake_error, run_fontbake
from support.paths import DEJAVU, FONTBAKE, NOTO_CJK, ROBOTO


def bake_in(directory, *arguments, stdin=None):
    subprocess.run([FONTBAKE, "bake", *arguments, "--out", "out"], cwd=directory, input=stdin, text=True, check=True)
    return {path.name: path.read_bytes() for path in (directory / "out").iterdir()}


def test_paths_start_at_the_file_that_holds_them_and_give_what_ids_give(tmp_path):
    (tmp_path / "game/fonts").mkdir(parents=True)
    (tmp_path / "game/fonts/body.ttf").symlink_to(ROBOTO)
    (tmp_path / "cjk.ttc").symlink_to(NOTO_CJK)
    charset = {"text": "a骨☺"}
    (tmp_path / "game/body.json").write_text(json.dumps({"font": "fonts/body.ttf", "charset": charset}))
    by_path = json.dumps({"fallback": [str(DEJAVU), {"font": "cjk.ttc", "face": 2}]})
    ids = [hashlib.sha256(font.read_bytes()).hexdigest() for font in (DEJAVU, NOTO_CJK)]
    by_id = bake(ROBOTO, {"charset": charset, "fallback": [ids[0], {"font": ids[1], "face": 2}]},
                 "--fallback", DEJAVU, "--fallback", NOTO_CJK)
    assert bake_in(tmp_path, "--params", "@game/body.json", "--params", by_path) == by_id.files
    for stream in ("@-", "@/dev/stdin"):
        piped = bake_in(tmp_path, ROBOTO, "--params", "@game/body.json", "--params", stream, stdin=by_path)
        assert piped == by_id.files


def test_a_bad_input_is_named_with_its_location(tmp_path):
    assert "/fallback/1/font: cannot read no.ttf" in get_bake_error(ROBOTO,
                                                                    {"fallback": [str(DEJAVU), {"font": "no.ttf"}]})
    assert f"/fallback/0/face: {DEJAVU}: " in get_bake_error(ROBOTO, {"fallback": [{"font": str(DEJAVU), "face": 3}]})
    assert "/font: " in get_bake_error(ROBOTO, {"font": str(DEJAVU)})
    assert "cannot read no.lock" in get_bake_error(ROBOTO, {}, "--lock", "no.lock")
    result = run_fontbake("bake", "--params", "{}", "--out", tmp_path)
    assert result.returncode == 2
    assert "name a font file" in result.stderr


def test_later_params_are_merged_over_earlier_ones():
    first = {"size": [10, 12], "outline": {"width": 2, "color": "#ff0000"}, "shadow": {"x": 1}, "formats": ["fnt"]}
    second = {"size": [14], "outline": {"color": "#0000ff"}, "shadow": None, "name": "ui"}
    merged = {"size": 14, "outline": {"width": 2, "color": "#0000ff"}, "formats": ["fnt"], "name": "ui"}
    assert bake(ROBOTO, first, "--params", json.dumps(second)).files == bake(ROBOTO, merged).files


@pytest.mark.parametrize("second", ["[]", "{", '{"size": 9, "size": 10}'])
def test_a_bad_layer_is_rejected_by_its_number(second):
    assert "in --params number 2: " in get_bake_error(ROBOTO, {}, "--params", second)


def test_target_is_the_parameter():
    assert bake(ROBOTO, {"target": "pixi"}, "--target", "love").files == bake(ROBOTO, {"target": "love"}).files
    assert "/target: " in get_bake_error(ROBOTO, {}, "--target", "doom")


def test_a_params_file_may_have_comments_and_trailing_commas(tmp_path):
    (tmp_path / "body.json").write_text('{ // Body text\n "size": 12, /* px */ "charset": {"text": "a//",},\n}')
    expected = bake(ROBOTO, {"size": 12, "charset": {"text": "a//"}}).files
    assert bake_in(tmp_path, ROBOTO, "--params", "@body.json") == expected
