"""Runs code in real engines, and gives the width that they measure and the image that they draw."""
import base64
import io
import json
import os
import subprocess

import numpy as np
from PIL import Image

from support.paths import ROOT


def read_png(data):
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGBA")) / 255


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def run_node(script, **job):
    return json.loads(run("node", ROOT / "tests/engines" / script, input=json.dumps(job)))


def run_in_browser(engine, code, atlas, text, canvas):
    """The code sees `atlas` and `text`, and leaves a `label`. canvas has a width, a height and a margin."""
    result = run_node("web.js", engine=engine, example=code, atlas=atlas, text=text, **canvas)
    return result["width"], read_png(base64.b64decode(result["canvas"].partition(",")[2]))


def run_in_love(code, directory, text, canvas):
    """The code sees `text` and the directory's files, and leaves a `font` and love.draw."""
    (directory / "conf.lua").write_text("function love.conf(t) t.modules.audio, t.modules.sound = false, false end")
    (directory / "main.lua").write_text(f"""
        function love.errorhandler(message) print(message) os.exit(1) end
        local text = "{text}"
        {code}
        local canvas = love.graphics.newCanvas({canvas["width"]}, {canvas["height"]})
        love.graphics.translate({canvas["margin"]}, {canvas["margin"]})
        canvas:renderTo(love.draw)
        print(font:getWidth(text), love.data.encode("string", "base64", canvas:newImageData():encode("png")))
        love.event.quit()""")
    width, png = run("xvfb-run", "-a", "love", directory, env={**os.environ, "HOME": str(directory)}).split()
    return float(width), read_png(base64.b64decode(png))
