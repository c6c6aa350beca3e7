"""three.js draws the example of docs/guides/engines.md. It and PixiJS load the KTX2 pages of their targets."""
import base64
import re

import numpy as np
import pytest

from support.docs import read_example
from support.oracles import hb_view
from support.oracles.engines import read_png, run_node
from support.paths import ROBOTO
from support.reference import hb_shape

pytestmark = [pytest.mark.plain, pytest.mark.slow]

TEXT = "AVATAR To jay, Ångström 12 345"
CANVAS = {"width": 640, "height": hb_view.ABOVE + hb_view.BELOW, "x": hb_view.LEFT, "y": hb_view.ABOVE}
PIXI_PAGE = """
    import { Assets, Sprite } from "pixi.js";
    const label = app.stage.addChild(new Sprite(await Assets.load(`${atlas}/atlas_0.ktx2`)));"""


@pytest.fixture
def daemon(start_daemon):
    return start_daemon("--allow-origin", "*")


def bake(daemon, params):
    """The charset has no space, which the target must add."""
    return daemon.bake(ROBOTO, {"charset": {"text": TEXT.replace(" ", "")}, **params}).expect(201).location


def draw(engine, code, atlas_url, canvas):
    result = run_node("modules.js", engine=engine, example=code, atlas=atlas_url, text=TEXT, **canvas)
    return result["width"], read_png(base64.b64decode(result["canvas"].partition(",")[2]))[..., :3]


def make_three_example(params):
    code = read_example("docs/guides/engines.md", "three.js")
    if "formats" in params:
        code = re.sub(r"const page = .*", read_example("docs/guides/engines.md", "KTX2 pages in three.js"), code)
    if "type" not in params:
        material = "const material = new core.MeshBasicMaterial({ map: page, transparent: true });\n"
        code = re.sub(r"const material = .*\n(material\..*\n)+", material, code)
    return code


@pytest.mark.parametrize("params", [{"type": "msdf"}, {"type": "mtsdf"}, {"hinting": "none"},
                                    {"type": "msdf", "formats": ["fnt-json", "ktx2"], "mipmaps": 2}])
def test_three_draws_what_harfbuzz_does(daemon, params):
    atlas = bake(daemon, {"target": "three", **params})
    width, canvas = draw("three", make_three_example(params), daemon.url + atlas, CANVAS)
    assert width == pytest.approx(sum(glyph["ax"] for glyph in hb_shape(ROBOTO, TEXT)[0]) * 32 / 2048, abs=0.01)
    drawn = canvas[..., 0]
    expected = hb_view.render_expected_line([(ROBOTO, TEXT)], drawn)
    assert hb_view.count_stray_pixels(drawn, expected) == 0
    assert drawn.sum() == pytest.approx(expected.sum(), rel=0.05)


@pytest.mark.parametrize("params", [{"type": "sdf"}, {"type": "msdf"}, {"color": "#c08040"}])
def test_pixi_draws_a_ktx2_page_like_its_png(daemon, params):
    atlas = bake(daemon, {"target": "pixi", "formats": ["xml", "ktx2"], **params})
    png = read_png(daemon.get(f"{atlas}/atlas_0.png").body)
    whole_page = {"width": png.shape[1], "height": png.shape[0], "x": 0, "y": 0}
    _, canvas = draw("pixi", PIXI_PAGE, daemon.url + atlas, whole_page)
    assert np.abs(canvas - png[..., :3] * png[..., 3:]).max() < 1.5 / 255
