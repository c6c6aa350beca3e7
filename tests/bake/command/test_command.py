"""The command line."""
import hashlib
import json
import os
import pty
import subprocess

import pytest

from support.baked import bake, get_bake_error, run_fontbake
from support.paths import FONTBAKE, INTER, NOTO_CJK, ROBOTO, ROOT


def test_the_schema_file_is_what_the_parameter_table_gives():
    assert run_fontbake("schema").stdout == (ROOT / "schema/params.schema.json").read_text(), \
        "run: build/fontbake schema > schema/params.schema.json"


def test_every_parameter_is_in_the_manual():
    manual = (ROOT / "docs/reference/parameters.md").read_text()
    properties = json.loads(run_fontbake("schema").stdout)["properties"]
    assert [name for name in properties if f"`{name}`" not in manual] == []


def test_info_describes_faces_axes_and_instances():
    info = json.loads(run_fontbake("info", INTER).stdout)
    assert (info["id"], info["size"]) == (hashlib.sha256(INTER.read_bytes()).hexdigest(), INTER.stat().st_size)
    assert {"tag": "wght", "name": "Weight", "min": 100, "default": 400, "max": 900} in info["faces"][0]["axes"]
    assert {"name": "Black", "variation": {"wght": 900, "slnt": 0}} in info["faces"][0]["instances"]
    faces = json.loads(run_fontbake("info", NOTO_CJK).stdout)["faces"]
    assert len(faces) == 10
    assert faces[2] == {"index": 2, "family": "Noto Sans CJK SC", "style": "Regular", "glyph_count": 65535,
                        "axes": [], "instances": [], "sizes": [], "embedded_sizes": []}


def test_flags_override_a_parameter_file_as_windows_saves_it(tmp_path):
    (tmp_path / "p.json").write_bytes(b'\xef\xbb\xbf\r\n{\r\n"size": 9, "spacing": 2\r\n}\r\n')
    baked = bake(ROBOTO, {}, "--params", f"@{tmp_path}/p.json", "--type", "MSDF", "--size", "20")
    assert baked.files == bake(ROBOTO, {"type": "msdf", "size": 20, "spacing": 2}).files


@pytest.mark.parametrize("content, cause", [
    (b"", "empty"),
    (b"<html>404</html>" * 9, "not a"),
    (ROBOTO.read_bytes()[:11], "cut off"),
    (ROBOTO.read_bytes()[:-2000], "cut off"),
    (NOTO_CJK.read_bytes()[:5_000_000], "cut off"),
], ids=["empty", "html", "header", "last table", "collection"])
def test_a_bad_font_is_rejected_with_the_cause(content, cause, tmp_path):
    (tmp_path / "bad.ttf").write_bytes(content)
    assert cause in get_bake_error(tmp_path / "bad.ttf")
    assert cause in run_fontbake("info", tmp_path / "bad.ttf").stderr


def test_a_file_that_cannot_be_read_or_written_is_named(tmp_path):
    assert "cannot read nowhere.ttf" in get_bake_error("nowhere.ttf")
    (tmp_path / "file").touch()
    result = run_fontbake("bake", ROBOTO, "--out", tmp_path / "file" / "atlas")
    assert result.returncode == 1
    assert "file/atlas" in result.stderr


@pytest.mark.parametrize("arguments", [[], ["cook"], ["bake"], ["bake", "a", "--colour"], ["bake", "a", "--threads=0"]])
def test_a_wrong_command_line_points_to_the_help(arguments):
    result = run_fontbake(*arguments)
    assert result.returncode == 2
    assert "--help" in result.stderr


@pytest.mark.parametrize("command", ["bake", "build"])
def test_an_option_with_one_dash_is_the_one_that_is_named(command):
    assert "unknown option -threads;" in run_fontbake(command, "a", "-threads", "2").stderr


def test_warnings_go_to_stderr_and_a_pipe_gets_no_bar(tmp_path):
    result = run_fontbake("bake", ROBOTO, "--params", '{"charset": {"ranges": "41,4e2d"}}',
                          "--out", tmp_path / "a" / "b")
    assert result.stderr == "fontbake: warning: missing_characters: 1 character is in no font: U+4E2D\n"
    assert sorted(result.stdout.split()) == sorted(map(str, (tmp_path / "a" / "b").iterdir()))


def test_a_terminal_gets_a_progress_bar(tmp_path):
    reader, terminal = pty.openpty()
    subprocess.run([FONTBAKE, "bake", ROBOTO, "--out", tmp_path], stdout=subprocess.PIPE, stderr=terminal, check=True)
    os.close(terminal)
    shown = b""
    while b"100%" not in shown:
        shown += os.read(reader, 65536)
    os.close(reader)
    assert b"[" + b"#" * 30 + b"] 100%" in shown


@pytest.mark.parametrize("skipped", [b"", b"a line that the script has read\n", b"x" * 4096],
                         ids=["start", "second line", "second page"])
def test_a_redirected_file_is_read_from_its_offset_to_its_end(skipped, tmp_path):
    (tmp_path / "job").write_bytes(skipped + b'{"name": "rest", "size": 9}')
    with open(tmp_path / "job", "rb", buffering=0) as job:
        job.seek(len(skipped))
        subprocess.run([FONTBAKE, "bake", ROBOTO, "--params", "@-", "--out", tmp_path], stdin=job, check=True)
        assert job.read() == b""
    assert (tmp_path / "rest_0.png").read_bytes() == bake(ROBOTO, {"size": 9}).files["atlas_0.png"]


def test_the_commands_are_whole_without_the_worker_and_seccomp(tmp_path):
    alone = FONTBAKE.with_name("fontbake-cli")
    assert b"seccomp_load" in FONTBAKE.read_bytes()
    assert b"seccomp_load" not in alone.read_bytes()
    assert 'unknown command "worker"' in subprocess.run([alone, "worker"], capture_output=True, text=True).stderr
    subprocess.run([alone, "bake", ROBOTO, "--out", tmp_path], check=True)
    assert (tmp_path / "atlas_0.png").read_bytes() == bake(ROBOTO, {}).files["atlas_0.png"]


@pytest.mark.parametrize("command", ["bake", "build", "lint", "preview", "info", "import", "schema"])
def test_each_command_has_its_own_help(command):
    assert f"\n  {command} " in run_fontbake("--help").stdout
    help_text = run_fontbake(command, "--help").stdout
    assert help_text.startswith(f"usage: fontbake {command} ")
    assert run_fontbake("help", command).stdout == help_text
    assert f"see fontbake {command} --help" in run_fontbake(command, "--unknown", "argument").stderr


@pytest.mark.parametrize("flag, parameter", [
    ("latin-1", "latin-1"), ("ascii,greek", {"presets": ["ascii", "greek"]}), ('{"text": "a,b"}', {"text": "a,b"}),
])
def test_the_charset_flag_overrides_the_parameter(tmp_path, flag, parameter):
    run_fontbake("bake", ROBOTO, "--params", '{"charset": {"ranges": "2018"}}', "--charset", flag, "--out", tmp_path)
    manifest = json.loads((tmp_path / "atlas.manifest.json").read_text())
    run_fontbake("bake", ROBOTO, "--params", json.dumps({"charset": parameter}), "--out", tmp_path / "expected")
    assert manifest == json.loads((tmp_path / "expected/atlas.manifest.json").read_text())
