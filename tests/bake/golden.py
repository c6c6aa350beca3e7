"""Reads, checks and writes golden.json.

A line "CASE/FILE" holds the hash of a file's bytes. A case on installed fonts also has a line "CASE/", a hash of its
surroundings: its fonts and the libraries' versions. Other surroundings give other keys, so they may give other bytes.
Where they do, the case is compared with the commit that last wrote golden.json, built and run in the same environment.
"""
import ctypes
import fcntl
import functools
import hashlib
import json
import os
import re
import subprocess
import warnings
from pathlib import Path

from bake.golden_cases import CASES, INSTALLED
from support.paths import BUILD, ROOT

GOLDEN = Path(__file__).with_name("golden.json")
RECORD = "tests/bake/record_golden.py"


def compute_digest(data):
    return hashlib.sha256(data).hexdigest()[:32]


def bake_revision():
    return re.search(r'#define BAKE_REVISION "(\w+)"', (ROOT / "lib/fingerprint.c").read_text())[1]


def read_golden():
    """The revision, and {case: {file: hash}}. The file named "" is the surroundings."""
    lines, cases = json.loads(GOLDEN.read_text()), {}
    revision = lines.pop("revision")
    for path, value in lines.items():
        name, file = path.split("/")
        cases.setdefault(name, {})[file] = value
    return revision, cases


def write_golden(revision, cases):
    """The revision comes last, so that a new case adds lines and changes no comma."""
    lines = {f"{name}/{file}": value for name, files in cases.items() for file, value in files.items()}
    GOLDEN.write_text(json.dumps({**dict(sorted(lines.items())), "revision": revision}, indent=2) + "\n")


def hash_files(case, baked):
    """Every byte counts, but for the manifest's key and font ids: they name the inputs and the revision."""
    manifest = f"{baked.stem}.manifest.json"
    masked = baked.files[manifest].replace(baked.manifest["key"].encode(), b"KEY")
    for index, font_id in enumerate(case.get_font_ids()):
        masked = masked.replace(font_id.encode(), b"$%d" % index)
    return {name: compute_digest(data) for name, data in {**baked.files, manifest: masked}.items()}


@functools.cache
def get_library_versions():
    """Of the libraries in fb_engine_fingerprint."""
    freetype, harfbuzz, fribidi, png = map(
        ctypes.CDLL, ["libfreetype.so.6", "libharfbuzz.so.0", "libfribidi.so.0", "libpng16.so.16"])
    library, numbers = ctypes.c_void_p(), [ctypes.c_int() for _ in range(3)]
    assert freetype.FT_Init_FreeType(ctypes.byref(library)) == 0
    freetype.FT_Library_Version(library, *map(ctypes.byref, numbers))
    freetype.FT_Done_FreeType(library)
    harfbuzz.hb_version_string.restype = ctypes.c_char_p
    return [[number.value for number in numbers], harfbuzz.hb_version_string().decode(),
            ctypes.c_char_p.in_dll(fribidi, "fribidi_version_info").value.decode().splitlines()[0],
            png.png_access_version_number()]


def measure(name, **options):
    """A case's entry, as it would be recorded here."""
    case = CASES[name]
    hashes = hash_files(case, case.bake(**options))
    if name in INSTALLED:
        hashes[""] = compute_digest(json.dumps([get_library_versions(), case.get_font_ids()]).encode())
    return hashes


def find_differing_files(expected, actual):
    return sorted(file for file in {*expected, *actual} if file and expected.get(file) != actual.get(file))


def build_fontbake(source, build, *settings):
    """Builds the command alone, without the flags of a make that is running the tests."""
    subprocess.run(["make", "-s", f"-j{os.cpu_count()}", *settings, f"BUILD={build}", build / "fontbake"], cwd=source,
                   env={"PATH": os.environ["PATH"]}, check=True, stdout=subprocess.DEVNULL)
    return build / "fontbake"


@functools.cache
def build_recorded_program():
    """fontbake as of the commit that last wrote golden.json, or None in a copy of the source without history."""
    if not (ROOT / ".git").exists():
        return None
    commit = subprocess.check_output(["git", "log", "-1", "--format=%H", "--", GOLDEN], cwd=ROOT, text=True).strip()
    source = BUILD.resolve() / "recorded" / commit
    source.mkdir(parents=True, exist_ok=True)
    with open(source / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Tests run side by side.
        subprocess.run(["tar", "-x"], input=subprocess.check_output(["git", "archive", commit], cwd=ROOT), cwd=source,
                       check=True)
        return build_fontbake(source, source / "build")


def find_changed_files(name, recorded, measured):
    """The files of a case that differ from the record through a change in this project."""
    changed = find_differing_files(recorded, measured)
    if not changed or name not in INSTALLED or recorded.get("") == measured[""]:
        return changed
    if program := build_recorded_program():
        return find_differing_files(measure(name, program=program), measured)
    warnings.warn(f"{name}: the fonts or libraries are not the recorded ones, and there is no git history to build a "
                  "reference from. Only its files' names are checked; the portable cases are checked in full.")
    return sorted(set(recorded) ^ set(measured))


def format_revision_error(changes):
    listed = "; ".join(f"{name}: {', '.join(files)}" for name, files in changes.items())
    return (f"One key would name two results, as these files changed: {listed}. Undo the change, or raise "
            f"BAKE_REVISION in lib/fingerprint.c and run {RECORD}. If you edited the case itself, give it a new name.")
