"""The script for Godot 4. Godot 3 runs it against mocks, and a model of Godot 4's text server and shader draws."""
import configparser
import json
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import binary_dilation, map_coordinates

from support.baked import bake, get_bake_error
from support.oracles.engines import run
from support.paths import NOTO_ARABIC, ROBOTO
from support.reference import open_face, rename_font

pytestmark = pytest.mark.plain

TEXT = "AVATAR To jay, Ångström"
FIELD = {"target": "godot", "type": "mtsdf", "size": 40, "charset": {"text": TEXT}}
MARGIN = 20
MOCK_NAMES = {"RefCounted": "Reference", "Vector2i": "Vector2", "preload(": "Loader.fetch(",
              "push_warning(": "font.warnings.append("}
MAIN = """extends SceneTree
func _init():
    var font = load("res://script.gd").create_font()
    var members = {}
    for property in font.get_script().get_script_property_list():
        members[property.name] = font.get(property.name)
    print("font ", to_json(members))
    quit()
"""


def create_font(baked, directory, stem="atlas", import_as="Texture2D"):
    """The values that the script sets on its FontFile."""
    for name, content in baked.files.items():
        (directory / name).write_bytes(content)
    script = baked.files[f"{stem}.gd"].decode()
    for new, old in MOCK_NAMES.items():
        script = script.replace(new, old)
    (directory / "script.gd").write_text(script + Path(__file__).with_name("godot_mocks.gd").read_text())
    (directory / "main.gd").write_text(MAIN)
    (directory / "project.godot").touch()
    output = run("godot3-server", "--path", directory, "-s", "main.gd",
                 env={**os.environ, "HOME": str(directory), "IMPORT_AS": import_as})
    return json.loads(output.split("\nfont ")[1].split("\n")[0])


def compute_shader_alpha(font, glyph, page, corner, scale, shape):
    """The canvas shader's alpha for a quad whose top left corner is at `corner`."""
    rows, columns = np.indices(shape) + 0.5
    width, height = np.array(glyph["size"]) * scale
    across, down = (columns - corner[0]) / width, (rows - corner[1]) / height
    left, top, texels_across, texels_down = glyph["uv"]
    where = [top + down * texels_down - 0.5, left + across * texels_across - 0.5]
    inside = (across >= 0) & (across < 1) & (down >= 0) & (down < 1)
    sample = [map_coordinates(page[..., channel], [axis[inside] for axis in where], order=1) for channel in range(4)]
    distance = np.minimum(np.median(sample[:3], axis=0), sample[3]) - 0.5
    range_px = max(font["msdf_pixel_range"] * (width / texels_across + height / texels_down) / 2, 1)
    alpha = np.zeros(shape)
    alpha[inside] = np.clip(distance * range_px + 0.5, 0, 1)
    return alpha


def draw(font, directory, text, font_size, shape):
    assert font["multichannel_signed_distance_field"]
    assert font["fixed_size"] == font["msdf_size"]
    pages = {int(index): np.asarray(Image.open(directory / name).convert("RGBA")) / 255
             for index, name in font["pages"].items()}
    scale = font_size / font["msdf_size"]
    canvas, pen = np.zeros(shape), np.array([MARGIN, MARGIN + font["line"]["ascent"] * scale])
    for character, following in zip(text, text[1:] + "\0"):
        glyph = font["glyphs"][str(ord(character))]
        if "page" in glyph:
            corner = pen + np.array(glyph["offset"]) * scale
            canvas += (1 - canvas) * compute_shader_alpha(font, glyph, pages[glyph["page"]], corner, scale, shape)
        advances = glyph["advance"], font["kerning"].get(f"{ord(character)} {ord(following)}", 0)
        pen[0] += sum(int(advance * 64) for advance in advances) / 64 * scale
    return canvas


def render_with_hb_view(path, text, font_size, directory):
    run("hb-view", path, text, f"--font-size={font_size}", f"--margin={MARGIN}", "-o", directory / "hb.png")
    return 1 - np.asarray(Image.open(directory / "hb.png").convert("L")) / 255


