"""Our deflate beside libdeflate, and the PNG files of each effort."""
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from .bakes import CJK, LATIN, Bake
from .measure import run, run_interleaved
from .table import Table, format_milliseconds

DRIVER = "bench/png_page"
PROGRAMS = ["fontbake", DRIVER]
METHODS = {"Ours": "fast", "libdeflate 1": "1", "libdeflate 6": "6"}
CHANNELS = {"msdf": 3, "sdf": 1, "bitmap": 4}


def override_params(bake: Bake, **params: str) -> Bake:
    return replace(bake, params={**bake.params, **params})


BAKES = [replace(LATIN, ranges="20-7e", size=32), LATIN, CJK, override_params(LATIN, type="sdf"),
         *(replace(bake, params={"type": "bitmap"}) for bake in (LATIN, CJK))]


def format_label(bake: Bake) -> str:
    return f"{bake}, `{bake.params['type']}`"


def compare_compressors(repeats: int) -> Table:
    table = Table("Our deflate beside libdeflate", ["Page", *METHODS])
    for bake in BAKES:
        with tempfile.NamedTemporaryFile() as page:
            Path(page.name).write_bytes(bake.read_file("atlas_0.png"))
            encode = partial(run, DRIVER, page.name, CHANNELS[bake.params["type"]])
            results = run_interleaved(repeats, [partial(encode, method) for method in METHODS.values()])
        cells = (f"{runs[0].json()['bytes']:,} bytes, {format_milliseconds(runs.reported_cpu)}" for runs in results)
        table.add(format_label(bake), *cells)
    return table


def compare_efforts(repeats: int) -> Table:
    table = Table("PNG files by effort", ["Bake", "`fast`", "`best`", "Bytes, `best` over `fast`"])
    for bake in BAKES:
        pair = [override_params(bake, effort=effort) for effort in ("fast", "best")]
        sizes = [len(each.read_file("atlas_0.png")) for each in pair]
        results = run_interleaved(repeats, [each.run for each in pair])
        cells = (f"{size:,} bytes, {format_milliseconds(runs.cpu)}" for size, runs in zip(sizes, results))
        table.add(format_label(bake), *cells, f"{sizes[1] / sizes[0]:.2f}")
    return table


def make_tables(repeats: int) -> Iterator[Table]:
    yield compare_compressors(repeats)
    yield compare_efforts(repeats)
