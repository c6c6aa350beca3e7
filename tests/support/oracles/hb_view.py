"""Checks an image of a line of text by hb-view's. Images are coverage from 0 to 1, as [row, column]."""
import functools
import subprocess

import numpy as np

from support.oracles.engines import read_png
from support.reference import hb_shape

SIZE = 32
ABOVE, BELOW, LEFT = 52, 28, 20  # The margin around the pen where a line starts, in pixels.
FINE = 4  # An outline is found at this many times the size, since a disc of a few whole pixels is far from round.


def _run_hb_view(font, text, scale):
    png = subprocess.run(["hb-view", "-O", "png", f"--font-size={SIZE * scale}", f"--margin=0,{LEFT * scale}",
                          f"--font-extents={ABOVE * scale},{BELOW * scale},0", "--foreground=ffffff",
                          "--background=000000", font, text], capture_output=True, check=True).stdout
    return read_png(png)[..., 0]


@functools.cache
def _render_word(font, text, outline):
    """Its image, grown by `outline` pixels, with LEFT pixels on both sides."""
    if outline == 0:
        return _run_hb_view(font, text, 1)
    fine = dilate(_run_hb_view(font, text, FINE), outline * FINE)
    return fine[:, :fine.shape[1] // FINE * FINE].reshape(ABOVE + BELOW, FINE, -1, FINE).mean((1, 3))


@functools.cache
def _measure_advance(font, text):
    return sum(glyph["ax"] for glyph in hb_shape(font, text, f"--font-size={SIZE * 64}")[0]) / 64


def render_expected_line(words, drawn, outline=0):
    """hb-view takes one font and one direction, so words are (font, text) from left to right. A space is rounded to
    whole pixels, so each word after the first may move by one, to where it best fits the letters `drawn`."""
    line, pen = np.zeros_like(drawn), 0
    for font, text in words:
        characters, image = _render_word(font, text, 0), _render_word(font, text, outline)
        positions = [round(pen) + step for step in (0, -1, 1)] if pen else [0]
        left = max(positions, key=lambda x: (drawn[:, x:x + characters.shape[1]] * characters).sum())
        area = line[:, left:left + image.shape[1]]
        np.maximum(area, image, out=area)
        pen = left + _measure_advance(font, text) + _measure_advance(font, " ")
    return line


def dilate(image, radius):
    """Each pixel takes the strongest within that distance. The disc is taken row by row, from the narrowest."""
    result, widened, reach = image, image, 0
    for y in range(int(radius), -1, -1):
        while (reach + 1)**2 + y**2 <= radius**2:
            widened, reach = np.max([np.roll(widened, x, 1) for x in (-1, 0, 1)], 0), reach + 1
        result = np.max([result, np.roll(widened, y, 0), np.roll(widened, -y, 0)], 0)
    return result


def count_stray_pixels(one, other):
    """How many pixels of either image are ink, while the other has next to none there or beside it."""
    return sum(int((first - dilate(second, 1.5) > 0.6).sum()) for first, second in [(one, other), (other, one)])
