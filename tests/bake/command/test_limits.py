"""What will be rejected is rejected before the work: checked by the stage reached and the memory taken, never by
time."""
import json
import os
import re
import subprocess

import pytest

from support.baked import bake
from support.paths import DEJAVU, EMOJI, FONTBAKE, NOTO_CJK, NOTO_SANS, ROBOTO

TEXEL_LIMIT = "limit of 256 Mi texels"
ACUTE = "\u0301"


def get_error_within_memory(mebibytes, font, params, directory):
    """The message of a rejection whose process, by the kernel's count, stayed within that peak memory."""
    command = [FONTBAKE, "bake", font, "--params", json.dumps(params), "--out", directory, "--threads", "2"]
    env = {**os.environ, "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=1"}
    result = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True, env=env)
    assert result.returncode == 1, result.stderr
    assert int(result.stderr.split()[-1]) < mebibytes << 10
    return result.stderr


def get_stages_and_message(font, params, directory):
    command = [FONTBAKE, "bake", font, "--params", json.dumps(params), "--out", directory, "--timings"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1, result.stderr
    return re.findall(r"^(\w+) [\d.]+$", result.stderr, re.MULTILINE), result.stderr


@pytest.mark.parametrize("font, params", [
    (EMOJI, {"size": 512}),
    (NOTO_CJK, {"face": 0, "size": list(range(16, 48))}),
    (DEJAVU, {"size": 1024, "type": "mono"}),
    (DEJAVU, {"size": 512, "hinting": "full", "layout": "grid"}),
], ids=["color-bitmaps", "sizes", "mono", "grid"])
def test_too_many_texels_are_rejected_before_they_are_rendered(font, params, tmp_path):
    """Rendering up to the limit takes 256 MiB, or four times that in colour."""
    assert TEXEL_LIMIT in get_error_within_memory(200, font, {"charset": "all", "kerning": False, **params}, tmp_path)


@pytest.mark.parametrize("params, words", [
    ({"formats": ["csv"], "page": {"size": [64, 64]}}, "csv has no column for the page"),
    ({"formats": ["fnt-binary"], "charset": "all", "page": {"size": [72, 72]}, "padding": 4}, "a page count of"),
    ({"formats": ["n64"], "charset": {"ranges": "20-4b0"}, "size": list(range(20, 40))}, "a texture count of"),
    ({"formats": ["c"], "size": list(range(8, 68, 2))}, "past the limit of 64 MiB"),
], ids=["csv", "fnt-binary", "n64", "c-sizes"])
def test_a_format_rejects_before_the_pages_are_encoded(params, words, tmp_path):
    stages, message = get_stages_and_message(ROBOTO, params, tmp_path)
    assert words in message
    assert "select" in stages
    assert "encode" not in stages


@pytest.mark.parametrize("params, words", [
    ({"size": [16, 24]}, "past the limit of 64 MiB"),
    ({"charset": "latin-1", "size": 1024, "padding": 32, "type": "mtsdf", "formats": ["csv"]}, "csv has no column"),
], ids=["c", "csv"])
def test_a_format_rejects_before_the_pages_are_made(params, words, tmp_path):
    """A page of this size takes 256 MiB."""
    params = {"formats": ["c"], "page": {"size": [8192, 8192]}, **params}
    assert words in get_error_within_memory(200, ROBOTO, params, tmp_path)


def bake_string(text):
    return bake(NOTO_SANS, {"charset": {}, "strings": {"text": text}})


@pytest.mark.parametrize("count, cut", [(256, False), (257, True), (10000, True)])
def test_a_stack_of_marks_is_shaped_in_parts(count, cut):
    assert ("marks_unattached" in bake_string("x" + ACUTE * count).warnings) == cut


def test_invisible_characters_do_not_end_a_stack():
    assert "marks_unattached" in bake_string("x" + (ACUTE + "\u200b") * 200).warnings


def test_marks_on_many_letters_are_no_stack():
    assert "marks_unattached" not in bake_string(("x" + ACUTE * 3) * 1000).warnings
