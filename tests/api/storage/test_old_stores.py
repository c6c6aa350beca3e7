"""Each file in stores/ is a dump of a released version's store, and never changes. Every version must open them all."""
import contextlib
import hashlib
import sqlite3
from pathlib import Path

import pytest

from support.inputs.bdf import make_bdf
from support.service.daemon import Daemon


@pytest.fixture(params=sorted((Path(__file__).parents[1] / "stores").glob("*.sql")), ids=lambda path: path.stem)
def stopped(request, tmp_path):
    daemon = Daemon(tmp_path)
    daemon.data.mkdir()
    with contextlib.closing(sqlite3.connect(daemon.data / "fontbake.db")) as database:
        database.create_function("tiny_font", 0, make_bdf)
        database.executescript(request.param.read_text())
    yield daemon
    daemon.stop()


@pytest.fixture
def restored(stopped):
    return stopped.start()


def test_an_old_store_opens_complete(restored):
    font, = restored.list_items("fonts")
    assert (font["id"], font["faces"][0]["family"]) == (hashlib.sha256(make_bdf()).hexdigest(), "Tiny")
    atlases = {atlas["params"]["name"]: atlas for atlas in restored.list_items("atlases")}

    kept = f"/v1/atlases/{atlases['kept']['key']}"
    for file in atlases["kept"]["files"]:
        assert hashlib.sha256(restored.get(f"{kept}/{file['name']}").expect(200).body).hexdigest() == file["sha256"]
    restored.get(f"{kept}/preview", text="A").expect(200)

    # Only a build with the fingerprint that baked it can bring it back, and such a build must.
    (fingerprint,), = restored.execute_sql("SELECT engine FROM atlases WHERE key = ?", atlases["evicted"]["key"])
    evicted = restored.get(f"/v1/atlases/{atlases['evicted']['key']}")
    evicted.expect(200 if restored.get_status()["engine"] == fingerprint else 410)
    assert evicted.json["params"] == atlases["evicted"]["params"]

    (accepted,), = restored.execute_sql("SELECT key FROM jobs WHERE seq = 4")
    done = restored.get(f"/v1/jobs/{accepted}", wait=100).json
    assert restored.get(f"/v1/atlases/{done['key']}").expect(200).json["params"]["name"] == "accepted"
    assert [job["error"]["code"] for job in restored.list_items("jobs") if job["error"]] == ["missing_characters"]
    restored.bake(font["id"], {"size": 8}).expect(201)
    restored.delete(f"/v1/fonts/{font['id']}").expect(204)
    assert restored.get_status()["cache"]["bytes"] == 0
    assert restored.execute_sql("PRAGMA integrity_check") == [("ok",)]


def test_an_old_atlas_that_is_gone_is_baked_from_its_parameters(restored):
    restored.execute_sql("UPDATE atlases SET engine = ?", "0" * 64)
    key, = (atlas["key"] for atlas in restored.list_items("atlases") if atlas.get("evicted"))
    params = restored.get(f"/v1/atlases/{key}").expect(410, "gone").json["params"]
    baked = restored.post("/v1/atlases", params).expect(201)
    restored.get(baked.location, archive="tar").expect(200)


@pytest.mark.parametrize("status", [400, 401, 403, 404, 405, 409, 410, 412, 413, 422, 429, 500, 503, 507])
def test_a_stored_failure_keeps_its_status(stopped, status):
    stopped.execute_sql("UPDATE jobs SET error_status = ? WHERE state = 'failed'", status)
    assert [job["error"]["status"] for job in stopped.start().list_items("jobs") if job["error"]] == [status]


def test_old_items_are_labelled_and_found(restored):
    def search(collection, words):
        return restored.get(f"/v1/{collection}", q=words).expect(200).json["items"]

    assert len(search("fonts", "TINY")) == 1
    for collection, name in [("atlases", "kept"), ("atlases", "evicted"), ("jobs", "kept"), ("jobs", "accepted")]:
        item, = search(collection, f"tiny {name}")
        assert (item["name"], item["font"]["family"], len(item["sizes"])) == (name, "Tiny", 1)
