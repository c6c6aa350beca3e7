"""Inputs other than fonts. A lock is hashed, stored and shared as a font is, but is deleted after its last atlas."""
import hashlib
import json
import signal

import pytest

from support.baked import run_fontbake
from support.paths import DEJAVU, FONTBAKED, ROBOTO
from support.service.daemon import MULTIPART, encode_multipart, wait_until

PARAMS = {"charset": {"text": "ABCQgé"}}


def compute_id(data):
    return hashlib.sha256(data).hexdigest()


def bake_offline(directory, params, *flags):
    result = run_fontbake("bake", ROBOTO, "--params", json.dumps(params), "--out", directory, *flags)
    assert result.returncode == 0, result.stderr
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.fixture(scope="module")
def lock(tmp_path_factory):
    return bake_offline(tmp_path_factory.mktemp("first"), {"charset": {"text": "ABCg"}, "stable": True})["atlas.lock"]


@pytest.fixture(scope="module")
def expected(tmp_path_factory, lock):
    path = tmp_path_factory.mktemp("lock") / "old.lock"
    path.write_bytes(lock)
    return bake_offline(tmp_path_factory.mktemp("second"), PARAMS, "--lock", path)


def put(daemon, data, kind="lock"):
    return daemon.request("PUT", f"/v1/inputs/{compute_id(data)}", data, kind=kind)


def get_path(data):
    return f"/v1/inputs/{compute_id(data)}"


def bake_with(daemon, lock, **query):
    return daemon.post_parts("/v1/atlases", [("font", ROBOTO), ("lock", lock), ("params", PARAMS)], **query)


def run_maintenance_after(daemon, seconds):
    """Ages the unused inputs, and waits for a maintenance pass, of which stopping runs one."""
    daemon.execute_sql("UPDATE inputs SET unused_since = unused_since - ?", seconds)
    daemon.restart()


def test_the_part_and_the_id_give_the_offline_files(daemon, lock, expected):
    assert bake_with(daemon, lock, archive="tar").expect(201).files == expected
    assert daemon.bake(ROBOTO, {**PARAMS, "lock": compute_id(lock)}, archive="tar").expect(200).files == expected
    assert daemon.bake_files(ROBOTO, {**PARAMS, "stable": True}).files["atlas.lock"] != expected["atlas.lock"]
    assert daemon.get(get_path(lock)).expect(200).json == {"id": compute_id(lock), "kind": "lock", "size": len(lock)}
    assert len(daemon.list_items("fonts")) == daemon.get_status()["fonts"]["count"] == 1
    assert daemon.get_status()["inputs"] == {"count": 2, "bytes": len(lock) + ROBOTO.stat().st_size}
    daemon.get(f"/v1/fonts/{compute_id(lock)}").expect(404)
    daemon.delete(f"/v1/fonts/{compute_id(lock)}").expect(404)
    daemon.bake(compute_id(lock)).expect(422, "unknown_font")


def test_inputs_are_stored_by_their_ids(daemon, lock, expected):
    font = ROBOTO.read_bytes()
    daemon.request("HEAD", get_path(lock)).expect(404)
    assert put(daemon, font, "font").expect(201).json["kind"] == "font"
    params = {**PARAMS, "lock": compute_id(lock)}
    assert daemon.bake(compute_id(font), params).expect(422, "unknown_lock").json["field"] == "/lock"
    assert put(daemon, lock).expect(201).location == get_path(lock)
    put(daemon, lock).expect(200)
    assert daemon.bake_files(compute_id(font), params).files == expected
    daemon.delete(get_path(lock)).expect(204)
    daemon.delete(get_path(lock)).expect(404)
    assert daemon.list_items("atlases") == []
    assert len(daemon.list_items("fonts")) == 1


def test_bad_uploads_are_rejected_and_leave_nothing(start_daemon, lock):
    daemon = start_daemon("--max-upload", "1M")
    daemon.request("PUT", get_path(b"other"), lock, kind="lock").expect(422, "invalid_parameter")
    daemon.request("PUT", get_path(lock), lock).expect(400)
    put(daemon, lock, "unknown-kind").expect(400)
    put(daemon, lock, "font").expect(422, "bad_font")
    assert bake_with(daemon, b"x" * (2**20 + 1)).expect(413).json["field"] == "/lock"
    assert bake_with(daemon, b"<<<<<<< HEAD\n" + lock).expect(422).json["field"] == "/lock"
    daemon.post_parts("/v1/atlases", [("font", ROBOTO), ("lock", lock), ("lock", lock)]).expect(400)
    daemon.post_parts("/v1/atlases", [("font", ROBOTO), ("lock", lock), ("params", {"lock": "0" * 64})]).expect(422)
    assert daemon.get_status()["inputs"]["count"] == 0


def test_a_font_that_was_sent_as_a_lock_still_becomes_a_font(daemon):
    font = ROBOTO.read_bytes()
    put(daemon, font).expect(201)
    assert daemon.list_items("fonts") == []
    assert daemon.post("/v1/fonts", font).expect(201).json["faces"][0]["family"] == "Roboto"
    assert put(daemon, font).expect(200).json["kind"] == "font"
    run_maintenance_after(daemon, 7200)
    assert len(daemon.list_items("fonts")) == daemon.get_status()["fonts"]["count"] == 1


