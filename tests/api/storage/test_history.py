"""What evicted atlases and finished jobs leave behind is small and bounded."""
import gzip
import json
import random

import pytest

from support.inputs.bdf import make_bdf
from support.paths import ROBOTO
from support.service.daemon import wait_until
from support.service.observe import read_metrics


def get_keys(*replies):
    return {reply.json["key"] for reply in replies}


def get_known_keys(daemon):
    return {atlas["key"] for atlas in daemon.list_items("atlases")}


def bake_atlases(daemon, names):
    """Atlases whose records are of nearly one size."""
    return [daemon.bake(make_bdf(), {"size": 8, "name": name}).expect(201) for name in names]


def make_sentences(count):
    generator = random.Random(1)
    words = ["".join(generator.choices("abcdefghij", k=generator.randint(2, 9))) for _ in range(2000)]
    return {f"line{index}": " ".join(generator.choices(words, k=9)) for index in range(count)}


def get_used_bytes(daemon):
    (size,), = daemon.execute_sql("SELECT (page_count - freelist_count) * page_size"
                                  " FROM pragma_page_count, pragma_freelist_count, pragma_page_size")
    return size


@pytest.fixture
def start_with_history_of(start_daemon):
    probe = start_daemon("--cache-size", 1)
    bake_atlases(probe, "ab")
    size = probe.get_status()["cache"]["history_bytes"]
    return lambda count: start_daemon("--cache-size", 1, "--history-size", int(size * (count + 0.5)))


def test_an_evicted_atlas_keeps_its_parameters_compressed_and_once(start_daemon):
    daemon, strings = start_daemon("--cache-size", 1), make_sentences(1000)
    atlas = daemon.bake(ROBOTO, {"strings": strings}).expect(201)
    daemon.bake(make_bdf(), {"size": 8}).expect(201)
    once = len(gzip.compress(json.dumps(strings).encode()))
    assert once * 0.9 < daemon.get_status()["cache"]["history_bytes"] < once * 1.1 + 4000
    assert daemon.execute_sql("SELECT count(*) FROM file_blobs JOIN files ON file = seq WHERE atlas = 1") == [(0,)]
    assert daemon.list_items("atlases")[1].items() >= {**atlas.json, "evicted": True}.items()
    assert daemon.get(atlas.location).expect(200).body == atlas.body


def test_the_file_stops_growing_however_many_atlases_are_asked_for(start_daemon):
    daemon, strings = start_daemon("--cache-size", "200K", "--history-size", "100K"), make_sentences(1000)
    font, sizes = daemon.add_font(ROBOTO), []
    for edit in range(30):
        daemon.bake(font, {"size": 8, "strings": {**strings, "edited": "a" * (edit + 1)}}).expect(201)
        sizes.append(get_used_bytes(daemon))
        assert daemon.get_status()["cache"]["history_bytes"] <= 100 << 10
    assert sizes[-1] <= max(sizes[:15]) + (48 << 10)


def test_manifests_count_as_cached_files(daemon):
    atlas = daemon.bake(ROBOTO, {"size": 8, "strings": make_sentences(1000)}).expect(201)
    assert daemon.get_status()["cache"]["bytes"] >= len(atlas.body) + sum(file["size"] for file in atlas.json["files"])


def test_the_evicted_atlas_that_was_used_least_recently_is_purged(start_with_history_of):
    daemon = start_with_history_of(2)
    a, b, c = bake_atlases(daemon, "abc")
    daemon.get(a.location).expect(200)
    assert get_known_keys(daemon) == get_keys(a, b, c)
    d, = bake_atlases(daemon.restart(), "d")
    assert get_known_keys(daemon) == get_keys(a, c, d)
    daemon.get(b.location).expect(404)
    daemon.get(f"/v1/jobs/{b.json['key']}").expect(404)
    assert bake_atlases(daemon, "b")[0].body == b.body


def test_the_oldest_atlas_is_not_purged_by_its_own_bake(start_with_history_of):
    daemon = start_with_history_of(1)
    a, b = bake_atlases(daemon, "ab")
    assert daemon.get(a.location).expect(200).body == a.body
    assert get_known_keys(daemon) == get_keys(a, b)


def test_a_smaller_history_size_applies_at_the_start(start_daemon):
    daemon = start_daemon("--cache-size", 1)
    *_, last = bake_atlases(daemon, "abc")
    figures, cache = read_metrics(daemon), daemon.get_status()["cache"]
    assert figures["history_bytes"] == cache["history_bytes"] > 0
    assert figures["history_limit_bytes"] == cache["history_limit"] == 1 << 30
    daemon.command += ["--history-size", "1"]
    daemon.restart()
    wait_until(lambda: get_known_keys(daemon) == get_keys(last))
    assert daemon.get_status()["cache"]["history_bytes"] == 0


def test_a_named_atlas_is_not_purged_even_without_its_files(start_with_history_of):
    daemon = start_with_history_of(1)
    a, _ = bake_atlases(daemon, "ab")
    daemon.execute_sql("INSERT INTO names (name, key) VALUES ('title', ?)", a.json["key"])
    *_, last = bake_atlases(daemon, "cde")
    assert get_known_keys(daemon) == get_keys(a, last)
    assert daemon.get(a.location).expect(200).body == a.body


def test_a_node_finds_a_purged_key_in_the_bucket(start_node):
    node = start_node("--cache-size", 1, "--history-size", 1)
    a, _, last = bake_atlases(node, "abc")
    assert a.json["key"] not in get_known_keys(node)
    assert node.get(a.location).expect(200).body == a.body


@pytest.mark.parametrize("corrupt", ["X''", "substr(params, 1, 40)", "zeroblob(99)",
                                     "CAST(substr(params, 1, 99) || X'ffffffff' AS BLOB)"])
def test_a_corrupt_record_is_repaired_by_sending_the_parameters_again(start_daemon, corrupt):
    daemon = start_daemon("--cache-size", 1)
    a, b = bake_atlases(daemon, "ab")
    daemon.execute_sql(f"UPDATE atlas_records SET params = {corrupt} WHERE atlas = 1")
    assert get_known_keys(daemon) == get_keys(a, b)
    assert "corrupt" in daemon.get(a.location).expect(404).json["detail"]
    assert bake_atlases(daemon, "a")[0].body == a.body
    bake_atlases(daemon, "c")
    assert daemon.get(a.location).expect(200).body == a.body


def test_a_finished_job_is_purged_after_200_000_later_ones_and_an_accepted_one_is_not(start_daemon, mock_worker):
    daemon = start_daemon(program=mock_worker.program)
    first, second = bake_atlases(daemon, "ab")
    mock_worker.hold()
    accepted = daemon.bake(make_bdf(), {"size": 8, "name": "c"}, wait=0).expect(202)
    for seq, name, kept in [(200_001, "d", get_keys(second, accepted)), (300_000, "e", get_keys(accepted))]:
        daemon.execute_sql("UPDATE sqlite_sequence SET seq = ? WHERE name = 'jobs'", seq - 1)
        daemon.bake(make_bdf(), {"size": 8, "name": name}, wait=0).expect(202)
        assert {job["key"] for job in daemon.list_items("jobs")} & get_keys(first, second, accepted) == kept
    mock_worker.release()
    daemon.get(first.location).expect(200)
