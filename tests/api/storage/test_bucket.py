"""Nodes that share a bucket. tests/cluster has the real MinIO; test_bucket_faults.py has a bucket that misbehaves."""
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.baked import run_fontbake
from support.paths import DEJAVU, FONTBAKED, LATO, ROBOTO
from support.service.daemon import to_bytes, wait_until
from support.service.fake_s3 import make_error_response, sha256
from support.service.observe import read_metrics

UNKNOWN = "0" * 64


def count_bakes(node):
    return sum(node.get_status()["queue"][state] for state in ("queued", "running", "done", "failed"))


def test_without_the_flag_no_bucket_is_used(s3, start_daemon):
    daemon = start_daemon(env=s3.env)
    daemon.bake(ROBOTO).expect(201)
    assert "bucket" not in daemon.get_status()
    assert b"fontbake_bucket" not in daemon.get("/metrics").body
    assert s3.requests == []


def test_upload_bake_and_fetch_through_three_nodes(start_node, daemon):
    first, second, third = start_node(), start_node(), start_node()
    font = first.post("/v1/fonts", ROBOTO).expect(201)
    baked = second.bake(font.json["id"]).expect(201)
    assert third.get(baked.location, archive="tar").files == daemon.bake(ROBOTO, archive="tar").files
    assert third.get(font.location).json == font.json
    assert first.bake(font.json["id"]).expect(200).body == baked.body
    assert [count_bakes(node) for node in (first, second, third)] == [0, 1, 0]
    assert third.get_status()["bucket"]["fetched"] == read_metrics(third)["bucket_fetched_total"] == 1
    subprocess.run(["promtool", "check", "metrics"], input=third.get("/metrics").body, check=True)
    start_node().post("/v1/fonts", ROBOTO).expect(200)


@pytest.mark.parametrize("path", ["", "/atlas_0.png", "/preview?text=Ab", "?archive=tar"])
def test_any_read_finds_another_nodes_atlas(start_node, path):
    first, second = start_node(), start_node()
    parts = [("font", ROBOTO), ("fallback", DEJAVU), ("params", {"charset": {"text": "Ab\u2603"}})]
    atlas = first.post_parts("/v1/atlases", parts).expect(201).location
    assert second.get(atlas + path).expect(200).body == first.get(atlas + path).body
    assert count_bakes(second) == 0
    assert len(second.list_items("fonts")) == 2
    second.get(f"{atlas}/absent.png").expect(404)


def test_what_no_node_has_is_missing(start_node, s3):
    node = start_node()
    for collection in ("fonts", "atlases", "jobs"):
        node.get(f"/v1/{collection}/{UNKNOWN}").expect(404)
        node.delete(f"/v1/{collection}/{UNKNOWN}").expect(404)
    node.bake(UNKNOWN).expect(422, "unknown_font")
    node.post("/v1/fonts", b"not a font").expect(422)
    node.bake(b"not a font").expect(422)
    assert s3.objects == {}


def test_the_layout_is_the_documented_one(start_node, s3):
    node = start_node()
    manifest = node.bake(ROBOTO).json
    font, key = sha256(ROBOTO.read_bytes()), manifest["key"]
    assert set(s3.objects) == {f"v1/fonts/{font}", f"v1/uses/{font}/{key}", f"v1/recipes/{key}", f"v1/atlases/{key}"}
    assert s3.objects[f"v1/fonts/{font}"] == ROBOTO.read_bytes()
    engine, params = s3.objects[f"v1/recipes/{key}"].decode().split("\n", 1)
    assert engine == node.get_status()["engine"]
    assert node.post("/v1/atlases", params).expect(200).json == manifest
    header, reply = s3.objects[f"v1/atlases/{key}"].split(b"\n", 1)
    assert header.decode() == f"{key} {sha256(reply)}"


def test_an_accepted_job_outlives_its_node(start_node, mock_worker):
    mock_worker.hold()
    to_delete, other, third = start_node(program=mock_worker.program), start_node(), start_node()
    job = to_delete.bake(ROBOTO, wait=0).expect(202)
    to_delete.stop(signal.SIGKILL)
    assert other.get(job.location, wait=100).expect(200).json["state"] == "done"
    assert third.get(job.location).json == other.get(job.location).json
    third.delete(job.location).expect(409, "job_ended")
    third.get(f"/v1/atlases/{job.json['key']}/atlas_0.png").expect(200)
    assert (count_bakes(other), count_bakes(third)) == (1, 0)


