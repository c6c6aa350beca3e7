"""Cached requests beside nginx: idle, with every worker busy, and for long enough to show a leak."""
import json
import sys
from collections.abc import Iterator
from statistics import median

from .bakes import CJK, LATIN
from .servers import CONNECTIONS, Service, make_scratch_directory, run_daemon, run_nginx, run_wrk
from .table import Table, format_milliseconds

PROGRAMS = ["fontbake", "fontbaked"]
FILE_BYTES = 50_000


def bake_file_of_50_kb(service: Service) -> tuple[str, str]:
    """The parameters, and the path of the page that is nearest to that size."""
    font = service.json("POST", "/v1/fonts", LATIN.font.read_bytes())["id"]
    pages = []
    for size in range(16, 48):
        params = json.dumps({"font": font, "type": "msdf", "size": size})
        manifest = service.json("POST", "/v1/atlases", params)
        page = next(file for file in manifest["files"] if file["name"] == "atlas_0.png")
        pages.append((abs(page["size"] - FILE_BYTES), params, f"/v1/atlases/{manifest['key']}/atlas_0.png"))
    return min(pages)[1:]


def measure_p99_with_busy_workers(service: Service, path: str, repeats: int) -> float:
    """Large bakes fill all workers but one, and a stream of small ones fills that."""
    font = service.json("POST", "/v1/fonts", CJK.font.read_bytes())["id"]
    results = []
    for turn in range(repeats):
        workers = service.json("GET", "/v1/status")["queue"]["workers"]
        bakes = [{"charset": "all", "size": 48 + n / 64} for n in range(workers)]
        bakes += [{"charset": {"ranges": "4e00-51e7"}, "size": 32 + n / 64} for n in range(200)]
        jobs = [service.json("POST", "/v1/atlases?wait=0", json.dumps(
            {"font": font, "face": 0, "type": "msdf", "name": f"turn{turn}", **bake}))["key"] for bake in bakes]
        results.append(run_wrk(service.port, [path]).p99)
        if service.json("GET", "/v1/status")["queue"]["running"] < workers:
            sys.exit("a worker ran out of work")
        for key in reversed(jobs):
            service.connection.request("DELETE", f"/v1/jobs/{key}")  # One that has ended meanwhile gives 409.
            service.connection.getresponse().read()
    return median(results)


def measure_memory_growth(service: Service, requests: list[str]) -> tuple[int, int, int]:
    """Resident bytes before and after at least 100,000 requests, and their number."""
    run_wrk(service.port, requests)
    before, count = service.resident_bytes(), 0
    while count < 100_000:
        count += run_wrk(service.port, requests).requests
    return before, service.resident_bytes(), count


def make_tables(repeats: int) -> Iterator[Table]:
    with make_scratch_directory() as directory, run_daemon(directory) as service:
        params, path = bake_file_of_50_kb(service)
        file, post = service.request("GET", path), f"/v1/atlases {params}"
        with run_nginx(file) as peer:
            loads = [(peer, "/file"), (service.port, path), (service.port, post)]
            rounds = [[run_wrk(port, [request]).per_second for port, request in loads] for _ in range(repeats)]
        theirs, files, posts = map(median, zip(*rounds))
        table = Table(f"Cached requests, {CONNECTIONS} connections", ["Measure", "Result", "Over nginx"])
        table.add(f"nginx, a file of {len(file):,} bytes", f"{theirs:,.0f} a second", "")
        for name, rate in (("The same file", files), ("A cached POST by font id", posts)):
            table.add(name, f"{rate:,.0f} a second", f"{rate / theirs:.2f}")
        before, after, count = measure_memory_growth(service, [path, post, "/v1/status", "/v1/fonts"])
        table.add(f"Memory over {count:,} mixed requests", f"{before / 1e6:.1f} to {after / 1e6:.1f} MB", "")
        p99 = measure_p99_with_busy_workers(service, path, repeats)
        table.add("The file's 99th percentile, every worker busy", format_milliseconds(p99), "")
        yield table
