"""Watches a running daemon through its log, its metrics and raw connections."""
import http.client
import json
import socket

from support.service.daemon import TIMEOUT, Reply, wait_until


def read_events(daemon, event, **fields):
    """The log's complete lines of that kind which have those fields. Any line that is not JSON fails the test."""
    lines = [json.loads(line) for line in daemon.log_path.read_bytes().split(b"\n")[:-1]]
    return [line for line in lines if line["event"] == event and fields.items() <= line.items()]


def await_event(daemon, event, **fields):
    return wait_until(lambda: read_events(daemon, event, **fields))[0]


def read_metrics(daemon):
    """Each series's value by its name and labels, without the prefix "fontbake_"."""
    lines = daemon.get("/metrics").expect(200).body.decode().splitlines()
    samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    return {name.removeprefix("fontbake_"): float(value) for name, value in samples}


def await_metric(daemon, name, value):
    wait_until(lambda: read_metrics(daemon).get(name) == value)


def make_request_head(method, path, *headers):
    return "\r\n".join([f"{method} {path} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode()


def connect(daemon, first_bytes=b"", receive_buffer=None):
    connection = socket.socket()
    connection.settimeout(TIMEOUT)
    if receive_buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    connection.connect(("127.0.0.1", daemon.port))
    connection.sendall(first_bytes)
    return connection


def read_reply(connection):
    with http.client.HTTPResponse(connection) as response:
        response.begin()
        return Reply(response.status, response.headers, response.read())


def send_raw_request(daemon, request):
    with connect(daemon, request) as connection:
        return read_reply(connection)
