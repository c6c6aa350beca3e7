"""Large projects: tables that many languages share, and peak memory."""
import json
import subprocess

import numpy as np
import pytest

from support.inputs.icons import encode_png
from support.paths import FONTBAKE, ROBOTO

COLUMN_TEXTS = {"en": ["abc", "de"], "de": ["äöü", 'ß,"'], "fr": ["éèê", ""], "es": ["ñ", "áíó"]}
TABLE = 'key,en,de,fr,es\nfirst_message,abc,äöü,éèê,ñ\n\nsecond_message,de,"ß,""",,áíó\n'


def build_table(directory, table, encoding="utf-8"):
    (directory / "all.csv").write_text(table, encoding=encoding)
    languages = {tag: {"texts": [{"file": "all.csv", "column": tag, "encoding": encoding}]} for tag in COLUMN_TEXTS}
    style = {"font": str(ROBOTO), "charset": {}, "formats": ["json"], "size": 8}
    project = {"out": "{language}", "styles": {"body": style}, "languages": languages}
    (directory / "fontbake.json").write_text(json.dumps(project))
    return subprocess.run([FONTBAKE, "build"], cwd=directory, capture_output=True, text=True)


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
@pytest.mark.parametrize("empty_row_count", [0, 100], ids=["indexed", "too_sparse_to_index"])
def test_each_language_gets_only_its_column_of_a_shared_table(encoding, empty_row_count, tmp_path):
    assert build_table(tmp_path, TABLE + "k,,,,\n" * empty_row_count, encoding).returncode == 0
    for tag, texts in COLUMN_TEXTS.items():
        glyphs = json.loads((tmp_path / tag / "atlas.json").read_text())["glyphs"]
        assert {chr(glyph["unicode"]) for glyph in glyphs} - {" "} == set("".join(texts))


@pytest.mark.parametrize("row, expected", [('third_message,"open', "line 5: a cell starts with a quote"),
                                           ("third_message,a,b,c,d,e", "line 5: the row has 6 cells")])
def test_a_malformed_shared_table_fails_every_language(row, expected, tmp_path):
    assert build_table(tmp_path, TABLE + row).stderr.count(expected) == len(COLUMN_TEXTS)


def get_peak_memory_mib(directory, *arguments):
    """Returns it with stderr. The sanitizer's quarantine would keep freed memory resident."""
    command = ["env", "ASAN_OPTIONS=quarantine_size_mb=0", "/usr/bin/time", "-f", "%M", FONTBAKE, *arguments]
    stderr = subprocess.run(command, cwd=directory, capture_output=True, text=True).stderr
    return int(stderr.split()[-1]) / 1024, stderr


def test_icons_past_the_texel_limit_are_rejected_before_they_are_enlarged(tmp_path):
    (tmp_path / "icon.png").write_bytes(encode_png(np.full((8, 8, 4), 255, np.uint8)))
    icons = [{"image": "icon.png", "code": 0xE000 + index, "height": 4096} for index in range(200)]
    peak_mib, stderr = get_peak_memory_mib(tmp_path, "bake", ROBOTO, "--params", json.dumps({"icons": icons}))
    assert "256 Mi texels" in stderr
    assert peak_mib < 200
