"""Each directory in stores/ is a store and a bucket that a released daemon wrote, with what it answered then."""
import contextlib
import json
import random
import resource
import signal
import sqlite3
import subprocess
from pathlib import Path

import pytest

from support.service.daemon import TIMEOUT, Daemon, wait_until
from support.service.fake_s3 import sha256
from support.service.old_release import FONTS, OldRelease


@pytest.fixture(params=["0.1.0", "0.2.0", "0.3.0"])
def release(request):
    return OldRelease(Path(__file__).parents[1] / "stores" / request.param)


first_release = pytest.mark.parametrize("release", ["0.1.0"], indirect=True)


@pytest.fixture
def old(release, tmp_path):
    """A daemon on the release's store, not yet started."""
    daemon = Daemon(tmp_path)
    release.restore_store(daemon.data)
    yield daemon
    daemon.stop()


def assert_listed(daemon, collection, identity, expected):
    """An item may have gained members. Restoring the store has moved the time at which its jobs ended."""
    listed = {item[identity]: item for item in daemon.list_items(collection)}
    for item in expected:
        kept = {name: value for name, value in item.items() if name != "finished_at"}
        assert {name: listed[item[identity]].get(name) for name in kept} == kept
    order = [item[identity] for item in expected]
    assert [name for name in listed if name in order] == order


def assert_served(daemon, replies, atlas, has_files):
    """Without its files, only a build with the fingerprint that baked it can bring it back, and such a build must."""
    location = f"/v1/atlases/{atlas['key']}"
    if has_files or daemon.get_status()["engine"] == replies["engine"]:
        hashes = replies["served"][atlas["key"]]
        assert {path: sha256(daemon.get(location + path).expect(200).body) for path in hashes} == hashes
        assert len(daemon.get(location, archive="zip").expect(200).files) == len(hashes)
        daemon.get(f"{location}/preview", text="A").expect(200)
    else:
        params = daemon.get(location).expect(410, "gone").json["params"]
        assert params == atlas["params"]
        assert daemon.post("/v1/atlases", params).expect(201).json["glyph_count"] == atlas["glyph_count"]


def assert_accepted_jobs_end(daemon, replies):
    for key, name in replies["accepted"].items():
        job = daemon.get(f"/v1/jobs/{key}", wait=100).expect(200).json
        assert job["state"] == "done"
        assert daemon.get(f"/v1/atlases/{job['key']}").expect(200).json["params"]["name"] == name


def check_and_delete_names(daemon, replies):
    """Checks and deletes them, since they protect their fonts from deletion."""
    for name, key in replies.get("names", {}).items():
        assert [item["key"] for item in daemon.list_items("names") if item["name"] == name] == [key]
        daemon.delete(f"/v1/names/{name}").expect(204)


def assert_complete(daemon, release, bucket=None):
    replies = release.read("replies.json")
    assert_listed(daemon, "fonts", "id", replies["fonts"])
    assert_listed(daemon, "atlases", "key", replies["atlases"])
    assert_listed(daemon, "jobs", "key", [job for job in replies["jobs"] if job["key"] not in replies["accepted"]])
    for atlas in replies["atlases"]:
        in_bucket = bucket and f"v1/atlases/{atlas['key']}" in bucket.objects
        assert_served(daemon, replies, atlas, in_bucket or not atlas.get("evicted"))
    assert_accepted_jobs_end(daemon, replies)
    if bucket:  # The recorded node kept its names there.
        check_and_delete_names(daemon, replies)
    for font in FONTS:
        daemon.bake(sha256(font), {"size": 8}).expect(201)
    assert daemon.execute_sql("PRAGMA integrity_check") == [("ok",)]
    assert daemon.execute_sql("PRAGMA foreign_key_check") == []


def test_the_recording_has_every_kind_of_thing(release):
    replies = release.read("replies.json")
    assert {font["id"] for font in replies["fonts"]} == set(map(sha256, FONTS))
    assert {atlas.get("evicted") for atlas in replies["atlases"]} == {True, None}
    assert {job["state"] for job in replies["jobs"]} == {"queued", "running", "done", "failed", "cancelled"}


def test_the_store_opens_complete(old, release):
    assert_complete(old.start(), release)
    for font in FONTS:
        old.delete(f"/v1/fonts/{sha256(font)}").expect(204)
    assert old.execute_sql("SELECT atlases, evicted_atlases, atlas_bytes, history_bytes FROM totals") == [(0, 0, 0, 0)]


def test_a_node_opens_complete_with_its_store_and_its_bucket(old, release, s3):
    release.restore_bucket(s3)
    old.command += ["--s3-url", s3.url]
    old.env |= s3.env
    assert_complete(old.start(), release, s3)


