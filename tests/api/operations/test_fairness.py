"""The order in which queued jobs run."""
import json

from support.paths import NOTO_CJK, ROBOTO
from support.service.daemon import wait_until

# Has a high estimated cost, and is rejected as soon as it runs.
EXPENSIVE = {"type": "msdf", "size": 1000, "charset": "all", "page": {"size": [64, 64], "max_count": 1}}


def get_job_states(daemon, jobs):
    return [daemon.get(job.location).json["state"] for job in jobs]


def test_a_small_job_is_baked_while_large_ones_wait_for_a_worker(start_daemon):
    daemon = start_daemon("--workers", 2)
    cjk = daemon.add_font(NOTO_CJK)
    backlog = [daemon.bake(cjk, {"face": 0, "type": "msdf", "charset": "all", "size": 48 + n}, wait=0)
               for n in range(4)]
    daemon.bake(ROBOTO, {"type": "msdf"}).expect(201)
    assert get_job_states(daemon, backlog) == ["running", "queued", "queued", "queued"]
    daemon.delete(backlog[0].location).expect(200)
    wait_until(lambda: get_job_states(daemon, backlog) == ["cancelled", "running", "queued", "queued"])
    daemon.stop(9)


def list_finished_keys(daemon):
    lines = [json.loads(line) for line in daemon.log.split("\n")[:-1]]
    return [line["key"] for line in lines if line["event"] == "job"]


def test_cheap_jobs_overtake_expensive_ones_for_a_limited_time(start_daemon, mock_worker):
    mock_worker.hold()
    daemon = start_daemon("--workers", 1, program=mock_worker.program)
    font = daemon.add_font(ROBOTO)

    def queue_bake(params):
        return daemon.bake(font, params, wait=0).expect(202).json["key"]

    first = queue_bake({"size": 8})
    wait_until(lambda: daemon.get_status()["queue"]["running"] == 1)
    heavy, medium = queue_bake(EXPENSIVE), queue_bake({"size": 100})
    daemon.get(f"/v1/jobs/{medium}", wait=0.5)
    light = queue_bake({"size": 9})
    mock_worker.release()
    wait_until(lambda: len(list_finished_keys(daemon)) == 4)
    assert list_finished_keys(daemon) == [first, medium, light, heavy]