def test_a_parts_file_name_stands_for_its_id(daemon, lock):
    def bake(params, *more_parts):
        parts = [("font", ROBOTO), ("fallback", DEJAVU), ("lock", lock), ("text", "\u2603".encode()), *more_parts]
        body = encode_multipart([*parts, ("params", params)])
        for part, name in ((b"font", b"a.ttf"), (b"fallback", b"b.ttf"), (b"lock", b"c.lock")):
            body = body.replace(b'name="%s"' % part, b'name="%s"; filename="%s"' % (part, name))
        return daemon.post("/v1/atlases", body, MULTIPART)

    by_part = bake({}).expect(201)
    assert by_part.json["params"]["lock"] == compute_id(lock)
    named = {"font": "a.ttf", "fallback": [{"font": "b.ttf"}], "lock": "c.lock"}
    assert bake(named).expect(200).location == by_part.location
    assert bake({"fallback": ["c.lock"]}).expect(422).json["field"] == "/fallback/0"
    assert "two different parts" in bake(named, ("fallback", ROBOTO)).expect(422).json["detail"]


def test_an_evicted_atlas_keeps_its_lock_in_the_history(start_daemon, lock, expected):
    daemon = start_daemon("--cache-size", "1")
    padded = lock + b"\n" * 100000
    bake_with(daemon, padded).expect(201)
    atlas = bake_with(daemon, lock).expect(201).location
    daemon.bake(ROBOTO).expect(201)
    run_maintenance_after(daemon, 7200)
    assert daemon.get_status()["cache"]["evicted"] == 2
    assert daemon.get_status()["cache"]["history_bytes"] > len(padded)
    assert daemon.get(atlas, archive="tar").expect(200).files == expected


def test_a_lock_goes_an_hour_after_its_last_atlas(daemon, lock):
    daemon.delete(bake_with(daemon, lock).location).expect(204)
    run_maintenance_after(daemon, 1800)
    daemon.get(get_path(lock)).expect(200)
    run_maintenance_after(daemon, 1900)
    daemon.get(get_path(lock)).expect(404)
    assert daemon.get_status()["inputs"] == {"count": 1, "bytes": ROBOTO.stat().st_size}


def test_unused_locks_stay_within_the_history_size(start_daemon):
    daemon = start_daemon("--history-size", "25K")
    locks = [bytes([character]) * 10000 for character in b"abcd"]
    for data in locks:
        put(daemon, data).expect(201)
    run_maintenance_after(daemon, 120)
    assert [daemon.get(get_path(data)).status for data in locks] == [404, 404, 200, 200]


def test_an_accepted_job_keeps_its_lock_across_a_crash(start_daemon, mock_worker, lock, expected):
    mock_worker.hold()
    daemon = start_daemon(program=mock_worker.program)
    job = bake_with(daemon, lock, wait=0).expect(202)
    daemon.delete(get_path(lock)).expect(409, "lock_in_use")
    put(daemon, b"idle").expect(201)
    daemon.execute_sql("UPDATE inputs SET unused_since = unused_since - 7200")
    daemon.restart(signal.SIGKILL)
    wait_until(lambda: daemon.get(get_path(b"idle")).status == 404)
    mock_worker.release()
    assert daemon.get(job.location, wait=100).json["state"] == "done"
    assert daemon.get(job.location.replace("jobs", "atlases"), archive="tar").files == expected


def test_a_corrupt_lock_is_named_and_can_be_sent_again(daemon, lock, expected):
    corruption = "UPDATE input_blobs SET data = zeroblob(length(data)) WHERE length(data) = ?"
    put(daemon, lock).expect(201)
    daemon.execute_sql(corruption, len(lock))
    daemon.bake(ROBOTO, {**PARAMS, "lock": compute_id(lock)}).expect(422, "damaged_lock")
    assert bake_with(daemon, lock, archive="tar").expect(201).files == expected
    daemon.stop()
    daemon.execute_sql(corruption, len(lock))
    assert f"lost lock {compute_id(lock)}" in run_fontbake("--data", daemon.data, "--repair", program=FONTBAKED).stdout
    put(daemon.start(), lock).expect(201)
    assert daemon.get_status()["inputs"]["count"] == 2
    assert daemon.get_status()["fonts"]["count"] == 1


def test_other_nodes_get_the_lock_from_the_bucket(start_node, s3, lock, expected):
    first, second, third, fourth = (start_node() for _ in range(4))
    put(first, lock).expect(201)
    atlas = second.bake(ROBOTO, {**PARAMS, "lock": compute_id(lock)}).expect(201).location
    del s3.objects[next(name for name in s3.objects if "v1/atlases/" in name)]
    assert third.get(atlas, archive="tar").expect(200).files == expected
    assert fourth.get(get_path(lock)).expect(200).json["kind"] == "lock"
    fourth.delete(f"/v1/fonts/{compute_id(lock)}").expect(404)
    third.request("PUT", "/v1/names/ui", json.dumps({"key": atlas.split("/")[-1]})).expect(201)
    fourth.delete(get_path(lock)).expect(409, "named")
    third.delete("/v1/names/ui").expect(204)
    fourth.delete(get_path(lock)).expect(204)
    assert not [name for name in s3.objects if compute_id(lock) in name or "recipes" in name]


def test_an_import_takes_locks_along(daemon, start_node, s3, lock, expected):
    atlas = bake_with(daemon, lock).expect(201).location
    daemon.stop()
    report = run_fontbake("--s3-url", s3.url, "--s3-import", "--data", daemon.data, env=s3.env, program=FONTBAKED)
    assert "1 fonts, 1 recipes" in report.stdout
    assert "1 other inputs" in report.stdout
    assert start_node().get(atlas, archive="tar").expect(200).files == expected
