"""What the library reads in a translation file."""
import json
import subprocess
from typing import NamedTuple

from support.paths import BUILD


class TranslationError(Exception):
    pass


class Entry(NamedTuple):
    key: str
    text: str
    line: int


class Translation(NamedTuple):
    entries: list
    warnings: dict
    language: str | None
    sources: dict

    @property
    def texts(self):
        return {entry.key: entry.text for entry in self.entries}


def read(name, contents, **options):
    command = [BUILD / "tests/translation_probe", name, *(word for pair in options.items() for word in pair)]
    data = contents if isinstance(contents, bytes) else contents.encode()
    result = json.loads(subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout)
    if "error" in result:
        raise TranslationError(result["error"])
    return Translation([Entry(*entry) for entry in result["entries"]], result["warnings"], result["language"],
                       result["sources"])
