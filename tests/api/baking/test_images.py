"""Images as inputs: the part `image`, the store, the bucket and `build --server`."""
import hashlib
import json

import pytest

from support.baked import bake, run_fontbake
from support.inputs.icons import encode_png, make_noise, make_raw_png
from support.paths import ROBOTO
from support.service.daemon import BOUNDARY, MULTIPART, encode_multipart

FIRST, SECOND = encode_png(make_noise(9, 9, 1)), encode_png(make_noise(20, 16, 2))


def compute_id(data):
    return hashlib.sha256(data).hexdigest()


def make_params(*images):
    return {"charset": {"text": "A"},
            "icons": [{"image": str(image), "code": 0xE000 + number} for number, image in enumerate(images)]}


def post(daemon, names, images, **query):
    header = '--{}\r\nContent-Disposition: form-data; name="image"; filename="{}"\r\n\r\n'
    body = b"".join(header.format(BOUNDARY, name).encode() + data + b"\r\n" for name, data in images)
    body += encode_multipart([("font", ROBOTO), ("params", make_params(*names))])
    return daemon.request("POST", "/v1/atlases", body, MULTIPART, **query)


@pytest.fixture
def expected(tmp_path):
    (tmp_path / "a.png").write_bytes(FIRST)
    (tmp_path / "b.png").write_bytes(SECOND)
    return bake(ROBOTO, make_params(tmp_path / "a.png", tmp_path / "b.png")).files


def test_file_names_and_ids_give_the_offline_files_and_images_stay(daemon, expected):
    reply = post(daemon, ["a.png", compute_id(SECOND)], [("b.png", SECOND), ("a.png", FIRST)], archive="tar")
    assert reply.expect(201).files == expected
    daemon.restart()
    path = f"/v1/inputs/{compute_id(FIRST)}"
    assert daemon.get(path).expect(200).json == {"id": compute_id(FIRST), "kind": "image", "size": len(FIRST)}
    assert len(daemon.list_items("fonts")) == 1
    baked = daemon.bake(ROBOTO, make_params(compute_id(FIRST))).expect(201)
    assert daemon.get(f"{baked.location}/preview", text="A\ue000").expect(200).body.startswith(b"\x89PNG")
    daemon.delete(path).expect(204)
    assert daemon.list_items("atlases") == []
    daemon.bake(ROBOTO, make_params(compute_id(FIRST))).expect(422, "unknown_image")


@pytest.mark.parametrize("names, images, cause", [
    (["a.png"], [("a.png", FIRST[:80])], "a.png: the PNG file is damaged"),
    (["a.png"], [("a.png", make_raw_png(60000, 60000, 8, 6, []))], "limit is 4096"),
    (["a.png"], [("b.png", FIRST)], 'no part "image" has this file name'),
    (["a.png"], [("a.png", FIRST), ("b.png", SECOND)], "no parameter names the image b.png"),
    (["a.png"], [("a.png", FIRST), ("a.png", SECOND)], "two different parts"),
], ids=range(5))
def test_a_rejected_image_is_not_stored(daemon, names, images, cause):
    problem = post(daemon, names, images).expect(422).json
    assert cause in problem["detail"]
    assert problem["field"].startswith("/icons")
    daemon.get(f"/v1/inputs/{compute_id(images[0][1])}").expect(404)


def test_nodes_share_images(start_node, expected):
    first, second, third = start_node(), start_node(), start_node()
    first.request("PUT", f"/v1/inputs/{compute_id(FIRST)}", FIRST, kind="image").expect(201)
    post(second, ["b.png"], [("b.png", SECOND)]).expect(201)
    reply = third.bake(ROBOTO, make_params(compute_id(FIRST), compute_id(SECOND)), archive="tar")
    assert reply.expect(201).files == expected


@pytest.mark.parametrize("remote", [False, True])
def test_a_project_bakes_again_when_an_image_changes(daemon, tmp_path, expected, remote):
    project = {"out": "out", "styles": {"ui": {"font": str(ROBOTO), "name": "atlas", **make_params("a.png", "b.png")}}}
    (tmp_path / "fontbake.json").write_text(json.dumps(project))
    pages = []
    for data in (SECOND, FIRST):
        (tmp_path / "a.png").write_bytes(data)
        result = run_fontbake("build", tmp_path / "fontbake.json", *(["--server", daemon.url] if remote else []))
        assert result.returncode == 0, result.stderr
        pages.append((tmp_path / "out/atlas_0.png").read_bytes())
    assert pages[0] != pages[1] == expected["atlas_0.png"]
    assert len(daemon.list_items("atlases")) == 2 * remote
