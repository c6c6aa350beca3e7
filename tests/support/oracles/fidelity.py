"""Holds a distance-field atlas against FreeType's rendering of the same font.

A glyph is decoded as a shader decodes it (bilinear samples, the median of three) on the pixel grid of an unhinted
rendering ZOOM times its size. Distances are in texels and positive in the ink.
"""
from dataclasses import dataclass, field

import freetype
import numpy as np
from scipy.ndimage import distance_transform_edt

ZOOM = 8
DEFECT_DEPTH = 0.5  # A sample on the wrong side this far from the outline is a hole, a notch or a speck.
SEAM_DEPTH, SEAM_LEVEL = 1.0, 0.15  # Ink this deep that decodes below this level shows as a faint line.


@dataclass
class FidelityReport:
    glyphs: int = 0
    shape_error: float = 0  # The area drawn wrong, as a share of the ink.
    distance_error: float = 0  # The typical gap between the decoded and the true distance.
    defects: list = field(default_factory=list)  # Characters.
    seams: list = field(default_factory=list)


def open_font(path, size, variation=None):
    face = freetype.Face(str(path))
    if variation:
        face.set_var_design_coords([variation.get(axis.tag, axis.default) for axis in face.get_variation_info().axes])
    face.set_char_size(round(size * ZOOM * 64))
    return face


def make_upsampling_matrix(texels):
    """The matrix that interpolates a line of texels at ZOOM samples each, between the outermost centres."""
    positions = (np.arange((texels - 1) * ZOOM) + 0.5) / ZOOM
    return np.maximum(0, 1 - abs(positions[:, None] - np.arange(texels))).astype(np.float32)


def decode(texels, distance_range):
    """The distances that a shader reads from texels[row, column, channel], of one channel or three."""
    rows, columns = make_upsampling_matrix(texels.shape[0]), make_upsampling_matrix(texels.shape[1])
    planes = [np.einsum("ij,kj->ik", np.einsum("ij,jk->ik", rows, plane), columns)
              for plane in np.moveaxis(texels.astype(np.float32), 2, 0)]
    median = sum(planes) - np.maximum.reduce(planes) - np.minimum.reduce(planes) if len(planes) == 3 else planes[0]
    return (median / 255 - 0.5) * distance_range


def get_glyph_texels(glyph, layout, pages):
    """The glyph's rectangle, as a view of its page."""
    page, box = pages[glyph["page"]], glyph["atlasBounds"]
    assert layout["atlas"]["yOrigin"] == "bottom"
    top, bottom = len(page) - box["top"] - 0.5, len(page) - box["bottom"] + 0.5
    return page[round(top):round(bottom), round(box["left"] - 0.5):round(box["right"] + 0.5)]


def render_ink(face, glyph, size, shape):
    """FreeType's ink on the grid of decoded samples. Fails if some lies outside the glyph's quad."""
    face.load_glyph(glyph["index"], freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP)
    slot, bitmap = face.glyph, face.glyph.bitmap
    coverage = np.ctypeslib.as_array(bitmap._FT_Bitmap.buffer, (bitmap.rows, bitmap.pitch))[:, :bitmap.width]
    column = slot.bitmap_left - round(glyph["planeBounds"]["left"] * size * ZOOM)
    row = round(glyph["planeBounds"]["top"] * size * ZOOM) - slot.bitmap_top
    assert 0 <= row <= shape[0] - bitmap.rows, "ink outside the quad"
    assert 0 <= column <= shape[1] - bitmap.width, "ink outside the quad"
    ink = np.zeros(shape, bool)
    ink[row:row + bitmap.rows, column:column + bitmap.width] = coverage >= 128
    return ink


def compute_signed_distance(ink):
    return (distance_transform_edt(ink) - distance_transform_edt(~ink) + np.where(ink, -0.5, 0.5)) / ZOOM


def measure_fidelity(font, layout, pages, variation=None, channels=slice(0, 3)):
    """Checks every glyph of a `json` descriptor that has an image."""
    size, distance_range = layout["atlas"]["size"], layout["atlas"]["distanceRange"]
    face = open_font(font, size, variation)
    report, wrong_area, ink_area, gaps = FidelityReport(), 0, 0, []
    for glyph in (glyph for glyph in layout["glyphs"] if "atlasBounds" in glyph):
        decoded = decode(get_glyph_texels(glyph, layout, pages)[..., channels], distance_range)
        ink = render_ink(face, glyph, size, decoded.shape)
        depth, wrong = compute_signed_distance(ink), (decoded > 0) != ink
        report.glyphs += 1
        wrong_area += wrong.sum()
        ink_area += ink.sum()
        gaps.append(np.median(abs(decoded - depth)[abs(depth) < 0.4 * distance_range]))
        if (abs(depth[wrong]) > DEFECT_DEPTH).any():
            report.defects.append(chr(glyph["unicode"]))
        if (decoded[depth >= SEAM_DEPTH] < SEAM_LEVEL).any():
            report.seams.append(chr(glyph["unicode"]))
    report.shape_error, report.distance_error = float(wrong_area / ink_area), float(np.median(gaps))
    return report
