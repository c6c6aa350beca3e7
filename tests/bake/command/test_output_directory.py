"""What a bake does to its directory: all of the atlas or none, and nothing to other files."""
import hashlib
import json
import resource
import signal
import subprocess

import pytest

from support.baked import bake, run_fontbake
from support.paths import FONTBAKE, ROBOTO

SMALL = {"charset": {"text": "abcdefgh"}, "page": {"size": [40, 40]}, "formats": ["xml", "fnt"]}
LARGE = {"size": [12, 14], "formats": ["json", "fnt"], "charset": "latin-1"}


def make_command(directory, params):
    return [FONTBAKE, "bake", ROBOTO, "--params", json.dumps(params), "--out", directory]


def bake_into(directory, params):
    return subprocess.run(make_command(directory, params), capture_output=True, text=True, check=True)


def read_directory(directory):
    return {path.name: path.read_bytes() if path.is_file() else None for path in directory.iterdir()}


def stat_files(directory):
    return {path.name: (path.stat().st_ino, path.stat().st_ctime_ns) for path in [directory, *directory.iterdir()]}


def test_files_that_are_right_are_not_touched(tmp_path):
    bake_into(tmp_path, LARGE)
    before = stat_files(tmp_path)
    bake_into(tmp_path, LARGE)
    assert stat_files(tmp_path) == before
    (tmp_path / "atlas-12.fnt").write_text("damaged")
    bake_into(tmp_path, LARGE)
    assert read_directory(tmp_path) == bake(ROBOTO, LARGE).files
    assert stat_files(tmp_path)["atlas_0.png"] == before["atlas_0.png"]


def test_only_the_previous_bakes_files_are_removed(tmp_path):
    bake_into(tmp_path, {"name": "atlas_big"})
    (tmp_path / "atlas_9.png").write_text("an artist's")
    (tmp_path / "atlas_1.png.meta").write_text("an engine's")
    others = read_directory(tmp_path)
    bake_into(tmp_path, SMALL)
    assert (tmp_path / "atlas_1.png").exists()
    (tmp_path / "atlas.xml").write_text("edited")
    assert "atlas.xml is no longer part of this atlas" in bake_into(tmp_path, LARGE).stderr
    assert read_directory(tmp_path) == {**others, "atlas.xml": b"edited", **bake(ROBOTO, LARGE).files}


def test_no_path_in_an_old_manifest_is_trusted(tmp_path):
    out = tmp_path / "out"
    (out / "atlas").mkdir(parents=True)
    kept = [tmp_path / "atlas.txt", out / "atlas/inner", out / "notes.txt"]
    for path in kept:
        path.write_bytes(b"x")
    (out / "atlas.link").symlink_to(kept[0])
    names = ["../atlas.txt", "atlas/../../atlas.txt", str(kept[0]), "atlas/inner", "notes.txt", "atlas.link", "atlas",
             "..", "", 7, None]
    files = [{"name": name, "sha256": hashlib.sha256(b"x").hexdigest()} for name in names]
    for manifest in (json.dumps({"files": files}), "", "[]", '{"files": 3}', "<<<<<<< HEAD"):
        (out / "atlas.manifest.json").write_text(manifest)
        subprocess.run([*make_command(out, SMALL), "--force"], capture_output=True, check=True)
        assert all(path.exists() for path in [*kept, out / "atlas.link"])


def test_a_file_that_cannot_be_written_leaves_the_previous_atlas(tmp_path):
    bake_into(tmp_path, SMALL)
    before, limit = read_directory(tmp_path), len(bake(ROBOTO, LARGE).files["atlas_0.png"])
    result = subprocess.run(make_command(tmp_path, LARGE), capture_output=True, text=True,
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert result.returncode == 1
    assert "atlas-12.json: File too large" in result.stderr
    assert read_directory(tmp_path) == before
    assert result.stdout == ""


def test_a_directory_at_a_files_path_leaves_the_previous_atlas(tmp_path):
    bake_into(tmp_path, SMALL)
    (tmp_path / "atlas-14.fnt").mkdir()
    before = read_directory(tmp_path)
    result = run_fontbake(*make_command(tmp_path, LARGE)[1:])
    assert result.returncode == 1
    assert "atlas-14.fnt: Is a directory" in result.stderr
    assert read_directory(tmp_path) == before


def inject_fault_at_each_rename(tmp_path, fault):
    """Yields the directory and the exit status of LARGE over SMALL, with the fault at the first rename, the
    second..."""
    renames = "?renameat,?renameat2"
    for number in range(1, len(bake(ROBOTO, LARGE).files.keys() | bake(ROBOTO, SMALL).files.keys()) + 2):
        directory = tmp_path / str(number)
        bake_into(directory, SMALL)
        tracer = ["strace", "-o", tmp_path / "trace", "-E", "ASAN_OPTIONS=detect_leaks=0", "-e", f"trace={renames}",
                  "-e", f"inject={renames}:{fault}:when={number}"]
        yield directory, subprocess.run(tracer + make_command(directory, LARGE), capture_output=True).returncode


@pytest.mark.parametrize("fault, status, left", [("error=ENOSPC", 1, SMALL), ("signal=TERM", -signal.SIGTERM, LARGE)])
def test_an_error_or_a_signal_among_the_renames_leaves_a_whole_atlas(fault, status, left, tmp_path):
    whole = bake(ROBOTO, left).files
    for directory, returned in inject_fault_at_each_rename(tmp_path, fault):
        assert (returned, read_directory(directory)) == (status, whole), directory.name


def test_sigkill_leaves_no_manifest_beside_a_mixture_and_the_next_bake_corrects_it(tmp_path):
    small, other = bake(ROBOTO, SMALL).files, bake(ROBOTO, {"size": 9}).files
    for directory, returned in inject_fault_at_each_rename(tmp_path, "signal=KILL"):
        seen = {name: content for name, content in read_directory(directory).items() if not name.startswith(".")}
        assert returned == -signal.SIGKILL
        assert seen == small or "atlas.manifest.json" not in seen
        bake_into(directory, {"size": 9})
        assert read_directory(directory) == other, directory.name


def test_bakes_into_one_directory_take_turns(tmp_path):
    bakes = [subprocess.Popen(make_command(tmp_path, params), stdout=subprocess.DEVNULL)
             for params in [SMALL, LARGE] * 4]
    assert [process.wait() for process in bakes] == [0] * 8
    assert read_directory(tmp_path) in (bake(ROBOTO, SMALL).files, bake(ROBOTO, LARGE).files)
