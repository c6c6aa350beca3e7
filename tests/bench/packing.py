"""The packer alone, on random rectangles."""
from collections.abc import Iterator
from functools import partial

from .measure import run, run_interleaved
from .table import Table, format_milliseconds

DRIVER = "bench/pack_rects"
PROGRAMS = [DRIVER]
# Rectangles, and the side of fixed pages or 0 for the smallest.
CASES = [(95, 0), (1000, 0), (30000, 0), (30000, 64), (65000, 0)]


def make_tables(repeats: int) -> Iterator[Table]:
    table = Table("Packing", ["Rectangles", "Pages", "Full", "CPU time"])
    results = run_interleaved(repeats, [partial(run, DRIVER, count, side) for count, side in CASES])
    for (count, side), runs in zip(CASES, results):
        pages = runs[0].json()
        table.add(f"{count:,}", f"{pages['count']:,} of {pages['width']}x{pages['height']}{', fixed' if side else ''}",
                  f"{pages['occupancy']:.1%}", format_milliseconds(runs.reported_cpu))
    yield table
