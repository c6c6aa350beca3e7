"""Lines of text as pango-view draws them, and their comparison with an engine's."""
import os
import subprocess
from xml.sax.saxutils import escape

import numpy as np
from PIL import Image

from support.paths import NOTO_ARABIC

SIZE = 20
# A space that is taller than any text gives all rows one height and baseline.
STRUT = '<span font="Noto Sans Arabic 22px"> </span>'
ROW_HEIGHT, BASELINE = 48, 30
WINDOW_WIDTH, MAX_STEP = 24, 2
INK, FAINT_INK = 176, 32


def draw_lines(lines, fonts, language, is_rtl, directory):
    """fonts maps family names to paths, in order. Returns a row of coverage for each line."""
    font_directory = directory / f"fonts-{language}"
    if not font_directory.exists():
        font_directory.mkdir()
        for path in {path.name: path for path in (NOTO_ARABIC, *fonts.values())}.values():
            (font_directory / path.name).symlink_to(path)
    (directory / "fonts.conf").write_text(
        f"<fontconfig><dir>{font_directory}</dir><cachedir>{directory}/cache</cachedir></fontconfig>")
    (directory / "lines.txt").write_text("\n".join(escape(line) + STRUT for line in lines))
    subprocess.run(["pango-view", "--no-display", "--markup", "--pixels", f"--font={','.join(fonts)} {SIZE}",
                    f"--language={language}", "--no-auto-dir", *["--rtl"] * is_rtl, "--hinting=none",
                    "--antialias=gray", "--hint-metrics=off", "--subpixel-positions", "--margin=0 16",
                    "--foreground=white", "--background=black", "--output", directory / "lines.png",
                    directory / "lines.txt"],
                   env={**os.environ, "FONTCONFIG_FILE": str(directory / "fonts.conf")}, check=True)
    image = np.asarray(Image.open(directory / "lines.png").getchannel(0))
    pitch = image.shape[0] / len(lines)
    image = np.pad(image, ((0, ROW_HEIGHT), (0, 0)))
    return [image[round(index * pitch):][:ROW_HEIGHT] for index in range(len(lines))]


def dilate(mask):
    mask = mask | np.roll(mask, 1, 0) | np.roll(mask, -1, 0)
    return mask | np.roll(mask, 1, 1) | np.roll(mask, -1, 1)


def count_stray_pixels(actual, expected):
    """The pixels of ink in either row that are over a pixel from any ink in the other. An engine rounds advances, so
    the rows are aligned at their left ends, and may then drift apart by MAX_STEP pixels in each window."""
    columns = [np.flatnonzero((row > FAINT_INK).any(0)) for row in (actual, expected)]
    rows = [row[:, used[0]:used[-1] + 1] if used.size else row[:, :0] for row, used in zip((actual, expected), columns)]
    width = max(row.shape[1] for row in rows)
    margin = WINDOW_WIDTH + MAX_STEP * (width // WINDOW_WIDTH + 2)
    rows = [np.pad(row, ((0, 0), (margin, margin + width - row.shape[1]))) for row in rows]
    (ink, expected_ink), (near, expected_near) = [row > INK for row in rows], [dilate(row > FAINT_INK) for row in rows]
    costs = {0: 0}  # The fewest stray pixels so far, for each drift.
    for start in range(margin, margin + width, WINDOW_WIDTH):
        window, previous, costs = np.s_[:, start:start + WINDOW_WIDTH], costs, {}
        best = min(previous.values())
        drifts = [drift for drift, cost in previous.items() if cost == best]
        for drift in range(min(drifts) - MAX_STEP, max(drifts) + MAX_STEP + 1):
            shifted = np.s_[:, start + drift:start + drift + WINDOW_WIDTH]
            costs[drift] = best + np.count_nonzero(ink[shifted] & ~expected_near[window]) + np.count_nonzero(
                expected_ink[window] & ~near[shifted])
    return min(costs.values())
