"""Builds GTK's and GLib's catalogues for LÖVE, and compares what it prints with gettext and pango-view.

tests/engines/test_catalogs.py checks a sample. To check every message, in several minutes:

    PYTHONPATH=tests /usr/bin/python3 -m support.oracles.catalogs DIRECTORY [LANGUAGE...]
"""
import ast
import gettext
import itertools
import json
import os
import random
import re
import shutil
import struct
import subprocess
import sys
import unicodedata
from collections import namedtuple
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image

from support.baked import run_fontbake
from support.oracles import pango_view
from support.paths import NOTO_CJK, NOTO_SANS, ROOT, find_font

DOMAINS = ("gtk30", "glib20")
SHAPED_SCRIPTS = {"ar": "Arabic", "fa": "Arabic", "he": "Hebrew", "hi": "Devanagari", "mr": "Devanagari",
                  "bn": "Bengali", "gu": "Gujarati", "pa": "Gurmukhi", "ta": "Tamil", "te": "Telugu", "kn": "Kannada",
                  "ml": "Malayalam", "th": "Thai"}
LANGUAGES = (*SHAPED_SCRIPTS, "de", "pl", "ru", "ja", "ko", "zh_CN", "zh_TW")
TAGS = ("a", "b", "i", "big", "small", "span")
ROWS_PER_IMAGE = 64
PRINTF = re.compile(r"%%|%(?:(\d+)\$)?([-+#0'I]*)(\d*)(\.\*|\.\d+)?(?:ll|l|z|h)?([diuoxXfgcsp])")
DATE_FIELD = re.compile(r"%[-_^0EO]*[A-Za-z]")

Call = namedtuple("Call", "id count values is_date expected")
Mismatch = namedtuple("Mismatch", "id expected stray_pixel_count image")


def get_catalog_path(language, domain):
    return Path("/usr/share/locale", language, "LC_MESSAGES", f"{domain}.mo")


def copy_script_font(script, directory):
    """A script's font without the punctuation that Noto Sans has too. fontbake takes punctuation from the font before
    it and Pango from the first font, so with it their images would differ by the two fonts' designs."""
    path = directory / f"NotoSans{script}-Regular.ttf"
    if not path.exists():
        copy, shared = TTFont(find_font(path.name)), TTFont(NOTO_SANS).getBestCmap()
        for table in copy["cmap"].tables:
            table.cmap = {code: glyph for code, glyph in table.cmap.items()
                          if code not in shared or unicodedata.category(chr(code))[0] not in "PSN"}
        copy.save(path)
    return path


def get_fonts(language, directory):
    """Paths by family name, the main font first."""
    script = SHAPED_SCRIPTS.get(language)
    own = {f"Noto Sans {script}": copy_script_font(script, directory)} if script else {}
    return {"Noto Sans": NOTO_SANS, **own, "Noto Sans Math": find_font("NotoSansMath-Regular.ttf"),
            "Noto Sans Symbols2": find_font("NotoSansSymbols2-Regular.ttf"), **({} if script else {"CJK": NOTO_CJK})}


def build_project(directory, languages):
    project = {"defaults": {"target": "love"}, "styles": {"body": {"font": str(NOTO_SANS), "size": pango_view.SIZE}},
               "languages": {language: {"fallback": list(map(str, get_fonts(language, directory).values()))[1:],
                                        "texts": [str(get_catalog_path(language, domain)) for domain in DOMAINS]}
                             for language in languages}}
    (directory / "fontbake.json").write_text(json.dumps(project))
    return run_fontbake("build", directory / "fontbake.json")


def read_catalog(path):
    """Each entry as {keyword: text}, the header first."""
    source = subprocess.run(["msgunfmt", "--no-wrap", path], capture_output=True, check=True).stdout
    source = subprocess.check_output(["msgconv", "--no-wrap", "-t", "UTF-8"], input=source)
    fields = re.compile(r'^(msg\S+) ((?:".*"\n)+)', re.MULTILINE)
    return [{keyword: ast.literal_eval(f"({strings})") for keyword, strings in fields.findall(block + "\n")}
            for block in source.decode().split("\n\n")]


def fill_printf(message, values):
    indices = itertools.count()

    def convert(match):
        position, flags, width, precision, conversion = match.groups()
        if not conversion:
            return "%"
        if precision == ".*":
            precision = f".{values[next(indices)]}"
        index = int(position) - 1 if position else next(indices)
        if index >= len(values):
            return match[0]
        conversion = "s" if conversion in "cp" else conversion
        return f"%{re.sub('[^-+0]', '', flags)}{width}{precision or ''}{conversion}" % (
            values[index] if conversion == "s" else int(values[index]))
    return PRINTF.sub(convert, message)


def list_calls(language):
    """A call for each message and plural form, with a different number for each argument."""
    for domain in DOMAINS:
        header, *entries = read_catalog(get_catalog_path(language, domain))
        rule = re.search(r"plural=([^;\n]+)", header["msgstr"])
        select_form = gettext.c2py(rule[1] if rule else "n != 1")
        counts = {select_form(count): count for count in range(120, -1, -1)}
        for entry in entries:
            source = entry.get("msgid_plural", entry["msgid"])
            is_date = bool(re.search(r"%[-_0O]?[aAbBeHIMTYrRm]", source)) and "%s" not in source
            argument_count = 0 if is_date else sum(1 + (match[4] == ".*") for match in PRINTF.finditer(source))
            values = [str(17 + 12 * index) for index in range(argument_count)]
            full_id = "|".join(filter(None, [domain, entry.get("msgctxt"), entry["msgid"]]))
            forms = {count: entry.get(f"msgstr[{form}]") for form, count in counts.items()}
            for count, text in (forms if "msgid_plural" in entry else {None: entry["msgstr"]}).items():
                if not text:
                    continue
                text = fill_printf(text, values or [str(count)]) if values or count is not None else text
                text = re.sub(f"</?({'|'.join(TAGS)})( [^>]*)?>", "", DATE_FIELD.sub("12", text) if is_date else text)
                yield Call(full_id, count, values, is_date, text)


