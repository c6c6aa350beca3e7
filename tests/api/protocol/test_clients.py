"""Clients that are slow, disconnect, connect in large numbers or frame their requests ambiguously."""
import contextlib
import hashlib
import json
import re
import select
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.paths import ROBOTO
from support.service.daemon import MULTIPART, TIMEOUT, encode_multipart, wait_until
from support.service.observe import (await_event, await_metric, connect, make_request_head, read_metrics, read_reply,
                                     send_raw_request)

MIB = 1 << 20
# Its texture is 16 MiB, far more than the kernel's socket buffers take.
LARGE = {"page": {"size": [2048, 2048]}, "formats": ["ktx2"]}


@pytest.fixture
def keep():
    """keep(connection) closes it when the test ends."""
    with contextlib.ExitStack() as stack:
        yield stack.enter_context


def restart_with_file_limit(daemon, count):
    daemon.command[:0] = ["prlimit", f"--nofile={count}"]
    return daemon.restart()


def make_upload_headers(size, *headers):
    return make_request_head("POST", "/v1/fonts", f"Content-Length: {size}", *headers)


def send_one_byte(connections):
    """Sends a byte on each, and returns those that are still open."""
    poller = select.poll()
    for connection in connections:
        poller.register(connection, select.POLLIN)
        with contextlib.suppress(ConnectionError):
            connection.send(b"a")
    closed = dict(poller.poll(0))
    return [connection for connection in connections if connection.fileno() not in closed]


def get_peak_memory(daemon):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{daemon.process.pid}/status").read_text())[1]) << 10


def test_idle_and_slow_clients_are_disconnected(start_daemon, keep):
    daemon = start_daemon("--client-timeout", 1)
    silent = keep(connect(daemon))
    kept_alive = keep(connect(daemon, make_request_head("GET", "/healthz")))
    read_reply(kept_alive).expect(200)
    slow = [keep(connect(daemon, start)) for start in (
        b"GET /", b"GET /healthz HTTP/1.1\r\nPadding: ", make_upload_headers(60 * MIB) + bytes(30 * MIB),
        make_request_head("POST", "/nowhere", f"Content-Length: {MIB}"))]
    wait_until(lambda: not send_one_byte(slow))
    assert silent.recv(1) == kept_alive.recv(1) == b""
    assert await_event(daemon, "request", path="/v1/fonts")["error"] == "client_too_slow"
    figures = read_metrics(daemon)
    assert (figures["connections_cut_off_total"], figures["uploads_in_flight_bytes"]) == (6, 0)


