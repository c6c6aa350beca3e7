"""A whole bitmap bake beside FreeType's loading and rendering of the same glyphs."""
import sys
from collections.abc import Iterator
from functools import partial

from .bakes import CJK, Bake
from .measure import run, run_interleaved
from .table import Table, format_milliseconds

DRIVER = "bench/freetype_bitmaps"
PROGRAMS = ["fontbake", DRIVER]
BAKE = Bake(CJK.font_name, CJK.font_file, "4e00-6957", 32, {"formats": ["fnt"]})


def make_tables(repeats: int) -> Iterator[Table]:
    count = BAKE.read_json()["glyph_count"]
    peer, ours = run_interleaved(repeats,
                                 [partial(run, DRIVER, BAKE.font, BAKE.size, *BAKE.ranges.split("-")), BAKE.run])
    if peer[0].json()["glyphs"] != count:
        sys.exit(f"FreeType rendered {peer[0].json()['glyphs']} glyphs and fontbake {count}")
    ratio = ours.cpu / peer.reported_cpu
    table = Table("Bitmaps beside FreeType", ["Bake", "Glyphs", "FreeType alone", "fontbake", "Ratio"])
    table.add(str(BAKE), f"{count:,}", format_milliseconds(peer.reported_cpu), format_milliseconds(ours.cpu),
              f"{ratio:.2f}")
    yield table
