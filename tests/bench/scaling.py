"""How an MSDF bake grows from 1,000 ideographs to all of them, and what a second thread gives."""
from collections.abc import Iterator
from functools import partial

from .bakes import ALL_IDEOGRAPHS, CJK
from .measure import run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake"]


def make_tables(repeats: int) -> Iterator[Table]:
    few_count, all_count = (bake.read_json()["glyph_count"] for bake in (CJK, ALL_IDEOGRAPHS))
    few, one_thread, two_threads = run_interleaved(
        repeats, [CJK.run, ALL_IDEOGRAPHS.run, partial(ALL_IDEOGRAPHS.run, threads=2)])
    growth = (one_thread.cpu / all_count) / (few.cpu / few_count)
    megabytes = max(run.peak_memory for run in one_thread + two_threads) / 1e6
    speedup = one_thread.wall / two_threads.wall

    table = Table(f"{all_count:,} glyphs: {ALL_IDEOGRAPHS}", ["Measure", "Result"])
    table.add("CPU time, one thread", format_milliseconds(one_thread.cpu))
    table.add(f"CPU time a glyph, over that of {few_count:,} glyphs", f"{growth:.2f}")
    table.add("Peak memory, the highest of all runs", f"{megabytes:.0f} MB")
    table.add("Wall time, two threads", format_milliseconds(two_threads.wall))
    table.add("Wall time, one thread over two", f"{speedup:.2f}")
    yield table
