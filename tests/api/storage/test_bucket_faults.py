"""A bucket that rejects requests, hangs, returns corrupt data or is misconfigured."""
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.baked import run_fontbake
from support.paths import FONTBAKED, LATO, ROBOTO
from support.service.daemon import wait_until
from support.service.fake_s3 import REGION, SECRET, make_error_response


@pytest.mark.parametrize("url, env, cause", [
    ("s3://fonts", {}, "HTTP address"), ("{}?x=1", {}, "HTTP address"), ("fonts", {}, "HTTP address"),
    ("http://me:hunter2@127.0.0.1:1/fonts", {}, "must not hold credentials"), ("{}-other", {}, "NoSuchBucket"),
    ("{}/directory", {}, "no path inside"), ("{}", {"AWS_SECRET_ACCESS_KEY": " "}, "needs AWS_ACCESS_KEY_ID and"),
    ("{}", {"AWS_SECRET_ACCESS_KEY": "hunter2"}, "SignatureDoesNotMatch"),
    ("{}", {"AWS_REGION": "us-west-2"}, f"its region is {REGION}"),
    ("{}", {"AWS_SESSION_TOKEN": "hunter2\r\nX: y"}, "AWS_SESSION_TOKEN")])
def test_a_wrong_setting_stops_the_start_by_name(s3, tmp_path, url, env, cause):
    result = run_fontbake("--listen", "127.0.0.1:0", "--data", tmp_path, "--s3-url", url.format(s3.url),
                          env={**s3.env, **env}, program=FONTBAKED)
    assert result.returncode != 0
    assert cause in result.stderr
    assert "hunter2" not in result.stderr


def test_credentials_as_files_and_roles_give_them(s3, start_daemon):
    s3.token = "Fw/o+G=" * 200
    env = {"AWS_SECRET_ACCESS_KEY": f"{SECRET}\r\n", "AWS_SESSION_TOKEN": f" {s3.token}\n", "AWS_REGION": "",
           "AWS_DEFAULT_REGION": REGION, "FONTBAKE_S3_URL": f"{s3.url}/"}
    node = start_daemon(env={**s3.env, **env})
    node.bake(ROBOTO).expect(201)
    assert len(s3.objects) == 4
    assert SECRET not in node.log


def test_the_worker_does_not_get_the_credentials(start_node, mock_worker, tmp_path):
    mock_worker.set_post_bake_commands(f"env > {tmp_path}/env")
    start_node(program=mock_worker.program).bake(ROBOTO).expect(201)
    assert "AWS_" not in (tmp_path / "env").read_text()


@pytest.mark.parametrize("fault, attempts", [
    (make_error_response(500, "InternalError"), 3), (make_error_response(503, "ServiceUnavailable"), 3),
    (make_error_response(400, "RequestTimeout"), 3),
    (make_error_response(409, "OperationAborted"), 3), ((502, b""), 3), (make_error_response(403, "AccessDenied"), 1),
    (make_error_response(404, "NoSuchBucket"), 1), ((404, b"<html>"), 1),
    (make_error_response(301, "PermanentRedirect"), 1)])
def test_a_font_is_acknowledged_only_once_it_is_in_the_bucket(start_node, s3, fault, attempts):
    node = start_node()
    s3.fail("PUT", *[fault] * attempts)
    rejected = node.post("/v1/fonts", ROBOTO).expect(503, "bucket_unavailable" if attempts > 1 else "bucket_refused")
    assert str(fault[0]) in rejected.json["detail"]
    assert b"127.0.0.1" not in rejected.body
    assert s3.count("PUT") == node.get_status()["bucket"]["failures"] == attempts
    assert node.list_items("fonts") == []
    s3.fail("PUT", *[fault] * (attempts - 1))
    font = node.post("/v1/fonts", ROBOTO).expect(201).json["id"]
    assert s3.objects[f"v1/fonts/{font}"] == ROBOTO.read_bytes()


@pytest.mark.parametrize("directory", ["fonts", "uses", "recipes"])
def test_a_job_is_accepted_only_once_it_is_in_the_bucket(start_node, s3, directory):
    node = start_node()
    s3.fail(f"PUT v1/{directory}", make_error_response(403, "AccessDenied"))
    node.bake(ROBOTO, wait=0).expect(503, "bucket_refused")
    assert node.list_items("jobs") == []


def test_an_atlas_that_the_bucket_rejects_is_still_served_by_every_node(start_node, s3):
    s3.fail("PUT v1/atlases", make_error_response(403, "AccessDenied"))
    baked = start_node().bake(ROBOTO).expect(201)
    assert start_node().get(baked.location).expect(200).body == baked.body


