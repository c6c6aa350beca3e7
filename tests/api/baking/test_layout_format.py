from support.baked import bake
from support.paths import ROBOTO


def test_the_layout_format_is_one_file_for_all_sizes_and_the_same_as_offline(daemon):
    params = {"size": [16, 24], "formats": ["layout"]}
    reply = daemon.bake(ROBOTO, params).expect(201)
    assert [file["name"] for file in reply.json["files"]] == ["atlas_0.png", "atlas.layout"]
    served = daemon.get(f"{reply.location}/atlas.layout").expect(200)
    assert served.headers["Content-Type"] == "application/octet-stream"
    assert served.body.startswith(b"FBLY")
    assert served.body == bake(ROBOTO, params).files["atlas.layout"]