def test_steady_transfers_and_waits_may_outlast_the_timeout(start_daemon, mock_worker, keep):
    daemon = start_daemon("--client-timeout", 1.5, program=mock_worker.program)
    texture = daemon.bake(ROBOTO, LARGE).location + "/atlas_0.ktx2"
    mock_worker.hold()
    font = ROBOTO.read_bytes()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(daemon.bake, ROBOTO)
        upload = keep(connect(daemon, make_upload_headers(len(font))))
        download = keep(connect(daemon, make_request_head("GET", texture, "Connection: close"), receive_buffer=16384))
        received = b""
        for start in range(0, len(font), step := len(font) // 30):
            upload.sendall(font[start:start + step])
            received += download.recv(32768)
            time.sleep(0.1)
        mock_worker.release()
        waiting.result().expect(201)
    read_reply(upload).expect(200)
    received += keep(download.makefile("rb")).read()
    assert received.partition(b"\r\n\r\n")[2] == daemon.get(texture).body


def test_a_client_that_does_not_read_is_disconnected(start_daemon, keep):
    daemon = start_daemon("--client-timeout", 1)
    archive = daemon.bake(ROBOTO, LARGE).location
    connection = keep(connect(daemon, make_request_head("GET", f"{archive}?archive=tar"), receive_buffer=4096))
    assert await_event(daemon, "request", method="GET", path=archive)["error"] == "client_too_slow"
    with pytest.raises(ConnectionResetError):
        read_reply(connection)
    assert read_metrics(daemon)["replies_in_flight_bytes"] == 0


@pytest.mark.parametrize("start", [b"GET /", make_upload_headers(MIB)], ids=["headers", "body"])
def test_many_slow_clients_do_not_block_a_normal_client(start_daemon, keep, start):
    daemon = restart_with_file_limit(start_daemon("--client-timeout", 100 * TIMEOUT), 256)
    assert read_metrics(daemon)["connections_limit"] == 64
    connections = [keep(connect(daemon, start)) for _ in range(100)]
    with ThreadPoolExecutor() as pool:
        valid_request = pool.submit(daemon.bake, ROBOTO)
        wait_until(lambda: len(send_one_byte(connections)) < 64 and valid_request.done())
    valid_request.result().expect(201)


def test_disconnected_waiters_are_released_and_the_job_continues(start_daemon, mock_worker, keep):
    mock_worker.hold()
    daemon = restart_with_file_limit(start_daemon(program=mock_worker.program), 256)
    font = daemon.add_font(ROBOTO)
    body = json.dumps({"font": font}).encode()
    request = make_request_head("POST", "/v1/atlases", f"Content-Length: {len(body)}") + body
    waiters = [keep(connect(daemon, request)) for _ in range(32)]  # Half of the connections.
    await_metric(daemon, "requests_waiting", 32)
    daemon.bake(font).expect(429, "too_many_waiters")
    for waiter in waiters:
        waiter.close()
    await_metric(daemon, "requests_waiting", 0)
    assert await_event(daemon, "request", error="client_gone")["status"] == 499
    job = daemon.bake(font, wait=0).expect(202)
    mock_worker.release()
    assert daemon.get(job.location, wait=TIMEOUT).json["state"] == "done"
    assert daemon.get_status()["queue"]["done"] == 1


def test_reads_of_an_evicted_atlas_cannot_take_every_connection(start_daemon, mock_worker, keep):
    daemon = restart_with_file_limit(start_daemon("--cache-size", "1K", program=mock_worker.program), 256)
    evicted = daemon.bake(ROBOTO).location + "/atlas.json"
    daemon.bake(ROBOTO, {"size": 10})
    await_metric(daemon, "atlases_evicted", 1)
    mock_worker.hold()
    readers = [keep(connect(daemon, make_request_head("GET", evicted))) for _ in range(32)]
    await_metric(daemon, "requests_waiting", 32)
    daemon.get(evicted).expect(503, "not_ready")
    mock_worker.release()
    assert {read_reply(reader).status for reader in readers} == {200}


def test_uploads_past_the_budget_are_rejected_until_it_is_released(start_daemon, keep):
    daemon = start_daemon("--max-in-flight", "1M")
    font = daemon.add_font(ROBOTO)
    keep(connect(daemon, make_upload_headers(60 * MIB)))  # Content-Length alone reserves nothing.
    owner = keep(connect(daemon, make_upload_headers(3 * MIB) + bytes(2 * MIB)))  # Alone, it may exceed the budget.
    await_metric(daemon, "uploads_in_flight_bytes", 2 * MIB)
    assert daemon.post("/v1/fonts", ROBOTO).expect(429, "too_many_uploads").headers["Retry-After"] == "1"
    daemon.request("POST", "/v1/fonts", iter([ROBOTO.read_bytes()])).expect(429, "too_many_uploads")
    send_raw_request(daemon, make_upload_headers(MIB, "Expect: 100-continue")).expect(429)
    daemon.bake(font).expect(201)
    owner.close()
    await_metric(daemon, "uploads_in_flight_bytes", 0)
    daemon.post("/v1/fonts", ROBOTO).expect(200)


def test_uploads_of_many_parts_leave_descriptors_for_others(start_daemon, keep):
    daemon = restart_with_file_limit(start_daemon(), 256)
    font = daemon.add_font(ROBOTO)
    body = encode_multipart([("fallback", bytes(70000))] * 16)
    start = make_request_head("POST", "/v1/atlases", f"Content-Length: {len(body)}",
                              f"Content-Type: {MULTIPART['Content-Type']}")
    uploads = [keep(connect(daemon, start + body[:-10])) for _ in range(20)]
    daemon.bake(font).expect(201)
    for upload in uploads:
        upload.sendall(body[-10:])
    assert {read_reply(upload).status for upload in uploads} == {422, 429}


def test_downloads_past_the_budget_are_rejected_but_shared_ones_count_once(start_daemon, keep):
    daemon = start_daemon("--max-in-flight", "20M")
    atlas = daemon.bake(ROBOTO, {**LARGE, "page": {"size": [2048, 2000]}}).location
    for _ in range(3):
        stalled = keep(connect(daemon, make_request_head("GET", f"{atlas}/atlas_0.ktx2"), receive_buffer=4096))
        assert stalled.recv(12) == b"HTTP/1.1 200"
    assert "Content-Disposition" not in daemon.get(atlas, archive="tar").expect(429, "too_many_downloads").headers
    daemon.get(atlas).expect(200)


@pytest.mark.plain
def test_many_large_uploads_at_once_take_little_memory(start_daemon):
    daemon = start_daemon("--max-in-flight", "32M")
    before, body = get_peak_memory(daemon), bytes(16 * MIB)
    with ThreadPoolExecutor(48) as pool:
        statuses = set(pool.map(lambda _: daemon.post("/v1/fonts", body).status, range(48)))
    assert 422 in statuses
    assert statuses <= {422, 429}
    assert get_peak_memory(daemon) - before < 64 * MIB


@pytest.mark.parametrize("headers", [
    ["Content-Length: 0", "Content-Length: 5"], ["Content-Length: 5", "Transfer-Encoding: chunked"],
    ["Transfer-Encoding: gzip"], ["Transfer-Encoding: chunked", "Transfer-Encoding: identity"],
    ["Content-Length : 5"], ["Host: other.example"]])
def test_a_request_that_can_be_read_two_ways_is_rejected_and_ends_its_connection(daemon, keep, headers):
    request = make_request_head("POST", "/v1/fonts", *headers) + b"0\r\n\r\n"
    connection = keep(connect(daemon, request + make_request_head("GET", "/healthz")))
    replies = keep(connection.makefile("rb")).read()
    assert replies.startswith(b"HTTP/1.1 400")
    assert b'"unreadable"' in replies
    assert replies.count(b"HTTP/1.1") == 1


def test_a_nul_does_not_truncate_a_url(daemon, keep):
    connection = keep(connect(daemon))
    for path, status in (("/healthz%00x", 400), ("/v1/fonts?limit%00x=1", 400), ("/healthz", 200)):
        connection.sendall(make_request_head("GET", path))
        reply = read_reply(connection).expect(status)
        assert (b"%00" in reply.body) == (status == 400)


def test_cached_files_take_only_their_share_of_the_descriptors(daemon):
    descriptors = Path(f"/proc/{restart_with_file_limit(daemon, 256).process.pid}/fd")
    manifests = [daemon.bake(ROBOTO, {"type": "msdf", "size": 40, "name": f"n{n}"}).json for n in range(20)]
    before = len(list(descriptors.iterdir()))
    files = [(manifest["key"], file) for manifest in manifests for file in manifest["files"] if file["size"] > 32 << 10]
    assert len(files) > 256 // 8
    for key, file in files * 2:
        reply = daemon.get(f"/v1/atlases/{key}/{file['name']}").expect(200)
        assert hashlib.sha256(reply.body).hexdigest() == file["sha256"]
    assert daemon.get(f"/v1/atlases/{key}/{file['name']}", {"If-None-Match": reply.headers["ETag"]}).status == 304
    wait_until(lambda: len(list(descriptors.iterdir())) <= before + 256 // 16)
    daemon.delete(f"/v1/fonts/{manifests[0]['params']['font']}").expect(204)
    wait_until(lambda: len(list(descriptors.iterdir())) <= before)
