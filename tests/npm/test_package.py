"""What the tarball holds, and its types."""
import json
import subprocess
import tarfile
from pathlib import Path

import pytest

from bake.golden_cases import CASES
from support.package import TARBALL, VERSION, install_package, make_project_directory
from support.paths import ROOT


def test_it_is_small_and_installs_nothing_else():
    assert TARBALL.stat().st_size < 5_000_000
    with tarfile.open(TARBALL) as archive:
        names = archive.getnames()
        description = json.load(archive.extractfile("package/package.json"))
    assert {"package/LICENSE", "package/README.md", f"package/{description['license'].split()[-1]}"} <= set(names)
    # npm would compile a binding.gyp even without a script.
    assert not [name for name in names if name.endswith((".gyp", ".node"))]
    assert not [key for key in description if key == "scripts" or "dependencies" in key.lower()]
    assert [path.name for path in (install_package() / "node_modules").glob("[!.]*")] == ["fontbake"]


def test_npx_runs_it():
    shown = subprocess.check_output(["npx", "--offline", "--no", "--", "fontbake", "--version"], cwd=install_package())
    assert shown == f"fontbake {VERSION} (simd128)\n".encode()


@pytest.mark.parametrize("module, resolution", [("nodenext", "nodenext"), ("es2022", "bundler")])
def test_the_types_take_every_golden_case_and_reject_wrong_uses(module, resolution):
    directory = make_project_directory()
    cases = "".join(f"await bake([], {json.dumps(case.get_params())});\n" for case in CASES.values())
    (directory / "uses.mts").write_text(Path(__file__).with_name("uses.mts").read_text() + cases)
    checked = subprocess.run([ROOT / "node_modules/.bin/tsc", "--strict", "--noEmit", "--target", "es2022", "--module",
                              module, "--moduleResolution", resolution, "--skipDefaultLibCheck", "uses.mts"],
                             cwd=directory, capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")
