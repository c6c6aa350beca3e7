"""How the time to read a translation file grows with its entries."""
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from .bakes import Bake
from .measure import Run, run, run_interleaved
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake"]
COUNTS = 10_000, 100_000
Entries = dict[str, str]


def make_row_writer(start: str, row: str, end: str = "") -> Callable[[Entries], bytes]:
    return lambda entries: (start + "".join(row.format(*entry) + "\n" for entry in entries.items()) + end).encode()


po = make_row_writer('msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n',
                     '\n#: game.c:1\nmsgid "{}"\nmsgstr "{}"')


def write_mo(entries: Entries) -> bytes:
    return subprocess.run(["msgfmt", "-o", "-", "-"], input=po(entries), stdout=subprocess.PIPE, check=True).stdout


def write_arb(entries: Entries) -> bytes:
    return json.dumps({**entries, **{f"@{key}": {"description": "A line"} for key in entries}}, indent=2).encode()


FORMATS = [
    ("Plain text", "txt", make_row_writer("", "{1}")),
    ("PO", "po", po),
    ("MO", "mo", write_mo),
    ("JSON", "json", make_row_writer("{\n", '  "{}": "{}", // A line', "}")),
    ("ARB", "arb", write_arb),
    ("Properties", "properties", make_row_writer("", "{} = {}")),
    ("CSV", "csv", make_row_writer("key,en,de\n", '{},Source,"{}"')),
    ("TSV", "tsv", make_row_writer("key\ten\tde\n", "{}\tSource\t{}")),
    ("XLIFF 1.2", "xlf",
     make_row_writer('<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file><body>',
                     '<trans-unit id="{}"><source>Source</source><target>{}</target></trans-unit>',
                     "</body></file></xliff>")),
    ("XLIFF 2", "xlf",
     make_row_writer('<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0"><file id="f">',
                     '<unit id="{}"><segment><source>Source</source><target>{}</target></segment></unit>',
                     "</file></xliff>")),
    ("Android", "xml", make_row_writer("<resources>", '<string name="{}">{}</string>', "</resources>")),
    ("RESX", "resx", make_row_writer("<root>", '<data name="{}"><value>{}</value></data>', "</root>")),
]


def bake(file: Path) -> Run:
    """The bake is tiny, so that nearly all of its time goes to the file."""
    column = ["--column", "de"] if file.suffix in (".csv", ".tsv") else []
    return run("fontbake", "bake", Bake("", "Roboto-Regular.ttf", "", 8).font, "--text-file", file, *column, "--params",
               '{"size": 8, "charset": {}, "kerning": false}', "--out", file.parent / "out", "--threads", 1)


def make_tables(repeats: int) -> Iterator[Table]:
    table = Table("CPU time of a small bake with a translation file",
                  ["Format", *(f"{count:,} entries" for count in COUNTS), "Ratio"])
    for name, ending, write in FORMATS:
        with tempfile.TemporaryDirectory() as directory:
            files = [Path(directory, f"{count}.{ending}") for count in COUNTS]
            for file, count in zip(files, COUNTS):
                file.write_bytes(write({f"line_{n}": f"Öffne die Tür {n:06} im Süden der Burg" for n in range(count)}))
            few, many = run_interleaved(repeats, [partial(bake, file) for file in files])
        ratio = many.cpu / few.cpu
        table.add(name, format_milliseconds(few.cpu), format_milliseconds(many.cpu), f"{ratio:.1f}")
    yield table
