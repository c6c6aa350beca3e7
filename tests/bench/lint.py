"""`fontbake lint` beside HarfBuzz alone on the same messages, and how its time grows with their count."""
import json
import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .bakes import Bake
from .measure import run, run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake", "bench/harfbuzz_shape"]
MESSAGE_COUNTS = (5_000, 50_000)
WORDS_PER_MESSAGE = (2, 12)
# Fewer where a character takes three bytes, since the shaped strings of one atlas are limited to 4 MiB.
SHORT_WORDS_PER_MESSAGE = {"hi": (1, 8), "th": (1, 5)}
# Each script's languages, font and words.
SCRIPTS = [
    ("en de fr es it pt pl cs tr nl sv id", "Roboto-Regular.ttf",
     "To find the key, travel west of the old office. AVOID every wolf! Zurück déjà été"),
    ("ru uk", "Roboto-Regular.ttf", "Чтобы найти ключ, идите на запад от старого замка и избегайте волков"),
    ("ar fa", "NotoSansArabic-Regular.ttf", "ابحث عن المفتاح غرب القلعة القديمة ولا تقترب من ذئب"),
    ("hi", "NotoSansDevanagari-Regular.ttf", "पुराने किले के पश्चिम में चाबी खोजें और भेड़ियों से दूर रहें"),
    ("th", "NotoSansThai-Regular.ttf", "ค้นหา กุญแจ ทางตะวันตก ของปราสาท และ หลีกเลี่ยง หมาป่า"),
    ("ja zh-Hans", "NotoSansCJK-Regular.ttc", "古い 城の 西で 鍵を 探して 狼に 近づか ないで"),
]


def write_project(directory: Path, message_count: int) -> list[Path]:
    """Returns the arguments for harfbuzz_shape. Every tenth message has a placeholder, and all wrap in a box."""
    rng = random.Random(1)
    languages, arguments = {}, []
    for tags, font_name, words in SCRIPTS:
        font = Bake("", font_name, "", 24).font
        for tag in tags.split():
            word_counts = SHORT_WORDS_PER_MESSAGE.get(tag, WORDS_PER_MESSAGE)
            texts = [" ".join(rng.choices(words.split(), k=rng.randint(*word_counts))) + " %d" * (index % 10 == 0)
                     for index in range(message_count)]
            messages = {f"line.{index}": text for index, text in enumerate(texts)}
            (directory / f"{tag}.json").write_text(json.dumps(messages, ensure_ascii=False), encoding="utf-8")
            (directory / f"{tag}.txt").write_text("\n".join(texts) + "\n", encoding="utf-8")
            languages[tag] = {"font": str(font)}
            arguments += [font, directory / f"{tag}.txt"]
    style = {"size": 24, "target": "love", "texts": ["{language}.json"], "boxes": [{"ids": "line.*", "width": 600}],
             "fallback": [str(Bake("", "NotoSans-Regular.ttf", "", 24).font)]}
    (directory / "fontbake.json").write_text(json.dumps({"styles": {"body": style}, "languages": languages}))
    return arguments


def make_tables(repeats: int) -> Iterator[Table]:
    table = Table("Linting 20 languages, in CPU time",
                  ["Messages in each", "HarfBuzz alone", "fontbake lint", "Over HarfBuzz", "Over the first row"])
    first_cpu = 0.0
    for message_count in MESSAGE_COUNTS:
        with tempfile.TemporaryDirectory() as name:
            arguments = write_project(Path(name), message_count)
            harfbuzz, lint = run_interleaved(repeats, [
                partial(run, "bench/harfbuzz_shape", *arguments),
                partial(run, "fontbake", "lint", Path(name, "fontbake.json"), "--threads", 1)])
        first_cpu = first_cpu or lint.cpu
        table.add(f"{message_count:,}", format_milliseconds(harfbuzz.cpu), format_milliseconds(lint.cpu),
                  f"{lint.cpu / harfbuzz.cpu:.2f}", f"{lint.cpu / first_cpu:.1f}")
    yield table
