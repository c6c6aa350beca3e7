"""The package carries what the licences of its libraries ask for."""
import re
import subprocess
import tarfile

from support.package import install_package
from support.paths import BUILD, ROOT

UNDER_THE_LGPL = {"fribidi", "graphite2"}
OBJECTS = BUILD / "npm/libraries/obj"


def get_license_directory():
    return install_package() / "node_modules/fontbake/licenses"


def test_every_compiled_library_is_listed_with_its_terms():
    readme = (get_license_directory() / "README.md").read_text()
    listed = set(re.findall(r"^\| (\S+) \| \d", readme, re.MULTILINE))
    assert listed == {directory.name for directory in OBJECTS.iterdir()}
    assert listed > UNDER_THE_LGPL
    for name in {*listed, *re.findall(r"`([\w.-]+)\.txt`", readme)}:
        assert "copyright" in (get_license_directory() / f"{name}.txt").read_text().lower(), name


def test_the_source_for_relinking_is_there(tmp_path):
    with tarfile.open(get_license_directory() / "source.tar.xz") as archive:
        archive.extractall(tmp_path)
    compiled = [path.relative_to(OBJECTS).with_suffix("") for name in UNDER_THE_LGPL
                for path in (OBJECTS / name).rglob("*.o")]
    own = [path.relative_to(ROOT) for directory in ("lib", "cli") for path in (ROOT / directory).rglob("*.[ch]")]
    assert compiled
    assert [path for path in compiled if not (tmp_path / "libraries" / path).exists()] == []
    assert own
    assert [path for path in own if not (tmp_path / "fontbake" / path).exists()] == []
    subprocess.run(["make", "--dry-run", "cli"], cwd=tmp_path / "fontbake", check=True, stdout=subprocess.DEVNULL)
