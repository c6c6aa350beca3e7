"""What one daemon sustains for typical bakes, and what each costs in memory and disk."""
import itertools
import json
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from .bakes import Bake
from .measure import run
from .servers import LOAD_SECONDS, Service, make_scratch_directory, run_daemon
from .table import Table

PROGRAMS = ["fontbake", "fontbaked"]
BAKES = [
    Bake("Roboto", "Roboto-Regular.ttf", "20-7e", 32, {"type": "bitmap"}),
    Bake("Roboto", "Roboto-Regular.ttf", "20-17f", 48, {"type": "msdf"}),
    Bake("Noto Sans CJK", "NotoSansCJK-Regular.ttc", "4e00-5bff", 32, {"type": "msdf"}),
    Bake("Noto Sans CJK", "NotoSansCJK-Regular.ttc", "4e00-9fff", 32, {"type": "msdf"}),
]
CORES = len(os.sched_getaffinity(0))
NODES = 4


def measure_throughput(bake: Bake) -> tuple[float, float]:
    """Bakes a second, and stored bytes a bake, with two clients a core who each wait for their atlas."""
    with make_scratch_directory() as directory, run_daemon(directory) as service:
        font = service.json("POST", "/v1/fonts", bake.font.read_bytes())["id"]
        params = {"font": font, "face": 0, "size": bake.size, "charset": {"ranges": bake.ranges}, **bake.params}
        numbers, start = itertools.count(), time.perf_counter()

        def send_requests(_: int) -> None:
            client = Service(service.port, service.pid)
            while time.perf_counter() - start < LOAD_SECONDS:
                client.request("POST", "/v1/atlases", json.dumps({**params, "name": f"n{next(numbers)}"}), expect=201)

        with ThreadPoolExecutor(2 * CORES) as pool:
            list(pool.map(send_requests, range(2 * CORES)))
        seconds = time.perf_counter() - start
        cache = service.json("GET", "/v1/status")["cache"]
    return cache["atlases"] / seconds, cache["bytes"] / cache["atlases"]


def make_tables(repeats: int) -> Iterator[Table]:
    table = Table("Sizing", ["Bake", "Memory", "Files", f"Bakes a minute, {CORES} cores",
                             f"On {NODES} such nodes (extrapolated)"])
    for bake in BAKES:
        rate, size = map(median, zip(*(measure_throughput(bake) for _ in range(repeats))))
        memory, floor = bake.run(threads=CORES).peak_memory, run("fontbake", "--version").peak_memory
        megabytes = f"{'up to ' * (memory < 1.05 * floor)}{memory / 1e6:.0f} MB"
        table.add(f"{bake}, `{bake.params['type']}`", megabytes, f"{size / 1e6:.2f} MB",
                  f"{rate * 60:,.0f}", f"{float(f'{rate * 60 * NODES:.2g}'):,.0f}")
    yield table
