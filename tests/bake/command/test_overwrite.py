"""No command replaces an input, and none replaces a file that it did not write unless --force is given."""
import json
import os
import shutil
import signal
import subprocess

import pytest

from support.paths import FONTBAKE, ROBOTO

PARAMS = {"charset": {"text": "ab"}, "formats": ["json"]}
INPUT_ERROR = "it is an input of this command"
FOREIGN_ERROR = "no earlier bake of this atlas wrote it"


@pytest.fixture(autouse=True)
def enter_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROBOTO, "font.ttf")


def run_command(*arguments, **options):
    return subprocess.run([FONTBAKE, *arguments], capture_output=True, text=True, **options)


def get_bake_arguments(*flags, **params):
    return ["bake", "font.ttf", "--params", json.dumps({**PARAMS, **params}), *flags]


def read_tree(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def assert_rejected(directory, arguments, expected_message, **options):
    before = read_tree(directory)
    result = run_command(*arguments, **options)
    assert result.returncode == 1
    assert expected_message in result.stderr
    assert read_tree(directory) == before


def write_project(directory, style=None, **members):
    project = {"out": ".", "styles": {"body": {"font": "font.ttf", **PARAMS, **(style or {})}}, **members}
    (directory / "fontbake.json").write_text(json.dumps(project))


@pytest.mark.parametrize("link", [os.rename, os.link, os.symlink])
def test_bake_never_replaces_its_parameter_file(link, tmp_path):
    (tmp_path / "params.json").write_text(json.dumps({**PARAMS, "name": "title"}))
    link("params.json", "title.json")
    source = "@title.json" if link is os.rename else "@params.json"
    assert_rejected(tmp_path, ["bake", "font.ttf", "--params", source, "--force"], f"title.json: {INPUT_ERROR}")


def test_bake_never_replaces_its_redirected_standard_input(tmp_path):
    (tmp_path / "atlas.json").write_text(json.dumps(PARAMS))
    with open("atlas.json") as stdin:
        assert_rejected(tmp_path, ["bake", "font.ttf", "--params", "@-", "--force"], INPUT_ERROR, stdin=stdin)


def test_a_previous_output_that_is_now_an_input_is_neither_replaced_nor_removed(tmp_path):
    run_command(*get_bake_arguments(), check=True)
    icons = [{"image": "atlas_0.png", "code": 0xE000}]
    assert_rejected(tmp_path, get_bake_arguments(icons=icons), f"atlas_0.png: {INPUT_ERROR}")
    run_command(*get_bake_arguments("--text-file", "atlas.json", formats=["fnt"]), check=True)
    assert (tmp_path / "atlas.json").exists()


@pytest.mark.parametrize("name", ["atlas.json", "atlas_0.png", "atlas.manifest.json"])
def test_bake_replaces_a_foreign_file_only_with_force(name, tmp_path):
    (tmp_path / name).write_text('{"files": ["mine"]}')
    assert_rejected(tmp_path, get_bake_arguments(), f"{name}: {FOREIGN_ERROR}")
    run_command(*get_bake_arguments("--force"), check=True)
    assert b"mine" not in (tmp_path / name).read_bytes()


def test_a_file_that_the_previous_manifest_does_not_list_is_foreign(tmp_path):
    run_command(*get_bake_arguments(), check=True)
    (tmp_path / "atlas.fnt").write_text("mine")
    assert_rejected(tmp_path, get_bake_arguments(formats=["fnt"]), f"atlas.fnt: {FOREIGN_ERROR}")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_force_replaces_a_link_and_not_its_target(link, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    link("notes.txt", "atlas.json")
    assert_rejected(tmp_path, get_bake_arguments(), FOREIGN_ERROR)
    run_command(*get_bake_arguments("--force"), check=True)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_lock_is_updated_in_place_without_a_manifest(tmp_path):
    run_command(*get_bake_arguments("--out", "first", stable=True), check=True)
    shutil.copy("first/atlas.lock", "atlas.lock")
    run_command(*get_bake_arguments("--lock", "atlas.lock", charset={"text": "abc"}), check=True)
    assert (tmp_path / "atlas.lock").read_bytes() != (tmp_path / "first/atlas.lock").read_bytes()


def test_files_that_a_power_failure_truncated_need_no_flag(tmp_path):
    run_command(*get_bake_arguments(), check=True)
    expected = read_tree(tmp_path)
    for path in tmp_path.glob("atlas*"):
        path.write_bytes(b"")
    run_command(*get_bake_arguments(), check=True)
    assert read_tree(tmp_path) == expected


@pytest.mark.parametrize("first_index, second_index", [(2, 1), (3, 1), (3, 2), (4, 2), (4, 3), (4, 5)])
def test_sigkill_during_recovery_needs_no_flag(first_index, second_index, tmp_path):
    run_command(*get_bake_arguments(size=12), check=True)
    expected = read_tree(tmp_path)
    run_command(*get_bake_arguments(size=20), check=True)
    for size, index in [(24, first_index), (28, second_index)]:
        tracer = ["strace", "-o", os.devnull, "-e", f"inject=?renameat,?renameat2:signal=KILL:when={index}"]
        result = subprocess.run([*tracer, FONTBAKE, *get_bake_arguments(size=size)], capture_output=True)
        assert result.returncode == -signal.SIGKILL
    run_command(*get_bake_arguments(size=12), check=True)
    assert read_tree(tmp_path) == expected


def test_build_never_replaces_a_translation_of_any_atlas(tmp_path):
    (tmp_path / "loc").mkdir()
    for language in ("de", "fr"):
        (tmp_path / f"loc/{language}.json").write_text('{"hello": "Hallo"}')
    languages = {"de": {"texts": ["loc/fr.json"]}, "fr": {"texts": ["loc/de.json"]}}
    write_project(tmp_path, {"name": "{language}"}, out="loc", languages=languages)
    assert_rejected(tmp_path, ["build", "--force"], f"loc/de.json: {INPUT_ERROR}")


def test_build_never_replaces_the_project_file(tmp_path):
    write_project(tmp_path, {"name": "fontbake"})
    assert_rejected(tmp_path, ["build", "--force"], f"fontbake.json: {INPUT_ERROR}")


def test_build_writes_no_lock_if_a_foreign_file_blocks_the_atlas(tmp_path):
    write_project(tmp_path, {"stable": True})
    (tmp_path / "atlas.json").write_text("mine")
    assert_rejected(tmp_path, ["build"], f"atlas.json: {FOREIGN_ERROR}")
    assert_rejected(tmp_path, ["build", "--check"], f"atlas.json: {FOREIGN_ERROR}")
    run_command("build", "--force", check=True)
    assert "up to date" in run_command("build").stdout


@pytest.mark.parametrize("expected", [["*.o\n"], []])
def test_a_linked_cache_directory_gets_no_gitignore(expected, tmp_path):
    (tmp_path / "sources").mkdir()
    for text in expected:
        (tmp_path / "sources/.gitignore").write_text(text)
    os.symlink("sources", ".fontbake-cache")
    write_project(tmp_path)
    run_command("build", check=True)
    assert [path.read_text() for path in tmp_path.glob("sources/.gitignore")] == expected


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
@pytest.mark.parametrize("arguments", [
    ["preview", "font.ttf", "--text", "a", "--force", "--out"],
    ["msdf-atlas-gen", "-font", "font.ttf", "-chars", "'a'", "-size", "16", "-imageout", "page.png", "-json"],
])
def test_an_output_path_never_replaces_the_font(arguments, link, tmp_path):
    if link:
        link("font.ttf", "alias")
    assert_rejected(tmp_path, [*arguments, "alias" if link else "./font.ttf"], INPUT_ERROR)


def test_preview_replaces_a_file_that_is_no_png_only_with_force(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    arguments = ["preview", "font.ttf", "--text", "a", "--out", "notes.txt"]
    assert_rejected(tmp_path, arguments, "notes.txt: it is not a PNG file")
    run_command(*arguments, "--force", check=True)
    run_command(*arguments, check=True)


def test_import_settings_that_godot_rewrote_stay_and_are_up_to_date(tmp_path):
    settings = tmp_path / "atlas_0.png.import"
    expected = '[remap]\n\nimporter="image"\nuid="uid://b1"\n'
    settings.write_text(expected)
    write_project(tmp_path, {"target": "godot", "type": "mtsdf"})
    run_command("build", check=True)
    assert run_command("build", "--check").returncode == 0
    assert settings.read_text() == expected
    settings.unlink()
    run_command("build", check=True)
    assert settings.exists()
