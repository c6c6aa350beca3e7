"""A whole MSDF bake beside msdfgen's field generation alone."""
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from .bakes import CJK, LATIN, Bake
from .measure import run, run_interleaved
from .table import Table, format_milliseconds

PEER = "bench/msdfgen_fields"
PROGRAMS = ["fontbake", PEER]


def count_drawn_glyphs(bake: Bake) -> int:
    return len({glyph["index"] for glyph in bake.read_json("atlas.json")["glyphs"] if "atlasBounds" in glyph})


def set_best_effort(bake: Bake) -> Bake:
    return replace(bake, params={**bake.params, "effort": "best"})


def make_tables(repeats: int) -> Iterator[Table]:
    table = Table("MSDF beside msdfgen", ["Bake", "Glyphs", "msdfgen", "fontbake", "Times as fast"])
    for bake in (CJK, LATIN, set_best_effort(CJK), set_best_effort(LATIN)):
        glyphs = count_drawn_glyphs(bake)
        peer = partial(run, PEER, bake.font, bake.ranges, bake.size, bake.params["range"])
        theirs, ours = run_interleaved(repeats, [peer, bake.run])
        report = theirs[0].json()
        if report["glyphs"] != glyphs:
            sys.exit(f"{bake}: msdfgen drew {report['glyphs']} glyphs and fontbake {glyphs}")
        table.columns[2] = f"msdfgen {report['version']}"
        ratio = theirs.reported_cpu / ours.cpu
        name = f"{bake}, best" if "effort" in bake.params else str(bake)
        table.add(name, f"{glyphs:,}", format_milliseconds(theirs.reported_cpu), format_milliseconds(ours.cpu),
                  f"{ratio:.1f}")
    yield table
