"""Previews of shaped strings, compared with what a quad renderer draws from the two json files."""
import io
import json

import numpy as np
from PIL import Image

from support.paths import DEJAVU

SIZE = 32
STRINGS = {"a b/é": "سَلام 12 עולם\nשם", "": "fi", "z": "x"}


def decode_alpha(reply):
    return np.array(Image.open(io.BytesIO(reply.expect(200).body)))[..., 3] / 255


def test_a_string_is_drawn_as_its_file_locations_it(daemon):
    path = daemon.bake(DEJAVU, {"strings": STRINGS, "size": SIZE, "y_origin": "top"}).location
    layout, shaped = (json.loads(daemon.get(f"{path}/{name}").body) for name in ("atlas.json", "atlas.strings.json"))
    glyphs = {glyph["index"]: glyph for glyph in layout["glyphs"] if "planeBounds" in glyph}
    page = decode_alpha(daemon.get(f"{path}/atlas_0.png"))
    for key, string in shaped["strings"].items():
        reply = daemon.get(f"{path}/preview", string=key)
        image = decode_alpha(reply)
        pen_x, pen_y = map(float, reply.headers["Fontbake-Pen"].split(","))
        expected = np.zeros_like(image)
        widest = max(line["width"] for line in string["lines"])
        for row, line in enumerate(string["lines"]):
            left = pen_x + round((widest - line["width"]) * SIZE)
            baseline = pen_y + row * round(shaped["lineHeight"] * SIZE)
            for placed in (placed for placed in line["glyphs"] if placed["index"] in glyphs):
                plane, box = (glyphs[placed["index"]][name] for name in ("planeBounds", "atlasBounds"))
                texels = page[box["top"]:box["bottom"], box["left"]:box["right"]]
                x = round(left + round(placed["x"] * SIZE) + plane["left"] * SIZE)
                y = round(baseline + round(placed["y"] * SIZE) + plane["top"] * SIZE)
                target = expected[y:y + texels.shape[0], x:x + texels.shape[1]]
                target += texels * (1 - target)
        assert expected.any()
        assert np.abs(image - expected).max() < 0.01


def test_errors(daemon):
    path = daemon.bake(DEJAVU, {"strings": STRINGS}).location + "/preview"
    assert b"no string" in daemon.get(path, string="a").expect(422).body
    daemon.get(path, string="z", text="z").expect(400)
    daemon.get(path, string="z", width=100).expect(400)
    assert b"no string" in daemon.get(daemon.bake(DEJAVU, {}).location + "/preview", string="z").expect(422).body