def test_a_new_node_finds_all_that_is_in_the_bucket_and_changes_none_of_it(release, s3, start_node):
    release.restore_bucket(s3)
    before, replies, node = dict(s3.objects), release.read("replies.json"), start_node()
    for font in replies["fonts"]:
        faces = node.get(f"/v1/fonts/{font['id']}").expect(200).json["faces"]
        assert faces == [{"embedded_sizes": [], **face} for face in font["faces"]]
    for atlas in replies["atlases"]:
        assert_served(node, replies, atlas, f"v1/atlases/{atlas['key']}" in before)
    assert_accepted_jobs_end(node, replies)
    assert before.items() <= s3.objects.items()
    check_and_delete_names(node, replies)
    for font in replies["fonts"]:
        node.delete(f"/v1/fonts/{font['id']}").expect(204)
    left = {name: s3.objects[name] for name in before.keys() & s3.objects.keys()}
    assert left == {f"v1/names/{name}": b"" for name in replies.get("names", {})}


@first_release
def test_old_keys_are_never_purged_however_small_the_limits(old, release):
    replies = release.read("replies.json")
    old.command += ["--cache-size", "1", "--history-size", "1"]
    old.start()
    wait_until(lambda: old.get_status()["queue"]["done"] == len(replies["accepted"]))
    for atlas in replies["atlases"]:
        old.get(f"/v1/atlases/{atlas['key']}")
    purged, _, last = (old.bake(FONTS[0], {"size": 8, "name": name}).expect(201) for name in "abc")
    old.restart().restart()  # Stopping waits for the maintenance thread.
    old.get(purged.location).expect(404)
    assert {atlas["key"] for atlas in old.list_items("atlases")} == {*replies["served"], last.json["key"]}
    assert_listed(old, "atlases", "key", [{**atlas, "evicted": True} for atlas in replies["atlases"]])


@first_release
def test_the_migration_evicts_nothing_from_a_cache_that_is_exactly_full(old):
    (size, evicted), = old.execute_sql("SELECT atlas_bytes, evicted_atlases FROM totals")
    old.execute_sql("DELETE FROM accepted_jobs")
    old.command += ["--cache-size", str(size)]
    assert old.start().restart().get_status()["cache"]["evicted"] == evicted


@pytest.mark.parametrize("corruption", ["DELETE FROM file_blobs", "UPDATE file_blobs SET data = X'7b00ff'"])
def test_a_corrupt_manifest_costs_no_key(old, release, corruption):
    old.execute_sql(f"{corruption} WHERE file IN (SELECT seq FROM files WHERE role = 0)")
    replies = release.read("replies.json")
    assert {atlas["key"] for atlas in old.start().list_items("atlases")} >= replies["served"].keys()
    for atlas in replies["atlases"]:
        assert_served(old, replies, atlas, has_files=False)


# ---- Migrations that fail ----

def dump_database(daemon):
    with contextlib.closing(sqlite3.connect(daemon.data / "fontbake.db")) as database:
        return [database.execute("PRAGMA user_version").fetchone(), *database.iterdump()]


def add_bulk(daemon, count, size):
    """Evicted atlases with parameters that hardly compress, so that a migration has much to write."""
    (model,), = daemon.execute_sql("SELECT params FROM atlas_params WHERE atlas = 1")
    for index in range(count):
        params = json.dumps({**json.loads(model), "strings": {"id": random.Random(index).randbytes(size // 2).hex()}})
        daemon.execute_sql("INSERT INTO atlases VALUES (?, ?, '', 0, 0, 0)", -1 - index, sha256(params.encode()))
        daemon.execute_sql("INSERT INTO atlas_params VALUES (?, ?)", -1 - index, params)


@first_release
@pytest.mark.parametrize("free_bytes", [40 << 10, 150 << 10, 600 << 10])
def test_a_migration_on_a_full_disk_changes_nothing(old, release, free_bytes):
    add_bulk(old, 4, 400 << 10)
    before = dump_database(old)

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (free_bytes, free_bytes))

    result = subprocess.run(old.command, preexec_fn=fill_disk, capture_output=True, text=True, timeout=TIMEOUT)
    assert result.returncode == 1
    assert "cannot migrate the database" in result.stderr
    assert dump_database(old) == before
    assert_complete(old.start(), release)


@first_release
def test_a_migration_that_is_killed_loses_nothing(old, release):
    add_bulk(old, 24, 1 << 20)
    log = old.data / "fontbake.db-wal"
    with subprocess.Popen(old.command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: log.exists() and log.stat().st_size > 1 << 20)
        finally:
            process.kill()
    assert_complete(old.start(), release)
    assert old.execute_sql("SELECT count(*) FROM atlas_records WHERE atlas < 0 AND length(params) > 500000") == [(24,)]


def test_a_store_whose_atlas_files_have_a_corrupt_page_is_migrated(old, release):
    (page, size), = old.execute_sql(
        "SELECT pageno, pgsize FROM dbstat WHERE name = 'file_blobs' AND pagetype = 'leaf' LIMIT 1")
    with (old.data / "fontbake.db").open("r+b") as database:
        database.seek((page - 1) * size)
        database.write(bytes(size))
    replies = release.read("replies.json")
    assert_listed(old.start(), "fonts", "id", replies["fonts"])
    for atlas in replies["atlases"]:
        assert_served(old, replies, atlas, has_files=False)
    assert_accepted_jobs_end(old, replies)
