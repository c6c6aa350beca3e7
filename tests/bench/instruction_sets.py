"""A whole MSDF bake at each FONTBAKE_SIMD level that this processor has."""
from collections.abc import Iterator
from functools import partial

from . import machine
from .bakes import CJK, LATIN
from .measure import run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake"]
# FONTBAKE_SIMD is only a cap: a level that the processor lacks would time a lower one under its name.
REQUIRED_FLAGS = {
    "scalar": set(),
    "sse2": {"sse2"},
    "avx2": {"avx2"},
    "avx512": {"avx512f", "avx512dq", "avx512bw", "avx512vl"},
}


def make_tables(repeats: int) -> Iterator[Table]:
    levels = [level for level, flags in REQUIRED_FLAGS.items() if machine.has_flags(flags)]
    table = Table("Instruction sets", ["Bake", *(f"`{level}`" for level in levels)])
    for bake in (CJK, LATIN):
        results = run_interleaved(repeats, [partial(bake.run, env={"FONTBAKE_SIMD": level}) for level in levels])
        table.add(str(bake), *(format_milliseconds(runs.cpu) for runs in results))
    yield table
