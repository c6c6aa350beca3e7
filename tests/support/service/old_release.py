"""What a released daemon wrote and answered, as a directory of text. Fonts are stored as indices into FONTS."""
import base64
import contextlib
import json
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from support.inputs.bdf import make_bdf

FONTS = [make_bdf(), make_bdf(rows=("F0", "90")), make_bdf(rows=("60", "60"))]


@dataclass
class OldRelease:
    directory: Path

    def read(self, name):
        return json.loads((self.directory / name).read_text())

    def write(self, name, value):
        (self.directory / name).write_text(json.dumps(value, indent=1, sort_keys=True) + "\n")

    def save_store(self, data):
        with contextlib.closing(sqlite3.connect(data / "fontbake.db")) as database:
            settings = [f"PRAGMA {name} = {database.execute(f'PRAGMA {name}').fetchone()[0]};"
                        for name in ("page_size", "auto_vacuum", "user_version", "journal_mode")]
            dump = "\n".join([*settings, *database.iterdump(), ""])
        for index, font in enumerate(FONTS):
            dump = dump.replace(f"X'{font.hex().upper()}'", f"tiny_font({index})")
        (self.directory / "store.sql").write_text(dump)

    def restore_store(self, data):
        """Its jobs end at this moment, so that they do not expire."""
        data.mkdir()
        with contextlib.closing(sqlite3.connect(data / "fontbake.db", isolation_level=None)) as database:
            database.create_function("tiny_font", 1, FONTS.__getitem__)
            database.executescript((self.directory / "store.sql").read_text())
            database.execute("UPDATE jobs SET finished_at = unixepoch() WHERE finished_at NOTNULL")

    def save_bucket(self, s3):
        self.write("bucket.json", {name: FONTS.index(data) if data in FONTS else base64.b64encode(data).decode()
                                   for name, data in s3.objects.items()})

    def restore_bucket(self, s3):
        s3.objects.update({name: FONTS[data] if isinstance(data, int) else base64.b64decode(data)
                           for name, data in self.read("bucket.json").items()})
