"""Gradients and tiled images on the service."""
import hashlib
import json
import shutil
import subprocess

import pytest

from support.baked import bake, run_fontbake
from support.docs import read_example
from support.paths import ROBOTO, ROOT, find_font

STRIPES = ROOT / "examples/styles/stripes.png"


def test_the_recipes_request_gives_the_offline_manifest(daemon, tmp_path):
    lato = find_font("Lato-Black.ttf")
    for file in (lato, STRIPES):
        shutil.copy(file, tmp_path)
    section = (ROOT / "docs/guides/effects.md").read_text().split("## Tiled images")[1]
    command = section.split("```sh\n")[1].split("```")[0].replace("localhost:8080", daemon.url)
    params = json.loads(read_example("docs/guides/effects.md", "Tiled images").replace("stripes.png", str(STRIPES)))
    assert json.loads(subprocess.check_output(command, shell=True, cwd=tmp_path)) == bake(lato, params).manifest


def test_an_outlines_image_is_named_by_its_id_and_previewed(daemon):
    def make_params(image):
        return {"charset": {"text": "Ab"}, "color": {"gradient": ["#ff0000", "#0000ff"]},
                "outline": [{"width": 1}, {"width": 3, "color": {"image": image}}]}

    image_id = hashlib.sha256(STRIPES.read_bytes()).hexdigest()
    reply = daemon.post_parts("/v1/atlases", [("font", ROBOTO), ("image", STRIPES), ("params", make_params(image_id))])
    assert reply.status == 201, reply.body
    assert reply.json == bake(ROBOTO, make_params(str(STRIPES))).manifest
    assert daemon.get(f"{reply.location}/preview", text="Ab").status == 200


@pytest.mark.slow
def test_the_service_builds_the_example_styles(daemon, tmp_path):
    def build_project(name, *flags):
        directory = tmp_path / name
        shutil.copytree(STRIPES.parent, directory, ignore=shutil.ignore_patterns("build", ".fontbake-cache"))
        result = run_fontbake("build", directory / "fontbake.json", *flags)
        assert result.returncode == 0, result.stderr
        return {path.relative_to(directory): path.read_bytes() for path in directory.glob("build/*/[!.]*")}

    remote = build_project("remote", "--server", daemon.url)
    assert remote
    assert remote == build_project("local")
