"""What `fontbake build` costs over the bakes that it makes, and when it has nothing to do."""
import json
import random
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from .bakes import Bake
from .measure import Run, run, run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake"]
STYLES = {"body": {"size": 24}, "title": {"size": 48}, "world": {"size": 32, "type": "msdf"}}
ALPHABETS = {"en": "’", "de": "äöüß", "fr": "àçéèêœ", "es": "áéíñóú¿", "pl": "ąćęłńśźż", "tr": "çğıöşü",
             "ru": "абвгдежзийклмнопрстуфхцчшщъыьэюя"}
# Each language's face of Noto Sans CJK, and its first character.
CJK = {"ja": (0, 0x4E00), "ko": (1, 0xAC00), "zh-Hans": (2, 0x6000)}
CJK_CHARACTERS, ENTRIES, ENTRY_LENGTH = 2000, 2000, 30
TABLE_ROWS = 20000


def write_po(path: Path, alphabet: str) -> None:
    rng = random.Random(1)
    texts = [alphabet] + ["".join(rng.choices(alphabet, k=ENTRY_LENGTH)) for _ in range(ENTRIES - 1)]
    path.write_text("".join(f'msgid "line {number}"\nmsgstr "{text}"\n\n' for number, text in enumerate(texts)),
                    encoding="utf-8")


def write_project(directory: Path) -> dict[str, Any]:
    latin, cjk = (str(Bake("", name, "", 32).font) for name in ("Roboto-Regular.ttf", "NotoSansCJK-Regular.ttc"))
    languages: dict[str, Any] = {tag: {"texts": [f"{tag}.po"]} for tag in [*ALPHABETS, *CJK]}
    for tag, alphabet in ALPHABETS.items():
        write_po(directory / f"{tag}.po", alphabet + "abcdefghijklmnopqrstuvwxyz ")
    for tag, (face, first) in CJK.items():
        write_po(directory / f"{tag}.po", "".join(map(chr, range(first, first + CJK_CHARACTERS))))
        languages[tag]["fallback"] = [{"font": cjk, "face": face}]
    project = {"defaults": {"font": latin, "missing": "fail", "stable": True}, "styles": STYLES, "languages": languages}
    (directory / "fontbake.json").write_text(json.dumps(project))
    return project


def run_plain_bakes(directory: Path, project: dict[str, Any]) -> Run:
    """One plain `fontbake bake` for each atlas, with no lock."""
    shutil.rmtree(directory / "bare", ignore_errors=True)
    runs = [run("fontbake", "bake", project["defaults"]["font"], "--threads", 1, "--text-file", directory / f"{tag}.po",
                "--params", json.dumps({**style, "language": tag, "fallback": language.get("fallback", [])}),
                "--out", directory / "bare" / name / tag)
            for name, style in STYLES.items() for tag, language in project["languages"].items()]
    return Run(sum(each.cpu for each in runs), sum(each.wall for each in runs), 0, "", "")


def build(directory: Path, *removed: str) -> Run:
    for name in removed:
        shutil.rmtree(directory / name, ignore_errors=True)
    return run("fontbake", "build", directory / "fontbake.json")


def write_shared_table_project(directory: Path, language_count: int) -> None:
    font = str(Bake("", "Roboto-Regular.ttf", "", 32).font)
    columns = [f"column{index}" for index in range(language_count)]
    rows = [["key", *columns], *([f"key{index}", *["Größe ändern"] * language_count] for index in range(TABLE_ROWS))]
    (directory / "all.csv").write_text("".join(",".join(row) + "\n" for row in rows), encoding="utf-8")
    languages = {name: {"language": "de", "texts": [{"file": "all.csv", "column": name}]} for name in columns}
    (directory / "fontbake.json").write_text(json.dumps({"styles": {"body": {"font": font}}, "languages": languages}))


def measure_shared_table(repeats: int) -> Table:
    table = Table(f"An up-to-date build with one CSV of {TABLE_ROWS:,} rows", ["Languages", "CPU time"])
    for language_count in (3, 30):
        with tempfile.TemporaryDirectory() as name:
            write_shared_table_project(Path(name), language_count)
            build(Path(name))
            (up_to_date,) = run_interleaved(repeats, [partial(build, Path(name))])
        table.add(str(language_count), format_milliseconds(up_to_date.cpu))
    return table


def make_tables(repeats: int) -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        bare, first, checkout, idle = run_interleaved(repeats, [
            partial(run_plain_bakes, directory, write_project(directory)),
            partial(build, directory, "build", "fontbake.lock"),
            partial(build, directory, "build"), partial(build, directory)])
    table = Table(f"3 styles in 10 languages, three of them CJK with {CJK_CHARACTERS:,} characters",
                  ["Run", "CPU time", "Time"])
    table.add("30 bare bakes", format_milliseconds(bare.cpu), format_milliseconds(bare.wall))
    for title, runs in [("The first build", first), ("A clean checkout, with locks", checkout)]:
        table.add(title, format_milliseconds(runs.cpu), format_milliseconds(runs.wall))
    table.add("Up to date", format_milliseconds(idle.cpu), format_milliseconds(idle.wall))
    yield table
    yield measure_shared_table(repeats)
