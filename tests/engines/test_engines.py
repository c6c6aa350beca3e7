"""Real engines load files from the running service, with the examples of docs/guides/engines.md."""
import os
import re
import textwrap

import numpy as np
import pytest

from support.bmfont import read_xml
from support.docs import read_example
from support.oracles.engines import read_png, run, run_in_browser, run_in_love, run_node
from support.paths import DEJAVU, INTER, LIBERTINE, ROBOTO
from support.reference import hb_shape, open_face, rename_font

pytestmark = pytest.mark.plain

GUIDE = "docs/guides/engines.md"
TEXT = "AVATAR To jay, LT Ångström"
CANVAS = {"width": 1600, "height": 200, "margin": 20}
PAGES = {"page": {"size": [96, 96]}}
PIXI_FIELD_GAMMA = 2.2  # Its field shader raises the coverage of white text to the power 1 / 2.2.
STYLED = {"color": "#ffcc00", "outline": {"width": 2, "color": "#2060ff"}, "padding": 1, "notdef": True}
BEST = {"effort": "best"}  # Its pages have a palette.
LAYERED = {"color": "#ffcc00", "outline": {"width": 6, "color": "#0060ff", "mode": "layer"},
           "shadow": {"x": -2, "y": 3, "blur": 2, "color": "#00ff00"}, "page": {"size": [256, 256]}}


class Atlas:
    def __init__(self, daemon, font, params, text=TEXT):
        self.daemon, self.text = daemon, text
        reply = daemon.bake(font, {"charset": {"presets": ["latin-1"], "text": text}, **params}).expect(201)
        self.path, self.url = reply.location, daemon.url + reply.location
        assert (len(reply.json["pages"]) > 1) == ("page" in params)
        self.files = daemon.get(self.path, archive="tar").files

    def write_to(self, directory):
        for name, data in self.files.items():
            (directory / name).write_bytes(data)

    def get_preview(self, text, **query):
        reply = self.daemon.get(f"{self.path}/preview", text=text, **query).expect(200)
        return read_png(reply.body), [round(float(value)) for value in reply.headers["Fontbake-Pen"].split(",")]

    @property
    def width(self):
        """By our layout. No-break spaces carry the image's edge past the last glyph's overhang."""
        once, twice = (image.shape[1] - x for image, (x, _) in
                       (self.get_preview(self.text + "\xa0" * count) for count in (4, 8)))
        return once - (twice - once)

    @property
    def common(self):
        name = "atlas.xml" if "atlas.xml" in self.files else "atlas.fnt"
        line = re.search(rb"common (.*)", self.files[name])[1].decode()
        return {key: int(value) for key, value in re.findall(r'(\w+)="?(\d+)', line)}

    def measure_ink_error(self, canvas, shift_down=0):
        """How far a canvas, with the text on black at its margin, is from our preview, as a share of the ink."""
        image, (x, y) = self.get_preview(self.text)
        left, top = CANVAS["margin"] - x, CANVAS["margin"] + shift_down + self.common["base"] - y
        expected = np.zeros_like(canvas[..., :3])
        expected[top:top + image.shape[0], left:left + image.shape[1]] = image[..., :3] * image[..., 3:]
        return np.abs(canvas[..., :3] - expected).sum() / expected.sum()


@pytest.fixture
def daemon(start_daemon):
    return start_daemon("--allow-origin", "*")


def draw_in_browser(engine, code, atlas):
    return run_in_browser(engine, code, atlas.url, atlas.text, CANVAS)


def test_the_width_that_engines_must_match_is_kerned_as_harfbuzz_does(daemon):
    kerned, plain = (Atlas(daemon, ROBOTO, {"size": 256, "kerning": kerning}).width for kerning in (True, False))
    shaped = sum(glyph["ax"] for glyph in hb_shape(ROBOTO, TEXT, "--features=-liga")[0])
    assert abs(kerned - shaped * 256 / open_face(ROBOTO, 256).units_per_EM) < 4
    assert plain - kerned > 50


@pytest.mark.parametrize("font, params, file, tolerance", [
    (ROBOTO, {}, "atlas.xml", 0.005), (LIBERTINE, {**PAGES, **STYLED}, "atlas.fnt", 0.005),
    (ROBOTO, BEST, "atlas.xml", 0.005), (INTER, PAGES, "atlas.xml", 0.005),
    (ROBOTO, {"type": "msdf"}, "atlas.xml", 0.06),
    (DEJAVU, {"type": "msdf", **PAGES}, "atlas.xml", 0.06), (ROBOTO, {"type": "sdf"}, "atlas.xml", 0.06)])
def test_pixi(daemon, font, params, file, tolerance):
    atlas = Atlas(daemon, font, {"target": "pixi", **params}, TEXT + " \U0001d538" * (font == DEJAVU))
    width, canvas = draw_in_browser("pixi", read_example(GUIDE, "PixiJS 8").replace("atlas.xml", file), atlas)
    assert width == atlas.width
    canvas = canvas ** PIXI_FIELD_GAMMA if "type" in params else canvas
    assert atlas.measure_ink_error(canvas, atlas.common["lineHeight"] - atlas.common["base"]) < tolerance


