import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.paths import LATO, ROBOTO
from support.service.daemon import wait_until


@pytest.fixture
def blocked_daemon(start_daemon, mock_worker):
    """A daemon with one worker and a queue capacity of one, whose bakes do not end until mock_worker.release()."""
    mock_worker.hold()
    return start_daemon("--workers", 1, "--max-queue", 1, program=mock_worker.program)


def wait_for_queue_stat(daemon, name, value):
    wait_until(lambda: daemon.get_status()["queue"][name] == value)


def test_50_equal_requests_at_once_cause_one_bake(blocked_daemon, mock_worker):
    with ThreadPoolExecutor(50) as pool:
        requests = [pool.submit(blocked_daemon.bake, ROBOTO, {"type": "msdf"}) for _ in range(50)]
        wait_for_queue_stat(blocked_daemon, "waiting", 50)
        mock_worker.release()
        replies = [request.result().expect(201) for request in requests]
    assert len({reply.body for reply in replies}) == 1
    assert sum("collapsed" in reply.headers["Cache-Status"] for reply in replies) == 49
    assert blocked_daemon.get_status()["queue"]["done"] == 1


def test_a_job_reports_progress_and_then_its_end(blocked_daemon, mock_worker):
    accepted = blocked_daemon.bake(ROBOTO, {"type": "msdf"}, wait=0).expect(202)
    assert accepted.location == f"/v1/jobs/{accepted.json['key']}"
    wait_until(lambda: blocked_daemon.get(accepted.location).json["progress"] > 0.5)
    running = blocked_daemon.get(accepted.location, wait=0.05).json
    assert running["state"] == blocked_daemon.list_items("jobs")[0]["state"] == "running"
    assert running["stage"]
    mock_worker.release()
    done = blocked_daemon.get(accepted.location, wait=100).json
    assert (done["state"], done["progress"], done["error"]) == ("done", 1, None)
    blocked_daemon.get(f"/v1/atlases/{done['key']}").expect(200)


def test_an_archive_request_is_never_202_and_its_job_continues(blocked_daemon, mock_worker):
    blocked_daemon.bake(ROBOTO, archive="tar", wait=0.05).expect(503, "not_ready")
    mock_worker.release()
    wait_for_queue_stat(blocked_daemon, "done", 1)
    blocked_daemon.bake(ROBOTO, archive="tar", wait=0).expect(200)


def test_a_full_queue_rejects_new_jobs_but_not_equal_ones_or_uploads(blocked_daemon):
    blocked_daemon.bake(ROBOTO, {"size": 10}, wait=0).expect(202)
    wait_for_queue_stat(blocked_daemon, "running", 1)
    assert blocked_daemon.bake(ROBOTO, {"size": 11}, wait=0).expect(202).json["state"] == "queued"
    blocked_daemon.bake(LATO).expect(429, "queue_full")
    blocked_daemon.bake(ROBOTO, {"size": 11}, wait=0).expect(202)
    blocked_daemon.post("/v1/fonts", LATO).expect(201)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_accepted_jobs_complete_after_a_restart(blocked_daemon, mock_worker, how):
    running = blocked_daemon.bake(ROBOTO, wait=0).expect(202)
    wait_for_queue_stat(blocked_daemon, "running", 1)
    queued = blocked_daemon.bake(LATO, wait=0).expect(202)
    blocked_daemon.stop(how)
    mock_worker.release()
    blocked_daemon.start()
    for accepted in (running, queued):
        assert blocked_daemon.get(accepted.location, wait=100).json["state"] == "done"
        blocked_daemon.get(f"/v1/atlases/{accepted.json['key']}").expect(200)


def test_stopping_answers_a_waiting_client_and_drops_its_job(blocked_daemon):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(blocked_daemon.bake, ROBOTO)
        wait_for_queue_stat(blocked_daemon, "waiting", 1)
        blocked_daemon.restart()
        waiting.result().expect(503, "stopping")
    assert blocked_daemon.list_items("jobs") == blocked_daemon.list_items("fonts") == []


def test_cancelling_frees_the_worker_and_the_font(blocked_daemon):
    first = blocked_daemon.bake(ROBOTO, wait=0)
    wait_for_queue_stat(blocked_daemon, "running", 1)
    second = blocked_daemon.bake(LATO, wait=0)
    font_path = f"/v1/fonts/{blocked_daemon.add_font(ROBOTO)}"
    blocked_daemon.delete(font_path).expect(409, "font_in_use")
    assert blocked_daemon.delete(first.location).expect(200).json["state"] == "cancelled"
    wait_until(lambda: blocked_daemon.get(second.location).json["state"] == "running")
    blocked_daemon.delete(font_path).expect(204)
    assert blocked_daemon.restart().get(first.location).json["state"] == "cancelled"


def test_a_job_that_is_waited_for_or_has_ended_cannot_be_cancelled(blocked_daemon, mock_worker):
    accepted = blocked_daemon.bake(ROBOTO, wait=0)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(blocked_daemon.bake, ROBOTO)
        wait_for_queue_stat(blocked_daemon, "waiting", 1)
        rejection = blocked_daemon.delete(accepted.location)
        mock_worker.release()
        waiting.result().expect(201)
    rejection.expect(409, "job_in_use")
    blocked_daemon.delete(accepted.location).expect(409, "job_ended")


def test_a_failed_job_keeps_its_reason(blocked_daemon, mock_worker):
    params = {"size": 64, "page": {"size": [128, 128], "max_count": 1}}
    accepted = blocked_daemon.bake(ROBOTO, params, wait=0).expect(202)
    mock_worker.release()
    failed = blocked_daemon.get(accepted.location, wait=100).json
    assert (failed["state"], failed["error"]["code"]) == ("failed", "no_room")
    assert blocked_daemon.restart().get(accepted.location).json == failed


@pytest.mark.parametrize("fault, cause", [
    ("kill -KILL $$", "Killed"),
    ("exit 3", "status 3"),
    ("printf extra >&4", "malformed"),
    ("truncate -s -1 /proc/self/fd/4 && printf '\\1' >>/proc/self/fd/4", "malformed"),
    ("truncate -s 0 /proc/self/fd/4", "malformed"),
])
def test_a_broken_worker_process_fails_one_job_and_the_failure_is_not_cached(start_daemon, mock_worker, fault, cause):
    daemon = start_daemon(program=mock_worker.program)
    mock_worker.set_post_bake_commands(fault)
    assert cause in daemon.bake(ROBOTO).expect(422, "crashed").json["detail"]
    assert daemon.list_items("fonts") == daemon.list_items("atlases") == []
    mock_worker.set_post_bake_commands("")
    daemon.bake(ROBOTO).expect(201)


def test_a_looping_worker_process_is_killed_at_the_timeout(start_daemon, mock_worker):
    mock_worker.set_post_bake_commands("while :; do :; done")
    start_daemon("--job-timeout", 0.2, program=mock_worker.program).bake(ROBOTO).expect(422, "timeout")
