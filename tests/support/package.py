"""The npm package, installed from its tarball as a user would."""
import atexit
import functools
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from support.paths import BUILD, ROOT

VERSION = re.search(r'#define FB_VERSION "(.*)"', (ROOT / "lib/include/fontbake.h").read_text())[1]
TARBALL = BUILD / f"fontbake-{VERSION}.tgz"


@functools.cache
def install_package():
    """A directory with nothing but the package, installed offline from an empty cache. Its name needs care in a URL."""
    assert TARBALL.exists(), f"{TARBALL} is not built; `make npm` builds it"
    top = Path(tempfile.mkdtemp(prefix="fontbake-npm-"))
    atexit.register(shutil.rmtree, top)
    directory = top / "mein Spiel ü 日本 #1"
    directory.mkdir()
    subprocess.run(["npm", "install", "--offline", "--no-audit", "--no-fund", "--cache", top / "cache", TARBALL],
                   cwd=directory, check=True, stdout=subprocess.DEVNULL)
    return directory


def get_command_path():
    """What `npx fontbake` runs."""
    return install_package() / "node_modules/.bin/fontbake"


def make_project_directory():
    """An empty directory, from which `import "fontbake"` finds the package."""
    return Path(tempfile.mkdtemp(dir=install_package()))


def read_files(directory):
    """{path: bytes} of all that is in the directory, hidden or not, with None for a directory."""
    return {str(path.relative_to(directory)): None if path.is_dir() else path.read_bytes()
            for path in directory.rglob("*")}
