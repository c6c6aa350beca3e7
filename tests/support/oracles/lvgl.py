"""Runs lv_font_conv, and reads the C files that it and fontbake write, as LVGL's lv_font_fmt_txt.c does."""
import re
import subprocess
import tempfile
from collections import namedtuple
from pathlib import Path

import numpy as np

LV_FONT_CONV = Path(__file__).resolve().parents[3] / "node_modules/.bin/lv_font_conv"
Glyph = namedtuple("Glyph", "bitmap_index adv_w box_w box_h ofs_x ofs_y")


def convert_font(font, ranges, size, bpp, *flags):
    """lv_font_conv's font."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "peer.c")
        subprocess.run([LV_FONT_CONV, "--font", font, "--range", ranges, "--size", str(size), "--bpp", str(bpp),
                        "--format", "lvgl", "--output", path, *flags], check=True, capture_output=True, timeout=300)
        return LvglFont(path.read_text())


def parse_integers(text):
    return [int(number, 0) for number in re.findall(r"-?\b(?:0x[0-9a-fA-F]+|\d+)\b", text)]


class LvglFont:
    def __init__(self, source):
        self.required_options = re.findall(r"#if !(LV_\w+)\n#error", source)
        self.source = re.sub(r"/\*.*?\*/", "", source, flags=re.S)
        arrays = re.findall(r"const (\w+) (\w+)\[\] =\s*\{(.*?)\};", self.source, re.S)
        bodies = {name: body for _, name, body in arrays}
        element_bytes = {name: int(bits[1]) // 8 for kind, name, _ in arrays
                         if (bits := re.search(r"int(\d+)_t", kind))}
        self.arrays = {name: parse_integers(bodies[name]) for name in element_bytes}
        self.glyphs = [Glyph(*parse_integers(row)) for row in re.findall(r"\{(.*?)\}", bodies["glyph_dsc"])]
        cmaps = [dict(re.findall(r"\.(\w+) = (\w+)", row)) for row in re.findall(r"\{(.*?)\}", bodies["cmaps"], re.S)]
        self.glyph_ids = dict(entry for cmap in cmaps for entry in self._expand_cmap(cmap))
        # On a 32-bit processor, with narrow glyph records.
        self.data_bytes = (sum(len(self.arrays[name]) * size for name, size in element_bytes.items())
                           + 8 * len(self.glyphs) + 20 * len(cmaps))

    def get_member(self, name):
        """The value that an initialiser gives to a member: a number, or the array of that name."""
        value = re.search(rf"\.{name}\s*= (-?\w+)", self.source)[1]
        return self.arrays[value] if value in self.arrays else int(value, 0)

    def _expand_cmap(self, cmap):
        start, first_id = int(cmap["range_start"], 0), int(cmap["glyph_id_start"])
        offsets = self.arrays.get(cmap.get("unicode_list")) or range(int(cmap["range_length"]))
        id_offsets = self.arrays.get(cmap.get("glyph_id_ofs_list")) or range(len(offsets))
        return [(start + offset, first_id + id_offset) for offset, id_offset in zip(offsets, id_offsets)
                if id_offset or not offset]

    def get_glyph(self, codepoint):
        return self.glyphs[self.glyph_ids[codepoint]]

    def read_kerning(self):
        """{(left code point, right code point): pixels}, for the pairs that have a value."""
        if ".kern_dsc = NULL" in self.source:
            return {}
        unit = self.get_member("kern_scale") / 256
        if self.get_member("kern_classes"):
            left, right = self.get_member("left_class_mapping"), self.get_member("right_class_mapping")
            values, columns = self.get_member("class_pair_values"), self.get_member("right_class_cnt")
            return {(a, b): values[(left[i] - 1) * columns + right[j] - 1] * unit
                    for a, i in self.glyph_ids.items() for b, j in self.glyph_ids.items() if left[i] and right[j]}
        codepoints = {glyph_id: codepoint for codepoint, glyph_id in self.glyph_ids.items()}
        ids = self.get_member("glyph_ids")
        pairs = list(zip(ids[::2], ids[1::2]))
        assert pairs == sorted(pairs), "LVGL's binary search needs sorted pairs"
        return {(codepoints[i], codepoints[j]): value * unit for (i, j), value in zip(pairs, self.get_member("values"))}

    def decode_glyphs(self):
        """{code point: levels as [row, column]}."""
        bpp, encoding = self.get_member("bpp"), self.get_member("bitmap_format")
        bits = "".join(f"{byte:08b}" for byte in self.arrays["glyph_bitmap"])
        images = {}
        for codepoint in self.glyph_ids:
            glyph = self.get_glyph(codepoint)
            levels = decode_levels(bits, 8 * glyph.bitmap_index, glyph.box_w * glyph.box_h, bpp, encoding != 0)
            image = np.array(levels, int).reshape(glyph.box_h, glyph.box_w)
            images[codepoint] = np.bitwise_xor.accumulate(image) if encoding == 1 else image
        return images


def decode_levels(bits, position, count, bpp, is_compressed):
    def read_bits(length):
        nonlocal position
        position += length
        return int(bits[position - length:position], 2)

    levels, can_start_run = [], False
    while len(levels) < count:
        levels.append(read_bits(bpp))
        starts_run = can_start_run and levels[-1] == levels[-2]
        can_start_run = is_compressed and not starts_run
        repeats = 0
        while starts_run and repeats < 11 and len(levels) + repeats < count and read_bits(1):
            repeats += 1
        levels += levels[-1:] * (10 + read_bits(6) if repeats == 11 else repeats)
    return levels[:count]
