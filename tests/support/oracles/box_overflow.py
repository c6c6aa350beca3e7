"""Compares the overflows that a bake reports with LÖVE's and PixiJS's own measurements.

tests/engines/test_box_overflow.py checks a sample. To check every message of some translation files:

    PYTHONPATH=tests /usr/bin/python3 -m support.oracles.box_overflow FILE...
"""
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from support.baked import bake
from support.oracles.catalogs import to_lua
from support.oracles.engines import run, run_node
from support.paths import NOTO_CJK, NOTO_SANS, find_font

SIZE, WIDTH, SAMPLE = 17, 180, "Maximiliane"
FALLBACKS = [*(find_font(f"NotoSans{script}-Regular.ttf")
               for script in ("Arabic", "Hebrew", "Devanagari", "Malayalam", "Thai")), NOTO_CJK]
STRING_ARGUMENT = re.compile(r"%(\d\$)?s")
# The game would replace or remove these, so texts with them are not compared.
OTHER_SYNTAX = re.compile(r"[%{}<>\[\]$@|&:]\S|[\t\r]")

LOVE_GAME = """
function love.errorhandler(message) print(message) os.exit(1) end
local font = love.graphics.newFont("atlas.fnt")
for _, job in ipairs(love.filesystem.load("jobs.lua")()) do
  local width, lines = font:getWidth(job.text), select(2, font:getWrap(job.text, job.wrap > 0 and job.wrap or 1e9))
  if job.wrap > 0 then
    width = 0
    -- getWrap leaves the spaces at the end of a line.
    for _, line in ipairs(lines) do width = math.max(width, font:getWidth((line:gsub(" +$", "")))) end
  end
  print(width, #lines)
end
love.event.quit()"""

PIXI_GAME = """
const { BitmapFont, Cache, RenderTexture, bitmapFontXMLStringParser } = window.PIXI;
const data = bitmapFontXMLStringParser.parse(atlas);
const textures = data.pages.map(() => RenderTexture.create({ width: 1, height: 1 }));
Cache.set("game-bitmap", new BitmapFont({ data, textures }));
const label = { width: text.map((job) => {
  const style = { fontFamily: "game", fontSize: data.fontSize, wordWrap: job.wrap > 0, wordWrapWidth: job.wrap,
                  breakWords: /[\\u3000-\\u9fff\\uff00-\\uff7f]/.test(job.text) };
  const { width, lines } = window.PIXI.BitmapFontManager.measureText(job.text, new window.PIXI.TextStyle(style));
  return [width, lines.length - 1];
}) }"""


def measure_in_love(baked, jobs):
    with tempfile.TemporaryDirectory() as directory:
        files = {**baked.files, "main.lua": LOVE_GAME.encode(), "jobs.lua": f"return {to_lua(jobs)}".encode(),
                 "conf.lua": b"function love.conf(t) t.modules.audio, t.modules.sound = false, false end"}
        for name, data in files.items():
            Path(directory, name).write_bytes(data)
        output = run("xvfb-run", "-a", "love", directory, env={**os.environ, "HOME": directory})
    return [tuple(map(float, line.split())) for line in output.splitlines()]


def measure_in_pixi(baked, jobs):
    return run_node("web.js", engine="pixi", example=PIXI_GAME, atlas=baked.files["atlas.xml"].decode(), text=jobs,
                    width=1, height=1, margin=0)["width"]


ENGINES = {"love": ("fnt", measure_in_love), "pixi": ("xml", measure_in_pixi)}


def compare_overflows(target, path):
    """Returns (text, reported message, the engine's width, its line count, whether it overflows there) for each text.
    Ids that end in one half of the alphabet get a box of one line, and the others one of two."""
    descriptor, measure = ENGINES[target]
    boxes = [{"ids": "*", "width": WIDTH, "max_lines": 1},
             {"ids": [f"*{letter}" for letter in "nopqrstuvwxyz."], "width": WIDTH, "max_lines": 2}]
    params = {"target": target, "size": SIZE, "formats": [descriptor, "messages"], "missing": "report", "boxes": boxes,
              "placeholder_values": {"%s": SAMPLE}}
    flags = [flag for font in FALLBACKS for flag in ("--fallback", font)]
    baked = bake(NOTO_SANS, {**params, "language": "ja"} if is_cjk(path) else params,
                 *flags[:None if is_cjk(path) else -2], "--text-file", path)
    texts = json.loads(baked.files["atlas.text.json"])
    shaped_ids = json.loads(baked.files.get("atlas.strings.json", '{"strings": {}}'))["strings"]
    messages = [message for message in json.loads(baked.files["atlas.messages.json"])["messages"]
                if not OTHER_SYNTAX.search(STRING_ARGUMENT.sub("", message["text"]))]
    jobs = [{"text": STRING_ARGUMENT.sub(SAMPLE, texts[message["id"]]),
             "wrap": WIDTH * (message["box"]["max_lines"] > 1 and message["id"] not in shaped_ids)}
            for message in messages]
    return [(job["text"], message, width, line_count, width > WIDTH or line_count > message["box"]["max_lines"])
            for job, message, (width, line_count) in zip(jobs, messages, measure(baked, jobs), strict=True)]


def is_cjk(path):
    return bool(re.search(r"[/_](ja|ko|zh)", str(path)))


def list_disagreements(results):
    return [(text, message["width"], len(message["lines"]), width, line_count)
            for text, message, width, line_count, overflows in results if overflows != message["overflows"]]


def main():
    for path in sys.argv[1:]:
        for target in ENGINES:
            results = compare_overflows(target, path)
            disagreements = list_disagreements(results)
            print(f"{path} in {target}: {len(results)} texts, {sum(result[-1] for result in results)} overflow, "
                  f"{len(disagreements)} disagree", *disagreements[:10], sep="\n  ", flush=True)


if __name__ == "__main__":
    main()
