"""A styled bitmap bake beside the plain one, and how its time grows with an effect's size."""
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from .bakes import CJK, Bake
from .measure import run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake"]
PLAIN = Bake(CJK.font_name, CJK.font_file, "4e00-59b7", 48, {"formats": ["fnt"]})
STYLE = {"color": {"gradient": ["#fff0a0", "#ff8000"]},
         "outline": [{"width": 2, "color": "#402000"}, {"width": 4, "color": "#ffffff"}],
         "shadow": {"x": 2, "y": 3, "blur": 4, "color": "#000000a0"}}
FEW = replace(PLAIN, ranges="4e00-4ec7")
SMALL, LARGE = 8, 32
GROWING: dict[str, Callable[[int], dict[str, Any]]] = {
    "Round outline": lambda length: {"outline": {"width": length}},
    "Mitered outline": lambda length: {"outline": {"width": length, "join": "miter"}},
    "Shadow's blur": lambda length: {"shadow": {"blur": length}},
    "Shadow's spread": lambda length: {"shadow": {"spread": length}},
    "Inner shadow's blur": lambda length: {"shadow": {"blur": length, "inner": True}},
    "Bevel": lambda length: {"bevel": {"width": length}},
}


def apply_style(bake: Bake, style: dict[str, Any]) -> Bake:
    return replace(bake, params={**bake.params, **style})


def compare_with_plain(repeats: int) -> Table:
    plain, ours = run_interleaved(repeats, [PLAIN.run, apply_style(PLAIN, STYLE).run])
    ratio = ours.cpu / plain.cpu
    table = Table("Gradient, two outlines and a soft shadow", ["Bake", "Glyphs", "Plain", "Styled", "Ratio"])
    table.add(str(PLAIN), f"{PLAIN.read_json()['glyph_count']:,}", format_milliseconds(plain.cpu),
              format_milliseconds(ours.cpu),
              f"{ratio:.2f}")
    return table


def measure_growth(repeats: int) -> Table:
    """Rectangles grow with an effect too, so some growth is unavoidable."""
    table = Table(f"Larger effects: {FEW}", ["Effect", f"{SMALL} px", f"{LARGE} px", "Ratio"])
    for name, style in GROWING.items():
        small, large = run_interleaved(repeats, [apply_style(FEW, style(length)).run for length in (SMALL, LARGE)])
        ratio = large.cpu / small.cpu
        table.add(name, format_milliseconds(small.cpu), format_milliseconds(large.cpu), f"{ratio:.2f}")
    return table


def make_tables(repeats: int) -> Iterator[Table]:
    yield compare_with_plain(repeats)
    yield measure_growth(repeats)
