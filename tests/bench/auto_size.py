"""A bake that chooses its size, beside the same bake with that size given."""
from collections.abc import Iterator
from dataclasses import replace

from .bakes import CJK, LATIN, Bake
from .measure import run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake"]
BAKES = [LATIN, Bake("Linux Libertine", "LinLibertine_R.otf", "20-17f", 0),
         Bake("Lato Hairline", "Lato-Hairline.ttf", "20-7e", 0), CJK, replace(CJK, ranges="4e00-6957")]


def make_tables(repeats: int) -> Iterator[Table]:
    table = Table("Choosing a size", ["Font", "Size chosen", "Outliers", "Given that size", "With `auto`", "Ratio"])
    for bake in BAKES:
        auto_bake = replace(bake, params={**bake.params, "size": "auto"})
        choice = auto_bake.read_json()["auto_size"]
        given, chosen = run_interleaved(repeats, [replace(bake, size=choice["size"]).run, auto_bake.run])
        table.add(f"{bake.font_name} {bake.ranges}", f"{choice['size']} px", str(len(choice["outliers"])),
                  format_milliseconds(given.cpu), format_milliseconds(chosen.cpu), f"{chosen.cpu / given.cpu:.2f}")
    yield table
