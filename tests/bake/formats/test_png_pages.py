"""The bytes of PNG pages. Pillow decodes them, and `ktx2` holds the same texels without compression."""
import io

import numpy as np
import pytest
from PIL import Image

from support.baked import bake
from support.paths import ROBOTO

OUTLINED = {"color": "#ffcc00", "outline": {"width": 2, "color": "#2060ff"}}
LATIN = {"size": 48, "charset": {"ranges": "20-17f"}, "formats": ["json"]}


def bake_page(params):
    return bake(ROBOTO, params).files["atlas_0.png"]


@pytest.mark.parametrize("params, stored, decoded", [
    ({}, "P", "RGBA"), ({"type": "mono"}, "P", "RGBA"), ({"alpha": "premultiplied"}, "P", "RGBA"),
    (OUTLINED, "RGBA", "RGBA"), ({"pixels": "gray"}, "L", "L"), ({"type": "msdf"}, "RGB", "RGB"),
    ({"type": "mtsdf"}, "RGBA", "RGBA"), ({"stable": True}, "RGBA", "RGBA")])
def test_best_loses_no_texel(params, stored, decoded):
    files = bake(ROBOTO, {**params, "effort": "best", "formats": ["ktx2"]}).files
    image = Image.open(io.BytesIO(files["atlas_0.png"]))
    assert image.mode == stored
    texels = np.asarray(image.convert(decoded))
    assert texels.any()
    assert files["atlas_0.ktx2"].endswith(texels.tobytes())


@pytest.mark.parametrize("params", [{}, {"type": "mono"}, OUTLINED])
def test_a_bitmap_is_smaller_with_best(params):
    assert len(bake_page({**params, "effort": "best"})) <= 0.8 * len(bake_page(params))


# The bytes that msdf-atlas-gen 1.3 writes for the same glyphs.
@pytest.mark.parametrize("params, theirs, ratio", [
    ({"effort": "best"}, 54208, 1.1), ({**LATIN, "effort": "best"}, 272144, 1.1), (LATIN, 272144, 1.3)])
def test_a_field_is_about_as_small_as_msdf_atlas_gens(params, theirs, ratio):
    assert len(bake_page({"type": "msdf", "size": 32, "range": 4, "formats": ["json"], **params})) <= ratio * theirs


def test_best_packs_tighter():
    fast, best = (Image.open(io.BytesIO(bake_page({**LATIN, "effort": effort}))) for effort in ("fast", "best"))
    assert best.width * best.height < fast.width * fast.height
