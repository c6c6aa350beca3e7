"""The daemon and nginx on loopback, and wrk's load on them."""
import contextlib
import http.client
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .measure import BUILD

CONNECTIONS = 128
LOAD_SECONDS = 3
SCRIPT = Path(__file__).parent / "drivers/requests.lua"


@dataclass
class Service:
    port: int
    pid: int

    def __post_init__(self) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", self.port)

    def request(self, method: str, path: str, body: bytes | str | None = None, expect: int | None = None) -> bytes:
        self.connection.request(method, path, body)
        response = self.connection.getresponse()
        data = response.read()
        if response.status >= 300 or expect not in (None, response.status):
            sys.exit(f"{method} {path} gave {response.status}: {data[:500]!r}")
        return data

    def json(self, method: str, path: str, body: bytes | str | None = None) -> Any:
        self.connection.close()  # It may have been idle for too long.
        return json.loads(self.request(method, path, body))

    def resident_bytes(self) -> int:
        return int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


@contextlib.contextmanager
def make_scratch_directory() -> Iterator[Path]:
    """Under the build directory, since the system's temporary one may be in memory, where syncing costs nothing."""
    with tempfile.TemporaryDirectory(dir=BUILD) as directory:
        yield Path(directory)


@contextlib.contextmanager
def run_daemon(directory: Path, *flags: str) -> Iterator[Service]:
    """Its log goes to a file."""
    command = [str(BUILD / "fontbaked"), "--listen", "127.0.0.1:0", "--data", str(directory), *flags]
    with (directory / "log").open("w") as log, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as process:
        try:
            yield Service(int(process.stdout.readline().rpartition(b":")[2]), process.pid)
        finally:
            process.terminate()


@contextlib.contextmanager
def run_nginx(file: bytes, **others: bytes) -> Iterator[int]:
    """Serves the file as /file, others by name, with Debian's settings but for the access log. Yields the port."""
    with tempfile.TemporaryDirectory() as directory, socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
        probe.close()
        os.chmod(directory, 0o755)
        for name, data in {"file": file, **others}.items():
            Path(directory, name).write_bytes(data)
        paths = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        Path(directory, "nginx.conf").write_text(
            "daemon off; pid pid; worker_processes auto; events { worker_connections 768; }"
            f"http {{ sendfile on; tcp_nopush on; access_log off; {paths}"
            f" server {{ listen 127.0.0.1:{port}; root {directory}; }} }}")
        with subprocess.Popen(["/usr/sbin/nginx", "-p", directory, "-c", "nginx.conf", "-e", "stderr"]) as process:
            try:
                while process.poll() is None and not Path(directory, "pid").exists():
                    time.sleep(0.01)
                yield port
            finally:
                process.terminate()


@dataclass(frozen=True)
class Load:
    requests: int
    per_second: float
    p99: float  # Seconds.


def run_wrk(port: int, requests: Sequence[str]) -> Load:
    """Sends the requests, each a path or a path, a space and a body to POST, in rotation. All must succeed."""
    with tempfile.NamedTemporaryFile("w") as listing:
        listing.write("\n".join(requests))
        listing.flush()
        output = subprocess.check_output(["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{LOAD_SECONDS}s", "-s", str(SCRIPT),
                                          f"http://127.0.0.1:{port}", "--", listing.name], text=True)
    count, duration_us, p99_us, errors = map(int, re.findall(r"\d+", output.splitlines()[-1]))
    if errors:
        sys.exit(f"{errors} requests failed:\n{output}")
    return Load(count, count / duration_us * 1e6, p99_us / 1e6)
