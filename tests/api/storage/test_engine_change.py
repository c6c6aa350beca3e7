"""HarfBuzz is upgraded under the daemon."""
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.paths import LATO, ROBOTO
from support.service.daemon import wait_until
from support.service.libraries import Libraries


@pytest.fixture
def libraries(tmp_path):
    return Libraries(tmp_path)


def test_an_upgrade_under_a_running_daemon_gives_new_keys_and_keeps_old_atlases(start_daemon, libraries):
    daemon = start_daemon(env=libraries.env)
    font = daemon.add_font(ROBOTO)
    old = daemon.bake(font, archive="tar")
    unbaked_key = start_daemon().bake(ROBOTO, {"size": 20}).json["key"]
    libraries.upgrade()
    first = daemon.bake(font, {"size": 20}).expect(201)
    assert first.location.endswith(first.json["key"])
    assert first.json["key"] != unbaked_key
    daemon.get(f"/v1/atlases/{unbaked_key}").expect(404)
    assert daemon.bake(font, {"size": 20}).expect(200).body == first.body
    assert daemon.bake(font).expect(201).location != old.location
    assert daemon.get(old.location, archive="tar").body == old.body
    daemon.get(f"{old.location}/preview", text="old").expect(200)


@pytest.mark.parametrize("restart", [False, True])
def test_a_queued_job_reports_its_new_key(start_daemon, mock_worker, libraries, restart):
    mock_worker.hold()
    daemon = start_daemon("--workers", 1, program=mock_worker.program, env=libraries.env)
    running = daemon.bake(LATO, wait=0).expect(202)
    wait_until(lambda: daemon.get(running.location).json["progress"] > 0)
    queued = daemon.bake(ROBOTO, wait=0).expect(202)
    libraries.upgrade()
    if restart:
        daemon.restart(9)
    mock_worker.release()
    done = daemon.get(queued.location, wait=100).json
    assert done["state"] == "done"
    assert done["key"] != queued.json["key"]
    daemon.get(f"/v1/atlases/{queued.json['key']}").expect(404)
    assert daemon.get(f"/v1/atlases/{done['key']}").body == daemon.bake(ROBOTO).expect(200).body


def test_an_evicted_atlas_is_gone_until_its_engine_returns(start_daemon, libraries):
    daemon = start_daemon("--cache-size", 1, env=libraries.env)
    old = daemon.bake(ROBOTO, {"size": 12.25, "charset": {"text": "gone"}})
    page = daemon.get(f"{old.location}/atlas_0.png").body
    daemon.bake(LATO).expect(201)
    libraries.upgrade()
    for _ in range(2):  # The daemon learns of the upgrade from the first.
        removed = daemon.get(f"{old.location}/atlas_0.png").expect(410, "gone")
        assert removed.json["params"] == old.json["params"]
    assert daemon.post("/v1/atlases", removed.json["params"]).location != old.location
    libraries.roll_back()
    assert daemon.get(f"{old.location}/atlas_0.png").expect(200).body == page


def test_a_bake_that_gives_other_bytes_is_not_stored_under_the_old_key(start_daemon):
    daemon = start_daemon("--cache-size", 1)
    old = daemon.bake(ROBOTO)
    daemon.bake(LATO)
    daemon.execute_sql("UPDATE files SET sha256 = ? WHERE name = 'atlas.fnt'", "0" * 64)
    daemon.get(f"{old.location}/atlas.fnt").expect(410, "gone")


def evict_with_other_bytes(daemon):
    """Returns an evicted atlas's archive, after making the store believe that it had other files."""
    old = daemon.bake(ROBOTO, archive="tar")
    daemon.bake(LATO)
    daemon.execute_sql("UPDATE files SET sha256 = ? WHERE name = 'atlas.fnt'", "0" * 64)
    return old


@pytest.mark.parametrize("shared", [False, True])
def test_posting_the_parameters_of_a_gone_atlas_bakes_it(start_daemon, start_node, shared):
    daemon = (start_node if shared else start_daemon)("--cache-size", 1)
    old = evict_with_other_bytes(daemon)
    for _ in range(2):
        params = daemon.get(f"{old.location}/atlas.fnt").expect(410, "gone").json["params"]
    assert daemon.post("/v1/atlases", params).expect(200 if shared else 201).location == old.location
    assert daemon.get(old.location, archive="tar").expect(200).body == old.body
    assert daemon.execute_sql("PRAGMA foreign_key_check") == []


def test_a_post_that_joins_a_reads_bake_gets_its_atlas(start_daemon, mock_worker):
    daemon = start_daemon("--cache-size", 1, program=mock_worker.program)
    old = evict_with_other_bytes(daemon)
    mock_worker.hold()
    with ThreadPoolExecutor(2) as pool:
        pool.submit(daemon.get, old.location)
        wait_until(lambda: daemon.get_status()["queue"]["waiting"] == 1)
        posted = pool.submit(daemon.bake, ROBOTO, archive="tar")
        wait_until(lambda: daemon.get_status()["queue"]["waiting"] == 2)
        mock_worker.release()
    assert posted.result().expect(201).body == old.body


def test_nodes_with_different_engines_share_atlases_and_jobs(start_node, s3, mock_worker, libraries):
    libraries.upgrade()
    old, new = start_node(program=mock_worker.program), start_node(env=libraries.env)
    kept, lost = old.bake(ROBOTO, archive="tar"), old.bake(LATO)
    assert new.get(kept.location, archive="tar").body == kept.body
    del s3.objects[lost.location[1:]]
    assert new.get(lost.location).expect(410).json["params"] == lost.json["params"]
    mock_worker.hold()
    job = old.bake(ROBOTO, {"size": 20}, wait=0).expect(202)
    old.stop(9)
    done = new.get(job.location, wait=100).json
    assert done["state"] == "done"
    assert done["key"] != job.json["key"]
    start_node().get(f"/v1/atlases/{done['key']}/atlas_0.png").expect(200)
