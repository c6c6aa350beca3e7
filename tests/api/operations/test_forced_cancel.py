"""DELETE /v1/jobs/{key}?force=true."""
import contextlib
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.paths import LATO, ROBOTO
from support.service.daemon import wait_until
from support.service.fake_s3 import make_error_response


@pytest.fixture
def pool(mock_worker):
    with ThreadPoolExecutor(8) as pool:
        yield pool
        mock_worker.gate.unlink(missing_ok=True)


def wait_for_job(daemon, state, waiting):
    """The job's path, once it is in that state and that many requests wait."""
    def list_job_keys():
        return [job["key"] for job in daemon.list_items("jobs") if job["state"] == state]
    wait_until(lambda: daemon.get_status()["queue"]["waiting"] == waiting and list_job_keys())
    return f"/v1/jobs/{list_job_keys()[0]}"


def force_cancel(daemon, job, value="true"):
    return daemon.request("DELETE", f"{job}?force={value}")


@pytest.mark.parametrize("state", ["running", "queued"])
def test_every_kind_of_waiter_is_reported(start_daemon, mock_worker, pool, state):
    mock_worker.hold()
    daemon = start_daemon("--workers", 1, program=mock_worker.program)
    if state == "queued":
        daemon.bake(LATO, wait=0).expect(202)
        wait_for_job(daemon, "running", 0)
    posts = [pool.submit(daemon.bake, ROBOTO, **query) for query in ({}, {"archive": "zip"}, {"wait": 100})]
    job = wait_for_job(daemon, state, 3)
    watcher = pool.submit(daemon.get, job, wait=100)
    wait_for_job(daemon, state, 4)
    assert "force=true" in force_cancel(daemon, job, "false").expect(409, "job_in_use").json["detail"]
    force_cancel(daemon, job, "yes").expect(400, "bad_query")
    assert force_cancel(daemon, job).expect(200).json["state"] == "cancelled"
    for post in posts:
        assert "force" in post.result().expect(409, "cancelled").json["detail"]
    assert watcher.result().expect(200).json["state"] == "cancelled"
    mock_worker.release()
    daemon.bake(ROBOTO).expect(201)
    force_cancel(daemon, job).expect(409, "job_ended")


def test_a_cancelled_rebake_keeps_the_key(start_daemon, mock_worker, pool):
    daemon = start_daemon("--cache-size", 1, program=mock_worker.program)
    evicted = daemon.bake(ROBOTO, archive="tar").expect(201)
    daemon.bake(LATO).expect(201)
    wait_until(lambda: daemon.get_status()["cache"]["evicted"])
    mock_worker.hold()
    read = pool.submit(daemon.get, evicted.location, archive="tar")
    force_cancel(daemon, wait_for_job(daemon, "running", 1)).expect(200)
    read.result().expect(409, "cancelled")
    mock_worker.release()
    assert daemon.get(evicted.location, archive="tar").expect(200).body == evicted.body


@pytest.mark.slow
@pytest.mark.parametrize("has_the_job", [False, True])
def test_any_node_cancels_a_job_on_all(start_node, s3, mock_worker, pool, has_the_job):
    mock_worker.hold()
    nodes = [start_node(program=mock_worker.program) for _ in range(3)]
    busy = nodes if has_the_job else nodes[1:]
    posts = [pool.submit(node.bake, ROBOTO) for node in busy]
    job, = {wait_for_job(node, "running", 1) for node in busy}
    assert force_cancel(nodes[0], job).expect(200).json["state"] == "cancelled"
    for post in posts:
        post.result().expect(409, "cancelled")
    assert [node.get(job).json["state"] for node in nodes] == ["cancelled"] * 3
    assert not any(name.startswith("v1/recalls/") for name in s3.objects)
    mock_worker.release()
    nodes[1].bake(ROBOTO).expect(201)
    force_cancel(start_node(), job).expect(409, "job_ended")
    force_cancel(nodes[0], f"/v1/jobs/{'0' * 64}").expect(404)


@pytest.mark.slow
def test_a_node_whose_disk_stalls_still_answers_the_cancel_request(start_node, mock_worker, pool):
    mock_worker.hold()
    requested, busy = start_node(), start_node(program=mock_worker.program)
    post = pool.submit(busy.bake, ROBOTO)
    job = wait_for_job(busy, "running", 1)
    with contextlib.closing(sqlite3.connect(busy.data / "fontbake.db")) as database:
        database.execute("BEGIN IMMEDIATE")  # The node can write nothing until the cancel request has expired.
        force_cancel(requested, job).expect(200)
    post.result().expect(409, "cancelled")


@pytest.mark.slow
def test_a_job_that_no_node_has_is_not_reported_as_cancelled(start_node, mock_worker):
    mock_worker.hold()
    first = start_node(program=mock_worker.program)
    job = first.bake(ROBOTO, wait=0).expect(202).location
    first.delete(job).expect(200)
    assert "no node" in force_cancel(start_node(), job).expect(409, "job_ended").json["detail"]


def test_a_dead_nodes_cancel_request_is_removed_and_a_rejected_one_is_reported(start_node, s3, mock_worker):
    mock_worker.hold()
    node = start_node(program=mock_worker.program)
    accepted = node.bake(ROBOTO, wait=0).expect(202)
    s3.objects[stale := f"v1/recalls/{accepted.json['key']}.1000000000.0"] = b""
    wait_until(lambda: stale not in s3.objects)
    assert node.get(accepted.location).json["state"] == "running"
    s3.persistent_faults["PUT"] = make_error_response(403, "AccessDenied")
    reply = force_cancel(node, accepted.location).expect(503, "bucket_refused")
    assert "cancelled on this node" in reply.json["detail"]
    assert node.get(accepted.location).json["state"] == "cancelled"
