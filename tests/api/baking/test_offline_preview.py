"""`fontbake preview` beside the preview route."""
import json
import subprocess

import pytest

from support.baked import run_fontbake
from support.paths import FONTBAKE, ROBOTO


def run_preview(params, query, out):
    flags = [f"--{name}={value}" for name, value in query.items()]
    return run_fontbake("preview", ROBOTO, "--params", json.dumps(params), *flags, "--out", out)


@pytest.mark.parametrize("params, query", [
    ({}, {"text": "jAVAST, To\nfly 中"}),
    ({"type": "msdf"}, {"text": "Wrapped in two lines", "size": 50.5, "width": 300}),
    ({"size": [12, 20], "page": {"size": [64, 64]}, "outline": {"width": 1}}, {"text": "Many pages, WQ@", "size": 20}),
    ({"strings": {"title": "Office"}}, {"string": "title", "width": ""}),
])
def test_the_command_gives_the_routes_bytes(daemon, params, query, tmp_path):
    reply = daemon.get(f"{daemon.bake(ROBOTO, params).location}/preview", **query).expect(200)
    result = run_preview(params, query, tmp_path / "p.png")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [reply.body]
    assert result.stdout == f"{tmp_path}/p.png: pen at {reply.headers['Fontbake-Pen']}\n"
    missing = reply.headers.get("Fontbake-Missing")
    assert result.stderr == (f"fontbake: notice: the atlas lacks {missing}\n" if missing else "")


@pytest.mark.parametrize("query, status", [
    ({}, 2), ({"text": "a", "size": 1025}, 2), ({"text": "a", "size": "1e2"}, 2), ({"text": "a", "width": 0}, 2),
    ({"string": "a", "width": 9}, 2), ({"string": "a", "text": "a"}, 2), ({"text": "a" * 4097}, 2),
    ({"string": "absent"}, 1), ({"text": "中"}, 1), ({"text": "W" * 99, "size": 1024}, 1),
])
def test_the_command_rejects_what_the_route_rejects(daemon, query, status, tmp_path):
    assert daemon.get(f"{daemon.bake(ROBOTO, {}).location}/preview", **query).status in (400, 413, 422)
    result = run_preview({}, query, tmp_path / "p.png")
    assert result.returncode == status
    assert result.stderr.startswith("fontbake: error: ")
    assert not list(tmp_path.iterdir())


def test_the_image_goes_to_a_default_file_or_a_pipe(tmp_path):
    command = [FONTBAKE, "preview", ROBOTO, "--text", "Hi"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert subprocess.check_output([*command, "--out", "-"]) == (tmp_path / "preview.png").read_bytes()
