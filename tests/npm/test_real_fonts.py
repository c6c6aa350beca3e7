"""The golden font has few curves and no hints. Real ones reach the code that FreeType picks by the processor."""
import pytest

from support.baked import bake
from support.package import get_command_path
from support.paths import DEJAVU, EMOJI, INTER, LIBERTINE, ROBOTO

CASES = {
    "curves": (DEJAVU, {"charset": {"text": "Größe ☃ @&"}, "size": [32, 300]}),
    "own hints": (DEJAVU, {"hinting": "full", "size": [11, 17, 40]}),
    "automatic hints": (ROBOTO, {"hinting": "auto", "size": [11, 17, 40]}),
    "cubic curves": (LIBERTINE, {"hinting": "full", "size": [13, 90]}),
    "made bold": (ROBOTO, {"embolden": 1.5, "slant": 12, "size": 40}),
    "made bold field": (DEJAVU, {"embolden": 2, "slant": -20, "type": "msdf"}),
    "variable": (INTER, {"variation": {"wght": 633, "slnt": -3.3}, "size": [15, 70]}),
    "variable field": (INTER, {"variation": {"wght": 633}, "type": "mtsdf"}),
    "colour": (EMOJI, {"charset": {"text": "😀🎮"}}),
}


@pytest.mark.parametrize("name", CASES)
def test_the_package_gives_the_same_files(name):
    expected, files = bake(*CASES[name]).files, bake(*CASES[name], program=get_command_path()).files
    assert [file for file in {*expected, *files} if expected.get(file) != files.get(file)] == []
