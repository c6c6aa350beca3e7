"""What raylib does with a `fnt` file, after its src/rtext.c at 6.1-dev. Debian 12 has no raylib to run."""
import numpy as np

from support.bmfont import crop_char, index_chars, read_fnt


class Font:
    """As LoadFont gives it, used at its baseSize with a spacing of 0. It has no kerning."""

    def __init__(self, files, name):
        tags = read_fnt(files[name])
        self.chars, self.line_height = index_chars(tags), tags["common"][0]["lineHeight"]

    def get_pen_positions(self, line):
        """Where DrawTextEx has its pen before each character, and at the end."""
        chars = [self.chars[ord(character)] for character in line]
        return np.cumsum([0] + [char["xadvance"] or char["width"] for char in chars]).tolist()

    def measure(self, line):
        """MeasureTextEx's width, which has another rule than drawing."""
        chars = [self.chars[ord(character)] for character in line]
        return sum(char["xadvance"] if char["xadvance"] > 0 else char["width"] + char["xoffset"] for char in chars)

    def draw(self, canvas, pages, line, x, y):
        """Blends one line into an RGB canvas of floats."""
        for character, pen in zip(line, self.get_pen_positions(line)):
            char = self.chars[ord(character)]
            texels, left, top = crop_char(pages, char) / 255, x + pen + char["xoffset"], y + char["yoffset"]
            area = canvas[top:top + char["height"], left:left + char["width"]]
            area += (texels[..., :3] - area) * texels[..., 3:]
