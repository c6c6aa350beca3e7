"""The `c` format, compiled as C and as C++ and run."""
import re
import subprocess

import numpy as np
import pytest

from support.baked import bake, get_bake_error
from support.paths import DEJAVU, ROBOTO, ROOT
from support.reference import hb_shape, open_face, rename_font, render_coverage

COMPILERS = [["gcc", "-std=c99"], ["clang", "-std=c99"], ["g++", "-xc++", "-std=c++11"], ["clang++", "-xc++"]]
STRICT = ["-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Wcast-qual", "-Werror"]
RECIPE = re.search(r"```c\n(.*?)```", (ROOT / "docs/guides/c-header.md").read_text(), re.DOTALL)[1]


def run(directory, bakes, body, compiler=COMPILERS[0], definitions=""):
    """The output of a program that includes every header twice, linked with a second file that includes them too."""
    headers = {name: data for baked in bakes for name, data in baked.files.items() if name.endswith(".h")}
    for name, data in headers.items():
        (directory / name).write_bytes(data)
    includes = "".join(f'#include "{name}"\n' for name in headers) * 2
    (directory / "other.c").write_text(includes)
    (directory / "main.c").write_text(f"{includes}#include <stdio.h>\n{definitions}\nint main(void) {{ {body} }}\n")
    subprocess.run([*compiler, *STRICT, "main.c", "other.c", "-o", "main"], cwd=directory, check=True)
    return subprocess.run([directory / "main"], capture_output=True, check=True).stdout


def dump_pages(prefix):
    return f"""{{ const fontbake_atlas *a = {prefix}_font();
                  fwrite(a->pixels, a->row_bytes, a->page_height * a->page_count, stdout); }}"""


@pytest.mark.parametrize("compiler", COMPILERS, ids=lambda compiler: compiler[0])
def test_the_recipe_draws_what_freetype_and_harfbuzz_draw(compiler, tmp_path):
    text = "AVATAR,~jaws"
    baked = bake(DEJAVU, {"formats": ["c"], "name": "ui", "size": 16, "pixels": "gray", "hinting": "none",
                          "notdef": True, "charset": {"ranges": "20-7d"}, "page": {"size": [64, 48]}})
    body = f'draw_text(ui_font(), "{text}", 4, UI_ASCENT); fwrite(screen, 1, sizeof screen, stdout);'
    screen = np.frombuffer(run(tmp_path, [baked], body, compiler, RECIPE), np.uint8).reshape(64, 128)
    face, expected, pen = open_face(DEJAVU, 16), np.zeros_like(screen), 4
    text = text.replace("~", "\u4e2d")  # The box, which the font itself gives for this.
    for character, shaped in zip(text, hb_shape(DEJAVU, text)[0], strict=True):
        texels = render_coverage(face, ord(character), "none")
        top = round(face.ascender * 16 / 2048) - face.glyph.bitmap_top
        view = expected[top:, int(pen + 0.5) + face.glyph.bitmap_left:][:texels.shape[0], :texels.shape[1]]
        np.maximum(view, texels, out=view)
        pen += shaped["ax"] * 16 / 2048
    assert len(baked.read_pages()) > 1
    assert np.array_equal(screen, expected)


def test_headers_of_several_fonts_and_sizes_live_in_one_program(tmp_path):
    small = {"formats": ["c"], "size": 10, "charset": {"text": "AV"}}
    sizes = bake(ROBOTO, {**small, "name": "my-font", "size": [10, 12.5]})
    field = bake(ROBOTO, {**small, "name": "int", "type": "msdf", "kerning": False})
    blank = bake(ROBOTO, {**small, "name": "fontbake", "charset": {"text": " "}})
    body = """printf("%g %g %d %d %g %g %d\\n", my_font_12_5_font()->size, int_font()->distance_range,
                     my_font_10_font()->pixels == my_font_12_5_font()->pixels, INT_PIXEL_FORMAT == FONTBAKE_RGB,
                     int_kerning('A', 'V'), fontbake_kern(int_font(), 0, 0), !fontbake_find(fontbake_font(), 'A'));"""
    line, texels = run(tmp_path, [sizes, field, blank], body + dump_pages("my_font_10") + dump_pages("int")).split(
        b"\n", 1)
    assert line == b"12.5 4 1 1 0 0 1"
    assert texels == sizes.read_pages()[0].tobytes() + field.read_pages()[0].tobytes()


def test_any_font_name_stays_text(tmp_path):
    name = '*/ "??/ %s \u00e91 \\'
    baked = bake(rename_font(ROBOTO, name, tmp_path), {"formats": ["c"], "charset": {"text": "A"}})
    assert run(tmp_path, [baked], "fputs(atlas_font()->name, stdout);").decode() == name


def test_beside_n64_it_has_the_metrics_whole_kerning_and_the_same_texels(tmp_path):
    baked = bake(ROBOTO, {"target": "n64", "size": 20, "charset": {"text": "AV"}})
    body = """printf("%d %d %d %g %d\\n", ATLAS_LINE_HEIGHT, ATLAS_ASCENT, ATLAS_PIXEL_FORMAT == FONTBAKE_I4,
                     atlas_kerning('A', 'V'), (int)((uintptr_t)atlas_font()->pixels % 8));"""
    line, texels = run(tmp_path, [baked], body + dump_pages("atlas")).split(b"\n", 1)
    face, ((alone,), (kerned, _)) = open_face(ROBOTO, 20), hb_shape(ROBOTO, "A\nAV")
    height, ascent, kerning = (round(units * 20 / 2048) for units in
                               (face.height, face.ascender, kerned["ax"] - alone["ax"]))
    assert line.decode() == f"{height} {ascent} 1 {kerning} 0"
    assert texels == baked.files["atlas.n64font"][-4096:]


def test_a_header_past_the_file_limit_is_rejected():
    assert "c header would take at least 2048 MiB" in get_bake_error(ROBOTO,
                                                                     {"formats": ["c"], "page": {"size": [16384] * 2}})
