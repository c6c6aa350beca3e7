"""The bakes that are measured."""
import json
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .measure import Run, run


@dataclass(frozen=True)
class Bake:
    font_name: str
    font_file: str
    ranges: str
    size: int
    params: Mapping[str, Any] = field(default_factory=lambda: {"type": "msdf", "range": 4, "formats": ["json"]})
    program: str = "fontbake"

    def __str__(self) -> str:
        return f"{self.font_name} {self.ranges}, {self.size} px"

    @property
    def font(self) -> Path:
        found = sorted(Path("/usr/share/fonts").rglob(self.font_file))
        return found[0] if found else sys.exit(f"{self.font_file} is not installed")

    def _run_into(self, out: str, *flags: object, env: Mapping[str, str] | None = None) -> Run:
        params = {"face": 0, "size": self.size, "charset": {"ranges": self.ranges}, **self.params}
        return run(self.program, "bake", self.font, "--params", json.dumps(params), "--out", out, *flags, env=env)

    def run(self, *flags: str, threads: int = 1, env: Mapping[str, str] | None = None) -> Run:
        """Measures the whole `fontbake bake` process."""
        with tempfile.TemporaryDirectory() as out:
            return self._run_into(out, "--threads", threads, *flags, env=env)

    def read_file(self, name: str) -> bytes:
        with tempfile.TemporaryDirectory() as out:
            self._run_into(out)
            return Path(out, name).read_bytes()

    def read_json(self, name: str = "atlas.manifest.json") -> Any:
        """One of the bake's JSON files."""
        return json.loads(self.read_file(name))


CJK = Bake("Noto Sans CJK", "NotoSansCJK-Regular.ttc", "4e00-51e7", 32)
ALL_IDEOGRAPHS = Bake("Noto Sans CJK", "NotoSansCJK-Regular.ttc", "4e00-9fff", 32)
LATIN = Bake("Roboto", "Roboto-Regular.ttf", "20-17f", 48)
