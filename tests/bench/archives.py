"""Many clients on one large zip, and their effect on the latency of a small cached file, beside nginx."""
import asyncio
import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .bakes import CJK, LATIN
from .servers import make_scratch_directory, run_daemon, run_nginx
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake", "fontbaked"]
CLIENTS = 200
MAX_REPEATS = 3  # More would take over half a minute.
LARGE = {"type": "msdf", "size": 32, "charset": {"ranges": "4e00-6f00"}}
PROBE_SECONDS = 0.005


async def download(url: str, flags: list[str]) -> None:
    """Runs the clients in curl, so that they do not delay the probe."""
    curl = await asyncio.create_subprocess_exec(
        "curl", "--disable", "--silent", "--no-progress-meter", "--noproxy", "*", "--parallel", "--parallel-immediate",
        "--parallel-max", str(CLIENTS), "--write-out", "%{http_code} %{exitcode}\n", *flags,
        *["--output", os.devnull, url] * CLIENTS, stdout=asyncio.subprocess.PIPE)
    outcomes = (await curl.communicate())[0].decode().splitlines()
    allowed = {"200 0", "200 28", "000 28"} if flags else {"200 0"}  # 28 is curl's timeout.
    if len(outcomes) != CLIENTS or set(outcomes) - allowed:
        sys.exit(f"downloads of {url} failed: {set(outcomes)}")


async def time_request(port: int, path: str) -> float:
    start = time.perf_counter()
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n".encode())
    reply = await reader.read()
    writer.close()
    if not reply.startswith(b"HTTP/1.1 200"):
        sys.exit(f"GET {path} gave {reply[:200]!r}")
    return time.perf_counter() - start


async def probe_under_load(port: int, large: str, small: str, flags: list[str]) -> float:
    """The small file's 99th percentile. Probes start at a fixed rate, so that a stall counts for all that it delays."""
    connections = asyncio.create_task(download(f"http://127.0.0.1:{port}{large}", flags))
    probes = []
    while not connections.done():
        probes.append(asyncio.create_task(time_request(port, small)))
        await asyncio.sleep(PROBE_SECONDS)
    await connections
    seconds = sorted(await asyncio.gather(*probes))
    return seconds[len(seconds) * 99 // 100]


def get_cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure_daemon(directory: Path, large: str, small: str, flags: list[str]) -> tuple[float, float]:
    """The 99th percentile and the processor time. The daemon is new, so it must build the zip."""
    with run_daemon(directory) as service:
        service.request("GET", small)
        before = get_cpu_seconds(service.pid)
        p99 = asyncio.run(probe_under_load(service.port, large, small, flags))
        cpu_used = -1.0  # Poll until the daemon is idle, so that work for disconnected clients is counted.
        while cpu_used != (cpu_used := get_cpu_seconds(service.pid) - before):
            time.sleep(0.1)
        return p99, cpu_used


def make_tables(repeats: int) -> Iterator[Table]:
    runs = range(min(repeats, MAX_REPEATS))
    with make_scratch_directory() as directory:
        with run_daemon(directory) as service:
            keys = []
            for bake, params in ((CJK, {"face": 0, **LARGE}), (LATIN, {"formats": ["xml"]})):
                font = service.json("POST", "/v1/fonts", bake.font.read_bytes())["id"]
                keys.append(service.json("POST", "/v1/atlases", json.dumps({"font": font, **params}))["key"])
            large, small = f"/v1/atlases/{keys[0]}?archive=zip", f"/v1/atlases/{keys[1]}/atlas.xml"
            archive, file = service.request("GET", large), service.request("GET", small)
        table = Table(f"{CLIENTS} clients on a zip of {len(archive) / 1e6:.1f} MB",
                      ["The clients", "A small file's 99th percentile", "The same from nginx",
                       "The daemon's processor time"])
        with run_nginx(file, archive=archive) as peer:
            for name, flags in (("Leave after a second", ["--max-time", "1"]), ("Download it whole", [])):
                p99, cpu = map(median, zip(*(measure_daemon(directory, large, small, flags) for _ in runs)))
                theirs = median(asyncio.run(probe_under_load(peer, "/archive", "/file", flags)) for _ in runs)
                table.add(name, format_milliseconds(p99), format_milliseconds(theirs),
                          f"{cpu:.2f} s")
        yield table
