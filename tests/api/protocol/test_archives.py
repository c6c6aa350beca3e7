"""Archives are built once, shared, aborted when no client waits, and never outlive their atlas."""
import hashlib
import io
import struct
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.paths import ROBOTO
from support.service.observe import await_event, connect, make_request_head

# Its texture is 16 MiB, so its tar is too large to stay in memory.
LARGE = {"page": {"size": [2048, 2048]}, "formats": ["ktx2"]}


def test_a_zip_stores_pngs_and_deflates_the_rest(daemon):
    with zipfile.ZipFile(io.BytesIO(daemon.bake(ROBOTO, archive="zip").expect(201).body)) as archive:
        assert archive.testzip() is None
        assert {(file.filename.endswith(".png"), file.compress_type) for file in archive.infolist()} == {
            (True, zipfile.ZIP_STORED), (False, zipfile.ZIP_DEFLATED)}


@pytest.mark.parametrize("params", [{}, LARGE])
def test_a_zip_can_be_read_as_a_stream(daemon, params):
    """Each file's own header gives its checksum and sizes, without which Java rejects a stored file."""
    reply = daemon.bake(ROBOTO, params, archive="zip").expect(201)
    files, stream = {}, io.BytesIO(reply.body)
    while stream.read(4) == b"PK\3\4":
        flags, method, crc, packed_size, size, name_size, extra_size = struct.unpack("<2xHH4xIIIHH", stream.read(26))
        name, data = stream.read(name_size).decode(), stream.read(extra_size + packed_size)[extra_size:]
        files[name] = zlib.decompress(data, -zlib.MAX_WBITS) if method else data
        assert (flags, crc, size) == (0, zlib.crc32(files[name]), len(files[name]))
    assert files == daemon.get(reply.location, archive="tar").files


@pytest.mark.parametrize("kind", ["tar", "zip"])
def test_get_head_and_post_share_one_archive_until_the_atlas_is_deleted(daemon, kind):
    first = daemon.bake(ROBOTO, archive=kind).expect(201)
    daemon.execute_sql("UPDATE file_blobs SET data = zeroblob(10)")  # A second build would notice.
    assert daemon.get(first.location, archive=kind).body == first.body
    assert daemon.bake(ROBOTO, archive=kind).expect(200).body == first.body
    headers = daemon.request("HEAD", first.location, archive=kind).expect(200).headers
    assert int(headers["Content-Length"]) == len(first.body)
    assert headers["Content-Disposition"] == first.headers["Content-Disposition"]
    assert daemon.get_status()["queue"]["done"] == 1
    daemon.get(f"{first.location}/%2F{kind}").expect(404)
    daemon.delete(first.location).expect(204)
    daemon.get(first.location, archive=kind).expect(404)


def test_an_archive_follows_a_bake_that_replaces_the_files(start_daemon):
    daemon = start_daemon("--cache-size", 1)
    atlas = daemon.bake(ROBOTO).location
    daemon.execute_sql("UPDATE files SET size = 3, sha256 = ? WHERE name = 'atlas_0.png'",
                       hashlib.sha256(b"old").hexdigest())
    daemon.execute_sql("UPDATE file_blobs SET data = ? WHERE file IN (SELECT seq FROM files WHERE size = 3)", b"old")
    assert daemon.get(atlas, archive="zip").files["atlas_0.png"] == b"old"
    daemon.bake(ROBOTO, {"name": "evictor"}).expect(201)
    daemon.bake(ROBOTO).expect(201)
    assert daemon.get(atlas, archive="zip").files["atlas_0.png"].startswith(b"\x89PNG")


def test_concurrent_clients_share_a_large_archive_within_the_budget_of_one(start_daemon):
    daemon = start_daemon("--max-in-flight", "20M")
    atlas = daemon.bake(ROBOTO, LARGE)
    connections = [connect(daemon, make_request_head("GET", f"{atlas.location}?archive=tar"), receive_buffer=4096)
                   for _ in range(30)]
    try:
        assert {client.recv(12) for client in connections} == {b"HTTP/1.1 200"}
        assert "atlas_0.ktx2" in daemon.get(atlas.location, archive="tar").expect(200).files
        daemon.delete(atlas.location).expect(204)
        daemon.get(atlas.location, archive="tar").expect(404)
    finally:
        for client in connections:
            client.close()


def test_clients_that_evict_each_other_all_get_their_archives(start_daemon):
    daemon = start_daemon("--cache-size", 1)
    font = daemon.add_font(ROBOTO)
    firsts = [daemon.bake(font, {"name": name}, archive="zip") for name in "abc"]

    def fetch(first):
        assert daemon.get(first.location, archive="zip").expect(200).body == first.body

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(fetch, firsts * 12))


@pytest.mark.plain
def test_a_build_stops_when_its_clients_have_disconnected(daemon):
    """Deflating this texture of 256 MiB takes several times the interval at which a build checks its clients."""
    atlas = daemon.bake(ROBOTO, {"page": {"size": [8192, 8192]}, "formats": ["ktx2"]}).expect(201).location
    connect(daemon, make_request_head("GET", f"{atlas}?archive=zip")).close()
    event = await_event(daemon, "request", method="GET", path=atlas)
    assert (event["status"], event["error"]) == (499, "client_gone")
    daemon.request("HEAD", atlas, archive="zip").expect(200)
