"""One project as it is saved on Linux and on Windows."""
import json
import shutil

from support.paths import DEJAVU, ROBOTO

PROJECT = {
    "out": "out/{style}/{language}",
    "defaults": {"font": "fonts/main.ttf", "fallback": ["fonts/spare.ttf"], "stable": True, "size": 12, "charset": {}},
    "styles": {"body": {}},
    "languages": {"de": {"texts": ["loc/**/*.txt", {"file": "loc/all.csv", "column": "de", "shape": True},
                                   {"file": "loc/de.po", "shape": True}]}},
}
TEXTS = {
    "loc/de/menu.txt": "Größe\nÜbung ☃\n",
    "loc/all.csv": 'id,de\nbye,"Bis\nbald"\n',
    "loc/de.po": 'msgid "hello"\nmsgstr ""\n"Guten\\n"\n"Tag"\n',
}


def write_project(directory, slash="/", newline="\n"):
    project = json.dumps(PROJECT, indent=1).replace("/", json.dumps(slash)[1:-1])
    for name, text in {**TEXTS, "fontbake.json": "// Our fonts\n" + project}.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(text.replace("\n", newline).encode())
    (directory / "fonts").mkdir()
    shutil.copy(ROBOTO, directory / "fonts/main.ttf")
    shutil.copy(DEJAVU, directory / "fonts/spare.ttf")
    return directory


def read_outputs(directory):
    """{path: bytes} of the atlases and their locks."""
    found = {str(path.relative_to(directory)): path.read_bytes()
             for top in ("out", "fontbake.lock") for path in (directory / top).rglob("*") if path.is_file()}
    assert {"out/body/de/atlas.manifest.json", "fontbake.lock/body/de.lock"} < found.keys()
    return found
