import contextlib
import json
import os
import random
import threading
from datetime import datetime, timezone
from urllib.parse import quote_from_bytes

import pytest

from support.paths import ROBOTO
from support.service.daemon import TIMEOUT, Daemon
from support.service.observe import (await_event, connect, make_request_head, read_events, read_metrics, read_reply,
                                     send_raw_request)

FLOOD = 8000  # Requests, whose lines are more than the daemon's two buffers and a pipe hold.


def test_each_request_and_each_job_has_one_line(daemon):
    before = datetime.now(timezone.utc).replace(microsecond=0)
    font = daemon.add_font(ROBOTO)
    baked = daemon.bake(font)
    key = baked.json["key"]
    daemon.bake(font)
    page = daemon.get(f"{baked.location}/atlas_0.png", v="hidden")
    daemon.request("HEAD", baked.location)
    rejected = daemon.bake(font, {"size": 200, "page": {"size": [16, 16]}}).expect(422)
    daemon.stop()

    requests = read_events(daemon, "request")
    outcomes = [(line["method"], line["status"], line.get("cache", ""), line.get("error", "")) for line in requests]
    assert sorted(outcomes) == [
        ("GET", 200, "", ""), ("HEAD", 200, "", ""), ("POST", 200, "hit", ""), ("POST", 201, "", ""),
        ("POST", 201, "miss", ""), ("POST", 422, "", rejected.json["code"])]
    assert read_events(daemon, "request", path="/v1/fonts", received=ROBOTO.stat().st_size)
    assert read_events(daemon, "request", path=f"{baked.location}/atlas_0.png", bytes=len(page.body),
                       client="127.0.0.1")
    assert read_events(daemon, "request", method="HEAD", bytes=0)
    assert "hidden" not in daemon.log
    assert all(before <= datetime.fromisoformat(line["time"]) <= datetime.now(timezone.utc) for line in requests)

    done, failed = read_events(daemon, "job")
    assert (done["key"], done["state"], failed["state"]) == (key, "done", "failed")
    assert "error" not in done
    assert (failed["error"], failed["detail"]) == (rejected.json["code"], rejected.json["detail"])
    assert 0 < done["run_seconds"] < read_events(daemon, "request", key=key, cache="miss")[0]["seconds"] < TIMEOUT


def test_any_path_stays_text_on_one_line(daemon):
    chunks = ['"', "\\", "\n", "\r", "\x1b[2J", "\x7f", "\x9b", "é", "中", "😀", "a", '","status":1']
    generator = random.Random(1)
    paths = ["/" + "".join(generator.choices(chunks, k=12)) for _ in range(50)]
    for path in paths:
        send_raw_request(daemon, make_request_head("GET", quote_from_bytes(path.encode()))).expect(404)
    for broken in (b"/\xff", b"/\xc0\xaf", b"/\xed\xa0\x80", b"/\xf4\x90\x80\x80", b"/\xe4\xb8"):
        send_raw_request(daemon, make_request_head("GET", quote_from_bytes(broken))).expect(404)
        paths.append("/" + "\ufffd" * (len(broken) - 1))
    send_raw_request(daemon, make_request_head("M" * 2000, "/" + "%01" * 2000)).expect(404)
    daemon.stop()
    assert sorted(line["path"] for line in read_events(daemon, "request", method="GET")) == sorted(paths)
    assert len(read_events(daemon, "request", status=404)) == len(paths) + 1
    assert not set("\r\x1b\x7f\x9b") & set(daemon.log_path.read_bytes().decode())


def test_a_request_that_was_aborted_is_logged(daemon):
    connect(daemon, make_request_head("POST", "/v1/fonts", "Content-Length: 100") + b"12345").close()
    assert await_event(daemon, "request", error="client_gone")["status"] == 499


@pytest.fixture
def unread(tmp_path):
    """A daemon whose log is a pipe that is full, and that pipe."""
    daemon = Daemon(tmp_path)
    os.mkfifo(daemon.log_path)
    with open(daemon.log_path, "rb", opener=lambda path, flags: os.open(path, flags | os.O_NONBLOCK)) as pipe:
        os.set_blocking(pipe.fileno(), True)
        daemon.start()
        daemon.log_path.unlink()
        daemon.log_path.touch()
        with contextlib.ExitStack() as stack:
            stack.callback(daemon.stop)
            with connect(daemon) as connection:
                for _ in range(FLOOD):
                    connection.sendall(make_request_head("GET", "/" + "x" * 250))
                    read_reply(connection).expect(404)
            yield daemon, pipe


def test_a_blocked_reader_stalls_neither_the_service_nor_its_stop(unread):
    daemon, _ = unread
    daemon.bake(ROBOTO).expect(201)
    assert read_metrics(daemon)["log_dropped_lines_total"] > 0
    daemon.stop()


def test_a_reader_that_comes_back_gets_the_count_of_lines_it_lost(unread):
    daemon, pipe = unread
    lines = []
    reader = threading.Thread(target=lambda: lines.extend(json.loads(line) for line in pipe))
    reader.start()
    daemon.stop()
    reader.join()
    lost = sum(line["lines"] for line in lines if line["event"] == "dropped")
    assert lost > 0
    assert lost + sum(line["event"] == "request" for line in lines) == FLOOD


def test_a_reader_that_has_gone_does_not_stop_the_service(unread):
    daemon, pipe = unread
    pipe.close()
    daemon.bake(ROBOTO).expect(201)
