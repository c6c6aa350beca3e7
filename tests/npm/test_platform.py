"""The package on files that behave as those of Windows do, and on texts in other encodings than UTF-8."""
import json
import os
import subprocess

import pytest

from support.inputs.portable import read_outputs, write_project
from support.package import get_command_path, read_files
from support.paths import FONTBAKE, ROBOTO, ROOT


def run(*arguments, status=0, **options):
    result = subprocess.run(arguments, capture_output=True, text=True, timeout=120, **options)
    assert result.returncode == status, result.stderr
    return result


def run_as_windows(root, *arguments, status=0):
    options = f'--require "{ROOT}/tests/support/as_windows.cjs"'
    return run(get_command_path(), *arguments, status=status, cwd=root / "c",
               env={**os.environ, "WINDOWS_ROOT": str(root), "NODE_OPTIONS": options})


@pytest.mark.parametrize("directory, path", [("c/game", "C:\\game\\fontbake.json"), ("c/game", "GAME\\Fontbake.json"),
                                             ("server/share", "\\\\server\\share\\fontbake.json")])
def test_a_project_gives_the_native_keys_and_locks(tmp_path, directory, path):
    (tmp_path / "c").mkdir()
    native, project = write_project(tmp_path / "native"), write_project(tmp_path / directory, "\\", "\r\n")
    (project / "fonts/main.ttf").rename(project / "fonts/Main.TTF")
    (project / "loc").rename(project / "Loc")
    run(FONTBAKE, "build", cwd=native)
    run_as_windows(tmp_path, "build", path)
    assert read_outputs(project) == read_outputs(native)


def test_a_pattern_honors_case_after_its_first_wildcard(tmp_path):
    project = {"styles": {"body": {"font": str(ROBOTO), "size": 8, "charset": {}, "texts": ["loc/*/ui/*.txt"]}}}
    files = {"fontbake.json": json.dumps(project), "loc/de/ui/a.txt": "a", "loc/fr/UI/b.txt": "b"}
    for directory in (tmp_path / "c", tmp_path / "native"):
        for name, text in files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_text(text)
    run_as_windows(tmp_path, "build")
    run(FONTBAKE, "build", cwd=tmp_path / "native")
    assert read_files(tmp_path / "c/build") == read_files(tmp_path / "native/build")


def test_flags_and_parameters_take_drives(tmp_path):
    game = write_project(tmp_path / "c/game")
    (game / "body.json").write_text(json.dumps({"font": "C:\\game\\fonts\\main.ttf", "fallback": ["fonts\\spare.ttf"]}))
    run_as_windows(tmp_path, "bake", "--params", "@c:\\game\\body.json", "--text-file", "game\\loc\\de\\menu.txt",
                   "--out",
                   "C:\\new\\fonts\\")
    run(FONTBAKE, "bake", "fonts/main.ttf", "--fallback", "fonts/spare.ttf", "--text-file", "loc/de/menu.txt", "--out",
        "native", cwd=game)
    assert read_files(tmp_path / "c/new/fonts") == read_files(game / "native")


def test_an_atlas_that_is_renamed_in_case_gets_its_new_names(tmp_path):
    (tmp_path / "c").mkdir()
    for name in ("Body", "body"):
        run_as_windows(tmp_path, "bake", ROBOTO, "--params", json.dumps({"name": name, "size": 8}))
    run(FONTBAKE, "bake", ROBOTO, "--params", '{"name": "body", "size": 8}', "--out", tmp_path / "native")
    assert read_files(tmp_path / "c") == read_files(tmp_path / "native")


def test_two_outputs_that_differ_in_case_are_rejected(tmp_path):
    (tmp_path / "c").mkdir()
    flags = ["msdf-atlas-gen", "-font", ROBOTO, "-size", "8", "-json", "C:\\a.txt", "-csv"]
    assert "name one file" in run_as_windows(tmp_path, *flags, "C:\\A.txt", status=1).stderr
    (tmp_path / "c/a.txt").write_text("old")
    run_as_windows(tmp_path, *flags, "C:\\b.txt")
    assert "glyphs" in json.loads((tmp_path / "c/a.txt").read_text())


@pytest.mark.parametrize("encoding, data", [
    ("CP932", "①髙～表".encode("cp932")), ("Shift_JIS", b"\x5c\x7e\x81\x5f"), ("euc-jp", b"\xa1\xc0\x8f\xb0\xa1"),
    ("GB2312", b"\xa1\xa4\xa1\xaa"), ("Big5", b"\xc6\xa1\xa4\x40"), ("CP949", "똠".encode("cp949")),
    ("latin2", "Łódź".encode("latin2")), ("windows-1252", "€ä".encode("cp1252") * 3000),
    ("GB18030", "ä😀".encode("gb18030")), ("ISO-2022-JP", "表".encode("iso2022_jp")), ("Big5-HKSCS", b"\x88\x56"),
    ("UTF-16", "ä😀".encode("utf-16-le")), ("UTF-16", "\ufeffä😀".encode("utf-16-be")), ("UTF-32", "ä".encode("utf-32")),
], ids=lambda value: value if isinstance(value, str) else "")
def test_an_encoding_gives_the_native_characters(tmp_path, encoding, data):
    (tmp_path / "text.txt").write_bytes(data)
    flags = ["bake", ROBOTO, "--params", '{"size": 8, "missing": "report", "charset": {"text": "a"}}',
             "--text-file", "text.txt",
             "--encoding", encoding]
    ours, native = (run(program, *flags, "--out", out, cwd=tmp_path)
                    for program, out in ((get_command_path(), "ours"), (FONTBAKE, "native")))
    assert ours.stderr == native.stderr
    assert read_files(tmp_path / "ours") == read_files(tmp_path / "native")


@pytest.mark.parametrize("encoding, message", [("CP932", "are not CP932"), ("no-such-encoding", "unknown encoding")])
def test_what_cannot_be_decoded_is_rejected(tmp_path, encoding, message):
    (tmp_path / "text.txt").write_bytes(b"a\x95")
    result = run(get_command_path(), "bake", ROBOTO, "--text-file", "text.txt", "--encoding", encoding, cwd=tmp_path,
                 status=1)
    assert message in result.stderr
