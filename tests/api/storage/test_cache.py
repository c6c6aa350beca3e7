"""Eviction, corruption and expiry of atlas files do not change the responses."""
import hashlib
import http.client
import random
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.paths import DEJAVU, LATO, ROBOTO
from support.service.checksums import stamp_changed_pages
from support.service.daemon import wait_until


def get_evicted_keys(daemon):
    return {item["key"] for item in daemon.list_items("atlases") if item.get("evicted")}


def bake_twins(daemon, names):
    """Atlases of one size, which differ only by their names."""
    font = daemon.add_font(ROBOTO)
    return [daemon.bake(font, {"name": name}).expect(201) for name in names]


@pytest.fixture
def start_with_cache_capacity(start_daemon):
    probe = start_daemon()
    bake_twins(probe, "a")
    size = probe.get_status()["cache"]["bytes"]
    return lambda count: start_daemon("--cache-size", int(size * (count + 0.5)))


def test_the_least_recently_used_atlas_goes_first_also_after_a_restart(start_with_cache_capacity):
    daemon = start_with_cache_capacity(3)
    a, b, c = bake_twins(daemon, "abc")
    assert get_evicted_keys(daemon) == set()
    daemon.get(f"{a.location}/a_0.png").expect(200)
    d, = bake_twins(daemon, "d")
    assert get_evicted_keys(daemon) == {b.json["key"]}
    daemon.get(c.location, archive="zip").expect(200)
    daemon.restart()
    bake_twins(daemon, "e")
    assert get_evicted_keys(daemon) == {a.json["key"], b.json["key"]}
    assert len(daemon.list_items("fonts")) == 1


def test_peeking_is_no_use_and_bakes_nothing(start_with_cache_capacity):
    daemon = start_with_cache_capacity(3)
    a, b, c = bake_twins(daemon, "abc")
    for atlas, name in [(c, "c"), (b, "b"), (a, "a")] * 2:  # Newest first as the dashboard does, then from memory.
        page = daemon.get(f"{atlas.location}/{name}_0.png", peek="true").expect(200)
        assert hashlib.sha256(page.body).hexdigest() in {file["sha256"] for file in atlas.json["files"]}
    bake_twins(daemon, "d")
    assert get_evicted_keys(daemon) == {a.json["key"]}
    assert "evicted" in daemon.get(f"{a.location}/a_0.png", peek="true").expect(404).json["detail"]
    assert get_evicted_keys(daemon) == {a.json["key"]}
    bake_twins(daemon, "e")
    assert get_evicted_keys(daemon) == {a.json["key"], b.json["key"]}


def test_the_space_of_evicted_files_is_used_again(start_daemon):
    daemon = start_daemon("--cache-size", "1M")
    font = daemon.add_font(ROBOTO)
    baked = sum(file["size"] for size in range(60, 100)
                for file in daemon.bake(font, {"type": "msdf", "size": size}).json["files"])
    assert daemon.get_status()["cache"]["bytes"] <= 1 << 20
    daemon.stop()
    assert (daemon.data / "fontbake.db").stat().st_size < 3 << 20 < baked / 2


@pytest.mark.parametrize("path, query", [("", {}), ("/a_0.png", {}), ("", {"archive": "tar"}),
                                         ("/preview", {"text": "Again"})])
def test_an_evicted_atlas_is_baked_again_with_the_same_bytes(start_with_cache_capacity, path, query):
    daemon = start_with_cache_capacity(1)
    a, = bake_twins(daemon, "a")
    before = daemon.get(a.location + path, **query).expect(200)
    b, = bake_twins(daemon, "b")
    daemon.get(f"{a.location}/other.png").expect(404)
    assert get_evicted_keys(daemon) == {a.json["key"]}
    assert daemon.get(a.location + path, **query).expect(200).body == before.body
    assert get_evicted_keys(daemon) == {b.json["key"]}
    assert bake_twins(daemon, "b")[0].body == b.body


def test_atlases_larger_than_the_cache_are_served_to_clients_that_evict_each_other(start_daemon):
    daemon = start_daemon("--cache-size", 1)
    pages = [(f"{reply.location}/{file['name']}", file["sha256"])
             for reply in bake_twins(daemon, "abcd") for file in reply.json["files"]]

    def fetch(page):
        assert hashlib.sha256(daemon.get(page[0]).expect(200).body).hexdigest() == page[1]

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(fetch, random.Random(1).choices(pages, k=80)))
    assert daemon.get_status()["cache"]["evictions"] > 4


