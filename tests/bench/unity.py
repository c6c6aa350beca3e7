"""A bake for Unity beside the same distance field without the target."""
from collections.abc import Iterator
from dataclasses import replace

from .bakes import CJK
from .measure import run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake"]
JAPANESE = {"charset": {"presets": ["japanese"]}, "type": "sdf"}
# Unity's padding 9 is range 20.
BAKES = [replace(CJK, size=90, params={**JAPANESE, "range": 20}),
         replace(CJK, size=90, params={**JAPANESE, "target": "unity", "padding": 9})]


def make_tables(repeats: int) -> Iterator[Table]:
    table = Table("The preset japanese as an sdf, at size 90 and padding 9, on one thread",
                  ["Time", "Without a target", "Target unity", "Ratio (at most 1.3)"])
    plain, unity = run_interleaved(repeats, [bake.run for bake in BAKES])
    for name, plain_time, unity_time in [("Wall", plain.wall, unity.wall), ("CPU", plain.cpu, unity.cpu)]:
        table.add(name, format_milliseconds(plain_time), format_milliseconds(unity_time),
                  f"{unity_time / plain_time:.2f}")
    yield table
