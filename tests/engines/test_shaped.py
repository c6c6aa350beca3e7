"""Unchanged engines print preshaped text, and their images are compared with hb-view's. Each starts once."""
import json
from collections import namedtuple

import numpy as np
import pytest

from support.baked import Baked
from support.bmfont import read_fnt, read_xml
from support.oracles import raylib
from support.oracles.engines import run_in_browser, run_in_love
from support.oracles.hb_view import ABOVE, BELOW, LEFT, SIZE, count_stray_pixels, render_expected_line
from support.paths import NOTO_ARABIC, NOTO_SANS, find_font
from support.service.daemon import Daemon

# One process, so that the fixture `rows` starts each engine once.
pytestmark = [pytest.mark.plain, pytest.mark.xdist_group("shaped")]

HEBREW, HINDI, THAI = (find_font(f"NotoSans{script}-Regular.ttf") for script in ("Hebrew", "Devanagari", "Thai"))
# Each text's words in the order of reading, with their fonts.
WORDS = {
    "arabic": [(NOTO_ARABIC, "المرحلة"), (NOTO_SANS, "12"), (NOTO_ARABIC, "لا"), (NOTO_SANS, "Boss"),
               (NOTO_ARABIC, "تَسْتَسْلِمْ"), (NOTO_ARABIC, "مُحَمَّد")],
    "hebrew": [(HEBREW, word) for word in "בְּרֵאשִׁית שָׁלוֹם עוֹלָם הַמִּשְׂחָק".split()],
    "hindi": [(HINDI, word) for word in "नमस्ते क्षत्रिय किताबें पूर्ण शक्ति द्वार".split()],
    "thai": [(THAI, word) for word in "น้ำที่นี่ ผู้เล่นญี่ปุ่น ฟื้นฟูพลังป่า".split()],
}
RIGHT_TO_LEFT = {"arabic", "hebrew"}
TEXTS = {script: " ".join(text for _, text in words) for script, words in WORDS.items()}

OUTLINE = 3
PRESHAPED = {"charset": {}, "strings": TEXTS}
STYLES = {"plain": PRESHAPED, "unshaped": {"charset": {"text": "".join(TEXTS.values())}},
          "layer": {**PRESHAPED, "color": "#ff0000",
                    "outline": {"width": OUTLINE, "color": "#0000ff", "mode": "layer"}}}
ROWS = [(style, script) for style in STYLES for script in WORDS]
ROW_HEIGHT = ABOVE + BELOW
CANVAS = {"width": 640, "height": ROW_HEIGHT * len(ROWS), "margin": 0}

Label = namedtuple("Label", "style descriptor text y")


def draw_in_love(labels, atlases, urls, directory):
    for style, atlas in atlases.items():
        (directory / style).mkdir()
        for name, data in atlas.files.items():
            (directory / style / name).write_bytes(data)
    prints = "\n".join(f'font = love.graphics.newFont("{style}/{descriptor}") '
                       f'love.graphics.print("{text}", font, {LEFT}, {y})' for style, descriptor, text, y in labels)
    return run_in_love(f"function love.draw() {prints} end", directory, "", CANVAS)[1]


def draw_in_pixi(labels, atlases, urls, directory):
    return run_in_browser("pixi", f"""
        let label;
        for (const [style, descriptor, line, y] of text) {{
          const fontFamily = `${{atlas[style]}}/${{descriptor}}`;
          await Assets.load(fontFamily);
          label = new BitmapText({{ text: line, style: {{ fontFamily, fontSize: {SIZE}, fill: "white" }} }});
          label.position.set({LEFT}, y);
          app.stage.addChild(label);
        }}""", urls, labels, CANVAS)[1]