def test_an_atlas_that_only_has_its_bake_spec_is_baked_for_whoever_reads_it(start_node, s3):
    baked = start_node().bake(ROBOTO, archive="tar")
    stored = s3.objects.pop(name := f"v1{baked.location.removeprefix('/v1')}")
    assert start_node().get(baked.location, archive="tar").expect(200).body == baked.body
    assert s3.objects[name] == stored


def test_an_evicted_atlas_is_fetched_and_not_baked(start_node):
    node = start_node("--cache-size", "1K")
    first = node.bake(ROBOTO, archive="tar")
    node.bake(LATO)
    wait_until(lambda: node.get_status()["cache"]["evicted"] == 1)
    assert node.get(first.location, archive="tar").body == first.body
    assert count_bakes(node) == 2


def test_requests_that_come_together_download_once(start_node, s3):
    atlas, node = start_node().bake(ROBOTO).location, start_node()
    s3.requests.clear()
    with ThreadPoolExecutor(12) as pool:
        assert set(pool.map(lambda _: node.get(f"{atlas}/atlas_0.png").status, range(12))) == {200}
    assert s3.count("GET v1/atlases/") == s3.count("GET v1/fonts/") == 1


def test_a_failure_is_each_nodes_own_and_reads_do_not_repeat_it(start_node):
    first, second = start_node(), start_node()
    first.bake(ROBOTO, {"size": 200, "page": {"size": [16, 16]}}).expect(422, "no_room")
    key = first.list_items("jobs")[0]["key"]
    assert second.get(f"/v1/jobs/{key}", wait=100).json["error"]["code"] == "no_room"
    for node in (first, second):
        node.get(f"/v1/atlases/{key}").expect(404)
        assert count_bakes(node) == 1


def test_only_a_node_that_has_a_job_cancels_it(start_node, mock_worker):
    mock_worker.hold()
    first, second = start_node(program=mock_worker.program), start_node(program=mock_worker.program)
    font = first.add_font(ROBOTO)
    job = first.bake(font, wait=0).expect(202).location
    first.delete(f"/v1/fonts/{font}").expect(409, "font_in_use")
    second.delete(job).expect(409, "job_elsewhere")
    assert second.get(job).json["state"] in ("queued", "running")
    assert second.delete(job).expect(200).json["state"] == "cancelled"
    mock_worker.release()
    assert first.get(job, wait=100).json["state"] == "done"


def test_a_deleted_atlas_is_not_written_back(start_node, s3):
    owner, other = start_node("--cache-size", "1K"), start_node()
    font = owner.add_font(ROBOTO)
    atlas = owner.bake(font).location
    other.delete(atlas).expect(204)
    assert list(s3.objects) == [f"v1/fonts/{font}"]
    other.get(atlas).expect(404)
    owner.bake(font, {"size": 9})
    wait_until(lambda: owner.get_status()["cache"]["evicted"] == 1)
    owner.get(f"{atlas}/atlas_0.png").expect(200)
    assert not any(atlas.rpartition("/")[2] in name for name in s3.objects)
    assert other.bake(font).expect(201).location == atlas
    start_node().get(atlas).expect(200)


def test_a_deleted_font_takes_its_atlases_along_and_must_be_sent_again(start_node, s3):
    owner, other = start_node(), start_node()
    other.bake(LATO).expect(201)
    kept = dict(s3.objects)
    font = owner.add_font(ROBOTO)
    for size in range(8, 13):
        owner.bake(font, {"size": size}).expect(201)
    owner.post_parts("/v1/atlases", [("font", LATO), ("fallback", ROBOTO)]).expect(201)
    other.delete(f"/v1/fonts/{font}").expect(204)
    assert s3.objects == kept
    owner.bake(font, {"size": 8}).expect(200)
    owner.bake(font).expect(422, "unknown_font")
    assert s3.objects == kept
    other.get(owner.bake(ROBOTO).expect(201).location).expect(200)


def test_a_job_that_ends_after_a_delete_does_not_undo_it(start_node, mock_worker, s3):
    mock_worker.hold()
    worker = start_node(program=mock_worker.program)
    job = worker.bake(ROBOTO, wait=0).expect(202)
    start_node().delete(f"/v1/fonts/{sha256(ROBOTO.read_bytes())}").expect(204)
    mock_worker.release()
    assert worker.get(job.location, wait=100).json["state"] == "done"
    assert s3.objects == {}


