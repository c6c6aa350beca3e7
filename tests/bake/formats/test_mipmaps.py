"""What filtering needs: colour under clear texels, mip levels, and KTX2 files that hold them."""
import base64
import math

import numpy as np
import pytest
from scipy import ndimage

from support.baked import bake
from support.bmfont import read_fnt
from support.levels import assert_levels_follow_from_the_smallest, read_ktx2, read_mip_levels
from support.paths import ROBOTO

MIPMAPS = 3
OUTLINED = {"color": "#ffd040", "outline": {"width": 2, "color": "#2040c0"}}
PREMULTIPLIED = {**OUTLINED, "alpha": "premultiplied"}
IN_CHANNEL = {"outline": {"width": 2, "mode": "channel"}}


def downsample(image):
    return image.reshape(len(image) // 2, 2, -1, 2, image.shape[2]).mean(axis=(1, 3))


def premultiply_alpha(image):
    return np.dstack([image[..., :3] * (image[..., 3:] / 255), image[..., 3]])


@pytest.mark.parametrize("params, color", [({}, (255, 255, 255)), ({"color": "#ff804080"}, (255, 128, 64))])
def test_one_color_fills_every_level(params, color):
    for level in read_mip_levels(bake(ROBOTO, {**params, "mipmaps": MIPMAPS})):
        assert (level[..., :3] == color).all()


def test_clear_texels_take_the_color_of_the_ink_beside_them():
    levels = read_mip_levels(bake(ROBOTO, {**OUTLINED, "mipmaps": MIPMAPS, "spacing": 12}))
    assert (levels[0][levels[0][..., 3] < 255, :3] == (0x20, 0x40, 0xc0)).all()
    for level in levels:
        clear = level[..., 3:] == 0
        lowest = ndimage.minimum_filter(np.where(clear, 999.0, level[..., :3]), size=(3, 3, 1))
        highest = ndimage.maximum_filter(np.where(clear, -1.0, level[..., :3]), size=(3, 3, 1))
        beside_ink = clear & (highest >= 0)
        assert beside_ink.any()
        assert ((lowest <= level[..., :3]) & (level[..., :3] <= highest))[beside_ink].all()


@pytest.mark.parametrize("params", [PREMULTIPLIED, IN_CHANNEL])
def test_premultiplied_color_never_passes_alpha(params):
    for level in read_mip_levels(bake(ROBOTO, {**params, "mipmaps": MIPMAPS})):
        assert (level[..., :3] <= level[..., 3:]).all()


def test_straight_colors_are_weighted_by_alpha():
    levels = read_mip_levels(bake(ROBOTO, {"shadow": {"x": 2, "y": 2, "color": "#ff000040"}, "mipmaps": MIPMAPS}))
    for larger, smaller in zip(levels, levels[1:]):
        assert np.abs(premultiply_alpha(smaller) - downsample(premultiply_alpha(larger))).max() <= 1


@pytest.mark.parametrize("params", [{"type": "mtsdf"}, {"type": "msdf"}, {"type": "sdf"}, {"pixels": "gray"},
                                    PREMULTIPLIED, IN_CHANNEL])
def test_other_pages_are_averaged_plainly(params):
    levels = read_mip_levels(bake(ROBOTO, {**params, "mipmaps": MIPMAPS}))
    for larger, smaller in zip(levels, levels[1:]):
        assert np.abs(smaller - downsample(larger)).max() <= 0.5


@pytest.mark.parametrize("params", [{"spacing": 0}, {"page": {"size": [128, 128]}}, {"layout": "grid"},
                                    {"type": "sdf"}])
def test_no_glyph_touches_another_on_any_level(params):
    style = {} if "type" in params else OUTLINED
    baked = bake(ROBOTO, {**style, **params, "mipmaps": MIPMAPS})
    chars = read_fnt(baked.files[f"{baked.stem}.fnt"])["char"]
    for page in range(len(baked.manifest["pages"])):
        rects = {(c["x"], c["y"], c["width"], c["height"]) for c in chars if c["page"] == page and c["width"]}
        for number, level in enumerate(read_mip_levels(baked, page)):
            owners, block = np.zeros(level.shape[:2], int), 2**number
            for owner, (x, y, width, height) in enumerate(rects, 1):
                left, top = x // block, y // block
                right, bottom = math.ceil((x + width) / block), math.ceil((y + height) / block)
                assert not owners[max(top - 1, 0):bottom + 1, max(left - 1, 0):right + 1].any()
                owners[top:bottom, left:right] = owner
            assert not level[owners == 0, -1].any()


# Vulkan's format, and the data format descriptor's transfer function, flags and channel types.
@pytest.mark.parametrize("params, vk_format, transfer, flags, channels", [
    ({"type": "sdf", "page": {"size": [200, 136]}}, 9, 1, 0, [0]),
    ({"type": "msdf", "page": {"size": [200, 136]}}, 23, 1, 0, [0, 1, 2]),
    ({"type": "mtsdf"}, 37, 1, 0, [0, 1, 2, 15]),
    ({"mipmaps": 0}, 37, 1, 0, [0, 1, 2, 15]),
    (OUTLINED, 43, 2, 0, [0, 1, 2, 31]),
    (PREMULTIPLIED, 37, 1, 1, [0, 1, 2, 15]),
])
def test_ktx_parse_reads_every_level_of_every_page(params, vk_format, transfer, flags, channels):
    baked = bake(ROBOTO, {"mipmaps": MIPMAPS, "formats": ["ktx2"], **params})
    for number, page in enumerate(baked.manifest["pages"]):
        data, levels = baked.files[page["file"].replace(".png", ".ktx2")], read_mip_levels(baked, number)
        texture = read_ktx2(data)
        assert [base64.b64decode(level) for level in texture["levels"]] == [level.tobytes() for level in levels]
        header = {"vkFormat": vk_format, "typeSize": 1, "pixelWidth": page["width"], "pixelHeight": page["height"],
                  "pixelDepth": 0, "layerCount": 0, "faceCount": 1, "supercompressionScheme": 0,
                  "keyValue": {"KTXwriter": "fontbake"}}
        assert {key: texture[key] for key in header} == header
        [block] = texture["dataFormatDescriptor"]
        assert (block["colorModel"], block["transferFunction"], block["flags"]) == (1, transfer, flags)
        assert block["bytesPlane"] == [len(channels)] + [0] * 7
        assert [(s["bitOffset"], s["bitLength"], s["channelType"], s["sampleLower"], s["sampleUpper"])
                for s in block["samples"]] == [(8 * i, 7, channel, 0, 255) for i, channel in enumerate(channels)]
        assert_levels_follow_from_the_smallest(data, len(levels), math.lcm(len(channels), 4))
