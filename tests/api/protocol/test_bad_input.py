import socket

import pytest

from support.paths import ROBOTO
from support.service.daemon import MULTIPART, TIMEOUT, encode_multipart

FONT = ROBOTO.read_bytes()
UNKNOWN = "0" * 64


@pytest.fixture
def daemon(start_daemon):
    """Afterwards, it must have stored nothing, and must still bake."""
    started = start_daemon("--max-upload", "1M")
    yield started
    assert started.list_items("fonts") == started.list_items("atlases") == []
    started.bake(ROBOTO, {"charset": {"text": "A"}}).expect(201)


@pytest.mark.parametrize("data", [b"", b"<html>Not found</html>", FONT[:100], FONT[:len(FONT) // 2]],
                         ids=["empty", "text", "header", "half"])
def test_what_is_not_a_font_is_rejected(daemon, data):
    for reply in (daemon.post("/v1/fonts", data), daemon.post_parts("/v1/fonts", [("font", data)]), daemon.bake(data)):
        assert reply.expect(422, "bad_font").json["field"] == "/font"


@pytest.mark.parametrize("params, status, field", [
    ('{"size": ', 400, ""),
    (b'{"name": "\xff"}', 400, ""),
    ({"sise": 12}, 422, "/sise"),
    ({"size": 2000}, 422, "/size"),
    ({"page": {"size": "big"}}, 422, "/page/size"),
    ({"font": UNKNOWN}, 422, "/font"),
    ({"size": 64, "page": {"size": [128, 128], "max_count": 1}}, 422, "/page"),
    ({"charset": {"text": "A中"}, "missing": "fail"}, 422, "/charset"),
])
def test_bad_parameters_are_rejected_by_field(daemon, params, status, field):
    assert daemon.bake(ROBOTO, params).expect(status).json["field"].startswith(field)


def test_a_bake_needs_a_font_that_is_sent_or_stored(daemon):
    for reply in (daemon.post("/v1/atlases", {}), daemon.bake(UNKNOWN)):
        assert reply.expect(422).json["field"] == "/font"
    daemon.post("/v1/atlases", ROBOTO).expect(400)
    assert "empty" in daemon.post("/v1/atlases", b"").expect(400).json["detail"]


def test_a_broken_multipart_body_is_rejected(daemon):
    assert '"fnot"' in daemon.post_parts("/v1/atlases", [("fnot", FONT)]).expect(400, "unknown_part").json["detail"]
    daemon.post_parts("/v1/atlases", [("font", FONT), ("extra", "")]).expect(400, "unknown_part")
    daemon.post_parts("/v1/fonts", [("font", FONT), ("params", {})]).expect(400, "unknown_part")
    assert "twice" in daemon.post_parts("/v1/atlases", [("font", FONT)] * 2).expect(400).json["detail"]
    whole = encode_multipart([("font", FONT), ("params", {"size": 12})])
    for body in (whole[:-8], whole[:1000], whole[:40], whole.replace(b'; name="font"', b""), b"no parts"):
        daemon.post("/v1/atlases", body, MULTIPART).expect(400)
    daemon.post("/v1/atlases", whole, {"Content-Type": "multipart/form-data"}).expect(400)


def test_too_much_is_413_however_it_is_sent(daemon):
    large = bytes(3 << 20)
    daemon.post("/v1/fonts", large).expect(413)
    daemon.request("POST", "/v1/fonts", iter([large])).expect(413)
    daemon.bake(large).expect(413)
    daemon.post("/v1/atlases", b" " * (17 << 20)).expect(413)
    with socket.create_connection(("127.0.0.1", daemon.port), TIMEOUT) as client:
        client.sendall(b"POST /v1/fonts HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999\r\n"
                       b"Expect: 100-continue\r\n\r\n")
        assert client.recv(4096).startswith(b"HTTP/1.1 413")


def test_an_abandoned_upload_leaves_nothing(daemon):
    with socket.create_connection(("127.0.0.1", daemon.port), TIMEOUT) as client:
        client.sendall(b"POST /v1/fonts HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999\r\n\r\n" + FONT)
        client.shutdown(socket.SHUT_WR)
        assert client.recv(4096) == b""


def test_a_bad_query_argument_is_rejected_by_name(daemon):
    for query in ({"archive": "rar"}, {"archve": "tar"}, {"wait": -1}, {"wait": "nan"}, {"wait": ""}):
        assert next(iter(query)) in daemon.bake(ROBOTO, **query).expect(400, "bad_query").json["detail"]
    for query in ({"limit": 0}, {"limit": 1001}, {"cursor": "x"}, {"cursor": "9" * 30}):
        assert next(iter(query)) in daemon.get("/v1/fonts", **query).expect(400, "bad_query").json["detail"]


def test_unknown_paths_and_methods(daemon):
    for path in ("/nothing", "/%ff%0d%0a", "/v1/fonts/abc", f"/v1/jobs/{UNKNOWN}", f"/v1/atlases/{UNKNOWN}/a.png"):
        daemon.get(path).expect(404, "not_found")
    assert daemon.request("PUT", "/v1/fonts", FONT).expect(405).headers["Allow"] == "POST, GET, HEAD"
