"""The example styles, and the parameters that the effects recipe shows."""
import json
import re
import shutil

import pytest

from support.baked import bake, run_fontbake
from support.paths import ROBOTO, ROOT

RECIPE = (ROOT / "docs/guides/effects.md").read_text()


def test_the_six_styles_bake_without_a_warning(tmp_path):
    directory = tmp_path / "styles"
    shutil.copytree(ROOT / "examples/styles", directory, ignore=shutil.ignore_patterns("build", ".fontbake-cache"))
    result = run_fontbake("build", directory / "fontbake.json")
    assert (result.returncode, result.stderr) == (0, "")
    styles = {path.parent.name for path in directory.glob("build/*/atlas.fnt")}
    assert len(styles) == 6
    assert styles == set(re.findall(r"^\| `(\w+)` \| [A-Z][^|]*\|$", RECIPE, re.MULTILINE))


@pytest.mark.parametrize("text", re.findall(r"```json\n(.*)\n", RECIPE) + re.findall(r"\| `({.*})` \|", RECIPE))
def test_the_recipes_parameters_bake(text):
    params = json.loads(text.replace("stripes.png", str(ROOT / "examples/styles/stripes.png")))
    assert bake(ROBOTO, {**params, "charset": {"text": "A"}}).read_pages()[0][..., 3].max() == 255