def to_lua(value):
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}={to_lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "{" + ",".join(map(to_lua, value)) + "}"
    if isinstance(value, str):
        return '"' + "".join(f"\\{byte:03}" for byte in value.encode()) + '"'
    return "nil" if value is None else json.dumps(value)


def run_game(directory, calls, draws):
    """Returns the text of each call, and an iterator over the rows of their lines."""
    job = {"calls": [call._replace(expected=None)._asdict() for call in calls], "tags": TAGS, "draws": draws,
           "rows_per_image": ROWS_PER_IMAGE, "row_height": pango_view.ROW_HEIGHT, "baseline": pango_view.BASELINE}
    (directory / "job.lua").write_text(f"return {to_lua(job)}")
    (directory / "conf.lua").write_text("function love.conf(t) t.modules.audio, t.modules.sound = false, false end")
    shutil.copy(ROOT / "tests/engines/draw_catalog.lua", directory / "main.lua")
    subprocess.run(["xvfb-run", "-a", "love", directory], env={**os.environ, "HOME": str(directory)}, check=True)
    data, records, offset = (directory / "output.bin").read_bytes(), [], 0
    (directory / "output.bin").unlink()
    while offset < len(data):
        size, = struct.unpack_from("<I", data, offset)
        records.append(memoryview(data)[offset + 4:offset + 4 + size])
        offset += 4 + size
    images = (np.frombuffer(record, np.uint8).reshape(ROWS_PER_IMAGE, pango_view.ROW_HEIGHT, -1)
              for record in records[len(calls):])
    return [bytes(record).decode() for record in records[:len(calls)]], itertools.chain.from_iterable(images)


def has_rtl_letter(text):
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)


def compare_images(directory, language, calls, rows):
    lines = [(call, line.replace("\t", "    "), row) for call in calls
             for line, row in zip(call.expected.split("\n"), rows)]
    for is_rtl in (False, True):
        batch = [line for line in lines if has_rtl_letter(line[0].expected) == is_rtl]
        for start in range(0, len(batch), 4 * ROWS_PER_IMAGE):
            part = batch[start:start + 4 * ROWS_PER_IMAGE]
            expected_rows = pango_view.draw_lines([line for _, line, _ in part], get_fonts(language, directory),
                                                  language, is_rtl, directory)
            for (call, line, row), expected in zip(part, expected_rows):
                # Pango's baseline lies between two pixel rows, and the atlas is hinted, so either row may fit better.
                stray_pixel_count = pango_view.count_stray_pixels(row, expected)
                if stray_pixel_count:
                    stray_pixel_count = min(stray_pixel_count,
                                            pango_view.count_stray_pixels(np.roll(row, 1, 0), expected))
                if stray_pixel_count:
                    yield Mismatch(call.id, line, stray_pixel_count, (row, expected))


def check_language(directory, language, sample_size=None):
    """Returns the calls and the mismatches. A sample is seeded, and has equal shares of the kinds of message."""
    calls = list(list_calls(language))
    if sample_size:
        kinds = [[call for call in calls if (call.count is not None, len(call.values) > 1) == kind]
                 for kind in itertools.product((False, True), repeat=2)]
        calls = [call for kind in kinds for call in random.Random(1).sample(kind, min(len(kind), sample_size // 4))]
    calls.sort(key=lambda call: max(map(len, call.expected.split("\n"))))
    texts, rows = run_game(directory / "build/fonts/body" / language, calls, language in SHAPED_SCRIPTS)
    if language in SHAPED_SCRIPTS:
        return calls, list(compare_images(directory, language, calls, rows))
    return calls, [Mismatch(call.id, call.expected, None, None) for call, text in zip(calls, texts)
                   if text != call.expected]


def save_mismatches(mismatches, path):
    """LÖVE's row above pango-view's, each without its left margin."""
    rows = [row[:, max(np.argmax(row.any(0)) - 4, 0):][:, :1200] for mismatch in mismatches for row in mismatch.image]
    Image.fromarray(np.vstack([np.pad(row, ((0, 0), (0, 1200 - row.shape[1]))) for row in rows])).save(path)


def main():
    directory, languages = Path(sys.argv[1]).resolve(), sys.argv[2:] or LANGUAGES
    directory.mkdir(exist_ok=True)
    print(build_project(directory, languages).stderr)
    for language in languages:
        calls, mismatches = check_language(directory, language)
        print(f"{language}: {len(calls)} texts, {len(mismatches)} mismatches", flush=True)
        (directory / f"{language}.txt").write_text("".join(f"{mismatch[:3]!r}\n" for mismatch in mismatches))
        if mismatches and language in SHAPED_SCRIPTS:
            save_mismatches(mismatches[:500], directory / f"{language}.png")


if __name__ == "__main__":
    main()
