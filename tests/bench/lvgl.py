"""The target lvgl beside lv_font_conv: the CPU time of the whole process, and the size of the font's data."""
import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from fontTools.ttLib import TTFont
from support.oracles.lvgl import LvglFont

from .bakes import CJK
from .measure import run, run_interleaved
from .table import Table, format_milliseconds

PEER = "bench/lv_font_conv"
PROGRAMS = ["fontbake", PEER]
FIRST, LAST, SIZE = 0x4E00, 0x5BFF, 24


def make_tables(repeats: int) -> Iterator[Table]:
    table = Table(f"LVGL beside lv_font_conv: {LAST - FIRST + 1:,} ideographs at {SIZE} px and 4 bits a pixel",
                  ["Bitmaps", "lv_font_conv", "fontbake", "Speedup", "lv_font_conv's bytes", "fontbake's bytes"])
    with tempfile.TemporaryDirectory() as directory:
        font, peer_source, source = (Path(directory, name) for name in ["face.otf", "peer.c", "atlas.c"])
        TTFont(CJK.font, fontNumber=0, recalcBBoxes=False).save(font)  # lv_font_conv cannot read a collection.
        for compress in [False, True]:
            params = {"target": "lvgl", "size": SIZE, "charset": {"ranges": f"{FIRST:x}-{LAST:x}"},
                      "lvgl": {"compress": compress}}
            peer, ours = run_interleaved(repeats, [
                partial(run, PEER, "--font", font, "--range", f"{FIRST}-{LAST}", "--size", SIZE,
                        "--bpp", 4, "--format", "lvgl", "--output", peer_source,
                        *([] if compress else ["--no-compress"])),
                partial(run, "fontbake", "bake", font, "--params", json.dumps(params), "--out", directory,
                        "--threads", 1)])
            table.add("Compressed" if compress else "Plain", format_milliseconds(peer.cpu),
                      format_milliseconds(ours.cpu), f"{peer.cpu / ours.cpu:.1f}",
                      *(f"{LvglFont(path.read_text()).data_bytes:,}" for path in [peer_source, source]))
    yield table
