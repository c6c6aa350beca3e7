"""Upgrades HarfBuzz under the daemon: a copy of the real library, with another version number, shadows it."""
import ctypes
import re
import subprocess
from pathlib import Path

from support.paths import FONTBAKE


class Libraries:
    def __init__(self, directory):
        self.env = {"LD_LIBRARY_PATH": str(directory)}
        self.installed = Path(re.search(r"libharfbuzz\S* => (\S+)", subprocess.getoutput(f"ldd {FONTBAKE}"))[1])
        self.copy = directory / self.installed.name

    def upgrade(self):
        version_string = ctypes.CDLL(self.installed).hb_version_string
        version_string.restype = ctypes.c_char_p
        old = version_string()
        self.copy.write_bytes(self.installed.read_bytes().replace(old + b"\0", b"0" + old[1:] + b"\0"))

    def roll_back(self):
        self.copy.unlink()
