"""The npm package's command beside the native one, each as a whole process."""
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from .bakes import CJK
from .measure import BUILD, run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake", "npm/packed"]
# Where this is set, Node.js spends longer on reading certificates than on all the rest of its start.
NO_CERTIFICATES = {"NODE_EXTRA_CA_CERTS": ""}


def make_tables(repeats: int) -> Iterator[Table]:
    table = Table("The npm package", ["Bake", "Native", "npm package", "Times the CPU time", "Package"])
    tarball = max(BUILD.glob("fontbake-*.tgz"), key=lambda path: path.stat().st_mtime)
    with tempfile.TemporaryDirectory() as directory:
        subprocess.run(["tar", "-xf", tarball, "-C", directory], check=True)
        package = Path(directory, "package")
        command = package / json.loads((package / "package.json").read_text())["bin"]["fontbake"]
        packaged = replace(CJK, program=str(command))
        if packaged.read_json() != CJK.read_json():
            sys.exit("the npm package and the native command wrote different manifests")
        native, node = run_interleaved(repeats, [CJK.run, partial(packaged.run, env=NO_CERTIFICATES)])
    table.add(str(CJK), format_milliseconds(native.cpu), format_milliseconds(node.cpu), f"{node.cpu / native.cpu:.1f}",
              f"{tarball.stat().st_size / 1e6:.2f} MB")
    yield table
