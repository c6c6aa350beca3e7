"""Three daemons on a real bucket, behind the shipped nginx configuration."""
import itertools
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.baked import run_fontbake
from support.paths import FONTBAKED, LATO, NOTO_CJK, ROBOTO
from support.service.cluster import Minio, Nginx, find_free_port, run_server
from support.service.daemon import wait_until
from support.service.fake_s3 import sha256
from support.service.names import bake_keys, check_one_writer_wins, follow_redirect, make_if_match, put, resolve_name


@pytest.fixture
def minio(tmp_path_factory):
    with run_server(Minio(tmp_path_factory.mktemp("minio"))) as server:
        yield server


@pytest.fixture
def start_node(minio, start_daemon):
    """On a port that it keeps across restarts."""
    return lambda **options: start_daemon("--s3-url", minio.url, "--listen", f"127.0.0.1:{find_free_port()}",
                                          env=minio.env,
                                          **options)


@pytest.fixture
def nodes(start_node, mock_worker):
    """The first one's bakes can be blocked."""
    return [start_node(program=mock_worker.program), start_node(), start_node()]


@pytest.fixture
def front(nodes, tmp_path_factory):
    with run_server(Nginx(tmp_path_factory.mktemp("nginx"), nodes)) as server:
        yield server


def test_upload_through_one_node_bake_through_a_second_fetch_from_a_third(nodes, daemon):
    baked = nodes[1].bake(nodes[0].add_font(ROBOTO), {"type": "msdf"}).expect(201)
    assert nodes[2].get(baked.location, archive="tar").files == daemon.bake(ROBOTO, {"type": "msdf"},
                                                                            archive="tar").files
    assert [node.get_status()["queue"]["done"] for node in nodes] == [0, 1, 0]


def test_the_front_takes_turns_and_passes_large_fonts_long_urls_and_browsers(front, nodes):
    origin = {"Origin": f"https://127.0.0.1:{front.port}"}
    font = front.post("/v1/fonts", NOTO_CJK, origin).expect(201).json["id"]
    atlas = front.bake(font, {"face": 0, "size": 8, "charset": {"text": "\u4e00"}}).expect(201).location
    previews = {front.get(f"{atlas}/preview", text="\u4e00" * 1365, width=800).expect(200).body for _ in nodes}
    assert len(previews) == 1
    assert all(len(node.list_items("atlases")) == 1 for node in nodes)
    front.post("/v1/fonts", ROBOTO, {"Origin": "https://elsewhere.example"}).expect(403, "foreign_origin")


def test_nothing_acknowledged_is_lost_when_a_node_is_killed_and_wiped_under_load(front, nodes, mock_worker, start_node):
    killed_node, numbers, stop_event = nodes[0], itertools.count(), threading.Event()
    fonts, jobs = [], []

    def load():
        while not stop_event.is_set():
            fonts.append(font := front.add_font(LATO.read_bytes() + b"%d" % next(numbers)))
            reply = front.bake(font, {"size": 12}, wait=0)
            assert reply.status in (200, 201, 202)
            jobs.append((reply.json["key"], font))

    def run_clients_until(condition):
        wait_until(lambda: condition() or any(client.done() for client in clients))

    mock_worker.hold()
    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(load) for _ in range(4)]
        try:
            run_clients_until(lambda: len(jobs) >= 20 and killed_node.get_status()["queue"]["queued"] >= 3)
            unfinished = {job["key"] for job in killed_node.list_items("jobs")} & {key for key, _ in jobs}
            killed_node.stop(signal.SIGKILL)
            shutil.rmtree(killed_node.data)
            mock_worker.release()
            target = len(jobs) + 20
            run_clients_until(lambda: len(jobs) >= target)
            killed_node.start()
            run_clients_until(lambda: len(jobs) >= target + 20)
        finally:
            stop_event.set()
    for client in clients:
        client.result()
    assert unfinished
    observer_node = start_node()
    for font in fonts:
        observer_node.get(f"/v1/fonts/{font}").expect(200)
    for key, font in jobs:
        assert front.get(f"/v1/jobs/{key}", wait=100).expect(200).json["state"] == "done"
        manifest = front.get(f"/v1/atlases/{key}").expect(200).json
        file = manifest["files"][0]
        assert manifest["params"]["font"] == font
        assert sha256(observer_node.get(f"/v1/atlases/{key}/{file['name']}").body) == file["sha256"]
    assert observer_node.list_items("jobs") == []


def test_the_bucket_stops_and_starts_again(front, nodes, minio):
    font = front.add_font(ROBOTO)
    atlas = front.bake(font).location
    for node in nodes:
        node.get(atlas).expect(200)
    minio.kill()
    for _ in range(2 * len(nodes)):
        front.post("/v1/fonts", LATO).expect(503, "bucket_unavailable")
        front.bake(font, {"size": 9}, wait=0).expect(503, "bucket_unavailable")
        front.get(f"{atlas}/atlas_0.png").expect(200)
        front.bake(font).expect(200)
    assert not any(node.get_status()["bucket"]["reachable"] for node in nodes)
    minio.start()
    for node in nodes:
        wait_until(lambda: node.bake(font, {"size": 9}).status in (200, 201))
    front.get(front.bake(LATO).expect(201).location).expect(200)