def test_a_store_from_before_the_bucket_is_imported(daemon, start_node, s3):
    baked, font = daemon.bake(ROBOTO, archive="tar"), daemon.add_font(LATO)
    daemon.stop()
    command = ["--s3-url", s3.url, "--s3-import", "--cache-size", "1", "--data"]
    assert "no database" in run_fontbake(*command, daemon.data / "typo", env=s3.env, program=FONTBAKED).stderr
    result = run_fontbake(*command, daemon.data, env=s3.env, program=FONTBAKED)
    assert result.returncode == 0
    assert "2 fonts, 1 recipes" in result.stdout
    node = start_node()
    assert node.get(baked.location, archive="tar").body == baked.body
    node.bake(font).expect(201)
    assert daemon.start().get_status()["cache"]["evicted"] == 0


def test_an_import_takes_accepted_jobs_along(start_daemon, start_node, mock_worker, s3):
    mock_worker.hold()
    old = start_daemon(program=mock_worker.program)
    job = old.bake(ROBOTO, wait=0).expect(202)
    old.stop(signal.SIGKILL)
    command = ["--s3-url", s3.url, "--s3-import", "--data", old.data]
    s3.fail("PUT v1/recipes", make_error_response(403, "AccessDenied"))
    assert "AccessDenied" in run_fontbake(*command, env=s3.env, program=FONTBAKED).stderr
    assert "1 fonts, 1 recipes" in run_fontbake(*command, env=s3.env, program=FONTBAKED).stdout
    assert start_node().get(job.location, wait=100).expect(200).json["state"] == "done"


def test_deleting_a_font_reads_on_past_empty_pages_of_the_list(start_node, s3):
    node = start_node()
    font = node.add_font(ROBOTO)
    for atlas in sorted(node.bake(font, {"size": size}).location for size in range(8, 13))[:-1]:
        node.delete(atlas).expect(204)
    node.delete(f"/v1/fonts/{font}").expect(204)
    assert s3.objects == {}


def test_a_job_cancelled_here_is_done_once_another_node_has_done_it(start_node, mock_worker, s3):
    mock_worker.hold()
    first, second = start_node(program=mock_worker.program), start_node()
    job = first.bake(ROBOTO, wait=0).expect(202).location
    first.delete(job).expect(200)
    assert first.get(job).expect(200).json["state"] == "cancelled"
    s3.fail("GET", make_error_response(403, "AccessDenied"))
    assert first.get(job).expect(200).json["state"] == "cancelled"
    s3.faults.clear()
    second.bake(ROBOTO).expect(201)
    assert first.get(job).json == second.get(job).json


def copy_as_newer_release(s3, baked):
    """Copies an atlas and its bake spec to the key that they have with another engine and unknown parameters."""
    old_key, params = baked.json["key"], baked.json["params"]
    params["fallback"][-1] = {"font": params["fallback"][-1], "added_later": 1}
    bake_spec = b"e" * 64 + b"\n" + to_bytes({**params, "added_later": 1})
    key = sha256(bake_spec)
    manifest = baked.body.replace(old_key.encode(), key.encode())
    reply = s3.objects[f"v1/atlases/{old_key}"].split(b"\n", 1)[1].replace(baked.body, manifest)
    reply = reply.replace(sha256(baked.body).encode(), sha256(manifest).encode())
    s3.objects |= {f"v1/recipes/{key}": bake_spec, f"v1/atlases/{key}": f"{key} {sha256(reply)}\n".encode() + reply}
    return key


def test_an_atlas_with_a_newer_releases_parameter_is_served_and_its_job_awaited(start_node, s3):
    old, node = start_node(), start_node()
    baked = old.bake(ROBOTO, {"fallback": [old.add_font(DEJAVU), old.add_font(LATO)]}).expect(201)
    key = copy_as_newer_release(s3, baked)
    atlas = s3.objects.pop(f"v1/atlases/{key}")
    node.get(f"/v1/jobs/{key}").expect(503, "not_ready")
    s3.objects[f"v1/atlases/{key}"] = atlas
    assert node.get(f"/v1/atlases/{key}/atlas_0.png").expect(200).body == old.get(f"{baked.location}/atlas_0.png").body
    assert len(node.list_items("fonts")) == 3
