"""Where an MSDF bake's CPU time goes, by `fontbake bake --timings`."""
import re
import sys
from collections.abc import Iterator
from functools import partial

from .bakes import CJK, LATIN
from .measure import Run, run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake"]


def parse_stage_seconds(run: Run) -> dict[str, float]:
    stages = {name: float(ms) / 1000 for name, ms in re.findall(r"^(\S+) ([\d.]+)$", run.stderr, re.MULTILINE)}
    if not stages:
        sys.exit(f"--timings printed no stages:\n{run.stderr}")
    return {**stages, "the rest of the process": run.cpu - sum(stages.values()), "total": run.cpu}


def make_tables(repeats: int) -> Iterator[Table]:
    bakes = [CJK, LATIN]
    results = run_interleaved(repeats, [partial(bake.run, "--timings") for bake in bakes])
    table = Table("Stages", ["Stage", *map(str, bakes)])
    for stage in parse_stage_seconds(results[0][0]):
        table.add(stage,
                  *(format_milliseconds(runs.median(lambda run: parse_stage_seconds(run)[stage])) for runs in results))
    yield table
