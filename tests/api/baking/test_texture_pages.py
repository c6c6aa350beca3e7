"""Compressed pages on the service."""
import pytest

from support.baked import bake
from support.paths import ROBOTO


@pytest.mark.parametrize("texture", ["bc4", "eac"])
def test_the_service_compresses_as_the_command_does(daemon, texture):
    params = {"type": "sdf", "texture": texture, "mipmaps": 1, "range_middle": -1, "formats": ["json"],
              "charset": {"text": "Rag"}}
    atlas = daemon.bake(ROBOTO, params).expect(201).location
    assert daemon.get(f"{atlas}/atlas_0.ktx2").expect(200).body == bake(ROBOTO, params).files["atlas_0.ktx2"]
    assert daemon.get(f"{atlas}/preview", text="Rag").expect(200).body.startswith(b"\x89PNG")