def test_a_new_node_serves_old_atlases_without_baking(start_node):
    old = start_node()
    archives = [old.bake(font, {"type": kind}, archive="zip") for font in (ROBOTO, LATO) for kind in ("bitmap", "msdf")]
    old.stop()
    new = start_node()
    for archive in archives:
        assert new.get(archive.location, archive="zip").expect(200).body == archive.body
    assert new.list_items("jobs") == []
    assert new.get_status()["bucket"]["fetched"] == len(archives)


def test_deleting_a_font_empties_the_bucket(nodes, minio):
    font = nodes[0].add_font(ROBOTO)
    atlases = [nodes[1].bake(font, {"size": size}).location for size in (8, 9)]
    assert len(minio.list_object_names()) == 7
    notes = f"{minio.url}/v1/uses/{font}/{'0' * 60}[0000-1000]"  # A list has up to 1000 names a page.
    assert minio.run_curl("-X", "PUT", "-d", "", notes).returncode == 0
    nodes[2].delete(f"/v1/fonts/{font}").expect(204)
    assert minio.list_object_names() == []
    nodes[0].get(atlases[0]).expect(404)


def test_all_nodes_agree_on_names_and_one_of_several_writers_wins(front, nodes, minio):
    font = front.add_font(ROBOTO)
    keys = bake_keys(front, font, 7)
    names = ["a", "a-1", "a.b", "b", "c"]
    for name in names:
        check_one_writer_wins(nodes * 2, name, keys)
    assert sum(name.startswith("v1/named/") for name in minio.list_object_names()) == len(names)
    follow_redirect(front, "a/preview", text="a" + "\u4e00" * 1365).expect(200)
    for node in nodes:
        assert [item["name"] for item in node.list_items("names")] == names
        node.delete(f"/v1/atlases/{keys[0]}").expect(409, "named")
        node.delete(f"/v1/fonts/{font}").expect(409, "named")
    for name in names:
        front.request("DELETE", f"/v1/names/{name}", headers=make_if_match(keys[1])).expect(412)
        front.request("DELETE", f"/v1/names/{name}", headers=make_if_match(keys[0])).expect(204)
    assert [node.list_items("names") for node in nodes] == [[], [], []]
    check_one_writer_wins(nodes * 2, "a", keys)
    front.delete("/v1/names/a").expect(204)
    front.delete(f"/v1/fonts/{font}").expect(204)
    assert minio.list_object_names() == [f"v1/names/{name}" for name in names]


def test_a_name_outlasts_expiry_a_wiped_node_and_a_stop_of_the_bucket(start_node, minio):
    node = start_node()
    old = node.bake(ROBOTO, archive="tar")
    key = old.location[-64:]
    put(node, "title", key).expect(201)
    assert minio.run_curl("-X", "DELETE", f"{minio.url}/v1/atlases/{key}").returncode == 0
    node.stop(signal.SIGKILL)
    shutil.rmtree(node.data)
    assert follow_redirect(node.start(), "title", archive="tar").body == old.body
    assert node.list_items("jobs") == []
    minio.kill()
    for reply in (node.get("/v1/names/title"), put(node, "other", key), node.delete(old.location)):
        reply.expect(503, "bucket_unavailable")
    minio.start()
    wait_until(lambda: node.get("/v1/names/title").status != 503)
    assert resolve_name(node, "title") == key


@pytest.mark.parametrize("suffix, env, cause", [
    ("", {"AWS_SECRET_ACCESS_KEY": "wrong"}, "SignatureDoesNotMatch"), ("-other", {}, "NoSuchBucket"),
    ("/directory", {}, "no path inside"), ("", {"AWS_CA_BUNDLE": ""}, "certificate")])
def test_a_wrong_setting_stops_the_start(minio, tmp_path, suffix, env, cause):
    result = run_fontbake("--listen", "127.0.0.1:0", "--data", tmp_path, "--s3-url", minio.url + suffix,
                          env={**minio.env, **env}, program=FONTBAKED)
    assert result.returncode == 1
    assert cause in result.stderr


def test_a_forced_cancel_reaches_the_node_that_has_the_job(nodes, mock_worker):
    mock_worker.hold()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(nodes[0].bake, ROBOTO)
        try:
            wait_until(lambda: nodes[0].get_status()["queue"]["running"])
            job, = nodes[0].list_items("jobs")
            nodes[1].request("DELETE", f"/v1/jobs/{job['key']}?force=true").expect(200)
        finally:
            mock_worker.release()
        waiting.result().expect(409, "cancelled")
