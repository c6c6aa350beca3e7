"""Line metrics, tracking and a fitted fallback on the service."""
import hashlib
import io

from PIL import Image

from support.baked import bake
from support.paths import ROBOTO, find_font

THAI = find_font("NotoSansThai-Regular.ttf")


def test_the_service_bakes_and_previews_with_the_metrics(daemon):
    def get_preview_size(**more):
        fallback = {"font": hashlib.sha256(THAI.read_bytes()).hexdigest(), "scale": 1.1, "offset": -1}
        params = {"charset": {"text": "H1ก"}, "size_by": "line", "equal_digits": True, "fallback": [fallback], **more}
        reply = daemon.post_parts("/v1/atlases", [("font", ROBOTO), ("fallback", THAI), ("params", params)])
        assert reply.status == 201, reply.body
        assert reply.json == bake(ROBOTO, params, "--fallback", THAI).manifest
        return Image.open(io.BytesIO(daemon.get(f"{reply.location}/preview", text="H1ก\nH").body)).size

    width, height = get_preview_size()
    assert height == 2 * 32
    assert get_preview_size(tracking=4, line_height=50) == (width + 3 * 4, 2 * 50)
