"""Names, on one node and on two that share a bucket."""
import shutil
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.baked import run_fontbake
from support.paths import FONTBAKED, LATO, ROBOTO
from support.service.daemon import make_auth_headers
from support.service.fake_s3 import LOST, make_error_response
from support.service.libraries import Libraries
from support.service.names import (bake_keys, check_one_writer_wins, follow_redirect, make_if_match, put, resolve_name,
                                   run_concurrently)


@pytest.fixture(params=["alone", "bucket"])
def pair(request):
    """Two clients of one service."""
    if request.param == "alone":
        return [request.getfixturevalue("daemon")] * 2
    return [request.getfixturevalue("start_node")() for _ in range(2)]


def list_objects(s3, directory):
    return [name for name in s3.objects if name.startswith(f"v1/{directory}/")]


def test_a_name_is_given_moved_and_deleted(pair):
    one, other = pair
    keys = bake_keys(one, ROBOTO, 2)
    for client, key, status in ((one, keys[0], 201), (other, keys[1], 200), (one, keys[1], 200)):
        given = put(client, "title-ja", key).expect(status)
        assert given.headers["ETag"] == f'"{key}"'
        assert abs(given.json["updated_at"] - time.time()) < 600
        for reader in pair:
            assert reader.list_items("names") == [given.json]
            assert follow_redirect(reader, "title-ja").json["key"] == key
            assert follow_redirect(reader, "title-ja", archive="zip").files == one.get(f"/v1/atlases/{key}",
                                                                                       archive="zip").files
            assert follow_redirect(reader,
                                   "title-ja/atlas_0.png").body == one.get(f"/v1/atlases/{key}/atlas_0.png").body
    other.delete("/v1/names/title-ja").expect(204)
    one.get("/v1/names/title-ja").expect(404)
    one.delete("/v1/names/title-ja").expect(404)
    assert one.list_items("names") == []
    one.get(f"/v1/atlases/{keys[1]}").expect(200)
    put(one, "title-ja", keys[0], {"If-None-Match": "*"}).expect(201)


def test_conditions_keep_writers_from_overwriting_each_other(pair):
    keys = bake_keys(pair[0], ROBOTO, 5)
    for headers in (make_if_match(keys[0]), {"If-Match": "*"}):
        put(pair[0], "a", keys[0], headers).expect(412, "precondition_failed")
    check_one_writer_wins(pair * 2, "a", keys)
    assert keys[0] in pair[1].request("DELETE", "/v1/names/a",
                                      headers=make_if_match(keys[1])).expect(412).json["detail"]
    pair[1].request("DELETE", "/v1/names/a", headers=make_if_match(keys[0])).expect(204)


def test_a_named_atlas_and_its_fonts_cannot_be_deleted(pair):
    one, other = pair
    fonts = [one.add_font(font) for font in (ROBOTO, LATO)]
    key = one.bake(fonts[0], {"fallback": fonts[1:]}).json["key"]
    for name in ("first", "second"):
        put(one, name, key).expect(201)
    paths = [f"/v1/atlases/{key}", *(f"/v1/fonts/{font}" for font in fonts)]
    for remaining_names in (["first", "second"], ["second"]):
        for path in paths:
            assert other.delete(path).expect(409, "named").json["detail"].split('"')[1] in remaining_names
            other.get(path).expect(200)
        other.delete(f"/v1/names/{remaining_names[0]}").expect(204)
    for path in paths:
        one.delete(path).expect(204)


def test_a_concurrent_name_assignment_and_delete_never_both_succeed(pair):
    one, other = pair
    for key in bake_keys(one, ROBOTO, 6):
        given, deleted = run_concurrently(lambda: put(one, key, key), lambda: other.delete(f"/v1/atlases/{key}"))
        assert (given, deleted) in ((201, 409), (404, 204), (409, 204), (503, 204), (503, 409))
        if given == 201:
            follow_redirect(other, key).expect(200)


def test_names_are_listed_in_pages(pair):
    key, = bake_keys(pair[0], ROBOTO, 1)
    for name in ("b", "a.1", "gone", "Z", "a", "x" * 100):
        put(pair[0], name, key).expect(201)
    pair[0].delete("/v1/names/gone").expect(204)
    pages, cursor = [], ""
    while cursor is not None:
        page = pair[1].get("/v1/names", limit=2, cursor=cursor).json
        pages.append([item["name"] for item in page["items"]])
        cursor = page["next"]
    assert pages == [["Z", "a"], ["a.1", "b"], ["x" * 100]]


