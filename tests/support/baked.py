"""Runs `fontbake bake` and reads a bake's files."""
import io
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from support.paths import FONTBAKE


class Baked:
    """The files of one bake, by name."""

    def __init__(self, files):
        self.files = files
        name = next(name for name in files if name.endswith(".manifest.json"))
        self.stem = name.removesuffix(".manifest.json")
        self.manifest = json.loads(files[name])
        self.warnings = {warning["code"]: warning["message"] for warning in self.manifest["warnings"]}

    def read_layout(self, stem=None):
        """The `json` descriptor."""
        return json.loads(self.files[f"{stem or self.stem}.json"])

    def read_image(self, name):
        """A PNG's texels as [row, column, channel]."""
        return np.atleast_3d(np.asarray(Image.open(io.BytesIO(self.files[name]))))

    def read_pages(self):
        return [self.read_image(page["file"]) for page in self.manifest["pages"]]


def run_fontbake(*arguments, env=None, program=FONTBAKE):
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, timeout=300,
                          env={**os.environ, **(env or {})})


def bake(font, params=None, *flags, **options):
    """Bakes offline, and fails the test if that fails."""
    with tempfile.TemporaryDirectory() as directory:
        result = run_fontbake("bake", font, "--params", json.dumps(params or {}), "--out", directory, *flags, **options)
        assert result.returncode == 0, result.stderr
        return Baked({path.name: path.read_bytes() for path in Path(directory).iterdir()})


def get_bake_error(font, params=None, *flags):
    """The message of a bake that must be rejected, leaving no files."""
    with tempfile.TemporaryDirectory() as directory:
        result = run_fontbake("bake", font, "--params", json.dumps(params or {}), "--out", directory, *flags)
        assert result.returncode == 1, result.stderr
        after_warnings = [line for line in result.stderr.split("\n") if not line.startswith("fontbake: warning: ")]
        assert after_warnings[0].startswith("fontbake: error: "), result.stderr
        assert not list(Path(directory).iterdir())
        return result.stderr
