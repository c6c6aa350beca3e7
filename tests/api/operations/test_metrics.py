import subprocess

import pytest

from support.paths import ROBOTO
from support.service.daemon import wait_until
from support.service.observe import await_metric, make_request_head, read_events, read_metrics, send_raw_request


def format_request_series(method, route, status):
    return f'requests_total{{method="{method}",route="{route}",status="{status}"}}'


def test_promtool_accepts_the_metrics(daemon):
    fresh = daemon.get("/metrics")
    daemon.get(daemon.bake(ROBOTO).location)
    daemon.get("/nowhere")
    for reply in (fresh, daemon.get("/metrics")):
        assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
        subprocess.run(["promtool", "check", "metrics"], input=reply.body, check=True)


def test_requests_are_counted_by_route_and_clients_cannot_add_series(daemon):
    for number in range(5):
        daemon.get(f"/v1/fonts/{number:064}").expect(404)
        send_raw_request(daemon, make_request_head(f"M{number}", f"/path-{number}")).expect(404)
    daemon.get("/healthz")
    expected = {format_request_series("GET", "/v1/fonts/{id}", 404): 5, format_request_series("other", "other", 404): 5,
                format_request_series("GET", "/healthz", 200): 1}
    wait_until(lambda: expected == {name: value for name, value in read_metrics(daemon).items()
                                    if name.startswith("requests_total") and "/metrics" not in name})


def test_hits_misses_bake_times_and_sizes_are_those_of_the_work_done(daemon):
    manifests = [daemon.bake(ROBOTO, {"size": size}).json for size in (20, 20, 20, 20, 30)]
    daemon.bake(ROBOTO, {"size": 200, "page": {"size": [16, 16]}}).expect(422)
    times = wait_until(lambda: len(jobs := read_events(daemon, "job")) == 3 and [job["run_seconds"] for job in jobs])
    figures = read_metrics(daemon)
    assert {"cache_hits_total": 3, "cache_misses_total": 3, 'jobs_total{state="done"}': 2,
            'jobs_total{state="failed"}': 1, "atlases": 2, "fonts": 1, "font_bytes": ROBOTO.stat().st_size,
            "bake_duration_seconds_count": 3, "queue_duration_seconds_count": 3}.items() <= figures.items()
    assert figures["bake_duration_seconds_sum"] == pytest.approx(sum(times))
    for bound in ("0.001", "0.01", "0.05", "1", "+Inf"):
        assert figures[f'bake_duration_seconds_bucket{{le="{bound}"}}'] == sum(time < float(bound) for time in times)
    file_bytes = sum(file["size"] for manifest in manifests[-2:] for file in manifest["files"])
    assert file_bytes <= figures["cache_bytes"] < 2 * file_bytes
    assert figures["store_bytes"] == daemon.get_status()["store"]["bytes"]
    assert figures["store_bytes"] > figures["cache_bytes"] + figures["font_bytes"]
    daemon.stop()
    assert figures["store_bytes"] == (daemon.data / "fontbake.db").stat().st_size


def test_the_queue_has_its_depth(start_daemon, mock_worker):
    mock_worker.hold()
    daemon = start_daemon("--workers", 1, program=mock_worker.program)
    for size in (10, 11, 12):
        daemon.bake(ROBOTO, {"size": size}, wait=0).expect(202)
    await_metric(daemon, "jobs_running", 1)
    assert read_metrics(daemon)["jobs_queued"] == 2
    mock_worker.release()
    await_metric(daemon, 'jobs_total{state="done"}', 3)
    assert read_metrics(daemon)["jobs_queued"] == 0


def test_evictions_are_counted(start_daemon):
    daemon = start_daemon("--cache-size", "1K")
    for size in (10, 11, 12):
        daemon.bake(ROBOTO, {"size": size}).expect(201)
    await_metric(daemon, "cache_evictions_total", 2)
    figures, cache = read_metrics(daemon), daemon.get_status()["cache"]
    assert (figures["atlases_evicted"], figures["cache_limit_bytes"]) == (2, 1024)
    assert (cache["evictions"], cache["evicted"], cache["limit"]) == (2, 2, 1024)
