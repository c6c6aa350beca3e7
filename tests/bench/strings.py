"""What 10,000 shaped strings add to a bake."""
import json
import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .bakes import Bake
from .measure import Run, run, run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake"]
COUNT, LENGTH = 10_000, 40
SAMPLES = [
    ("Latin", "Roboto-Regular.ttf", "To find the key, travel west of the old office. AVOID every wolf!"),
    ("Arabic", "NotoSansArabic-Regular.ttf", "ابحث عن المفتاح غرب القلعة القديمة ولا تقترب من 12 ذئبا"),
    ("Devanagari", "NotoSansDevanagari-Regular.ttf", "पुराने किले के पश्चिम में चाबी खोजें और भेड़ियों से दूर रहें"),
]


def make_sentences(words: list[str]) -> dict[str, str]:
    rng = random.Random(1)
    return {f"line.{number}": " ".join(rng.choices(words, k=LENGTH))[:LENGTH] for number in range(COUNT)}


def bake(font: Path, params: object) -> Run:
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "params.json").write_text(json.dumps(params, ensure_ascii=False), encoding="utf-8")
        return run("fontbake", "bake", font, "--params", f"@{directory}/params.json", "--out", f"{directory}/out",
                   "--threads", 1)


def make_tables(repeats: int) -> Iterator[Table]:
    table = Table(f"{COUNT:,} strings of {LENGTH} characters, over a bake of the same letters without them",
                  ["Script", "Added CPU time"])
    for script, font_file, text in SAMPLES:
        font = Bake(script, font_file, "", 32).font
        plain = {"size": 32, "charset": {"text": text}, "missing": "report"}
        shaped = {**plain, "strings": make_sentences(text.split()), "preshape": False}
        without, with_strings = run_interleaved(repeats, [partial(bake, font, plain), partial(bake, font, shaped)])
        added = with_strings.cpu - without.cpu
        table.add(script, format_milliseconds(added))
    yield table