def test_a_smaller_cache_size_applies_at_the_start(daemon):
    a, b, _ = bake_twins(daemon, "abc")
    daemon.command += ["--cache-size", "1"]
    daemon.restart()
    wait_until(lambda: get_evicted_keys(daemon) == {a.json["key"], b.json["key"]})


def test_a_download_of_20_mb_outlives_the_eviction_and_deletion_of_its_atlas(start_daemon):
    daemon = start_daemon("--cache-size", 1)
    atlas = daemon.bake(ROBOTO, {"page": {"size": [2304, 2304]}, "formats": ["ktx2"]}).expect(201)
    file = max(atlas.json["files"], key=lambda file: file["size"])
    assert file["size"] > 20e6
    connection = http.client.HTTPConnection("127.0.0.1", daemon.port)
    connection.connect()
    connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 17)
    connection.request("GET", f"{atlas.location}/{file['name']}")
    response = connection.getresponse()
    start = response.read(1000)
    daemon.bake(LATO).expect(201)
    assert get_evicted_keys(daemon) == {atlas.json["key"]}
    daemon.delete(atlas.location).expect(204)
    assert hashlib.sha256(start + response.read()).hexdigest() == file["sha256"]
    connection.close()


def flip_a_byte(daemon, stored):
    """Corrupts those bytes but keeps the page checksum valid, as bad memory would, so only their hash detects it."""
    daemon.stop()
    path = daemon.data / "fontbake.db"
    old_content = path.read_bytes()
    data = bytearray(old_content)
    chunk = next(chunk for at in range(len(stored) // 2, len(stored), 8)
                 if data.count(chunk := stored[at:at + 80]) == 1)
    data[data.index(chunk) + 40] ^= 0x55
    path.write_bytes(data)
    stamp_changed_pages(path, old_content)
    daemon.start()


@pytest.mark.parametrize("name, path, query", [
    ("atlas_0.png", "/atlas_0.png", {}), ("atlas_0.png", "/preview", {"text": "a"}),
    ("atlas.fnt", "", {"archive": "tar"}), ("atlas.manifest.json", "", {})])
def test_a_corrupt_file_is_baked_again(daemon, name, path, query):
    atlas = daemon.bake(ROBOTO, archive="tar")
    before = daemon.get(atlas.location + path, **query).expect(200)
    flip_a_byte(daemon, atlas.files[name])
    assert len(daemon.list_items("atlases")) == 1
    assert daemon.get(atlas.location + path, **query).expect(200).body == before.body
    assert daemon.get_status()["queue"]["done"] == 1
    assert daemon.restart().get(atlas.location, archive="tar").body == atlas.body
    assert "is corrupt" in daemon.log


def test_a_corrupt_font_is_fetched_again_from_the_bucket(start_node):
    node = start_node()
    font = node.add_font(DEJAVU)
    flip_a_byte(node, DEJAVU.read_bytes())
    node.bake(font).expect(201)
    assert f"font {font} is corrupt" in node.restart().log


def test_a_corrupt_font_is_never_baked_and_is_repaired_by_sending_it_again(daemon):
    font = daemon.add_font(DEJAVU)
    atlas = daemon.bake(font)
    flip_a_byte(daemon, DEJAVU.read_bytes())
    daemon.bake(font, {"size": 20}).expect(422, "damaged_font")
    daemon.request("HEAD", f"/v1/fonts/{font}").expect(404)
    daemon.get(atlas.location).expect(200)
    daemon.post("/v1/fonts", DEJAVU).expect(201)
    daemon.bake(font, {"size": 20}).expect(201)


def test_jobs_expire_a_day_after_their_end_and_their_atlases_stay(daemon):
    old, recent = bake_twins(daemon, "ab")
    daemon.stop()
    for atlas, hours in ((old, 25), (recent, 23)):
        daemon.execute_sql("UPDATE jobs SET finished_at = finished_at - ? WHERE key = ?", hours * 3600,
                           atlas.json["key"])
    daemon.start()
    wait_until(lambda: [job["key"] for job in daemon.list_items("jobs")] == [recent.json["key"]])
    daemon.get(old.location).expect(200)


def test_the_file_shrinks_after_a_large_deletion(daemon):
    atlas = daemon.bake(ROBOTO, {"page": {"size": [4096, 4608]}, "formats": ["ktx2"]}).expect(201)
    path = daemon.data / "fontbake.db"
    daemon.restart()
    before = path.stat().st_size
    daemon.delete(atlas.location).expect(204)
    daemon.stop()
    assert path.stat().st_size <= before - (32 << 20)
