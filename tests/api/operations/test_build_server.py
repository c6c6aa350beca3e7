"""`fontbake build --server`, against the daemon and through a proxy that alters replies."""
import http.client
import json
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.baked import run_fontbake
from support.docs import read_example
from support.paths import FONTBAKE, ROBOTO

PROJECT = {"out": "out/{style}/{language}",
           "defaults": {"font": "main.ttf", "stable": True, "missing": "fail", "kerning": False},
           "styles": {"body": {"size": 12}, "title": {"size": 20}}, "languages": {"de": {"texts": ["de.txt"]}}}


@pytest.fixture
def project(tmp_path):
    def make(name="remote", text="ä"):
        (directory := tmp_path / name).mkdir(exist_ok=True)
        shutil.copy(ROBOTO, directory / "main.ttf")
        (directory / "fontbake.json").write_text(json.dumps(PROJECT))
        (directory / "de.txt").write_text(text, encoding="utf-8")
        return directory
    return make


def build(directory, url=None):
    return run_fontbake("build", directory / "fontbake.json", *(["--server", url] if url else []))


def read_output_files(directory):
    return {path.relative_to(directory): path.read_bytes() for part in ("out", "fontbake.lock")
            for path in (directory / part).rglob("[!.]*") if path.is_file()}


@pytest.fixture
def proxy(daemon):
    """proxy.alter(method, path, status, body) gives the status and body to send on, or None to close the connection."""
    class Handler(BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.seen.append((self.command, self.path))
            connection = http.client.HTTPConnection(daemon.url.removeprefix("http://"))
            connection.request(self.command, self.path.replace("wait=2", server.wait), body or None)
            reply = connection.getresponse()
            if response := server.alter(self.command, self.path, reply.status, reply.read()):
                self.send_response(response[0])
                self.send_header("Content-Length", str(len(response[1])))
                self.end_headers()
                self.wfile.write(response[1])
            connection.close()
        do_GET = do_POST = do_PUT = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.wait, server.url = [], "wait=2", f"http://127.0.0.1:{server.server_port}"
        server.alter = lambda method, path, status, body: (status, body)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("wait", ["wait=2", "wait=0"])
def test_it_leaves_the_offline_files_and_sends_the_font_once(project, proxy, wait):
    proxy.wait = wait
    for text in ("ä", "äöü"):
        remote, local = project("remote", text), project("local", text)
        result = build(remote, proxy.url + "/")
        assert result.returncode == build(local).returncode == 0, result.stderr
        assert read_output_files(remote) == read_output_files(local) != {}
        assert "fingerprint" not in result.stderr
    assert sum("kind=font" in path for _, path in proxy.seen) == 1
    result = build(project("remote", "龍"), proxy.url)
    assert result.returncode == 1
    assert "de.txt:1: 龍 U+9F8D" in result.stderr


def test_busy_services_and_broken_connections_are_retried(project, proxy):
    faults = [(429, b""), None, (503, b"")]
    proxy.alter = lambda method, path, status, body: faults.pop() if faults else (status, body)
    assert build(project(), proxy.url).returncode == 0
    assert not faults


@pytest.mark.parametrize("before, after, reason", [
    (b"IHDR", b"IHDX", "hash"), (b'"atlas.fnt"', b'"../atlas.fnt"', "not this atlas's"),
    (b'"key": "', b'"key": "0', "not for the key")])
def test_a_wrong_reply_writes_nothing(project, proxy, before, after, reason):
    proxy.alter = lambda method, path, status, body: (status, body.replace(before, after))
    result = build(directory := project(), proxy.url)
    assert result.returncode == 1
    assert reason in result.stderr
    assert not read_output_files(directory)


def test_another_fingerprint_is_reported(project, proxy):
    other = json.dumps({"engine": "a" * 64}).encode()
    proxy.alter = lambda method, path, status, body: (status, other if path == "/v1/status" else body)
    assert "fingerprint is aaaa" in build(project(), proxy.url).stderr


def test_the_recipe_runs_with_a_token_which_is_never_shown(project, start_daemon, tmp_path):
    (tmp_path / "tokens").write_text("write a-token-for-the-farm")
    daemon, directory = start_daemon("--tokens", tmp_path / "tokens"), project()
    for token, status in (("a-wrong-token-for-it", 1), ("a-token-for-the-farm\n", 0)):
        result = subprocess.run(read_example("docs/guides/build-farm.md", "Build a project on the service"), shell=True,
                                env={"PATH": str(FONTBAKE.parent), "SERVICE": daemon.url, "FONTBAKE_TOKEN": token},
                                cwd=directory, capture_output=True, text=True)
        assert result.returncode == status
        assert token.strip() not in result.stdout + result.stderr


def test_an_offline_bake_does_not_load_libcurl():
    assert "libcurl" not in subprocess.check_output(["ldd", FONTBAKE], text=True)
