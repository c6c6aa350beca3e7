"""A bake with compressed pages beside the one with a plain KTX2."""
from collections.abc import Iterator
from dataclasses import replace

from .bakes import CJK, LATIN
from .measure import run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake"]
TEXTURES = ["plain", "bc4", "eac"]
BAKES = [replace(LATIN, ranges="20-7e", size=32), CJK]


def make_tables(repeats: int) -> Iterator[Table]:
    table = Table("Compressing an sdf: CPU time of the whole bake", ["Bake", "Pages", *TEXTURES])
    for bake in BAKES:
        bakes = [replace(bake, params={"type": "sdf", "formats": ["json", "ktx2"], "texture": texture})
                 for texture in TEXTURES]
        pages = ", ".join(f"{page['width']}x{page['height']}" for page in bakes[-1].read_json()["pages"])
        table.add(str(bake), pages,
                  *(format_milliseconds(runs.cpu) for runs in run_interleaved(repeats, [b.run for b in bakes])))
    yield table
