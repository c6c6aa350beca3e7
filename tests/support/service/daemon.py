"""Runs the real daemon on a free loopback port, and talks to it. tests/conftest.py makes fixtures of these."""
import contextlib
import http.client
import io
import json
import os
import shlex
import shutil
import signal
import sqlite3
import subprocess
import tarfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from support.baked import Baked
from support.paths import FONTBAKE, FONTBAKED
from support.service.checksums import stamp_changed_pages
from support.service.contract import check_reply

TIMEOUT = 60  # Seconds. Only a hang should ever reach it.
BOUNDARY = "fontbake-test-4f1c9e07b2"
MULTIPART = {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}


def wait_until(condition):
    """Polls until the condition's value is true, and returns that value."""
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        assert time.monotonic() < deadline, "wait_until timed out"
        time.sleep(0.01)
    return value


def to_bytes(value):
    """A path's contents, a text's UTF-8, or anything else as JSON."""
    if isinstance(value, Path):
        return value.read_bytes()
    if isinstance(value, bytes):
        return value
    return (value if isinstance(value, str) else json.dumps(value)).encode()


def make_auth_headers(token):
    return {"Authorization": f"Bearer {token}"}


def encode_multipart(parts):
    """The body for a list of (name, value), to be sent with the headers MULTIPART."""
    headers = '--{}\r\nContent-Disposition: form-data; name="{}"\r\n\r\n'
    body = b"".join(headers.format(BOUNDARY, name).encode() + to_bytes(value) + b"\r\n" for name, value in parts)
    return body + f"--{BOUNDARY}--\r\n".encode()


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def location(self):
        return self.headers["Location"]

    @property
    def files(self):
        """An archive's files, by name."""
        if self.headers.get_content_type() == "application/zip":
            with zipfile.ZipFile(io.BytesIO(self.body)) as archive:
                return {name: archive.read(name) for name in archive.namelist()}
        with tarfile.open(fileobj=io.BytesIO(self.body)) as archive:
            return {member.name: archive.extractfile(member).read() for member in archive}

    def expect(self, status, code=None):
        assert self.status == status, self.body[:1000]
        assert code is None or self.json["code"] == code, self.body
        return self


class Client:
    """Talks to self.port. Every reply is checked against the OpenAPI document."""

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT)

    def request(self, method, path, body=None, headers=None, **query):
        path += f"?{urlencode(query)}" if query else ""
        connection = self.connect()
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            reply = Reply(response.status, response.headers, response.read())
        finally:
            connection.close()
        check_reply(method, path, reply)
        return reply

    def get(self, path, headers=None, **query):
        return self.request("GET", path, headers=headers, **query)

    def delete(self, path):
        return self.request("DELETE", path)

    def post(self, path, body, headers=None, **query):
        return self.request("POST", path, to_bytes(body), headers, **query)

    def post_parts(self, path, parts, **query):
        return self.post(path, encode_multipart(parts), MULTIPART, **query)

    def add_font(self, font):
        """Stores a font, and returns its id."""
        reply = self.post("/v1/fonts", font)
        assert reply.status in (200, 201), reply.body
        return reply.json["id"]

    def bake(self, font, params=None, **query):
        """Asks for an atlas. font is a stored font's id, or a path or bytes to send along."""
        if isinstance(font, str):
            return self.post("/v1/atlases", {"font": font, **(params or {})}, **query)
        return self.post_parts("/v1/atlases", [("font", font), ("params", params or {})], **query)

    def bake_files(self, font, params=None):
        """The files of a bake that must succeed."""
        reply = self.bake(font, params, archive="tar")
        assert reply.status in (200, 201), reply.body
        return Baked(reply.files)

    def get_status(self):
        return self.get("/v1/status").json

    def list_items(self, collection):
        """The first page of "fonts", "atlases" or "jobs"."""
        return self.get(f"/v1/{collection}").expect(200).json["items"]


class Daemon(Client):
    """One data directory, and the process that serves it."""

    def __init__(self, directory, *flags, env=None, program=FONTBAKED):
        self.data = directory / "data"
        self.log_path = directory / "daemon.log"
        self.command = [program, "--listen", "127.0.0.1:0", "--data", self.data, *map(str, flags)]
        self.env = {**os.environ, **(env or {})}
        self.process = self.url = self.port = None

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def start(self):
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(self.command, stdout=subprocess.PIPE, stderr=log, env=self.env, text=True)
        first_line = self.process.stdout.readline()
        assert "listening on" in first_line, self.log
        self.url = first_line.split()[-1]
        self.port = urlsplit(self.url).port
        return self

    def stop(self, how=signal.SIGTERM):
        """Fails the test unless the exit is clean, with no sanitizer's report from the daemon or a worker."""
        if self.process is None:
            return
        process, self.process = self.process, None
        process.send_signal(how)
        try:
            process.communicate(timeout=TIMEOUT)
        finally:
            process.kill()
        assert process.returncode == (-how if how == signal.SIGKILL else 0), self.log
        assert "Sanitizer" not in self.log, self.log
        assert "runtime error" not in self.log, self.log

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        return self.start()

    def execute_sql(self, statement, *values):
        """The rows of one statement on the database itself."""
        path = self.data / "fontbake.db"
        # A running daemon checkpoints the change itself, and so computes its checksums.
        old_content = b"" if self.process or statement.startswith("SELECT") else path.read_bytes()
        with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
            rows = database.execute(statement, values).fetchall()
        stamp_changed_pages(path, old_content)
        return rows


class MockWorker:
    """A copy of the daemon whose `fontbake` is a script around the real one, so that a test decides how bakes end."""

    def __init__(self, directory):
        self.program = shutil.copy(FONTBAKED, directory)
        self.gate, self.after = directory / "gate", directory / "after.sh"
        self.after.touch()
        self.tasks = directory / "tasks"
        self.tasks.write_text('"task":"bake"')
        real, gate, after, tasks = (shlex.quote(str(path)) for path in (FONTBAKE, self.gate, self.after, self.tasks))
        script = directory / "fontbake"
        script.write_text(f"""#!/bin/sh
grep -qF -f {tasks} /proc/self/fd/3 || exec {real} "$@"
{real} "$@" || exit
while [ -e {gate} ] && kill -0 $PPID 2>/dev/null; do sleep 0.01; done
. {after}
""")
        script.chmod(0o755)

    def hold(self, task="bake"):
        """Tasks of that kind do their work, but stay running until release()."""
        self.tasks.write_text(f'"task":"{task}"')
        self.gate.touch()

    def release(self):
        self.gate.unlink()

    def set_post_bake_commands(self, shell_commands):
        self.after.write_text(shell_commands)
