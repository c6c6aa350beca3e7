import hashlib
import signal

import pytest

from support.baked import bake
from support.paths import ROBOTO
from support.service.contract import validate


def test_a_bake_is_201_and_its_files_are_served_as_the_manifest_lists_them(daemon):
    reply = daemon.bake(ROBOTO, {"type": "msdf"}).expect(201)
    assert reply.location == f"/v1/atlases/{reply.json['key']}"
    assert reply.headers["Cache-Status"] == "fontbake; fwd=miss; stored"
    assert (reply.json["glyph_count"], reply.json["kerning_count"]) == (95, 434)
    validate(reply.json["params"], {"$ref": "params.schema.json"})
    assert daemon.get(reply.location).body == daemon.get(f"{reply.location}/atlas.manifest.json").body == reply.body
    for listed in reply.json["files"]:
        served = daemon.get(f"{reply.location}/{listed['name']}", v=1).expect(200)
        assert hashlib.sha256(served.body).hexdigest() == listed["sha256"]
        assert served.headers["ETag"] == f'"{listed["sha256"]}"'
        assert served.headers["Cache-Control"] == "max-age=31536000, immutable"
    assert "nothing.png" in daemon.get(f"{reply.location}/nothing.png").expect(404).json["detail"]


def test_a_file_answers_head_and_conditional_requests(daemon):
    path = f"{daemon.bake(ROBOTO).location}/atlas_0.png"
    page, head = daemon.get(path), daemon.request("HEAD", path)
    assert (head.headers["Content-Type"], int(head.headers["Content-Length"])) == ("image/png", len(page.body))
    daemon.get(path, {"If-None-Match": f'"other", W/{page.headers["ETag"]}'}).expect(304)
    daemon.get(path, {"If-None-Match": '"other"'}).expect(200)


def test_a_cache_hit_does_no_font_work(start_daemon, mock_worker):
    daemon = start_daemon(program=mock_worker.program)
    first = daemon.bake(ROBOTO, {"type": "msdf"}).expect(201)
    daemon.restart()
    mock_worker.gate.with_name("fontbake").unlink()
    same = {"range": 4.0, "type": "MSDF", "charset": {"ranges": "20-7e"}}
    for hit in (daemon.bake(ROBOTO, same), daemon.bake(first.json["params"]["font"], same)):
        assert (hit.status, hit.headers["Cache-Status"], hit.body) == (200, "fontbake; hit", first.body)
    assert daemon.get_status()["cache"]["hits"] == 2


@pytest.mark.parametrize("kind", ["tar", "zip"])
def test_an_archive_holds_the_offline_bake_and_is_the_same_from_any_daemon(start_daemon, kind):
    params = {"type": "msdf", "name": "ui", "page": {"size": [128, 128]}}
    here, there = start_daemon(), start_daemon(env={"TZ": "JST-9", "FONTBAKE_SIMD": "scalar"})
    reply = here.bake(ROBOTO, params, archive=kind).expect(201)
    assert reply.files == bake(ROBOTO, params).files
    assert reply.headers["Content-Disposition"] == f'attachment; filename="ui.{kind}"'
    assert here.bake(ROBOTO, params, archive=kind).expect(200).body == reply.body
    assert here.get(reply.location, archive=kind).body == reply.body
    assert there.bake(ROBOTO, params, archive=kind).body == reply.body


def test_the_parts_may_come_in_any_order_and_params_may_be_absent(daemon):
    first = daemon.post_parts("/v1/atlases", [("font", ROBOTO)]).expect(201)
    by_id = b"\xef\xbb\xbf" + f'{{"font": "{first.json["params"]["font"]}"}}\r\n'.encode()
    for parts in ([("params", "{}"), ("font", ROBOTO)], [("params", by_id)], [("params", by_id + b" " * 100000)]):
        assert daemon.post_parts("/v1/atlases", parts).expect(200).body == first.body


def test_a_deleted_atlas_is_gone_and_can_be_baked_again(daemon):
    first = daemon.bake(ROBOTO)
    daemon.delete(first.location).expect(204)
    daemon.delete(first.location).expect(404)
    for path in (first.location, f"{first.location}?archive=tar", f"/v1/jobs/{first.json['key']}"):
        daemon.get(path).expect(404)
    assert daemon.bake(first.json["params"]["font"]).expect(201).body == first.body


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_what_was_acknowledged_survives_a_restart(daemon, how):
    archive = daemon.bake(ROBOTO, archive="tar")
    before = [daemon.list_items(name) for name in ("fonts", "atlases", "jobs")]
    assert [len(items) for items in before] == [1, 1, 1]
    daemon.restart(how)
    assert [daemon.list_items(name) for name in ("fonts", "atlases", "jobs")] == before
    assert daemon.get(archive.location, archive="tar").body == archive.body
    daemon.bake(before[0][0]["id"], {"size": 20}).expect(201)
