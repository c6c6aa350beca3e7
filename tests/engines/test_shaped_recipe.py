"""The project of docs/guides/localisation.md, as it stands."""
import json
import re

from support.baked import run_fontbake
from support.bmfont import index_chars, read_xml
from support.paths import NOTO_ARABIC, NOTO_SANS, ROOT


def test_the_recipes_project_gives_wrapped_texts_with_placeholders_that_its_font_can_print(tmp_path):
    page = (ROOT / "docs/guides/localisation.md").read_text()
    (tmp_path / "loc").mkdir()
    (tmp_path / "fonts").symlink_to(NOTO_ARABIC.parent)
    assert NOTO_SANS.parent == NOTO_ARABIC.parent
    for language, name in [("po", "loc/ar.po"), ("json", "fontbake.json")]:
        (tmp_path / name).write_text(re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1])
    result = run_fontbake("build", tmp_path / "fontbake.json", "--only", "*/ar")
    assert result.returncode == 0, result.stderr
    assert "warning" not in result.stderr, result.stderr
    directory = tmp_path / "build/fonts/body/ar"
    texts = json.loads((directory / "atlas.text.json").read_text())
    assert re.findall(r"\{\w+\}", texts["level"]) == ["{count}", "{level}"]
    assert "\n" in texts["story"]
    printed = set("".join(texts.values())) - {"\n"}
    assert set(map(ord, printed)) <= set(index_chars(read_xml((directory / "atlas.xml").read_bytes())))
    assert not re.search("[\u0600-\u06ff]", "".join(printed))