def draw_in_phaser(labels, atlases, urls, directory):
    return run_in_browser("phaser", f"""
        class Title extends Phaser.Scene {{
          preload() {{
            for (const [style, descriptor] of text) {{
              const url = atlas[style];
              this.load.bitmapFont(style + descriptor, `${{url}}/atlas_0.png`, `${{url}}/${{descriptor}}`);
            }}
          }}
          create() {{
            for (const [style, descriptor, line, y] of text)
              this.label = this.add.bitmapText({LEFT}, y, style + descriptor, line);
          }}
        }}""", urls, labels, CANVAS)[1]


def draw_as_raylib(labels, atlases, urls, directory):
    canvas = np.zeros((CANVAS["height"], CANVAS["width"], 3))
    for style, descriptor, text, y in labels:
        loaded = raylib.Font(atlases[style].files, descriptor)
        loaded.draw(canvas, atlases[style].read_pages(), text, LEFT, y)
        assert style == "unshaped" or loaded.measure(text) == loaded.get_pen_positions(text)[-1]
    return canvas


ENGINES = {"love": (draw_in_love, "fnt"), "pixi": (draw_in_pixi, "xml"), "phaser": (draw_in_phaser, "xml"),
           "raylib": (draw_as_raylib, "fnt")}


def make_labels(target, atlases):
    """What the engine prints, so that each row's baseline is ABOVE pixels from its top."""
    extension = ENGINES[target][1]
    for row, (style, script) in enumerate(ROWS):
        files = atlases[style].files
        common = (read_fnt if extension == "fnt" else read_xml)(files[f"atlas.{extension}"])["common"][0]
        y = row * ROW_HEIGHT + ABOVE - common["lineHeight" if target == "pixi" else "base"]
        text = TEXTS[script] if style == "unshaped" else json.loads(files["atlas.text.json"])[script]
        for stem in ["atlas.outline", "atlas"] if style == "layer" else ["atlas"]:
            yield Label(style, f"{stem}.{extension}", text, y)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("daemon"), "--allow-origin", "*")
    try:
        yield daemon.start()
    finally:
        daemon.stop()


@pytest.fixture(scope="module", params=ENGINES)
def rows(request, service, tmp_path_factory):
    """An engine's image of each style and script."""
    target = request.param
    fallback = [service.add_font(path) for path in (NOTO_ARABIC, HEBREW, HINDI, THAI)]
    positions = {style: service.bake(NOTO_SANS, {"target": target, "size": SIZE, "fallback": fallback, **params})
                 .expect(201).location for style, params in STYLES.items()}
    atlases = {style: Baked(service.get(position, archive="tar").files) for style, position in positions.items()}
    urls = {style: service.url + position for style, position in positions.items()}
    canvas = ENGINES[target][0](list(make_labels(target, atlases)), atlases, urls, tmp_path_factory.mktemp(target))
    return dict(zip(ROWS, np.split(canvas, len(ROWS))))


def render_with_hb_view(script, drawn, outline=0):
    return render_expected_line(WORDS[script][::-1] if script in RIGHT_TO_LEFT else WORDS[script], drawn, outline)


@pytest.mark.parametrize("style", ["plain", "layer"])
@pytest.mark.parametrize("script", WORDS)
def test_the_letters_lie_within_a_pixel_of_hb_views(rows, style, script):
    characters = rows[style, script][..., 0]  # An outline has no red, so it would show here as a cut.
    expected = render_with_hb_view(script, characters)
    assert count_stray_pixels(characters, expected) == 0
    assert characters.sum() == pytest.approx(expected.sum(), rel=0.05)


@pytest.mark.parametrize("script", WORDS)
def test_the_outline_surrounds_the_letters_and_covers_none(rows, script):
    red, blue = rows["layer", script][..., 0], rows["layer", script][..., 2]
    assert count_stray_pixels(red + blue, render_with_hb_view(script, red, OUTLINE)) == 0
    assert np.abs(red - rows["plain", script][..., 0]).max() < 0.02


@pytest.mark.parametrize("script", WORDS)
def test_the_comparison_fails_for_text_that_is_not_shaped(rows, script):
    characters = rows["unshaped", script][..., 0]
    assert count_stray_pixels(characters, render_with_hb_view(script, characters)) > 20
