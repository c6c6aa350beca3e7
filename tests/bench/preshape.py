"""What preshaping adds to the shaping of 10,000 real messages, and how many private-use characters they take."""
import gettext
import itertools
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .bakes import Bake
from .measure import Run, run, run_interleaved
from .stages import parse_stage_seconds
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake"]
COUNT = 10_000
LANGUAGES = [("Arabic", "ar", "Arabic"), ("Hindi", "hi", "Devanagari"), ("Thai", "th", "Thai"),
             ("Bengali", "bn*", "Bengali")]


def read_messages(locale: str) -> list[str]:
    """The system's distinct translations. Their placeholders and tags count as text."""
    found: set[str] = set()
    for path in Path("/usr/share/locale").glob(f"{locale}/LC_MESSAGES/*.mo"):
        with path.open("rb") as file:
            catalog: dict[object, str] = vars(gettext.GNUTranslations(file))["_catalog"]
        found.update(text for key, text in catalog.items() if key and not text.isascii())
    if not found:
        sys.exit(f"/usr/share/locale has no translations for {locale}")
    return sorted(re.sub(r"[%{}<>\[\]]", "", text) for text in found)


def bake(script: str, params: object, directory: Path) -> Run:
    font, latin = (Bake(script, f"NotoSans{name}-Regular.ttf", "", 32).font for name in (script, ""))
    (directory / "params.json").write_text(json.dumps(params, ensure_ascii=False), encoding="utf-8")
    return run("fontbake", "bake", font, "--fallback", latin, "--params", f"@{directory}/params.json", "--out",
               directory / "out", "--threads", 1, "--timings")


def count_codes(script: str, params: object, directory: Path) -> str:
    bake(script, params, directory)
    texts = json.loads((directory / "out/atlas.text.json").read_text(encoding="utf-8"))
    return f"{len(set(re.findall('[%c-%c]' % (0xe000, 0xf8ff), ''.join(texts.values())))):,}"


def get_string_stage_seconds(result: Run) -> float:
    """Of the stages that preshaping adds to."""
    stages = parse_stage_seconds(result)
    return sum(stages.get(stage, 0) for stage in ("select", "kern", "preshape", "export"))


def make_tables(repeats: int) -> Iterator[Table]:
    table = Table(f"Preshaping {COUNT:,} real messages at 32 px",
                  ["Language", "Distinct messages", "Codes", "Codes at 16, 24 and 32 px", "Shaping", "Preshaping"])
    for language, locale, script in LANGUAGES:
        texts = read_messages(locale)
        spread = texts[::max(len(texts) // COUNT, 1)]
        strings = {f"line.{number}": text for number, text in zip(range(COUNT), itertools.cycle(spread))}
        shaped = {"strings": strings, "formats": ["fnt"], "size": 32, "missing": "report", "preshape": False}
        preshaped = {**shaped, "preshape": True}
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            without, with_it = run_interleaved(repeats,
                                               [partial(bake, script, each, directory) for each in (shaped, preshaped)])
            counts = [count_codes(script, {**preshaped, "size": size}, directory) for size in (32, [16, 24, 32])]
        shaping = without.median(lambda result: parse_stage_seconds(result)["select"])
        added = with_it.median(get_string_stage_seconds) - without.median(get_string_stage_seconds)
        table.add(language, f"{len(set(strings.values())):,}", *counts, format_milliseconds(shaping),
                  format_milliseconds(added))
    yield table