def test_bad_requests_change_nothing(pair):
    client = pair[0]
    key, = bake_keys(client, ROBOTO, 1)
    for name in ("x" * 101, "x" * 500, ".a", "-a", "a%20b", "%C3%A9", "a%0D%0Ab"):
        put(client, name, key).expect(400, "bad_name")
    for value in (None, 1, "", key[1:], key + "0", "g" * 64, key + "\0"):
        assert put(client, "a", value).expect(422).json["field"] == "/key"
    client.request("PUT", "/v1/names/a").expect(422)
    client.request("PUT", "/v1/names/a", key).expect(400, "unreadable")
    put(client, "a", "0" * 64).expect(404)
    assert client.list_items("names") == []
    client.request("PUT", "/v1/names/a", f'\ufeff{{"key": "{key.upper()}"}}\r\n'.encode()).expect(201)
    client.request("PUT", "/v1/names/b", client.get(f"/v1/atlases/{key}").body).expect(201)
    assert resolve_name(client, "a") == resolve_name(client, "b") == key


def test_the_redirect_keeps_its_query_and_is_not_cached(daemon):
    key = daemon.bake(ROBOTO).json["key"]
    put(daemon, "a", key)
    for text in ("a+b & c=%41#?\r\nd", "a" + "\u4e00" * 1365):
        drawn = daemon.get(f"/v1/atlases/{key}/preview", text=text, width=90).expect(200)
        assert follow_redirect(daemon, "a/preview", text=text, width=90).body == drawn.body
    reply = daemon.request("HEAD", "/v1/names/a/x%0D%0A%3F.png?v=1&bare").expect(307)
    assert reply.location == f"../../atlases/{key}/x%0D%0A%3F.png?v=1&bare"
    assert reply.headers["Cache-Control"] == "no-store"


