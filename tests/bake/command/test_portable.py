"""Files that were saved on Windows give the keys and the locks that they give when saved on Linux."""
import json
import subprocess

import pytest

from support.inputs.portable import read_outputs, write_project
from support.paths import FONTBAKE, ROBOTO


def run(directory, *arguments, status=0):
    result = subprocess.run([FONTBAKE, *arguments], cwd=directory, capture_output=True, text=True, timeout=60)
    assert result.returncode == status, result.stderr
    return result


def test_backslashes_and_crlf_in_a_project_change_nothing(tmp_path):
    linux, windows = write_project(tmp_path / "linux"), write_project(tmp_path / "windows", "\\", "\r\n")
    run(linux, "build")
    run(tmp_path, "build", "windows/fontbake.json")
    assert read_outputs(windows) == read_outputs(linux)
    lock = windows / "fontbake.lock/body/de.lock"
    lock.write_bytes(lock.read_bytes().replace(b"\n", b"\r\n"))
    run(windows, "build", "--check")


@pytest.mark.parametrize("flags", [["--lock", "old/atlas.lock"], ["--params", r'{"lock": "old\\atlas.lock"}']])
def test_a_lock_with_crlf_gives_a_bake_the_same_key(tmp_path, flags):
    bake = ["bake", ROBOTO, "--params", '{"stable": true, "size": 10}']
    run(tmp_path, *bake, "--out", "old")
    run(tmp_path, *bake, *flags, "--out", "lf")
    lock = tmp_path / "old/atlas.lock"
    lock.write_bytes(b"\xef\xbb\xbf" + lock.read_bytes().replace(b"\n", b"\r\n"))
    run(tmp_path, *bake, *flags, "--out", "crlf")
    assert (tmp_path / "crlf/atlas.manifest.json").read_bytes() == (tmp_path / "lf/atlas.manifest.json").read_bytes()


def test_a_drive_is_rejected_where_there_are_none(tmp_path):
    project = {"out": "C:\\game", "styles": {"body": {"font": str(ROBOTO)}}}
    (tmp_path / "fontbake.json").write_text(json.dumps(project))
    assert "a Windows drive letter" in run(tmp_path, "build", status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["fontbake.json"]


def test_a_backslash_on_the_command_line_is_part_of_a_name(tmp_path):
    (tmp_path / "a\\b.ttf").symlink_to(ROBOTO)
    run(tmp_path, "bake", "a\\b.ttf", "--size", "8", "--out", "c\\d")
    assert (tmp_path / "c\\d/atlas.manifest.json").exists()
