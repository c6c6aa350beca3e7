"""Every character of a CJK font as a small bitmap, with kerning, beside a tenth of them."""
from collections.abc import Iterator
from dataclasses import replace

from .bakes import CJK, Bake
from .measure import run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake"]
FULL_FONT = Bake(CJK.font_name, CJK.font_file, "all", 16, {"charset": "all"})


def make_tables(repeats: int) -> Iterator[Table]:
    codepoints = [glyph["unicode"] for glyph in FULL_FONT.read_json("atlas.json")["glyphs"]]
    sample = codepoints[::10]
    tenth = replace(FULL_FONT, ranges=",".join(f"{codepoint:x}" for codepoint in sample), params={})
    whole_runs, tenth_runs = run_interleaved(repeats, [FULL_FONT.run, tenth.run])
    growth = (whole_runs.cpu / len(codepoints)) / (tenth_runs.cpu / len(sample))
    megabytes = max(run.peak_memory for run in whole_runs) / 1e6

    table = Table(f"{len(codepoints):,} bitmaps: {FULL_FONT}", ["Measure", "Result"])
    table.add("Kerning pairs", f"{FULL_FONT.read_json()['kerning_count']:,}")
    table.add("CPU time", format_milliseconds(whole_runs.cpu))
    table.add("Peak memory", f"{megabytes:.0f} MB")
    table.add("CPU time a glyph, over that of every tenth character", f"{growth:.2f}")
    yield table