def test_a_download_that_breaks_off_is_repeated(start_node, s3):
    baked, node = start_node().bake(ROBOTO, archive="tar"), start_node()
    s3.fail("GET v1/fonts", (200, ROBOTO.read_bytes()[:100_000], ROBOTO.stat().st_size), None)
    assert node.get(baked.location, archive="tar").expect(200).body == baked.body
    assert node.get_status()["bucket"]["damaged"] == 0


@pytest.mark.parametrize("fault", [make_error_response(404, "NoSuchBucket"), make_error_response(403, "AccessDenied"),
                                   (404, b"")])
def test_a_bucket_failure_is_never_reported_as_404(start_node, s3, fault):
    node = start_node()
    for collection in ("fonts", "atlases", "jobs"):
        for method in ("GET", "DELETE"):
            s3.fail("GET", fault)
            node.request(method, f"/v1/{collection}/{'0' * 64}").expect(503, "bucket_refused")


def make_bit_flip(offset):
    return lambda data: data[:offset] + bytes([data[offset] ^ 1]) + data[offset:][1:]


CORRUPTIONS = [make_bit_flip(0), make_bit_flip(100), make_bit_flip(-2), lambda data: data[:len(data) // 2],
               lambda data: b""]


@pytest.mark.parametrize("corruption", [*CORRUPTIONS, "another atlas"])
def test_a_corrupt_atlas_is_baked_again_and_replaced(start_node, s3, corruption):
    first, second = start_node(), start_node()
    baked = first.bake(ROBOTO, archive="tar")
    good, other = s3.objects[name := baked.location[1:]], first.bake(LATO).location[1:]
    s3.objects[name] = corruption(good) if callable(corruption) else s3.objects[other]
    assert second.get(baked.location, archive="tar").expect(200).body == baked.body
    assert s3.objects[name] == good
    assert second.get_status()["bucket"]["damaged"] == 1


@pytest.mark.parametrize("corruption", CORRUPTIONS)
@pytest.mark.parametrize("directory", ["fonts", "recipes"])
def test_a_corrupt_font_or_bake_spec_is_named_and_repaired_by_sending_it_again(start_node, s3, directory, corruption):
    baked, node = start_node().bake(ROBOTO), start_node()
    original_objects = dict(s3.objects)
    name, = (name for name in original_objects if name.startswith(f"v1/{directory}"))
    s3.objects[name] = corruption(original_objects[name])
    node.get(baked.location).expect(404)
    assert node.list_items("fonts") == []
    assert node.get_status()["bucket"]["damaged"] == 1
    wait_until(lambda: f"{name} in the shared bucket is corrupt" in node.log)
    assert node.bake(ROBOTO).body == baked.body
    assert s3.objects == original_objects


def test_while_the_bucket_hangs_hits_go_on_and_the_rest_gets_503(start_node, s3):
    node = start_node("--s3-timeout", 1)
    font = node.add_font(ROBOTO)
    atlas = node.bake(font).location
    s3.responsive.clear()
    s3.requests.clear()
    with ThreadPoolExecutor(40) as pool:
        misses = [pool.submit(node.bake, font, {"size": 40 + size}) for size in range(40)]
        wait_until(lambda: len(s3.requests) >= 16)
        for path in (f"{atlas}/atlas_0.png", f"{atlas}?archive=zip", f"/v1/fonts/{font}", "/v1/atlases", "/healthz"):
            node.get(path).expect(200)
        node.bake(font).expect(200)
        node.get(f"{atlas}/absent.png").expect(404)
        assert not all(miss.done() for miss in misses)
        for miss in misses:
            miss.result().expect(503, "bucket_unavailable")
    assert len(s3.requests) < 40 * 3
    assert not node.get_status()["bucket"]["reachable"]
    node.delete(atlas).expect(503, "bucket_unavailable")
    node.get(atlas).expect(200)
    s3.responsive.set()
    wait_until(lambda: node.bake(font, {"size": 9}).status == 201)
    assert node.get_status()["bucket"]["reachable"]


def test_a_node_starts_while_the_bucket_is_down_and_stops_while_it_hangs(start_node, s3):
    s3.fail("CHECK GET", None, None, None)
    node = start_node("--s3-timeout", 600)
    assert not node.get_status()["bucket"]["reachable"]
    wait_until(lambda: node.post("/v1/fonts", ROBOTO).status == 201)
    s3.responsive.clear()
    s3.requests.clear()
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(node.get, f"/v1/fonts/{'0' * 64}")
        wait_until(lambda: s3.requests)
        node.stop()
        reply.result().expect(503, "stopping")


MOVED = (*make_error_response(301, "PermanentRedirect"), {"x-amz-bucket-region": "ap-south-2"})


@pytest.mark.parametrize("method, fault, cause", [
    ("PUT", make_error_response(403, "AccessDenied"), "rejected a PUT with 403 AccessDenied; the credentials need"),
    ("DELETE", make_error_response(403, "AccessDenied"), "rejected a DELETE with 403 AccessDenied"),
    ("GET", MOVED, "301 PermanentRedirect; its region is ap-south-2")])
def test_a_missing_permission_stops_the_start_and_leaves_no_object(s3, tmp_path, method, fault, cause):
    s3.persistent_faults[method] = fault
    result = run_fontbake("--listen", "127.0.0.1:0", "--data", tmp_path, "--s3-url", s3.url, env=s3.env,
                          program=FONTBAKED)
    assert result.returncode != 0
    assert cause in result.stderr
    assert s3.objects == {}


@pytest.mark.parametrize("fault, code, state, cause", [
    (make_error_response(403, "AccessDenied"), "bucket_refused", "refusing", "AccessDenied"),
    (make_error_response(400, "ExpiredToken"), "bucket_refused", "refusing", "ExpiredToken; restart the node"),
    (make_error_response(500, "InternalError"), "bucket_unavailable", "down", "InternalError")])
def test_a_failure_shows_with_its_cause_and_ends_without_requests(start_node, s3, fault, code, state, cause):
    node = start_node()
    s3.persistent_faults["PUT" if state == "refusing" else ""] = fault
    assert cause in node.post("/v1/fonts", ROBOTO).expect(503, code).json["detail"]
    node.get(f"/v1/fonts/{'0' * 64}").expect(404 if state == "refusing" else 503)
    bucket, metrics = node.get_status()["bucket"], node.get("/metrics").body.decode()
    assert (bucket["reachable"], bucket["state"]) == (False, state)
    assert cause in bucket["reason"]
    assert (bucket["refusals"] > 0) == (state == "refusing")
    assert "\nfontbake_bucket_reachable 0\n" in metrics
    assert f"\nfontbake_bucket_refusing {int(state == 'refusing')}\n" in metrics
    s3.persistent_faults.clear()
    wait_until(lambda: node.get_status()["bucket"]["reachable"] and not s3.objects)
    assert node.get_status()["bucket"]["reason"] is None


@pytest.mark.parametrize("fault", [make_error_response(503, "SlowDown"), (429, b"")])
def test_a_throttled_request_is_retried(start_node, s3, fault):
    node = start_node("--s3-timeout", 600)
    s3.fail("PUT", *[fault] * 4)
    started = time.monotonic()
    node.post("/v1/fonts", ROBOTO).expect(201)
    assert time.monotonic() - started >= (0.1 + 0.2 + 0.4 + 0.8) / 2
    assert node.get_status()["bucket"]["throttled"] == 4


@pytest.mark.parametrize("headers, most_attempts", [({}, 6), ({"Retry-After": "30"}, 1)])
def test_throttling_ends_at_the_timeout_and_is_no_outage(start_node, s3, headers, most_attempts):
    node = start_node("--s3-timeout", 1)
    s3.persistent_faults["PUT"] = (*make_error_response(503, "SlowDown"), headers)
    assert "SlowDown" in node.post("/v1/fonts", ROBOTO).expect(503, "bucket_unavailable").json["detail"]
    assert s3.count("PUT") <= most_attempts
    assert node.get_status()["bucket"]["reachable"]


@pytest.mark.parametrize("header", ["If-Match", "If-None-Match"])
def test_a_bucket_that_ignores_a_condition_stops_the_start(s3, tmp_path, header):
    s3.ignored_headers.add(header)
    result = run_fontbake("--listen", "127.0.0.1:0", "--data", tmp_path, "--s3-url", s3.url, env=s3.env,
                          program=FONTBAKED)
    assert result.returncode == 1
    assert f"unmet {header} returned 200, expected 412" in result.stderr
    assert s3.objects == {}


def test_no_name_is_written_to_a_bucket_that_fails_the_check_after_the_start(start_node, s3):
    s3.ignored_headers.add("If-None-Match")
    s3.fail("CHECK GET", None, None, None)
    node = start_node()
    wait_until(lambda: node.get_status()["bucket"]["state"] == "refusing")
    assert "expected 412" in node.get("/readyz").expect(503, "bucket_refused").json["detail"]
    body = json.dumps({"key": node.bake(ROBOTO).expect(201).json["key"]})
    node.request("PUT", "/v1/names/title", body).expect(503)
    assert "v1/names/title" not in s3.objects
    s3.ignored_headers.clear()
    wait_until(lambda: node.get_status()["bucket"]["reachable"])
    node.request("PUT", "/v1/names/title", body).expect(201)
