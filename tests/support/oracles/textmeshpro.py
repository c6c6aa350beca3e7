"""Reads a Unity asset, and draws text with the arithmetic of TextMeshPro 3.0's layout and shaders."""
import re

import numpy as np
import yaml

MAIN_OBJECT_ID = 11400000
COLOR_SHADER = "48bb5f55d8670e349b6e614913f9d910"


def read_objects(data):
    """{file id: fields}. Each object's class name is its field "class"."""
    parts = re.split(r"^--- !u!\d+ &(-?\d+)\n", data.decode(), flags=re.MULTILINE)
    objects = {}
    for file_id, text in zip(parts[1::2], parts[2::2]):
        text = re.sub(r"^(  _typelessdata: )(\w+)$", r'\1"\2"', text, flags=re.MULTILINE)
        (class_name, fields), = yaml.load(text, yaml.CSafeLoader).items()
        assert int(file_id) not in objects
        objects[int(file_id)] = {"class": class_name, **fields}
    return objects


def read_texels(texture):
    """The first mip level as RGBA in [row, column, channel], bottom row first. Alpha8 is black."""
    height, width, channel_count = texture["m_Height"], texture["m_Width"], {1: 1, 4: 4}[texture["m_TextureFormat"]]
    data = np.frombuffer(bytes.fromhex(texture["_typelessdata"]), np.uint8)
    texels = np.zeros((height, width, 4), np.uint8)
    texels[..., 4 - channel_count:] = data[:height * width * channel_count].reshape(height, width, channel_count)
    return texels


def sample_bilinear(texels, x, y):
    """x and y are the columns' and the rows' coordinates in texels."""
    result = texels.astype(float)
    for axis, positions in enumerate([y - 0.5, x - 0.5]):
        lower = np.floor(positions).astype(int)
        fraction = (positions - lower).reshape([-1 if index == axis else 1 for index in range(3)])
        result = (result.take(lower, axis, mode="clip") * (1 - fraction)
                  + result.take(lower + 1, axis, mode="clip") * fraction)
    return result / 255


class FontAsset:
    def __init__(self, objects, file_id=MAIN_OBJECT_ID):
        self.objects = objects
        self.fields = fields = objects[file_id]
        self.face = fields["m_FaceInfo"]
        self.material = objects[(fields.get("material") or fields["m_Material"])["fileID"]]
        self.floats = {key: value for item in self.material["m_SavedProperties"]["m_Floats"]
                       for key, value in item.items()}
        self.textures = [objects[item["fileID"]] for item in fields["m_AtlasTextures"]]
        glyphs = {glyph["m_Index"]: glyph for glyph in fields["m_GlyphTable"]}
        self.glyphs = {chr(item["m_Unicode"]): glyphs[item["m_GlyphIndex"]] for item in fields["m_CharacterTable"]}
        self.pairs = {}
        for record in fields["m_FontFeatureTable"]["m_GlyphPairAdjustmentRecords"]:
            first, second = record["m_FirstAdjustmentRecord"], record["m_SecondAdjustmentRecord"]
            self.pairs[first["m_GlyphIndex"], second["m_GlyphIndex"]] = first["m_GlyphValueRecord"]["m_XAdvance"]

    def get_kerning(self, first, second):
        return self.pairs.get((self.glyphs[first]["m_Index"], self.glyphs[second]["m_Index"]), 0)

    def shade(self, texels, scale):
        """Premultiplied RGBA of white text."""
        alpha, color = texels[..., 3:], np.ones_like(texels)
        if "_GradientScale" in self.floats:
            field_scale = np.sqrt(2) * scale * self.floats["_GradientScale"]
            alpha = np.clip((alpha - 0.5) * field_scale + 0.5, 0, 1)
        elif self.material["m_Shader"]["guid"] == COLOR_SHADER:
            color[..., :3] = texels[..., :3]
        return color * alpha

    def draw_text(self, text, size, image_size, origin):
        """One line as premultiplied RGBA from 0 to 1, top row first. origin is the pen's start on the baseline."""
        image = np.zeros((image_size[1], image_size[0], 4))
        pages = [read_texels(texture) for texture in self.textures]
        scale = size / self.face["m_PointSize"] * self.face["m_Scale"]
        padding = 1.25 if "_GradientScale" in self.floats else 1
        pen_x = origin[0]
        for index, character in enumerate(text):
            glyph = self.glyphs[character]
            metrics, rect = glyph["m_Metrics"], glyph["m_GlyphRect"]
            left = pen_x + (metrics["m_HorizontalBearingX"] - padding) * scale
            top = origin[1] - (metrics["m_HorizontalBearingY"] + padding) * scale
            u = (np.arange(image_size[0]) + 0.5 - left) / ((metrics["m_Width"] + 2 * padding) * scale)
            v = (np.arange(image_size[1]) + 0.5 - top) / ((metrics["m_Height"] + 2 * padding) * scale)
            columns, rows = (u >= 0) & (u < 1), (v >= 0) & (v < 1)
            if not character.isspace():
                x = rect["m_X"] - padding + u[columns] * (rect["m_Width"] + 2 * padding)
                y = rect["m_Y"] - padding + (1 - v[rows]) * (rect["m_Height"] + 2 * padding)
                source = self.shade(sample_bilinear(pages[glyph["m_AtlasIndex"]], x, y), scale)
                quad = np.ix_(rows, columns)
                image[quad] = source + image[quad] * (1 - source[..., 3:])
            kerning = self.get_kerning(character, text[index + 1]) if index + 1 < len(text) else 0
            pen_x += (metrics["m_HorizontalAdvance"] + kerning) * scale
        return image
