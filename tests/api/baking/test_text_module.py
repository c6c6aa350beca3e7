"""The service shapes text parts unasked, and writes the same modules and PO files as the command."""
import pytest

from api.baking.test_parts import post_files
from bake.text.test_text_module import make_po
from support.baked import bake
from support.paths import DEJAVU


@pytest.mark.parametrize("target, language, words, names", [
    ("love", "ar", ["يوم", "%s %d أيام"], {"atlas.text.lua", "atlas.text.z.po", "atlas.text.a.po"}),
    ("pixi", "de", ["Tag", "Tage"], {"atlas.text.mjs"})])
def test_the_service_gives_the_commands_bytes(daemon, tmp_path, target, language, words, names):
    params = {"target": target, "size": 8}
    files = {name: make_po(language, "n!=1", [word + name[0] for word in words], f'msgid "{name}"\nmsgstr "x"\n')
             for name in ("z.po", "a.po")}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    expected = bake(DEJAVU, params, *[flag for name in files for flag in ("--text-file", tmp_path / name)]).files
    assert names <= expected.keys()
    parts = [("font", "f", DEJAVU), ("params", "", params), *(("text", *file) for file in files.items())]
    assert post_files(daemon, parts, archive="tar").files == expected