def test_curl_follows_a_name_with_a_token_behind_a_path_prefix(start_daemon, tmp_path):
    writer, reader = "a-token-that-may-write", "a-token-that-may-read"
    (tmp_path / "tokens").write_text(f"write {writer}\nread {reader}\n")
    daemon = start_daemon("--tokens", tmp_path / "tokens")
    font = daemon.post("/v1/fonts", ROBOTO, make_auth_headers(writer)).json["id"]
    key = daemon.post("/v1/atlases", {"font": font}, make_auth_headers(writer)).json["key"]
    put(daemon, "a", key, make_auth_headers(reader)).expect(403)
    put(daemon, "a", key, make_auth_headers(writer)).expect(201)
    daemon.get("/v1/names/a").expect(401)

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = daemon.get(self.path.split("/prefix")[1], {"Authorization": self.headers["Authorization"]})
            self.send_response(reply.status)
            self.send_header("Location", reply.location or "")
            self.end_headers()
            self.wfile.write(reply.body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        try:
            for rest in ("?archive=tar", "/atlas_0.png"):
                fetched = subprocess.check_output(["curl", "-fsSL", "--noproxy", "*", "--oauth2-bearer", reader,
                                                   f"http://127.0.0.1:{proxy.server_port}/prefix/v1/names/a{rest}"])
                assert fetched == daemon.get(f"/v1/atlases/{key}{rest}", make_auth_headers(reader)).expect(200).body
        finally:
            proxy.shutdown()


def test_a_named_atlas_outlasts_eviction_an_upgrade_and_a_restore(start_daemon, tmp_path):
    libraries = Libraries(tmp_path)
    daemon = start_daemon("--cache-size", 1, env=libraries.env)
    old = daemon.bake(ROBOTO, archive="tar")
    unnamed, _ = bake_keys(daemon, ROBOTO, 2)
    assert daemon.get_status()["cache"]["evicted"] == 2
    put(daemon, "a", old.location[-64:]).expect(201)
    libraries.upgrade()
    bake_keys(daemon, LATO, 3)
    put(daemon, "a", unnamed).expect(410, "gone")
    assert run_fontbake("--data", daemon.data, "--backup", tmp_path / "copy", program=FONTBAKED).returncode == 0
    daemon.stop()
    shutil.rmtree(daemon.data)
    daemon.data.mkdir()
    shutil.copy(tmp_path / "copy", daemon.data / "fontbake.db")
    assert follow_redirect(daemon.start(), "a", archive="tar").expect(200).body == old.body
    daemon.delete("/v1/names/a").expect(204)
    bake_keys(daemon, ROBOTO, 1)
    daemon.get(old.location).expect(410)


def test_a_named_atlas_outlasts_the_lifecycle_rule_and_an_upgrade(start_node, s3, tmp_path):
    libraries = Libraries(tmp_path)
    node = start_node()
    old = node.bake(ROBOTO, archive="tar")
    key = old.location[-64:]
    image = node.get(f"{old.location}/preview", text="old").body
    del s3.objects[f"v1/atlases/{key}"]
    for name in ("a", "b"):
        put(node, name, key).expect(201)
    node.delete("/v1/names/a").expect(204)
    libraries.upgrade()
    new = start_node("--cache-size", 1, env=libraries.env)
    for _ in range(2):
        assert follow_redirect(new, "b", archive="tar").expect(200).body == old.body
        assert follow_redirect(new, "b/preview", text="old").body == image
        bake_keys(new, LATO, 2)
    new.delete("/v1/names/b").expect(204)
    assert list_objects(s3, "named") == []
    new.get(old.location).expect(410)


def test_import_brings_names_along_and_overwrites_none(daemon, start_node, s3):
    node = start_node()
    theirs, = bake_keys(node, LATO, 1)
    put(node, "taken", theirs)
    old = daemon.bake(ROBOTO, archive="tar")
    for name in ("a", "taken", "z"):
        put(daemon, name, old.location[-64:]).expect(201)
    daemon.stop()
    result = run_fontbake("--data", daemon.data, "--s3-url", s3.url, "--s3-import", env=s3.env, program=FONTBAKED)
    assert result.returncode == 0
    assert "2 names" in result.stdout
    assert "the name taken of" in result.stdout
    assert resolve_name(node, "taken") == theirs
    assert follow_redirect(node, "z", archive="tar").body == old.body
    assert len(node.list_items("jobs")) == 1


def test_a_bucket_error_is_never_treated_as_a_result(start_node, s3):
    node = start_node()
    keys = bake_keys(node, ROBOTO, 2)
    s3.fail("PUT v1/names", LOST)
    put(node, "a", keys[0], {"If-None-Match": "*"}).expect(201)
    for pattern, request in (("GET v1/names", lambda: node.get("/v1/names/a")),
                             ("GET v1/names", lambda: node.get("/v1/names")),
                             ("GET v1/names", lambda: node.delete(f"/v1/atlases/{keys[0]}")),
                             ("PUT v1/named", lambda: put(node, "a", keys[1]))):
        s3.fail(pattern, make_error_response(403, "AccessDenied"))
        request().expect(503)
        assert follow_redirect(node, "a").json["key"] == keys[0]


def test_a_corrupt_name_is_absent_until_it_is_given_again(start_node, s3):
    node = start_node()
    keys = bake_keys(node, ROBOTO, 2)
    put(node, "a", keys[0])
    whole = s3.objects["v1/names/a"]
    for corrupted in (whole.replace(keys[0].encode(), keys[1].encode()), whole[:-1], whole[:30], b"\0" * 200):
        s3.objects["v1/names/a"] = corrupted
        node.get("/v1/names/a").expect(404)
    put(node, "a", keys[1]).expect(201)


def test_a_dead_nodes_marker_expires(start_node, s3):
    node = start_node()
    key, = bake_keys(node, ROBOTO, 1)
    for template, request, rejection, success in (
            ("deleting/{}/{}-0", lambda: put(node, "a", key), 503, 201),
            ("named/{}/{}-0/b", lambda: node.delete(f"/v1/atlases/{key}"), 409, 204)):
        fresh, old = ("v1/" + template.format(key, int(time.time()) - age) for age in (0, 1000))
        s3.objects[fresh] = b""
        request().expect(rejection)
        s3.objects[old] = s3.objects.pop(fresh)
        request().expect(success)
        node.delete("/v1/names/a")
    assert list_objects(s3, "named") == list_objects(s3, "deleting") == []


def test_a_copy_of_an_atlas_deleted_through_another_node_cannot_be_named(start_node, s3):
    owner, other = start_node(), start_node()
    key, = bake_keys(owner, ROBOTO, 1)
    other.delete(f"/v1/atlases/{key}").expect(204)
    put(owner, "a", key).expect(409, "not_shared")
    assert list_objects(s3, "named") == []


def test_an_atlas_is_deleted_with_its_names_or_not_at_all(pair):
    first, second = pair
    key, other_key = (first.bake(ROBOTO, {"size": size}).json["key"] for size in (8, 9))
    for name, named_key in (("menu", key), ("menu2", key), ("other", other_key)):
        put(first, name, named_key)
    second.request("DELETE", f"/v1/atlases/{key}?names=menu2").expect(409, "named")
    assert [item["name"] for item in first.get("/v1/names").json["items"]] == ["menu", "menu2", "other"]
    first.request("DELETE", f"/v1/atlases/{key}?names=menu2,other,unknown,menu").expect(204)
    assert [item["name"] for item in second.get("/v1/names").json["items"]] == ["other"]
    first.get(f"/v1/atlases/{key}").expect(404)
