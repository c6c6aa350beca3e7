"""What a lock saves: the size of a patch, and what it costs: the area after many additions."""
import json
import random
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from .bakes import CJK
from .measure import run
from .table import Table

PROGRAMS = ["fontbake"]
STYLES: dict[str, Mapping[str, Any]] = {
    "bitmap, 32 px": {},
    "bitmap, 16 px": {"size": 16},
    "coloured and outlined, 24 px": {"size": 24, "color": "#ffe080", "outline": {"width": 2}},
    "sdf, 32 px": {"type": "sdf"},
    "msdf, 32 px": {"type": "msdf"},
}
KANA = [chr(code) for code in [*range(0x3041, 0x3094), *range(0x30A1, 0x30F7)]]
# The first level of JIS X 0208, in an order that is always the same.
KANJI = [bytes([row, cell]).decode("euc_jp") for row in range(0xB0, 0xCF) for cell in range(0xA1, 0xFF)]
random.Random(1).shuffle(KANJI)


def bake(out: Path, characters: list[str], style: Mapping[str, Any], *flags: object) -> Path:
    params = {"face": 0, "size": 32, "charset": {"text": "".join(characters)}, "formats": ["csv"], "kerning": False,
              **style}
    run("fontbake", "bake", CJK.font, "--params", json.dumps(params), "--out", out, *flags)
    return out


def read_pages(out: Path) -> Any:
    return json.loads((out / "atlas.manifest.json").read_text())["pages"]


def get_page_area(out: Path) -> int:
    return sum(page["width"] * page["height"] for page in read_pages(out))


def count_moved_glyphs(before: Path, after: Path) -> int:
    old, new = ({line for line in (out / "atlas.lock").read_text().splitlines() if line.startswith("glyph")}
                for out in (before, after))
    return len(old - new)


def get_png_size(out: Path) -> int:
    return (out / "atlas_0.png").stat().st_size


def measure_patch_ratio(before: Path, after: Path) -> float:
    command = ["xdelta3", "-e", "-c", "-s", before / "atlas_0.png", after / "atlas_0.png"]
    return len(subprocess.check_output(command)) / get_png_size(after)


def measure_one_addition(directory: Path, repeats: int) -> Table:
    table = Table("One character added to 700 Japanese ones, at worst",
                  ["Style", "Glyphs moved", "Patch without a lock", "Patch", "PNG against a plain bake's"])
    text = (KANA + KANJI)[:700]
    for name, style in STYLES.items():
        plain = bake(directory / "plain", text, style)
        loose = measure_patch_ratio(plain, bake(directory / "plain-next", text + KANJI[-1:], style))
        first = bake(directory / "first", text, {**style, "stable": True})
        most_moved, worst = 0, 0.0
        for character in KANJI[-repeats:]:
            second = bake(directory / "second", text + [character], style, "--lock", first / "atlas.lock")
            most_moved = max(most_moved, count_moved_glyphs(first, second))
            worst = max(worst, measure_patch_ratio(first, second))
        table.add(name, str(most_moved), f"{loose:.1%}", f"{worst:.1%}",
                  f"{get_png_size(first) / get_png_size(plain):.1%}")
    return table


def measure_growth(directory: Path) -> Table:
    table = Table("From 1,000 to 2,000 ideographs in 50 steps",
                  ["Style", "Steps that widened the page", "Area against a fresh bake's"])
    for name in ("bitmap, 32 px", "bitmap, 16 px", "sdf, 32 px"):
        last = bake(directory / "grown-1000", KANJI[:1000], {**STYLES[name], "stable": True})
        widths = {read_pages(last)[0]["width"]}
        for count in range(1020, 2001, 20):
            last = bake(directory / f"grown-{count}", KANJI[:count], STYLES[name], "--lock", last / "atlas.lock")
            widths.add(read_pages(last)[0]["width"])
        ratio = get_page_area(last) / get_page_area(bake(directory / "fresh", KANJI[:2000], STYLES[name]))
        table.add(name, str(len(widths) - 1), f"{ratio:.3f}")
    return table


def make_tables(repeats: int) -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as directory:
        yield measure_one_addition(Path(directory), repeats)
        yield measure_growth(Path(directory))