def assert_same_ink(drawn, expected, reach_px):
    ours, theirs = drawn > 0.5, expected > 0.5
    for one, other in (ours, theirs), (theirs, ours):
        assert one.any()
        assert not (one & ~binary_dilation(other, np.ones((3, 3)), reach_px)).any()
    assert drawn.sum() == pytest.approx(expected.sum(), rel=0.03)
    edge_pixels = [((image > 0.1) & (image < 0.9)).sum() for image in (drawn, expected)]
    assert edge_pixels[0] < 1.5 * edge_pixels[1], "blurred"


@pytest.mark.slow
@pytest.mark.parametrize("params, stem, import_as", [
    ({}, "atlas", "Image"), ({"type": "msdf", "range": 6, "page": {"size": [96, 64]}}, "atlas", "Texture2D"),
    ({"y_origin": "top", "size": [20, 40.5], "name": "ui", "notdef": True}, "ui-40_5", "Image")])
def test_the_font_draws_what_harfbuzz_draws_at_a_larger_size(tmp_path, params, stem, import_as):
    baked = bake(ROBOTO, {**FIELD, **params})
    font = create_font(baked, tmp_path, stem, import_as)
    assert (len(font["pages"]) > 1) == ("page" in params)
    expected = render_with_hb_view(ROBOTO, TEXT, 96, tmp_path)
    assert_same_ink(draw(font, tmp_path, TEXT, 96, expected.shape), expected, 2)
    with pytest.raises(AssertionError):
        assert_same_ink(draw({**font, "kerning": {}}, tmp_path, TEXT, 96, expected.shape), expected, 2)
    face = open_face(ROBOTO, 40)
    units = {"ascent": face.ascender, "descent": face.height - face.ascender, "underline": -face.underline_position,
             "thickness": face.underline_thickness}
    pixels = {name: value * font["msdf_size"] / face.units_per_EM for name, value in units.items()}
    assert font["line"] == pytest.approx(pixels, abs=0.01)


def test_preshaped_text_is_drawn_joined(tmp_path):
    word = "مَرْحَبًا"
    baked = bake(NOTO_ARABIC, {**FIELD, "size": 64, "charset": {}, "strings": {"word": word}})
    expected = render_with_hb_view(NOTO_ARABIC, word, 64, tmp_path)
    text = json.loads(baked.files["atlas.text.json"])["word"]
    assert_same_ink(draw(create_font(baked, tmp_path), tmp_path, text, 64, expected.shape), expected, 2)


@pytest.mark.parametrize("kind, import_as, count", [("mtsdf", "Texture2D", 1), ("mtsdf", "Image", 0),
                                                    ("msdf", "Texture2D", 0)])
def test_the_script_warns_of_an_import_that_corrupts_the_field(tmp_path, kind, import_as, count):
    assert len(create_font(bake(ROBOTO, {**FIELD, "type": kind}), tmp_path, import_as=import_as)["warnings"]) == count


def test_each_page_is_imported_as_an_image():
    baked = bake(ROBOTO, {**FIELD, "page": {"max_size": 100}})
    assert len(baked.manifest["pages"]) > 1
    for page in baked.manifest["pages"]:
        settings = configparser.ConfigParser()
        settings.read_string(baked.files[page["file"] + ".import"].decode())
        assert settings["remap"]["importer"] == '"image"'


def test_the_service_gives_the_same_script(daemon):
    reply = daemon.bake(ROBOTO, FIELD).expect(201)
    assert daemon.get(reply.headers["Location"] + "/atlas.gd").expect(200).body == bake(ROBOTO, FIELD).files["atlas.gd"]


def test_no_name_can_become_code(tmp_path):
    hostile = rename_font(ROBOTO, '")\nOS.crash("', tmp_path)
    assert bake(hostile, FIELD).files["atlas.gd"] == bake(ROBOTO, FIELD).files["atlas.gd"]
    assert "name" in get_bake_error(ROBOTO, {**FIELD, "name": 'a")'})


@pytest.mark.parametrize("params, cause", [
    ({"range": 4.5}, "choose 5"), ({"type": "psdf"}, "choose mtsdf"), ({"formats": ["csv"]}, "json format"),
    ({"formats": ["json", "fnt"]}, "as a bitmap"), ({"formats": ["fnt-binary"]}, "as a bitmap")])
def test_what_godot_would_load_wrongly_is_rejected(params, cause):
    assert cause in get_bake_error(ROBOTO, {**FIELD, **params})
