"""`texture_bytes` in the manifest, and `max_texture_bytes`."""
import re

import pytest

from support.baked import bake, get_bake_error
from support.paths import ROBOTO

PAGE = {"size": 12, "page": {"size": [256, 128]}}


@pytest.mark.parametrize("params, expected", [
    ({"pixels": "gray"}, 256 * 128),
    ({"pixels": "rgba"}, 256 * 128 * 4),
    ({"type": "msdf"}, 256 * 128 * 3),
    ({"type": "sdf", "texture": "bc4"}, 64 * 32 * 8),
    ({"pixels": "gray", "mipmaps": 1}, 256 * 128 + 128 * 64),
    ({"pixels": "gray", "size": 48, "charset": {"text": "MW"}, "page": {"size": [48, 48]}}, 2 * 48 * 48),
])
def test_the_manifest_counts_every_page_and_mip_level(params, expected):
    assert bake(ROBOTO, {**PAGE, **params}).manifest["texture_bytes"] == expected


def test_the_limit_is_inclusive():
    assert bake(ROBOTO, {**PAGE, "pixels": "gray", "max_texture_bytes": 256 * 128}).manifest["texture_bytes"] == 32768
    assert "needs 32768 bytes" in get_bake_error(ROBOTO, {**PAGE, "pixels": "gray", "max_texture_bytes": 32767})


@pytest.mark.parametrize("params", [{}, {"mipmaps": 2}, {"type": "sdf", "texture": "eac"}])
def test_the_page_that_the_error_suggests_fits(params):
    params = {**params, "size": 96, "max_texture_bytes": 50000}
    side = int(re.search(r"one page of (\d+)x", get_bake_error(ROBOTO, params))[1])
    fitted = bake(ROBOTO, {**params, "size": "fit", "page": {"size": [side, side]}})
    assert 35000 < fitted.manifest["texture_bytes"] <= 50000