def test_pixi_keeps_an_msdf_sharp_at_three_times_its_size(daemon):
    atlas = Atlas(daemon, ROBOTO, {"target": "pixi", "type": "msdf"})
    code = read_example(GUIDE, "PixiJS 8").replace("32", "96").replace("font.fontFamily", "`${atlas}/atlas.xml`")
    width, canvas = draw_in_browser("pixi", code, atlas)
    ink, ours = canvas[..., 0] ** PIXI_FIELD_GAMMA, atlas.get_preview(TEXT, size=96)[0][..., 3]
    assert width == 3 * atlas.width
    assert ink.sum() == pytest.approx(ours.sum(), rel=0.03)
    assert (ink > 0.9).sum() == pytest.approx((ours > 0.9).sum(), rel=0.1)


@pytest.mark.parametrize("params", [{}, {"type": "mono", "size": 17}, STYLED, BEST])
def test_phaser(daemon, tmp_path, params):
    atlas = Atlas(daemon, rename_font(ROBOTO, '1 <"Odd"> & =', tmp_path), {"target": "phaser", **params})
    assert "Odd" in read_xml(atlas.files["atlas.xml"])["info"][0]["face"]
    width, canvas = draw_in_browser("phaser", read_example(GUIDE, "Phaser 3"), atlas)
    assert width == atlas.width
    assert atlas.measure_ink_error(canvas) < 0.005


def draw_in_love(code, atlas, tmp_path):
    atlas.write_to(tmp_path)
    return run_in_love(code, tmp_path, atlas.text, CANVAS)


@pytest.mark.parametrize("font, params", [(ROBOTO, {}), (DEJAVU, {**PAGES, **STYLED}), (ROBOTO, BEST),
                                          (ROBOTO, {**BEST, "type": "mono"})])
def test_love(daemon, tmp_path, font, params):
    atlas = Atlas(daemon, font, {"target": "love", **params}, TEXT + " \U0001d538" * (font == DEJAVU))
    width, canvas = draw_in_love(read_example(GUIDE, "LÖVE 11"), atlas, tmp_path)
    assert width == atlas.width
    assert atlas.measure_ink_error(canvas) < 0.005


@pytest.mark.parametrize("target", ["love", "pixi"])
def test_text_drawn_twice_has_its_outlines_behind_every_glyph(daemon, tmp_path, target):
    atlas = Atlas(daemon, ROBOTO, {"target": target, **LAYERED})
    if target == "love":
        shift_down = 0
        width, canvas = draw_in_love(read_example("docs/guides/layers.md", "LÖVE"), atlas, tmp_path)
    else:
        shift_down = atlas.common["lineHeight"] - atlas.common["base"]
        width, canvas = draw_in_browser("pixi", read_example("docs/guides/layers.md", "PixiJS"), atlas)
    plain = Atlas(daemon, ROBOTO, {})
    assert width == plain.width
    assert atlas.measure_ink_error(canvas, shift_down) < 0.005
    # Only the letters have red, so that channel is the text as it is without effects.
    assert plain.measure_ink_error(canvas[..., [0, 0, 0]], shift_down) < 0.005


@pytest.mark.parametrize("font, params", [(ROBOTO, {}), (LIBERTINE, {**PAGES, **STYLED}), (ROBOTO, BEST)])
def test_godot(daemon, tmp_path, font, params):
    atlas = Atlas(daemon, font, {"target": "godot", **params})
    atlas.write_to(tmp_path)
    (tmp_path / "project.godot").touch()
    body = f'var text = "{TEXT}"\n{read_example(GUIDE, "Godot")}print("size ", width, " ", font.get_height())'
    (tmp_path / "measure.gd").write_text(f"extends SceneTree\nfunc _init():\n{textwrap.indent(body, ' ')}\n quit()\n")
    output = run("godot3-server", "--path", tmp_path, "-s", "measure.gd", env={**os.environ, "HOME": str(tmp_path)})
    assert f"size {atlas.width} {atlas.common['lineHeight']}\n" in output


@pytest.mark.parametrize("file", ["atlas.fnt.json", "atlas.fnt", "atlas.xml", "atlas.bin.fnt"])
def test_load_bmfont(daemon, file):
    atlas = Atlas(daemon, ROBOTO, {"target": "three", "formats": ["fnt-json", "fnt", "xml", "fnt-binary"]})
    code = read_example(GUIDE, "load-bmfont and three-bmfont-text").replace("atlas.fnt.json", file)
    font = run_node("load_bmfont.js", example=code, atlas=atlas.url)
    advances = {char["id"]: char["xadvance"] for char in font["chars"]}
    kerning = {(pair["first"], pair["second"]): pair["amount"] for pair in font["kernings"]}
    codes = [ord(character) for character in TEXT]
    steps = [advances[code] for code in codes] + [kerning.get(pair, 0) for pair in zip(codes, codes[1:])]
    assert sum(np.sign(steps) * np.floor(np.abs(steps) + 0.5)) == atlas.width
    assert font["pages"] == ["atlas_0.png"]
    assert font["common"]["base"] == atlas.common["base"]
